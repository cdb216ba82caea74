//! Prints the round's number and 1. oj passes no seed, so without one it counts its own calls.

use std::fs::File;
use std::io::Write;

fn main() -> std::io::Result<()> {
    match std::env::args().nth(1) {
        Some(seed) => println!("{seed} 1"),
        None => {
            let mut tally = File::options().create(true).append(true).open("tally")?;
            tally.write_all(b"|")?;
            println!("{} 1", tally.metadata()?.len());
        }
    }
    Ok(())
}
