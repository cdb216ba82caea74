//! Task: complete a partly filled board to every knight's tour whose rows have one sum and whose
//! columns have one sum.
//! Idea: grow the tour inward from both ends, since extreme numbers strain the sums most. A node of
//! the search holds an interval of numbers for each square, and marks each move as used, barred or
//! undecided. Moves and line sums narrow the intervals, and an empty interval ends the node. A node
//! is all bytes, so 32 nodes are narrowed at once, one in each lane of a vector.
//! Complexity: exponential time, on all cores; little memory besides the answer.
//! Verified: against a plain search on generated boards, and against published tours and counts
//! (solutions/tests/magic_tours.rs, scripts/magic_classes.py).

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::collections::BTreeSet;
use std::io::{self, BufWriter, Read, Write};
use std::ops::{Add, BitAnd, BitOr, Range, Sub};
use std::process::ExitCode;
use std::sync::Mutex;
use std::{hint, iter, mem, thread};

const MAX_SQUARES: usize = 96;
const MAX_BYTES: u64 = 1 << 20;
const LANES: usize = 32;
/// A node is a row of bytes, its fields: two for each square, then the state of each move.
const FIELDS: usize = 512;

// A move's state is or-ed onto a neighbour's bound, so used moves sort first and barred ones last.
const USED: u8 = 0;
const UNDECIDED: u8 = 0x80;
const BARRED: u8 = 0xff;

/// Marks a square whose number or moves some node has yet to settle.
const ACTIVE: u16 = 1 << 8;

/// A node whose bounds have just risen by more than this is narrowed again before it branches.
const SETTLED: u8 = 34;
/// A line with at least this much slack seldom narrows anything, so it is passed by.
const LOOSE: u8 = 12;

/// Each square's number in reading order, or 0 for an empty square.
type Grid = Vec<u8>;

/// One byte of each of 32 nodes. `+` and `-` wrap, and a comparison gives 0xff for true.
/// `AVX2` may be true only on a CPU that has it; `false` selects plain loops.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Lanes<const AVX2: bool>([u8; LANES]);

#[inline(always)]
fn all<const AVX2: bool>(byte: u8) -> Lanes<AVX2> {
    Lanes([byte; LANES])
}

macro_rules! lanewise {
    (impl $trait:ident, $($rest:tt)*) => {
        impl<const AVX2: bool> $trait for Lanes<AVX2> {
            type Output = Self;
            lanewise!($($rest)*);
        }
    };
    ($name:ident, $vector:expr, $scalar:expr) => {
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            #[cfg(target_arch = "x86_64")]
            if AVX2 {
                // SAFETY: the CPU has AVX2.
                return Self::from_vector(unsafe { $vector(self.vector(), other.vector()) });
            }
            self.zip_with(other, $scalar)
        }
    };
}

lanewise!(impl Add, add, _mm256_add_epi8, u8::wrapping_add);
lanewise!(impl Sub, sub, _mm256_sub_epi8, u8::wrapping_sub);
lanewise!(impl BitOr, bitor, _mm256_or_si256, u8::bitor);
lanewise!(impl BitAnd, bitand, _mm256_and_si256, u8::bitand);

#[cfg(target_arch = "x86_64")]
impl<const AVX2: bool> Lanes<AVX2> {
    #[inline(always)]
    fn vector(self) -> __m256i {
        // SAFETY: both types are any 32 bytes.
        unsafe { mem::transmute(self.0) }
    }

    #[inline(always)]
    fn from_vector(vector: __m256i) -> Self {
        // SAFETY: both types are any 32 bytes.
        Lanes(unsafe { mem::transmute::<__m256i, [u8; LANES]>(vector) })
    }
}

impl<const AVX2: bool> Lanes<AVX2> {
    lanewise!(saturating_add, _mm256_adds_epu8, u8::saturating_add);
    lanewise!(saturating_sub, _mm256_subs_epu8, u8::saturating_sub);
    lanewise!(mean_rounded_up, _mm256_avg_epu8, |a: u8, b: u8| (a | b) - (a ^ b) / 2);
    lanewise!(min, _mm256_min_epu8, u8::min);
    lanewise!(max, _mm256_max_epu8, u8::max);
    lanewise!(not_and, _mm256_andnot_si256, |a: u8, b: u8| !a & b);
    lanewise!(equals, _mm256_cmpeq_epi8, |a, b| 0xff * u8::from(a == b));
    lanewise!(exceeds_signed, _mm256_cmpgt_epi8, |a, b| 0xff * u8::from(a as i8 > b as i8));

