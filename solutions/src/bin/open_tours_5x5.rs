//! Task: count the knight's tours of 5×5 from a square, and print the lexicographically first.
//! Idea: depth-first search over bit sets, trying squares in reading order, so that the first
//! tour found is the one to print. A branch is cut when two unvisited squares are dead ends.
//! Complexity: exponential in the squares, but the board is fixed; constant memory.
//! Verified: the counts from all 25 squares against OEIS A165134, and the cases' tours against a
//! search over sets of moves (testdata/open_tours_5x5/reference.rs).

use std::io::{self, Read, Write};
use std::{array, iter};

const SIDE: usize = 5;
const SQUARES: usize = SIDE * SIDE;

/// A set of squares, a bit each, in reading order.
type Squares = u32;

fn members(mut set: Squares) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lowest = set.trailing_zeros() as usize;
        set &= set.checked_sub(1)?;
        Some(lowest)
    })
}

fn jumps_from(from: usize) -> Squares {
    let is_jump =
        |to: usize| (from / SIDE).abs_diff(to / SIDE) * (from % SIDE).abs_diff(to % SIDE) == 2;
    (0..SQUARES).filter(|&to| is_jump(to)).map(|to| 1 << to).sum()
}

#[derive(Default)]
struct Search {
    jumps: [Squares; SQUARES],
    visits: [u32; SQUARES],
    tours: u32,
    first_tour: Option<[u32; SQUARES]>,
}

impl Search {
    fn from_start(start: usize) -> Self {
        let mut search = Self { jumps: array::from_fn(jumps_from), ..Self::default() };
        search.visit(start, 1, (1 << SQUARES) - 1);
        search
    }

    /// Writes `number` on `square`, and tries every way to finish. `free` still includes `square`.
    fn visit(&mut self, square: usize, number: u32, free: Squares) {
        self.visits[square] = number;
        let rest = free & !(1 << square);
        if rest == 0 {
            self.tours += 1;
            self.first_tour.get_or_insert(self.visits);
            return;
        }
        // A square with under two free neighbours must end the tour, and only one square can.
        let dead_ends = members(rest).filter(|&other| (self.jumps[other] & free).count_ones() < 2);
        if dead_ends.count() > 1 {
            return;
        }
        for next in members(self.jumps[square] & rest) {
            self.visit(next, number + 1, rest);
        }
    }
}

/// Reads the start square. Reading stops at 1 MiB, so that an endless input is refused too.
fn read_input() -> Option<usize> {
    let text = io::read_to_string(io::stdin().take(1 << 20)).ok().filter(|t| t.len() < 1 << 20)?;
    let words = text.trim_start_matches('\u{feff}').split_ascii_whitespace();
    match words.map(str::parse::<usize>).collect::<Vec<_>>()[..] {
        [Ok(row @ 1..=SIDE), Ok(col @ 1..=SIDE)] => Some((row - 1) * SIDE + col - 1),
        _ => None,
    }
}

fn main() -> Result<(), String> {
    let start = read_input().ok_or("the input must be `row col`, each from 1 to 5")?;
    let search = Search::from_start(start);
    let mut answer = search.tours.to_string();
    for (square, number) in search.first_tour.iter().flatten().enumerate() {
        answer.push(if square % SIDE == 0 { '\n' } else { ' ' });
        answer += &number.to_string();
    }
    writeln!(io::stdout(), "{answer}").map_err(|error| format!("cannot write the answer: {error}"))
}
