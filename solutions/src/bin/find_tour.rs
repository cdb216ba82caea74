//! Task: print a knight's tour (any, closed or symmetric) of a board from a given square.
//! Idea: search for a tour of one small block, the core, then grow it outward. Each new block is
//! an ear: a path that takes the place of a corner move in the block before it. Only finitely many
//! cores and ears exist, and the tests search them all; the statement has the argument.
//! Complexity: O(squares) time, and four bytes a square.
//! Verified: by an independent checker, on every board up to 12×12 from every start, and on all
//! 1236 cores with ears on every side that can have one (solutions/tests/find_tour.rs).
//!
//! An ear on three rows. The corner A has only two moves, so the tour so far uses A-B. The ear
//! replaces that move by A, 1, 2, ..., 12, B, and the next ear replaces 7-8 in the same way.
//!
//! ```text
//!   block before |      ear
//!     .   .   A  |  3   6  11   8
//!     .   .   .  | 12   9   2   5
//!     .   B   .  |  1   4   7  10
//! ```

use std::cmp::Reverse;
use std::io::{self, Read, Write};
use std::process::ExitCode;

const MAX_SQUARES: usize = 10_000_000;

/// Row and column, from 0.
pub type Square = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Any,
    Closed,
    /// Closed, and opposite squares are half the tour apart. Both sides must be even.
    Symmetric,
}

/// A rectangle whose squares are indexed row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub rows: usize,
    pub cols: usize,
}

impl Board {
    fn area(self) -> usize {
        self.rows * self.cols
    }

    fn index(self, (row, col): Square) -> usize {
        row * self.cols + col
    }

    fn square(self, index: usize) -> Square {
        (index / self.cols, index % self.cols)
    }

    fn is_corner(self, (row, col): Square) -> bool {
        (row == 0 || row == self.rows - 1) && (col == 0 || col == self.cols - 1)
    }

    /// Whether the board has a closed tour, by Schwenk's theorem.
    fn has_closed_tour(self) -> bool {
        let (short, long) = (self.rows.min(self.cols), self.rows.max(self.cols));
        self.area() % 2 == 0 && (short >= 5 || short == 3 && long >= 10)
    }

    /// Whether a tour starts at this square; the statement gives the reasons.
    fn has_tour_from(self, (row, col): Square) -> bool {
        if self.rows > self.cols {
            return Board { rows: self.cols, cols: self.rows }.has_tour_from((col, row));
        }
        match (self.rows, self.cols, (row, col)) {
            (1, 1, _) => true,
            (1 | 2, _, _) | (3, 3 | 5 | 6, _) | (4, 4, _) => false,
            (3, 7, (1, 3)) | (3, 8, (1, 2 | 5)) => false,
            (3, 4, _) => col == 0 || col == 3,
            (4, _, _) => row == 0 || row == 3,
            _ => self.area() % 2 == 0 || (row + col) % 2 == 0,
        }
    }
}

fn is_jump(from: Square, to: Square) -> bool {
    from.0.abs_diff(to.0) * from.1.abs_diff(to.1) == 2
}

/// Finds a path from `first` that covers a small block and stops where `may_end` allows. Each visit
/// also uses up the square's `twin`, its image under a symmetry, so that the path and its image
/// cover the block together. Where no symmetry is wanted, each square is its own twin.
fn find_path(
    block: Board,
    first: Square,
    twin: impl Fn(Square) -> Square,
    may_end: impl Fn(Square) -> bool,
) -> Vec<Square> {
    let squares = || (0..block.area()).map(|index| block.square(index));
    let jumps_from =
        |from| squares().filter(|&to| is_jump(from, to)).map(|to| block.index(to)).collect();
    let mut search = Search {
        block,
        jumps: squares().map(jumps_from).collect(),
        twin: squares().map(|square| block.index(twin(square))).collect(),
        may_end: squares().map(may_end).collect(),
        free: vec![true; block.area()],
        path: Vec::new(),
    };
    // Plain backtracking is slow to undo an early mistake, so each round lets the path overrule
    // Warnsdorff's rule once more. The last round may overrule every move, so it misses no path.
    let found = (0..block.area()).any(|overrules| search.visit(block.index(first), overrules));
    assert!(found, "every core and every ear has a path");
    search.path.iter().map(|&index| block.square(index)).collect()
}

struct Search {
    block: Board,
    jumps: Vec<Vec<usize>>,
    twin: Vec<usize>,
    may_end: Vec<bool>,
    free: Vec<bool>,
    path: Vec<usize>,
}