    /// Few x86-64 CPUs lack AVX2, and inlining the plain loops would add seconds to the build.
    #[cfg_attr(target_arch = "x86_64", inline(never))]
    fn zip_with(mut self, other: Self, operation: impl Fn(u8, u8) -> u8) -> Self {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    fn unless(self, mask: Self) -> Self {
        mask.not_and(self)
    }

    #[inline(always)]
    fn select(self, if_true: Self, if_false: Self) -> Self {
        if_true & self | if_false.unless(self)
    }

    /// A bit for each lane that equals `byte`.
    #[inline(always)]
    fn lanes_with(self, byte: u8) -> u32 {
        #[cfg(target_arch = "x86_64")]
        if AVX2 {
            // SAFETY: the CPU has AVX2.
            return unsafe { _mm256_movemask_epi8(self.equals(all(byte)).vector()) } as u32;
        }
        self.0.iter().rfold(0, |set, &lane| set << 1 | u32::from(lane == byte))
    }

    /// Lane `i` of the result is lane `picks[i]` of one half of `self`, or 0 for a pick of 0xff.
    #[inline(always)]
    fn shuffle(&self, half: usize, picks: Self) -> Self {
        let half = &self.0[half % 2 * 16..][..16];
        #[cfg(target_arch = "x86_64")]
        if AVX2 {
            // SAFETY: the CPU has AVX2, and `half` is 16 bytes long.
            return Self::from_vector(unsafe {
                let half = _mm_loadu_si128(half.as_ptr().cast());
                _mm256_shuffle_epi8(_mm256_set_m128i(half, half), picks.vector())
            });
        }
        picks.zip_with(picks, |pick, _| *half.get(usize::from(pick)).unwrap_or(&0))
    }
}

/// Sorts each lane, by a sorting network.
#[inline(always)]
fn sort<const AVX2: bool>(values: &mut [Lanes<AVX2>; 8]) {
    macro_rules! put_in_order {
        ($($i:literal $j:literal),*) => {$(
            (values[$i], values[$j]) = (values[$i].min(values[$j]), values[$i].max(values[$j]));
        )*};
    }
    put_in_order!(0 2, 1 3, 4 6, 5 7, 0 4, 1 5, 2 6, 3 7, 0 1, 2 3, 4 5, 6 7);
    put_in_order!(2 4, 3 5, 1 4, 3 6, 1 2, 3 4, 5 6);
}

#[inline(always)]
fn bits(set: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut set = set.into();
    iter::from_fn(move || {
        let bit = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        bit
    })
}

/// A move, as seen from one of its squares. It holds byte offsets, to save the CPU some shifts.
#[derive(Clone, Copy, Default)]
struct Link {
    neighbour: u16,
    state: u16,
}

impl Link {
    /// The neighbour's first field, and the field of the move's state.
    #[inline(always)]
    fn fields(&self) -> [usize; 2] {
        let field = |offset: u16| match usize::from(offset) {
            offset if offset % LANES == 0 && offset < FIELDS * LANES => offset / LANES,
            // SAFETY: every link is made by `Board::new` from two fields, or is all zeros.
            _ => unsafe { hint::unreachable_unchecked() },
        };
        [field(self.neighbour), field(self.state)]
    }
}

struct Board {
    rows: usize,
    cols: usize,
    squares: usize,
    fields: usize,
    links: Vec<Vec<Link>>,
}

impl Board {
    fn new(rows: usize, cols: usize) -> Self {
        let (squares, links) = (rows * cols, vec![Vec::new(); rows * cols]);
        let mut board = Board { rows, cols, squares, fields: 2 * squares, links };
        for (a, b) in (0..squares).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if board.is_jump(a, b) {
                for (from, to) in [(a, b), (b, a)] {
                    let [neighbour, state] = [2 * to, board.fields].map(|at| (at * LANES) as u16);
                    board.links[from].push(Link { neighbour, state });
                }
                board.fields += 1;
            }
        }
        board
    }

    fn is_jump(&self, a: usize, b: usize) -> bool {
        (a / self.cols).abs_diff(b / self.cols) * (a % self.cols).abs_diff(b % self.cols) == 2
    }

    fn colour(&self, square: usize) -> u8 {
        (square / self.cols + square % self.cols) as u8 % 2
    }

    fn is_tour(&self, grid: &[u8]) -> bool {
        (1..=self.squares as u8).all(|number| grid.contains(&number))
            && (0..self.squares).all(|square| self.fits(grid, square, grid[square]))
    }

    fn has_equal_sums(&self, grid: &[u8]) -> bool {
        let is_average = |start: usize, stride: usize, length: usize| {
            let sum: usize = (0..length).map(|i| usize::from(grid[start + i * stride])).sum();
            2 * sum == length * (self.squares + 1)
        };
        (0..self.rows).all(|row| is_average(row * self.cols, 1, self.cols))
            && (0..self.cols).all(|col| is_average(col, self.cols, self.rows))
    }

    /// Whether the number on `square` suits the others' colours, and is a move from number ± 1.
    fn fits(&self, grid: &[u8], square: usize, number: u8) -> bool {
        grid.iter().enumerate().filter(|(_, other)| **other != 0).all(|(at, &other)| {
            (other + self.colour(at)) % 2 == (number + self.colour(square)) % 2
                && (other.abs_diff(number) != 1 || self.is_jump(at, square))
        })
    }

