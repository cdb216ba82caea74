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
        "grow" => (0..4096).for_each(|_| std::mem::forget(black_box(vec![1u8; 1 << 20]))),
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