impl Search {
    fn onward(&self, from: usize) -> impl Iterator<Item = usize> + '_ {
        self.jumps[from].iter().copied().filter(|&to| self.free[to])
    }

    /// Warnsdorff's rule: fewest onward moves first, then farthest from where the path began.
    /// A square where the path may end counts one move more, so that it is kept for later.
    fn rank(&self, index: usize) -> (usize, Reverse<usize>) {
        let (square, first) = (self.block.square(index), self.block.square(self.path[0]));
        let distance = square.0.abs_diff(first.0).pow(2) + square.1.abs_diff(first.1).pow(2);
        let takes_an_end = self.may_end[index] || self.may_end[self.twin[index]];
        (self.onward(index).count() + usize::from(takes_an_end), Reverse(distance))
    }

    /// Moves to `here` and tries to finish, passing over the best move at most `overrules` times.
    fn visit(&mut self, here: usize, overrules: usize) -> bool {
        self.path.push(here);
        self.set_free(here, false);
        if self.may_end[here] && !self.free.contains(&true) {
            return true;
        }
        if self.free.iter().zip(&self.may_end).any(|(&free, &may_end)| free && may_end) {
            let mut moves: Vec<usize> = self.onward(here).collect();
            moves.sort_by_key(|&next| self.rank(next));
            for (place, &next) in moves.iter().enumerate() {
                let left = overrules.checked_sub(usize::from(place > 0));
                if left.is_some_and(|left| self.visit(next, left)) {
                    return true;
                }
            }
        }
        self.set_free(here, true);
        self.path.pop();
        false
    }

    fn set_free(&mut self, index: usize, free: bool) {
        self.free[index] = free;
        self.free[self.twin[index]] = free;
    }
}

/// The first block, with everything that decides which tour the search finds in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Core {
    pub block: Board,
    kind: Kind,
    first: Square,
    /// Ears need the corners' moves, so a core that grows must not end in a corner.
    grows: bool,
}

impl Core {
    /// Chooses the core and its top left square, such that whole ears fill the rest of the board.
    pub fn place(board: Board, start: Square, kind: Kind) -> Option<(Core, Square)> {
        let kind = match (kind, board.has_closed_tour()) {
            (Kind::Any, true) => Kind::Closed,
            (Kind::Any, false) if board.has_tour_from(start) => Kind::Any,
            (_, true) => kind,
            (_, false) => return None,
        };
        // Along one side of the board: how many lines (rows or columns) come before the core, and
        // how many the core takes.
        let span = |side: usize, width: usize, line: usize| {
            let ear = ear_length(width);
            // The core is two lines longer than an ear, so that the start can stay off the edges
            // that ears join. Three rows need ten columns to have a closed tour, or an open one
            // that ends in no corner.
            let least = if width == 3 { 10 } else { ear + 2 };
            let spare_ears = side.saturating_sub(least) / ear;
            let (before, in_all) = match kind {
                Kind::Any => (spare_ears.min(line.saturating_sub(1) / ear), spare_ears),
                Kind::Closed => (0, spare_ears),
                Kind::Symmetric => (spare_ears / 2, spare_ears / 2 * 2),
            };
            (before * ear, side - in_all * ear)
        };
        let (top, rows) = span(board.rows, board.cols, start.0);
        let (left, cols) = span(board.cols, board.rows, start.1);
        let block = Board { rows, cols };
        // A closed tour is kept as a path from the top left corner, because no ear replaces a move
        // of that corner.
        let first = if kind == Kind::Any { (start.0 - top, start.1 - left) } else { (0, 0) };
        Some((Core { block, kind, first, grows: block != board }, (top, left)))
    }

    fn path(self) -> Vec<Square> {
        let Core { block, kind, first, grows } = self;
        let opposite = |(row, col)| (block.rows - 1 - row, block.cols - 1 - col);
        match kind {
            Kind::Any => {
                find_path(block, first, |same| same, |end| !(grows && block.is_corner(end)))
            }
            Kind::Closed => find_path(block, first, |same| same, |end| is_jump(end, first)),
            Kind::Symmetric => {
                let half = find_path(block, first, opposite, |end| is_jump(end, opposite(first)));
                half.iter().copied().chain(half.iter().copied().map(opposite)).collect()
            }
        }
    }
}

/// How many lines an ear adds: four, or six at width 5, because no path through a 5×4 block has
/// the ends that an ear needs.
fn ear_length(width: usize) -> usize {
    if width == 5 { 6 } else { 4 }
}