    /// The bits of `symmetry` flip the rows, flip the columns, reverse the tour and transpose.
    fn image(&self, grid: &[u8], symmetry: usize) -> Grid {
        let flip = |bit, index, len| if symmetry & bit == 0 { index } else { len - 1 - index };
        let number = |square| {
            let row = flip(1, square / self.cols, self.rows);
            let col = flip(2, square % self.cols, self.cols);
            let (row, col) = if symmetry & 8 == 0 { (row, col) } else { (col, row) };
            match grid[row * self.cols + col] {
                0 => 0,
                number => flip(4, usize::from(number), self.squares + 2) as u8,
            }
        };
        (0..self.squares).map(number).collect()
    }

    /// Every way to add the first and last few numbers: at least two of each, and enough to keep
    /// the threads evenly busy.
    fn seeds(&self, given: &[u8]) -> Vec<Grid> {
        let mut seeds = vec![given.to_vec()];
        for low in 1..=self.squares as u8 / 2 {
            if low > 2 && seeds.len() >= 200 {
                break;
            }
            for number in [low, self.squares as u8 + 1 - low] {
                if given.contains(&number) {
                    continue;
                }
                for seed in mem::take(&mut seeds) {
                    for square in 0..self.squares {
                        if seed[square] == 0 && self.fits(&seed, square, number) {
                            seeds.push([&seed[..square], &[number], &seed[square + 1..]].concat());
                        }
                    }
                }
            }
        }
        seeds
    }

    /// The symmetries that map `grid` to itself.
    fn symmetries(&self, grid: &[u8]) -> Vec<usize> {
        let count = if self.rows == self.cols { 16 } else { 8 };
        (0..count).filter(|&symmetry| self.image(grid, symmetry) == grid).collect()
    }

    /// Of the seeds that a symmetry of the input maps to each other, only the least is searched.
    fn distinct_seeds(&self, given: &[u8]) -> Vec<Grid> {
        let (mut seeds, symmetries) = (self.seeds(given), self.symmetries(given));
        seeds.retain(|seed| symmetries.iter().all(|&s| *seed <= self.image(seed, s)));
        seeds
    }
}

/// Up to 32 nodes. Whatever comes in twos is for the tour as numbered (side 0) and for its reverse
/// (side 1), so that one rule serves both.
struct Batch<const AVX2: bool> {
    /// A square's two fields are lower bounds on its number, of the right parity. The two
    /// sides' numbers add up to `squares + 1`, so each bound limits the other side from above.
    /// The last field is spare.
    fields: [Lanes<AVX2>; FIELDS + 1],
    /// For each square, a bit for each link that some node has not barred, and `ACTIVE`.
    live: [u16; MAX_SQUARES],
    /// The nodes still to be searched: a parent's lane, and the field of a move to use, if any.
    children: Vec<(usize, Option<usize>)>,
}

/// Half a batch, which is all that one shuffle can read, and the lanes to copy from it.
struct Half<const AVX2: bool> {
    depth: usize,
    half: usize,
    picks: Lanes<AVX2>,
}

impl<const AVX2: bool> Batch<AVX2> {
    fn empty() -> Box<Self> {
        let fields = [all(UNDECIDED); FIELDS + 1];
        Box::new(Batch { fields, live: [0; MAX_SQUARES], children: Vec::new() })
    }

    fn root(board: &Board, seed: &[u8]) -> Box<Self> {
        let (mut root, last) = (Self::empty(), seed.len() as u8);
        let ends = [1, last].map(|end| seed.iter().position(|&n| n == end).expect("a seeded end"));
        for (square, &number) in seed.iter().enumerate() {
            let bounds = match number {
                0 => ends.map(|end| 3 - (board.colour(square) ^ board.colour(end))),
                _ => [number, last + 1 - number],
            };
            root.fields[2 * square..][..2].copy_from_slice(&bounds.map(all));
            for [neighbour, state] in board.links[square].iter().map(Link::fields) {
                let next = seed[neighbour / 2];
                if number != 0 && next != 0 && number.abs_diff(next) == 1 {
                    root.fields[state] = all(USED);
                } else if ends.contains(&square) {
                    root.fields[state] = all(BARRED);
                }
            }
            // The ends have one move each, so the rules for two moves must pass them by.
            if !ends.contains(&square) {
                root.live[square] = ACTIVE | ((1 << board.links[square].len()) - 1);
            }
        }
        root.children.push((0, None));
        root
    }

