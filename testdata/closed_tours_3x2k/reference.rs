//! Counts from the board, with no recurrence: sweeps it column by column, and keeps how many
//! choices of moves lead to each pattern of loose ends in the columns ahead. O(k) long additions.

use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Square {
    Untouched,
    /// Has one move, and ends a path whose other end is the given square.
    End(usize),
    Full,
}
use Square::{End, Full, Untouched};

/// Three columns of the board; a square's index is 3 · column + row.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Window {
    squares: [Square; 9],
    closed: bool,
}

/// The moves that leave a window's first column to the right.
const MOVES: [(usize, usize); 6] = [(0, 5), (0, 7), (1, 6), (1, 8), (2, 3), (2, 7)];

impl Window {
    /// Adds a move. None may follow the one that closes a loop, so there is only ever one loop.
    fn join(mut self, (a, b): (usize, usize)) -> Option<Self> {
        let far_end = |square| match self.squares[square] {
            Untouched => Some(square),
            End(other) => Some(other),
            Full => None,
        };
        let (far_a, far_b) = (far_end(a)?, far_end(b)?);
        if self.closed {
            return None;
        }
        self.closed = far_a == b;
        (self.squares[a], self.squares[b]) = (Full, Full);
        if !self.closed {
            (self.squares[far_a], self.squares[far_b]) = (End(far_b), End(far_a));
        }
        Some(self)
    }

    /// Adds the moves whose bits are set, and drops the first column if that fills it.
    fn advance(self, choice: usize) -> Option<Self> {
        let mut chosen = (0..MOVES.len()).filter(|bit| choice >> bit & 1 == 1);
        let joined = chosen.try_fold(self, |window, bit| window.join(MOVES[bit]))?;
        let squares = std::array::from_fn(|index| match joined.squares.get(index + 3) {
            Some(&End(other)) => End(other.saturating_sub(3)),
            other => *other.unwrap_or(&Untouched),
        });
        (joined.squares[..3] == [Full; 3]).then_some(Self { squares, ..joined })
    }
}

pub const START: usize = 0;
pub const FINISH: usize = 1;

/// For each pattern, the patterns two columns on, once for each way to get there. The tours of
/// 3×2k are the walks of k steps from `START` to `FINISH`, where no move sticks out of the board.
pub fn transitions() -> Vec<Vec<usize>> {
    let mut windows =
        [false, true].map(|closed| Window { squares: [Untouched; 9], closed }).to_vec();
    let mut index_of = HashMap::from([(windows[START], START), (windows[FINISH], FINISH)]);
    let successors = |window: Window| (0..1 << MOVES.len()).filter_map(move |c| window.advance(c));
    let mut transitions = Vec::new();
    while let Some(&window) = windows.get(transitions.len()) {
        let targets = successors(window).flat_map(successors).map(|next| {
            *index_of.entry(next).or_insert_with(|| {
                windows.push(next);
                windows.len() - 1
            })
        });
        transitions.push(targets.collect());
    }
    transitions
}

const LIMB: u64 = 1_000_000_000_000_000_000;

/// Adds numbers in base `base`, least significant limb first.
fn add(sum: &mut Vec<u64>, term: &[u64], base: u64) {
    sum.resize(sum.len().max(term.len()), 0);
    let mut carry = false;
    for (index, limb) in sum.iter_mut().enumerate() {
        *limb += term.get(index).unwrap_or(&0) + u64::from(carry);
        carry = *limb >= base;
        *limb -= base * u64::from(carry);
    }
    if carry {
        sum.push(1);
    }
}

/// The counts for k = 1, 2, 3, … in decimal. A residue mod m is the last limb in base m.
pub fn counts(modulus: Option<u64>) -> impl Iterator<Item = String> {
    let transitions = transitions();
    let mut ways = vec![Vec::new(); transitions.len()];
    ways[START].push(modulus.map_or(1, |modulus| 1 % modulus));
    std::iter::repeat_with(move || {
        let mut next = vec![Vec::new(); ways.len()];
        for (from, targets) in transitions.iter().enumerate() {
            for &to in targets {
                add(&mut next[to], &ways[from], modulus.unwrap_or(LIMB));
            }
        }
        if modulus.is_some() {
            next.iter_mut().for_each(|count| count.truncate(1));
        }
        ways = next;
        let mut limbs = ways[FINISH].iter().rev();
        let leading = limbs.next().unwrap_or(&0).to_string();
        limbs.fold(leading, |digits, limb| format!("{digits}{limb:018}"))
    })
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let tokens = input.trim_start_matches('\u{feff}').split_whitespace();
    let values: Vec<u64> = tokens.map(|token| token.parse().unwrap()).collect();
    println!("{}", counts(values.get(1).copied()).nth(values[0] as usize - 1).unwrap());
}