/// A block `width` rows high, drawn to the right of the block that it joins: columns -1 and -2 are
/// that block's. A loop is the cycle 1, ..., 12, B, A of the diagram at the top. Toggling its moves
/// removes A-B from the tour and adds all the others.
struct Ear {
    length: usize,
    loops: Vec<Vec<(isize, isize)>>,
}

impl Ear {
    fn find(width: usize) -> Ear {
        let block = Board { rows: width, cols: ear_length(width) };
        let close = |path: Vec<Square>| -> Vec<_> {
            let inside = path.into_iter().map(|(row, col)| (row as isize, col as isize));
            inside.chain([(2, -2), (0, -1)]).collect()
        };
        let loops = if width == 4 {
            // 4×4 has no tour, but a path and its mirror image cover it, one from each corner.
            let upper =
                close(find_path(block, (2, 0), |(row, col)| (3 - row, col), |end| end == (3, 0)));
            let lower = upper.iter().map(|&(row, col)| (3 - row, col)).collect();
            vec![upper, lower]
        } else {
            vec![close(find_path(block, (2, 0), |same| same, |end| end == (1, 0)))]
        };
        Ear { length: block.cols, loops }
    }
}

/// A growing tour. Each square holds the XOR of its neighbours' indices, so `toggle` adds a missing
/// move or removes a present one, and no stretch of the tour ever needs reversing.
struct Links(Vec<u32>);

impl Links {
    fn toggle(&mut self, from: usize, to: usize) {
        self.0[from] ^= to as u32;
        self.0[to] ^= from as u32;
    }

    /// Fills `room` lines with ears. The first one's square (0, 0) has the index `origin`; a step
    /// to its next row adds `across`, and to its next column `outward`.
    fn grow(&mut self, ear: &Ear, origin: isize, (across, outward): (isize, isize), room: usize) {
        for line in (0..room as isize).step_by(ear.length) {
            let index = |&(row, col): &(isize, isize)| {
                (origin + row * across + (line + col) * outward) as usize
            };
            for squares in &ear.loops {
                let mut from = index(&squares[squares.len() - 1]);
                for to in squares.iter().map(index) {
                    self.toggle(from, to);
                    from = to;
                }
            }
        }
    }

    /// Walks the path from its end `first`, replacing each link by the number of moves made.
    fn into_order(mut self, first: usize) -> Vec<u32> {
        let (mut previous, mut here) = (0, first as u32);
        for moves in 0..self.0.len() as u32 {
            let link = std::mem::replace(&mut self.0[here as usize], moves);
            (previous, here) = (here, link ^ previous);
        }
        self.0
    }
}

/// The visit numbers of a tour from `start`, row by row, if there is one.
pub fn find_tour(board: Board, start: Square, kind: Kind) -> Option<Vec<u32>> {
    let (core, (top, left)) = Core::place(board, start, kind)?;
    let on_board = |(row, col)| board.index((top + row, left + col));
    let path = core.path();
    let mut links = Links(vec![0; board.area()]);
    for pair in path.windows(2) {
        links.toggle(on_board(pair[0]), on_board(pair[1]));
    }

    // Ears above and below the core make a spine, and each block of the spine grows to both sides.
    // Ears that point up or left are half turns of the others, which preserves symmetry.
    let (bottom, right) = (top + core.block.rows, left + core.block.cols);
    let down = board.cols as isize;
    let at = |square| board.index(square) as isize;
    if core.block.rows < board.rows {
        let ear = Ear::find(core.block.cols);
        links.grow(&ear, at((bottom, left)), (1, down), board.rows - bottom);
        links.grow(&ear, at((top, right - 1)) - down, (-1, -down), top);
    }
    if core.block.cols < board.cols {
        let mut widen = |ear: &Ear, first_row: usize, last_row: usize| {
            links.grow(ear, at((first_row, right)), (down, 1), board.cols - right);
            links.grow(ear, at((last_row, left)) - 1, (-down, -1), left);
        };
        widen(&Ear::find(core.block.rows), top, bottom - 1);
        let ear = Ear::find(4);
        for row in (0..top).step_by(4).chain((bottom..board.rows).step_by(4)) {
            widen(&ear, row, row + 3);
        }
    }

    // A closed tour is renumbered to begin at the start; an open one begins there already.
    let mut order = links.into_order(on_board(core.first));
    let (shift, area) = (order[board.index(start)], board.area() as u32);
    for visit in &mut order {
        *visit = *visit + 1 + if *visit < shift { area } else { 0 } - shift;
    }
    Some(order)
}

