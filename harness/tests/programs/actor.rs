//! A tiny solution for each verdict. Its first argument says how it behaves.

use std::hint::black_box;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

fn depth(left: u64) -> u64 {
    let frame = black_box([left; 4]);
    if left == 0 { 0 } else { depth(left - 1) + u64::from(black_box(frame)[0] > 0) }
}

/// Uses this much CPU time, however busy the machine is.
fn burn(milliseconds: u64) {
    extern "C" {
        fn clock() -> i64;
    }
    // SAFETY: clock takes nothing, and returns microseconds of CPU time.
    while unsafe { clock() } < milliseconds as i64 * 1000 {
        black_box((0..10_000u64).map(black_box).sum::<u64>());
    }
}

/// Takes 1 GiB, slowly enough that a busy machine samples it on the way.
fn grow() {
    for _ in 0..1024 {
        std::mem::forget(black_box(vec![1u8; 1 << 20]));
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Ends the calling thread alone, as `pthread_exit` does. Linux only.
fn end_this_thread() {
    extern "C" {
        fn syscall(number: i64, ...) -> i64;
    }
    // SAFETY: the `exit` call takes one integer, and no other thread borrows from this one.
    unsafe { syscall(if cfg!(target_arch = "x86_64") { 60 } else { 93 }, 0) };
}

fn main() -> io::Result<()> {
    let args: Vec<String> = std::env::args().collect();
    let number = || args[2].parse::<u64>().expect("a number");
    match args[1].as_str() {
        "burn" => burn(number()),
        "touch" => drop(black_box(vec![1u8; (number() as usize) << 20])),
        "reserve" => drop(black_box(Vec::<u8>::with_capacity((number() as usize) << 20))),
        "hold" => {
            let memory = black_box(vec![1u8; (number() as usize) << 20]);
            std::thread::sleep(Duration::from_secs(60));
            drop(memory);
        }
        "grow" => grow(),
        "grow-alone" => {
            std::thread::spawn(grow);
            end_this_thread();
        }
        "touch-and-crash" => {
            std::mem::forget(black_box(vec![1u8; (number() as usize) << 20]));
            // SAFETY: none; the crash is the point.
            unsafe { black_box(std::ptr::null_mut::<u8>()).write_volatile(1) };
        }
        "thread" => std::thread::spawn(|| ()).join().expect("it does nothing"),
        "recurse" => assert_eq!(depth(number()), number()),
        "panic" => panic!("the knight fell"),
        "chatter" => io::stderr().write_all("debug line\n".repeat(1_000_000).as_bytes())?,
        // Starts a sleeper outside its own process group, and notes its id in a file.
        "escape" => {
            let sleeper = Command::new("sleep").arg("600").process_group(0).spawn()?.id();
            std::fs::write(&args[2], format!("{sleeper}\n"))?;
        }
        other => panic!("no behaviour is called {other}"),
    }
    writeln!(io::stdout(), "ok")
}