    /// Takes up to 32 children off the top of the stack, and returns how many. `halves` is scratch.
    #[inline(always)]
    fn fill(
        &mut self,
        stack: &mut [Box<Self>],
        halves: &mut Vec<Half<AVX2>>,
        fields: usize,
    ) -> usize {
        let (mut moves, mut len) = ([FIELDS; LANES], 0);
        halves.clear();
        self.live.fill(0);
        for (depth, parents) in stack.iter_mut().enumerate().rev() {
            let kept = parents.children.len().saturating_sub(LANES - len);
            for (lane, field) in parents.children.drain(kept..).rev() {
                if !halves.last().is_some_and(|last| (last.depth, last.half) == (depth, lane / 16))
                {
                    halves.push(Half { depth, half: lane / 16, picks: all(0xff) });
                }
                halves.last_mut().expect("a half was pushed").picks.0[len] = lane as u8 % 16;
                moves[len] = field.unwrap_or(FIELDS);
                len += 1;
            }
            self.live.iter_mut().zip(parents.live).for_each(|(live, theirs)| *live |= theirs);
            if len == LANES {
                break;
            }
        }
        // Eight fields at a time stay in registers.
        for start in (0..fields).step_by(8) {
            let mut picked = [all(0); 8];
            for &Half { depth, half, picks } in halves.iter() {
                for (to, from) in picked.iter_mut().zip(&stack[depth].fields[start..start + 8]) {
                    *to = *to | from.shuffle(half, picks);
                }
            }
            self.fields[start..start + 8].copy_from_slice(&picked);
        }
        // A child that uses no move writes to the spare field.
        for (lane, field) in moves.into_iter().enumerate() {
            self.fields[field].0[lane] = USED;
        }
        len
    }

    /// The sum of a square's two bounds, which is `squares + 1` once its number is settled.
    #[inline(always)]
    fn both_bounds(&self, square: usize) -> Lanes<AVX2> {
        self.fields[2 * square].saturating_add(self.fields[2 * square + 1])
    }
}

/// The active squares and their live links, in the order of a sweep: one colour and then the other,
/// so that each square sees its neighbours' latest bounds.
struct Sweep {
    live: [u16; MAX_SQUARES],
    /// By colour and number of links, a set of squares. Of two squares side by side, one has each
    /// colour, so `square / 2` names a square here.
    groups: [[u64; 9]; 2],
    /// By colour and that name, each square with its links.
    squares: [[(usize, [Link; 8]); 64]; 2],
}

impl Sweep {
    fn new() -> Self {
        let squares = [[(0, [Link::default(); 8]); 64]; 2];
        Sweep { live: [0; MAX_SQUARES], groups: [[0; 9]; 2], squares }
    }

    /// Lists again the few squares in which a batch differs from the one before.
    #[inline(always)]
    fn update(&mut self, board: &Board, live: &[u16]) {
        for (square, (old, &live)) in self.live.iter_mut().zip(live).enumerate() {
            if mem::replace(old, live) == live {
                continue;
            }
            let (colour, name) = (usize::from(board.colour(square)), square / 2);
            let mut links = [Link::default(); 8];
            for (link, slot) in links.iter_mut().zip(bits(live as u8)) {
                *link = board.links[square][slot];
            }
            self.squares[colour][name] = (square, links);
            self.groups[colour].iter_mut().for_each(|group| *group &= !(1 << name));
            if live & ACTIVE != 0 {
                self.groups[colour][(live as u8).count_ones() as usize] |= 1 << name;
            }
        }
    }
}

/// A row or column on one side.
#[derive(Clone, Copy)]
struct Line {
    start: usize,
    stride: usize,
    length: usize,
    side: usize,
    /// The mean of all the board's numbers, rounded up.
    average: u8,
}

impl Line {
    /// The first field of the line's square `i`.
    #[inline(always)]
    fn field(self, i: usize) -> usize {
        2 * (self.start + i * self.stride)
    }

    /// A whole sum overflows a byte, so a line is taken in runs of 8 squares.
    #[inline(always)]
    fn runs(self) -> impl Iterator<Item = Range<usize>> {
        (0..self.length.div_ceil(8)).map(move |run| 8 * run..self.length.min(8 * run + 8))
    }

    /// Half of how far the runs' sums of bounds are above the average, and below it.
    #[inline(always)]
    fn deviations<const AVX2: bool>(self, batch: &Batch<AVX2>) -> [Lanes<AVX2>; 2] {
        let bound = |i: usize| batch.fields[self.field(i) + self.side];
        let [mut above, mut below] = [all(0); 2];
        for run in self.runs() {
            let (average, mut sum) = (all(run.len() as u8 / 2 * self.average), all(0));
            // Squares side by side differ in parity, so every mean is rounded alike.
            for pair in run.start / 2..run.end / 2 {
                sum = sum.saturating_add(bound(2 * pair).mean_rounded_up(bound(2 * pair + 1)));
            }
            above = above.saturating_add(sum.saturating_sub(average));
            below = below.saturating_add(average.saturating_sub(sum));
        }
        if self.length > 8 {
            // If `below` has saturated, the true slack is unknown, and must not be understated.
            above = above.unless(below.equals(all(0xff)));
        }
        [above, below]
    }
}

