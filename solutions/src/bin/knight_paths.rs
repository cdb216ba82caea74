//! Task: count the knight paths of 0 to k moves from a corner of 8×8, mod 2^32.
//! Idea: paths(k, square) = 1 + the sum of paths(k - 1, next) over its moves. The board's
//! symmetries leave 10 kinds of square, so this step is an 11×11 matrix, applied by squaring.
//! Complexity: O(11³ log k) time, constant memory.
//! Verified: against a move-by-move count for k up to 10^9, and against matrix powers of the
//! unfolded 64-square board for k up to 2^64 - 1 (solutions/tests/knight_paths.rs).

use std::array;
use std::io::{self, Read, Write};
use std::num::Wrapping;

const MOVES: [(i32, i32); 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];
const KINDS: usize = 10;

/// A count for each kind of square, then the constant 1.
type Vector = [Wrapping<u32>; KINDS + 1];
type Matrix = [Vector; KINDS + 1];

/// A square's kind, from 0 to 9: its place in the triangle 0 <= col <= row < 4, onto which the
/// board's reflections fold every square.
fn kind(row: i32, col: i32) -> usize {
    let (row, col) = (row.min(7 - row), col.min(7 - col));
    let (far, near) = (row.max(col), row.min(col));
    (far * (far + 1) / 2 + near) as usize
}

/// The matrix that turns the counts for k - 1 moves into those for k.
fn one_more_move() -> Matrix {
    let mut step = Matrix::default();
    for (row, col) in (0..4).flat_map(|row| (0..=row).map(move |col| (row, col))) {
        for (next_row, next_col) in MOVES.map(|(down, right)| (row + down, col + right)) {
            if (0..8).contains(&next_row) && (0..8).contains(&next_col) {
                step[kind(row, col)][kind(next_row, next_col)] += 1;
            }
        }
    }
    // The last column adds 1 to each count, for the path of no moves, and keeps the constant at 1.
    for counts in &mut step {
        counts[KINDS] = Wrapping(1);
    }
    step
}

fn square(matrix: &Matrix) -> Matrix {
    matrix.map(|row| array::from_fn(|col| row.iter().zip(matrix).map(|(a, b)| a * b[col]).sum()))
}

fn paths_from_corner(mut moves: u64) -> u32 {
    let mut paths: Vector = [Wrapping(1); KINDS + 1];
    let mut step = one_more_move();
    while moves > 0 {
        if moves % 2 == 1 {
            paths = step.map(|row| row.iter().zip(paths).map(|(a, b)| a * b).sum());
        }
        step = square(&step);
        moves /= 2;
    }
    paths[kind(0, 0)].0
}

/// Reads k. Reading stops at 1 MiB, so that an endless input is refused too.
fn read_input() -> Option<u64> {
    let text = io::read_to_string(io::stdin().take(1 << 20)).ok().filter(|t| t.len() < 1 << 20)?;
    let words = text.trim_start_matches('\u{feff}').split_ascii_whitespace();
    let [k] = words.collect::<Vec<_>>()[..] else { return None };
    k.parse().ok()
}

fn main() -> Result<(), String> {
    let k = read_input().ok_or("the input must be one integer k, from 0 to 2^64 - 1")?;
    let answer = paths_from_corner(k);
    writeln!(io::stdout(), "{answer}").map_err(|error| format!("cannot write the answer: {error}"))
}
