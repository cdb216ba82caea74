//! Exits 0 if the input is one integer below 2^64, else 1.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap_or_default();
    let k = input.trim_start_matches('\u{feff}').trim_matches(|c: char| c.is_ascii_whitespace());
    std::process::exit(k.parse::<u64>().is_err().into());
}