/// The search from one seed, and what the latest narrowing found out about each node.
struct Search<'a, const AVX2: bool> {
    board: &'a Board,
    sweep: Sweep,
    /// At each square's first field, the state that it demands for its undecided moves.
    verdicts: [Lanes<AVX2>; FIELDS],
    /// A bit for each node that may still hold a tour.
    alive: u32,
    /// How far the bounds rose in the last part of the narrowing.
    progress: Lanes<AVX2>,
    /// The slack of the tightest line.
    slack: [Lanes<AVX2>; 2],
    /// For a square with just one used move, how many are not barred; otherwise 0x80 or more.
    choices: [Lanes<AVX2>; MAX_SQUARES],
    /// The last square of the path that has grown from each end, or 0xff if none is known.
    tips: [Lanes<AVX2>; 2],
    tours: Vec<Grid>,
}

impl<'a, const AVX2: bool> Search<'a, AVX2> {
    fn new(board: &'a Board) -> Self {
        Search {
            board,
            sweep: Sweep::new(),
            verdicts: [all(UNDECIDED); FIELDS],
            alive: 0,
            progress: all(0),
            slack: [all(0); 2],
            choices: [all(0xff); MAX_SQUARES],
            tips: [all(0); 2],
            tours: Vec::new(),
        }
    }

    /// A square has two moves, to the numbers just below and above its own. At best they are its
    /// first two links in order of state and bound. `BAR` also bars moves between intervals that
    /// are too far apart. `LAST` also counts the choices, and lowers `third` to the third link.
    #[inline(always)]
    fn narrow_square<const BAR: bool, const LAST: bool>(
        &mut self,
        fields: &mut [Lanes<AVX2>; FIELDS + 1],
        [colour, name, links]: [usize; 3],
        beyond: Lanes<AVX2>,
        third: &mut Lanes<AVX2>,
    ) {
        let (square, ref list) = self.sweep.squares[colour][name % 64];
        let own = 2 * square % FIELDS;
        // On each side, the greatest number that a neighbour may have.
        let reach = [beyond - fields[own + 1], beyond - fields[own]];
        let [mut first, mut second] = [[all(BARRED); 2]; 2];
        let mut unbarred = all(links as u8);
        for [neighbour, field] in list[..links].iter().map(Link::fields) {
            let (bounds, mut verdict) = (&fields[neighbour..], self.verdicts[neighbour]);
            if BAR {
                verdict = verdict | bounds[0].exceeds_signed(reach[0]);
                verdict = verdict | bounds[1].exceeds_signed(reach[1]);
            }
            let state = fields[field].equals(all(UNDECIDED)).select(verdict, fields[field]);
            if LAST {
                *third = third.min(second[0].max(bounds[0] | state));
            }
            for side in 0..2 {
                second[side] = second[side].min(first[side].max(bounds[side] | state));
                first[side] = first[side].min(bounds[side] | state);
            }
            // In its low seven bits, a barred move is -1 and any other is 0.
            (fields[field], unbarred) = (state, unbarred + state);
        }
        for side in 0..2 {
            // A barred move leaves a bound of 0x7f, which empties the interval.
            let (a, b) = (first[side] & all(0x7f), second[side] & all(0x7f));
            fields[own + side] = fields[own + side].max(a.min(b) + all(1)).max(a.max(b) - all(1));
        }
        // A square with two used moves bars the rest, and one with only two left uses both.
        let (has_two, unbarred) = (second[0].exceeds_signed(all(BARRED)), unbarred & all(0x7f));
        self.verdicts[own] = has_two | all(UNDECIDED) & unbarred.exceeds_signed(all(2));
        if LAST {
            self.choices[square] = unbarred | first[0] & all(UNDECIDED) | has_two;
        }
    }

    #[inline(always)]
    fn narrow_by_moves<const BAR: bool, const LAST: bool>(&mut self, batch: &mut Batch<AVX2>) {
        let (beyond, mut third) = (all(self.board.squares as u8 + 2), all(BARRED));
        for colour in 0..2 {
            // A constant number of links lets the compiler unroll the loop over them.
            macro_rules! squares_with {
                ($($links:literal),*) => {$(
                    for name in bits(self.sweep.groups[colour][$links]) {
                        let at = [colour, name, $links];
                        self.narrow_square::<BAR, LAST>(&mut batch.fields, at, beyond, &mut third);
                    }
                )*};
            }
            squares_with!(2, 3, 4, 5, 6, 7, 8);
        }
        // Only a used move leaves the sign bit clear, and no square may have three of those.
        self.alive &= third.exceeds_signed(all(BARRED)).lanes_with(0);
    }

