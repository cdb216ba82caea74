//! The soak's solution and interactor. It takes the steps that the first line of its input lists.
//! As an interactor, it first sends the second line to the solution.

use std::hint::black_box;
use std::io::{self, Write};
use std::time::Duration;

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

/// The next line, which is empty at the end of the input.
fn hear() -> String {
    io::stdin().lines().next().and_then(Result::ok).unwrap_or_default()
}

fn main() -> io::Result<()> {
    let steps = match std::env::args().nth(1) {
        None => hear(),
        Some(input) => {
            let text = std::fs::read_to_string(input)?;
            let (own, solutions) = text.split_once('\n').expect("two lines");
            print!("{solutions}");
            own.into()
        }
    };
    let (mut words, mut pace) = (steps.split(' '), Duration::ZERO);
    while let Some(step) = words.next() {
        let mut word = || words.next().expect("an argument");
        let mut number = || word().parse::<u64>().expect("a number");
        match step {
            "say" => println!("{}", word()),
            "hear" => drop(hear()),
            "drain" => drop(io::copy(&mut io::stdin(), &mut io::sink())?),
            "echo" => (0..number()).for_each(|_| println!("{}", hear())),
            "pace" => pace = Duration::from_millis(number()),
            "ask" => (0..number()).for_each(|question| {
                std::thread::sleep(pace);
                println!("{question}");
                assert_eq!(hear(), question.to_string());
            }),
            "halves" => print!("{}", "0.5\n".repeat(number() as usize)),
            "flood" => loop {
                io::stdout().write_all(&[b'1'; 64 << 10])?;
            },
            "burn" => burn(number()),
            "sleep" => std::thread::sleep(Duration::from_millis(number())),
            "touch" => drop(black_box(vec![1u8; (number() as usize) << 20])),
            "exit" => std::process::exit(number() as i32),
            "abort" => std::process::abort(),
            _ => panic!("no step is called {step}"),
        }
    }
    Ok(())
}
