//! Answers each number with its double, until the number is 0. Then it appends the CPU time that it
//! has used, in microseconds, to the file that its argument names.

use std::io::{self, Write};

extern "C" {
    fn clock() -> i64;
}

fn main() -> io::Result<()> {
    for line in io::stdin().lines() {
        match line?.parse::<u64>().expect("a number") {
            0 => break,
            number => println!("{}", 2 * number),
        }
    }
    let path = std::env::args().nth(1).expect("a file's name");
    let mut file = std::fs::File::options().create(true).append(true).open(path)?;
    // SAFETY: clock takes nothing.
    writeln!(file, "{}", unsafe { clock() })
}
