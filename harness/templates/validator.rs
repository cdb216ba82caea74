//! Exits with 0 if the input on stdin is valid. `stress` shrinks to any input that this accepts, so
//! check every promise of the statement.

use std::ops::RangeInclusive;
use std::str::Lines;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).expect("stdin is text");
    let mut lines = input.lines();

    let n = integers(&mut lines, 1, 1..=1_000_000)[0];
    integers(&mut lines, n as usize, 1..=100);

    if lines.next().is_some() {
        reject("there are extra lines");
    }
}

/// Reads a line of exactly `count` integers.
fn integers(lines: &mut Lines, count: usize, range: RangeInclusive<i64>) -> Vec<i64> {
    let line = lines.next().unwrap_or_else(|| reject("a line is missing"));
    let integer = |word: &str| match word.parse() {
        Ok(value) if range.contains(&value) => value,
        _ => reject(&format!("{word} is not an integer in {range:?}")),
    };
    let values: Vec<_> = line.split_whitespace().map(integer).collect();
    if values.len() != count {
        reject(&format!("a line has {} integers, not {count}", values.len()));
    }
    values
}

fn reject(reason: &str) -> ! {
    eprintln!("{reason}");
    std::process::exit(1)
}
