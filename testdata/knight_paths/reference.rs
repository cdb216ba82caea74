//! Counts the paths that end on each square, one move at a time: O(k), so 10^9 takes minutes.

use std::num::Wrapping;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let k: u64 = input.trim_start_matches('\u{feff}').trim().parse().unwrap();
    // A margin of two empty squares on each side spares the checks for the board's edge.
    let mut ending = [[Wrapping(0_u32); 12]; 12];
    ending[2][2] = Wrapping(1);
    let mut total = Wrapping(1);
    for _ in 0..k {
        let before = ending;
        for (row, counts) in ending.iter_mut().enumerate().take(10).skip(2) {
            for (col, count) in counts.iter_mut().enumerate().take(10).skip(2) {
                let beside =
                    |row: usize, gap: usize| before[row][col - gap] + before[row][col + gap];
                *count = beside(row - 2, 1)
                    + beside(row - 1, 2)
                    + beside(row + 1, 2)
                    + beside(row + 2, 1);
                total += *count;
            }
        }
    }
    println!("{total}");
}
