//! `floor PROGRAM FOLDER COUNT` starts and reaps a program on each input, and does nothing else.

use std::fs::File;
use std::process::{Command, Stdio};

fn main() -> std::io::Result<()> {
    let args: Vec<String> = std::env::args().collect();
    for case in 1..=args[3].parse::<u32>().expect("a count") {
        let input = File::open(format!("{}/{case}.in", args[2]))?;
        assert!(Command::new(&args[1]).stdin(input).stdout(Stdio::null()).status()?.success());
    }
    Ok(())
}
