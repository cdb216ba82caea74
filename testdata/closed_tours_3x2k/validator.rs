//! Exits 0 if the input is k from 1 to 10,000, or k and m from 1 to 10^18, else 1.

const MAX: u64 = 1_000_000_000_000_000_000;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap_or_default();
    let tokens = input.trim_start_matches('\u{feff}').split_ascii_whitespace();
    let values: Vec<_> = tokens.map(str::parse::<u64>).collect();
    let valid = matches!(values[..], [Ok(1..=10_000)] | [Ok(1..=MAX), Ok(1..=MAX)]);
    std::process::exit((!valid).into());
}
