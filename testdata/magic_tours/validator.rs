//! Exits 0 if the input is `rows cols`, with 1 to 96 squares, and then a grid of numbers from 0 to
//! rows × cols in which only 0 repeats.

fn is_valid(input: &str) -> Option<bool> {
    let words = input.trim_start_matches('\u{feff}').split_ascii_whitespace();
    let numbers: Vec<u8> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    let [rows, cols, ref grid @ ..] = numbers[..] else { return None };
    let squares = rows.checked_mul(cols)?;
    let is_new = |(at, number): (usize, &u8)| *number == 0 || !grid[..at].contains(number);
    Some(
        (1..=96).contains(&squares)
            && grid.len() == usize::from(squares)
            && grid.iter().all(|&number| number <= squares)
            && grid.iter().enumerate().all(is_new),
    )
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap_or_default();
    std::process::exit((is_valid(&input) != Some(true)).into());
}
