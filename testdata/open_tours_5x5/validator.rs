//! Exits 0 if the input is a row and a column, each from 1 to 5, else 1.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap_or_default();
    let tokens = input.trim_start_matches('\u{feff}').split_ascii_whitespace();
    let values: Vec<_> = tokens.map(str::parse::<u8>).collect();
    let valid = matches!(values[..], [Ok(1..=5), Ok(1..=5)]);
    std::process::exit(if valid { 0 } else { 1 });
}