/// Prints numbers from 1 to 10^8 - 1, `cols` to a line. `write!` would take most of the time.
pub fn print_grid(out: &mut impl Write, grid: &[u32], cols: usize) -> io::Result<()> {
    const BATCH: usize = 8192;
    let digits =
        |n: u32| u32::from_le_bytes([n / 1000, n / 100 % 10, n / 10 % 10, n % 10].map(|d| d as u8));
    let four_digits: Vec<u32> = (0..10_000).map(digits).collect();
    let mut text = vec![0; BATCH * 9];
    let mut col = 0;
    for batch in grid.chunks(BATCH) {
        let mut end = 0;
        for &number in batch {
            let (high, low) =
                (four_digits[number as usize / 10_000], four_digits[number as usize % 10_000]);
            // Eight digits, one to a byte; the shift drops the leading zeros.
            let padded = u64::from(high) | u64::from(low) << 32;
            let zeros = padded.trailing_zeros() as usize / 8;
            let ascii = (padded | u64::from_le_bytes([b'0'; 8])) >> (8 * zeros);
            text[end..end + 8].copy_from_slice(&ascii.to_le_bytes());
            end += 9 - zeros;
            col = if col + 1 == cols { 0 } else { col + 1 };
            text[end - 1] = if col == 0 { b'\n' } else { b' ' };
        }
        out.write_all(&text[..end])?;
    }
    Ok(())
}

/// A token as it may be shown in a message: short, and with control characters escaped.
fn quoted(token: &str) -> String {
    let head: String = token.chars().take(24).collect();
    format!("{head:?}{}", if head.len() < token.len() { "..." } else { "" })
}

fn parse(input: &str) -> Result<(Board, Square, Kind), String> {
    let mut tokens = input.trim_start_matches('\u{feff}').split_ascii_whitespace();
    let mut number = |name: &str, most: usize| {
        let wanted = format!("{name} must be a whole number from 1 to {most}");
        let token = tokens.next().ok_or_else(|| format!("{wanted}, but is missing"))?;
        let value = token.parse().ok().filter(|value| (1..=most).contains(value));
        value.ok_or_else(|| format!("{wanted}, not {}", quoted(token)))
    };
    let (rows, cols) = (number("rows", MAX_SQUARES)?, number("cols", MAX_SQUARES)?);
    if rows > MAX_SQUARES / cols {
        return Err(format!(
            "the board must have at most {MAX_SQUARES} squares, not {rows}x{cols}"
        ));
    }
    let start = (number("row", rows)? - 1, number("col", cols)? - 1);
    let kind = match tokens.next() {
        None => Kind::Any,
        Some("closed") => Kind::Closed,
        Some("symmetric") if rows % 2 == 0 && cols % 2 == 0 => Kind::Symmetric,
        Some("symmetric") => {
            return Err(format!("a symmetric tour needs two even sides, not {rows}x{cols}"));
        }
        Some(other) => {
            return Err(format!(
                "the kind must be closed, symmetric or left out, not {}",
                quoted(other)
            ));
        }
    };
    match tokens.next() {
        None => Ok((Board { rows, cols }, start, kind)),
        Some(extra) => {
            Err(format!("the input must end after the kind, but goes on with {}", quoted(extra)))
        }
    }
}

fn run() -> Result<(), String> {
    const MAX_BYTES: u64 = 1 << 20;
    let mut input = Vec::new();
    let read = io::stdin().take(MAX_BYTES + 1).read_to_end(&mut input);
    if read.map_err(|error| format!("cannot read the input: {error}"))? as u64 > MAX_BYTES {
        return Err(format!(
            "the input must be `rows cols row col [kind]`, not over {MAX_BYTES} bytes"
        ));
    }
    let (board, start, kind) = parse(&String::from_utf8_lossy(&input))?;
    let mut out = io::stdout().lock();
    let printed = match find_tour(board, start, kind) {
        Some(order) => print_grid(&mut out, &order, board.cols),
        None => writeln!(out, "IMPOSSIBLE"),
    };
    printed.and_then(|()| out.flush()).map_err(|error| format!("cannot write the answer: {error}"))
}

fn main() -> ExitCode {
    let Err(message) = run() else { return ExitCode::SUCCESS };
    // `eprintln!` would panic if stderr were closed.
    let _ = writeln!(io::stderr(), "{message}");
    ExitCode::FAILURE
}
