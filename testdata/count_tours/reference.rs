//! Counts tours by walking every one of them, jump by jump. It suits boards of up to 36 squares.

/// A set of squares, one bit each.
type Squares = u64;

fn members(mut set: Squares) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let square = (set != 0).then_some(set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(square)
    })
}

/// The ways to step on `square` and then on all other `free` squares. If `closed`, the last must
/// be a jump from square 0.
fn walks(jumps: &[Squares], closed: bool, square: usize, free: Squares) -> u64 {
    let rest = free & !(1 << square);
    if rest == 0 {
        return u64::from(!closed || jumps[square] & 1 != 0);
    }
    // Every square but the last of an open tour needs a way in and a way out.
    let usable = free | Squares::from(closed);
    let dead_ends = members(rest).filter(|&other| (jumps[other] & usable).count_ones() < 2);
    if dead_ends.count() > usize::from(!closed) {
        return 0;
    }
    members(jumps[square] & rest).map(|next| walks(jumps, closed, next, rest)).sum()
}

pub fn count_tours(rows: usize, cols: usize, closed: bool) -> u64 {
    let squares = rows * cols;
    let is_jump =
        |a: usize, b: usize| (a / cols).abs_diff(b / cols) * (a % cols).abs_diff(b % cols) == 2;
    let jumps_from = |a| (0..squares).filter(|&b| is_jump(a, b)).map(|b| 1 << b).sum();
    let jumps: Vec<Squares> = (0..squares).map(jumps_from).collect();
    let all = Squares::MAX >> (64 - squares);
    // A closed tour passes through square 0, so it may as well start there.
    let starts = if closed { 0..1 } else { 0..squares };
    let directed: u64 = starts.map(|start| walks(&jumps, closed, start, all)).sum();
    // Each tour is walked both ways, but the one-square path is its own reverse.
    if squares == 1 { directed } else { directed / 2 }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).expect("the input is text");
    let tokens: Vec<_> = input.trim_start_matches('\u{feff}').split_ascii_whitespace().collect();
    let side = |index: usize| tokens[index].parse().expect("a side is a number");
    println!("{}", count_tours(side(0), side(1), tokens[2] == "closed"));
}