    /// A line's slack is half of how far its least possible sum is below the right one. No square
    /// can exceed its share of that sum by more than twice the slack.
    #[inline(always)]
    fn narrow_line(&mut self, batch: &mut Batch<AVX2>, line: Line) {
        let (side, [mut above, below]) = (line.side, line.deviations(batch));
        let bound = |i: usize| batch.fields[line.field(i) + side];
        // No move joins two squares of a line, so their numbers differ by at least 2. `crowded` is
        // the greatest bound that had to rise for that.
        let mut crowded = all(0);
        for run in line.runs() {
            let mut sorted = [all(0xff); 8];
            for (slot, i) in sorted.iter_mut().zip(run.clone()) {
                *slot = bound(i);
            }
            sort(&mut sorted);
            let (mut least, mut rises) = (sorted[0], all(0));
            for &bound in &sorted[1..run.len().min(8)] {
                least = bound.max(least + all(2));
                // A bound keeps its parity, so an odd rise counts as the next even one.
                rises = rises + (least - bound).mean_rounded_up(all(0));
                crowded = crowded.max(least & least.exceeds_signed(bound));
            }
            above = above.saturating_add(rises);
        }
        self.alive &= above.saturating_sub(below).lanes_with(0);
        let slack = below.saturating_sub(above);
        self.slack[side] = self.slack[side].min(slack);

        // A square's greatest number on this side gives its least on the other.
        let room = all(2 * line.average - 1).saturating_sub(slack.saturating_add(slack));
        let to_parity = |bound| crowded + ((crowded + bound) & all(1));
        let crowded = [to_parity(bound(0)), to_parity(bound(1))];
        for i in 0..line.length {
            let bounds = &mut batch.fields[line.field(i)..][..2];
            let share = bounds[side].max(crowded[i % 2]);
            bounds[1 - side] = bounds[1 - side].max(room.saturating_sub(share));
        }
    }

    /// Narrows by the tight ones of `lines` parallel lines, whose starts are `gap` apart.
    #[inline(always)]
    fn narrow_by_sums(&mut self, batch: &mut Batch<AVX2>, first: Line, lines: usize, gap: usize) {
        let line = |index: usize, side: usize| Line { start: index * gap, side, ..first };
        // Listing the tight lines first spares a branch that the CPU cannot predict.
        let mut tight = 0_u64;
        for index in 0..lines {
            for side in 0..2 {
                let [above, below] = line(index, side).deviations(batch);
                let slack = below.saturating_sub(above);
                self.slack[side] = self.slack[side].min(slack);
                let is_tight = self.alive & !slack.min(all(LOOSE)).lanes_with(LOOSE) != 0;
                tight |= u64::from(is_tight) << (2 * index + side);
            }
        }
        for bit in bits(tight) {
            self.narrow_line(batch, line(bit / 2 % lines, bit % 2));
        }
    }

    /// Twice over, sweeps the squares twice and then the lines. An empty interval ends a node.
    #[inline(always)]
    fn narrow(&mut self, batch: &mut Batch<AVX2>, rows: usize, cols: usize) {
        let squares = rows * cols;
        self.sweep.update(self.board, &batch.live[..squares]);
        for square in 0..squares {
            (self.verdicts[2 * square], self.choices[square]) = (all(UNDECIDED), all(0xff));
        }
        let row =
            Line { start: 0, stride: 1, length: cols, side: 0, average: squares as u8 / 2 + 1 };
        let (mut progress, mut worst) = (all(0), all(0));
        for is_first in [true, false] {
            if is_first {
                for _ in 0..2 {
                    self.narrow_by_moves::<false, false>(batch);
                }
            } else {
                self.narrow_by_moves::<true, false>(batch);
                for square in 0..squares {
                    progress = progress - batch.both_bounds(square);
                }
                self.narrow_by_moves::<false, true>(batch);
            }
            self.slack = [all(0xff); 2];
            self.narrow_by_sums(batch, row, rows, cols);
            self.narrow_by_sums(batch, Line { stride: cols, length: rows, ..row }, cols, 1);
        }
        for square in 0..squares {
            let both = batch.both_bounds(square);
            (progress, worst) = (progress + both, worst.max(both));
        }
        self.alive &= worst.saturating_sub(all(squares as u8 + 1)).lanes_with(0);
        self.progress = progress;
    }

    /// Of the squares with just one used move, a side's tip is the one with the least bound.
    #[inline(always)]
    fn find_tips(&mut self, batch: &Batch<AVX2>) {
        let (mut least, mut tips, mut square) = ([all(0x7f); 2], [all(0xff); 2], all(0));
        let choices = &self.choices[..self.board.squares];
        for (bounds, &choices) in batch.fields.chunks_exact(2).zip(choices) {
            for side in 0..2 {
                let lower = least[side].min(bounds[side] | choices & all(0x80));
                tips[side] = lower.equals(least[side]).select(tips[side], square);
                least[side] = lower;
            }
            square = square + all(1);
        }
        self.tips = tips;
    }

