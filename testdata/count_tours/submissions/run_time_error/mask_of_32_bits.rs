//! Mistake: the sets of squares are 32-bit masks, so a larger board overruns the table of moves.

/// The ways to visit all of `left` from `square`, ending in `ends`.
fn paths(jumps: &[u32; 32], square: usize, left: u32, ends: u32) -> u64 {
    if left == 0 {
        return u64::from(ends >> square & 1);
    }
    let (mut choices, mut count) = (jumps[square] & left, 0);
    while choices != 0 && left & ends != 0 {
        let next = choices.trailing_zeros() as usize;
        count += paths(jumps, next, left ^ (1 << next), ends);
        choices &= choices - 1;
    }
    count
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let words: Vec<_> = input.split_whitespace().collect();
    let [rows, cols] = [0, 1].map(|index| words[index].parse::<usize>().unwrap());
    let squares = rows * cols;
    let mut jumps = [0u32; 32];
    for (a, b) in (0..squares).flat_map(|a| (0..squares).map(move |b| (a, b))) {
        let is_jump = (a / cols).abs_diff(b / cols) * (a % cols).abs_diff(b % cols) == 2;
        jumps[a] |= u32::from(is_jump).wrapping_shl(b as u32);
    }
    let all = u32::MAX >> (32 - squares);
    let directed: u64 = match words[2] {
        "closed" => paths(&jumps, 0, all ^ 1, jumps[0]),
        _ => (0..squares).map(|start| paths(&jumps, start, all ^ (1 << start), all)).sum(),
    };
    // The one path of 1×1 is its own reverse.
    println!("{}", directed.div_ceil(2));
}
