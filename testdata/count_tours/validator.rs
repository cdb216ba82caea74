//! Exits 0 if the input is `rows cols closed` or `rows cols open`, with 1 to 64 squares.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap_or_default();
    let tokens: Vec<_> = input.trim_start_matches('\u{feff}').split_ascii_whitespace().collect();
    let side = |token: &str| token.parse::<u8>().map_or(0, u32::from);
    let valid = match tokens[..] {
        [rows, cols, "closed" | "open"] => (1..=64).contains(&(side(rows) * side(cols))),
        _ => false,
    };
    std::process::exit((!valid).into());
}