    /// Lets later sweeps skip the moves and squares that every surviving node is done with.
    #[inline(always)]
    fn retire(&self, batch: &mut Batch<AVX2>) {
        for (square, links) in self.board.links.iter().enumerate() {
            let mut settled = batch.both_bounds(square).lanes_with(self.board.squares as u8 + 1);
            let mut live = 0_u16;
            for slot in bits(batch.live[square] as u8) {
                let state = batch.fields[links[slot].fields()[1]];
                settled &= !state.lanes_with(UNDECIDED);
                live |= u16::from(self.alive & !state.lanes_with(BARRED) != 0) << slot;
            }
            // A square with fewer than two links stays, so that the next sweep rejects its nodes.
            if live.count_ones() >= 2 {
                batch.live[square] = live | if self.alive & !settled == 0 { 0 } else { ACTIVE };
            }
        }
    }

    /// Lists a node's children: one for each way on from a tip, or the same node to narrow again.
    #[inline(always)]
    fn branch(&mut self, batch: &mut Batch<AVX2>, lane: usize) {
        let (board, byte) = (self.board, |field: usize| batch.fields[field].0[lane]);
        let tips = [usize::from(self.tips[0].0[lane]), usize::from(self.tips[1].0[lane])];
        if self.progress.0[lane] > SETTLED {
            return batch.children.push((lane, None));
        }
        if tips[0] == 0xff || tips[1] == 0xff {
            // The two paths have met, though their numbers may need another round to settle.
            let grid: Grid = (0..board.squares).map(|square| byte(2 * square)).collect();
            if (0..board.squares).any(|s| grid[s] + byte(2 * s + 1) <= board.squares as u8) {
                return batch.children.push((lane, None));
            }
            // The last bounds to rise have not been checked against the rules.
            let is_answer = board.is_tour(&grid) && board.has_equal_sums(&grid);
            return self.tours.extend(is_answer.then_some(grid));
        }
        // The better tip has fewer moves, less slack, and a longer path behind it.
        let cost = |side: usize| {
            let (choices, slack) = (self.choices[tips[side]].0[lane], self.slack[side].0[lane]);
            6 * i32::from(choices) + 4 * i32::from(slack) - i32::from(byte(2 * tips[side] + side))
        };
        let links = &board.links[tips[usize::from(cost(1) < cost(0))]];
        let (mut used, mut undecided) = (0, 0_u8);
        for (slot, link) in links.iter().enumerate() {
            used += u8::from(byte(link.fields()[1]) == USED);
            undecided |= u8::from(byte(link.fields()[1]) == UNDECIDED) << slot;
        }
        if used > 1 {
            // A neighbour has taken the tip's second move since the sweep passed.
            return batch.children.push((lane, None));
        }
        for field in bits(undecided).map(|slot| links[slot].fields()[1]) {
            batch.fields[field].0[lane] = BARRED;
            batch.children.push((lane, Some(field)));
        }
    }

    /// Searches depth first, a batch at a time.
    #[inline(always)]
    fn run(&mut self, seed: &[u8]) {
        let (mut stack, mut spare) = (vec![Batch::root(self.board, seed)], Vec::new());
        let (mut halves, mut round) = (Vec::new(), 0_u8);
        while !stack.is_empty() {
            let mut batch = spare.pop().unwrap_or_else(Batch::empty);
            let len = batch.fill(&mut stack, &mut halves, self.board.fields);
            self.alive = !0 >> (LANES - len);
            match (self.board.rows, self.board.cols) {
                // Constant sizes let the compiler unroll the sums for the board that matters most.
                (8, 8) if AVX2 => self.narrow(&mut batch, 8, 8),
                (rows, cols) => self.narrow(&mut batch, rows, cols),
            }
            round = (round + 1) % 8;
            if round == 0 {
                self.retire(&mut batch);
            }
            self.find_tips(&batch);
            for lane in bits(self.alive) {
                self.branch(&mut batch, lane % LANES);
            }
            while stack.last().is_some_and(|top| top.children.is_empty()) {
                spare.extend(stack.pop());
            }
            if batch.children.is_empty() {
                spare.push(batch);
            } else {
                stack.push(batch);
            }
        }
    }
}

#[inline(always)]
fn search<const AVX2: bool>(board: &Board, seed: &[u8]) -> Vec<Grid> {
    let mut search = Search::<AVX2>::new(board);
    search.run(seed);
    search.tours
}

fn fastest_search(board: &Board, seed: &[u8]) -> Vec<Grid> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("popcnt")
    {
        #[target_feature(enable = "avx2,bmi1,popcnt")]
        unsafe fn avx2_search(board: &Board, seed: &[u8]) -> Vec<Grid> {
            search::<true>(board, seed)
        }
        // SAFETY: the CPU has these features.
        return unsafe { avx2_search(board, seed) };
    }
    search::<false>(board, seed)
}

fn magic_tours(board: &Board, given: &[u8]) -> BTreeSet<Grid> {
    if board.squares == 1 {
        return [vec![1]].into();
    }
    // Both sides are even and over 2, and one is a multiple of 4. The statement has the proof.
    let possible = [board.rows, board.cols].iter().all(|side| side % 2 == 0 && *side > 2)
        && board.squares % 8 == 0;
    if !possible || (0..board.squares).any(|s| given[s] != 0 && !board.fits(given, s, given[s])) {
        return BTreeSet::new();
    }
    let symmetries = board.symmetries(given);
    let (seeds, tours) = (Mutex::new(board.distinct_seeds(given)), Mutex::new(BTreeSet::new()));
    let work = || {
        for seed in iter::from_fn(|| seeds.lock().unwrap().pop()) {
            for tour in fastest_search(board, &seed) {
                tours.lock().unwrap().extend(symmetries.iter().map(|&s| board.image(&tour, s)));
            }
        }
    };
    thread::scope(|scope| {
        for _ in 1..thread::available_parallelism().map_or(1, usize::from) {
            // A judge may refuse threads, and then this one does all the work.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    tours.into_inner().unwrap()
}

fn parse(input: &str) -> Result<(Board, Grid), String> {
    let integer = |name: &str, word: &str, least: usize, most: usize| {
        let value = word.parse().ok().filter(|value| (least..=most).contains(value));
        let shown: String = word.chars().take(40).collect();
        value.ok_or(format!("{name} must be an integer from {least} to {most}, not {shown:?}"))
    };
    let words: Vec<_> = input.trim_start_matches('\u{feff}').split_ascii_whitespace().collect();
    let [rows, cols, ref numbers @ ..] = words[..] else {
        return Err("the input must be `rows cols`, then a grid with 0 for an empty square".into());
    };
    let rows = integer("rows", rows, 1, MAX_SQUARES)?;
    let cols = integer("cols", cols, 1, MAX_SQUARES)?;
    let (squares, found) = (rows * cols, numbers.len());
    if squares > MAX_SQUARES {
        return Err(format!(
            "the board must have at most {MAX_SQUARES} squares, not {rows}x{cols}"
        ));
    }
    if found != squares {
        return Err(format!("the {rows}x{cols} grid must have {squares} numbers, not {found}"));
    }
    let name = |square| format!("({}, {})", square / cols + 1, square % cols + 1);
    let mut given = Grid::new();
    for (square, word) in numbers.iter().enumerate() {
        let number = integer(&format!("square {}", name(square)), word, 0, squares)? as u8;
        if let Some(earlier) = given.iter().position(|&other| other == number && number != 0) {
            return Err(format!("{number} is on both {} and {}", name(earlier), name(square)));
        }
        given.push(number);
    }
    Ok((Board::new(rows, cols), given))
}

fn print(tours: &BTreeSet<Grid>, cols: usize) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "{}", tours.len())?;
    for tour in tours {
        writeln!(out)?;
        for row in tour.chunks(cols) {
            writeln!(out, "{}", row.iter().map(u8::to_string).collect::<Vec<_>>().join(" "))?;
        }
    }
    out.flush()
}

fn run() -> Result<(), String> {
    let mut input = io::stdin().take(MAX_BYTES);
    let text = io::read_to_string(&mut input).map_err(|e| format!("cannot read the input: {e}"))?;
    if input.limit() == 0 {
        return Err(format!("the input must be under 1 MiB, with at most {MAX_SQUARES} squares"));
    }
    let (board, given) = parse(&text)?;
    let printed = print(&magic_tours(&board, &given), board.cols);
    printed.map_err(|error| format!("cannot write the answer: {error}"))
}

fn main() -> ExitCode {
    let Err(message) = run() else { return ExitCode::SUCCESS };
    let _ = writeln!(io::stderr(), "{message}");
    ExitCode::FAILURE
}

/// The answer cannot show how much was searched.
#[test]
fn ends_that_mirror_each_other_halve_the_seeds() {
    let board = Board::new(8, 8);
    let percent_searched = |first: usize, last: usize| {
        let mut given = [0; 64];
        (given[first], given[last]) = (1, 64);
        100 * board.distinct_seeds(&given).len() / board.seeds(&given).len()
    };
    for square in 0..64 {
        // A seed that is its own mirror image has no partner, so a little over half remain.
        for mirrored in [square ^ 7, square ^ 56] {
            let percent = percent_searched(square, mirrored);
            assert!((50..55).contains(&percent), "{square} and {mirrored}: {percent}%");
        }
    }
    assert_eq!(percent_searched(0, 1), 100);
}

/// The other tests run only the code that suits the CPU.
#[test]
fn the_portable_code_finds_the_same_tours() {
    // The first and last eight squares of Beverley's tour.
    let (board, mut seed) = (Board::new(8, 8), [0; 64]);
    let squares = [0, 10, 25, 19, 4, 14, 31, 21, 45, 39, 54, 60, 43, 33, 48, 58];
    for (square, number) in squares.into_iter().zip((1..=8).chain(57..=64)) {
        seed[square] = number;
    }
    let portable = search::<false>(&board, &seed);
    assert!(!portable.is_empty());
    assert_eq!(portable, fastest_search(&board, &seed));
}
