//! Task: given `rows cols closed` or `rows cols open`, with up to 64 squares, count the knight's
//! tours, a tour and its reverse once. `open` counts every path through all squares.
//!
//! Idea: no move jumps over two rows, so the two middle rows, the band, split the board in halves.
//! 1. Sweep a half square by square towards the band, choosing each square's moves. The moves so
//!    far form paths, and the future depends only on the frontier, the 16 or fewer squares within
//!    reach: how many moves each has (`Degrees`), and which are the ends of one path (`Pairing`).
//! 2. States with equal degrees have the same choices, so they travel as one group, and equal
//!    states meet in a small table that fits the cache, not in one huge one.
//! 3. Meet in the middle. Two halves make a tour if their degrees add up to 2 all over the band
//!    and their pairings form a single cycle. The moves inside the band would multiply the states,
//!    so they are added to one group at a time, just before it is joined, and never stored.
//! 4. Mirror images are joined only once. With an even height, one sweep serves for both halves.
//!
//! An open tour is a closed tour through an extra square, the hub, one move from every other.
//!
//! Complexity: the states grow exponentially with the shorter side, and the steps linearly with
//! the longer. Closed 8×8 stores 18.5 million states of 12 bytes, and open 8×8 stores 289 million.
//!
//! Verified: every board in range against the OEIS or a theorem that rules tours out, except open
//! 7×9, which matches a plain sweep of the whole board. Small boards also match a search that walks
//! every tour.

use std::collections::TryReserveError;
use std::io::{self, IsTerminal, Read, Write};
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{array, hint, iter, mem, thread};

/// Every list that can grow large reserves its room first, so that a lack of memory is an error.
type Fallible<T> = Result<T, TryReserveError>;

/// Where a frontier square lives in a packed word: two rows of 8 slots, 4 bits each.
type Slot = usize;

/// The hub comes after the 16 slots of the squares.
const HUB: Slot = 16;

/// For each slot, how many moves its square has so far: 0, 1 or 2. The hub's moves are counted by
/// the colour of the square that they reach, in slots `HUB` and `HUB + 1`.
type Degrees = u128;

fn get(degrees: Degrees, slot: Slot) -> usize {
    (degrees >> (4 * slot) & 15) as usize
}

fn put(degree: usize, slot: Slot) -> Degrees {
    (degree as Degrees) << (4 * slot)
}

/// Whether no slot of `degrees` holds more than the same slot of `most`.
fn fits(degrees: Degrees, most: Degrees) -> bool {
    // A slot that holds too much borrows its top bit in the subtraction.
    const TOP_BITS: Degrees = 0x88_8888_8888_8888_8888;
    ((most | TOP_BITS) - degrees) & TOP_BITS == TOP_BITS
}

/// The squares where paths end, as a word with 1 in their slots. The hub is left out: a path ends
/// there exactly if the number of these is odd.
type Ends = u64;

const ALL_ENDS: Ends = 0x1111_1111_1111_1111;

fn ends_of(degrees: Degrees) -> Ends {
    degrees as u64 & ALL_ENDS
}

/// How many ends there are, mod 16: the product adds up all slots in the top one. Judges compile
/// `count_ones` without the processor's instruction, which makes that slower.
fn count(ends: Ends) -> usize {
    (ends.wrapping_mul(ALL_ENDS) >> 60) as usize
}

/// 1 if a path ends at `slot`, and 0 if not.
fn is_end(ends: Ends, slot: Slot) -> usize {
    if slot == HUB { count(ends) % 2 } else { get(ends.into(), slot) }
}

/// The lowest of the ends, or `HUB` if there is none.
fn lowest(ends: Ends) -> Slot {
    ends.trailing_zeros() as Slot / 4
}

fn paths_with(ends: Ends) -> usize {
    ends.count_ones().div_ceil(2) as usize
}

/// How many ways there are to pair the ends of so many paths: 1 × 3 × 5 × ...
fn pairings(paths: usize) -> usize {
    (0..paths).map(|path| 2 * path + 1).product()
}

/// The paths so far. One between the squares in slots `a` and `b` has the code `a ^ b` in both, and
/// any other slot holds 0. The hub needs no slot: its path leads to the only end that holds 0.
#[derive(Clone, Copy)]
struct Pairing(u64);

impl Pairing {
    /// The word with just the path between `a` and `b`.
    fn path(a: Slot, b: Slot) -> u64 {
        if a == HUB || b == HUB { 0 } else { (a ^ b) as u64 * (1 << (4 * a) | 1 << (4 * b)) }
    }

    /// The four bits in `slot`. The hub has none, so its code is the slot of its mate.
    fn code(self, ends: Ends, slot: Slot) -> usize {
        let word = self.0;
        if slot == HUB {
            return lowest(ends & !(word | word >> 1 | word >> 2 | word >> 3)) % 16;
        }
        (word >> (4 * slot) & 15) as usize
    }

    /// The same paths, as the other half names their ends. Exchanging the rows keeps each `a ^ b`.
    fn flipped(self) -> Self {
        Self(self.0.rotate_left(32))
    }

    /// Numbers the pairings of `ends` from 0, in mixed radix. The first digit says which of the
    /// others is the mate of the first end (the hub, if a path ends there), and so on for the rest.
    fn rank(self, mut ends: Ends) -> usize {
        let (mut rank, mut from_hub) = (0, is_end(ends, HUB) == 1);
        while ends != 0 {
            let first = if mem::take(&mut from_hub) { HUB } else { lowest(ends) };
            let second = 1 << (4 * mate(first, self.code(ends, first)));
            ends -= put(1, first) as Ends;
            rank = rank * count(ends) + count(ends & (second - 1));
            ends -= second;
        }
        rank
    }

    /// Visits every way to add paths between all of `ends`, in order of rank.
    fn for_each_completion(self, ends: Ends, visit: &mut impl FnMut(Self)) {
        if ends == 0 {
            return visit(self);
        }
        let first = lowest(ends);
        for second in (first + 1..HUB).filter(|&slot| is_end(ends, slot) == 1) {
            let rest = ends - (put(1, first) + put(1, second)) as Ends;
            Self(self.0 | Self::path(first, second)).for_each_completion(rest, visit);
        }
    }
}

/// The other end of the path that ends at `slot`, given the code there.
fn mate(slot: Slot, code: usize) -> Slot {
    if code == 0 && slot != HUB { HUB } else { (slot ^ code) % 16 }
}

/// A pairing, and how many sets of moves lead to it, which fits 32 bits on every board in range.
/// Packing saves a quarter of the memory.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct State {
    pairing: Pairing,
    ways: u32,
}

/// A move that joins the path at `a` to the path at `b`. Most of the time goes into making moves,
/// so the effect on a pairing is worked out once, for all codes that the two slots can hold.
struct Link {
    a: Slot,
    b: Slot,
    /// The bits to flip, by whether a path ends at `a` and at `b`, and then by their codes.
    changes: [[u64; 256]; 4],
}

impl Link {
    const CLOSES_CYCLE: u64 = u64::MAX;

    fn new(a: Slot, b: Slot) -> Arc<Self> {
        // An untouched square is a path of no moves, and so its own far end.
        let far = |slot, is_end, code| if is_end == 1 { mate(slot, code) } else { slot };
        let change = |flags, codes| {
            let (far_a, far_b) = (far(a, flags / 2, codes / 16), far(b, flags % 2, codes % 16));
            let old = Pairing::path(a, far_a) ^ Pairing::path(b, far_b);
            if far_a == b { Self::CLOSES_CYCLE } else { old ^ Pairing::path(far_a, far_b) }
        };
        let changes = array::from_fn(|flags| array::from_fn(|codes| change(flags, codes)));
        Arc::new(Self { a, b, changes })
    }

    /// The move as a function on the pairings of `ends`. It gives `None` if a cycle closes.
    fn on(&self, ends: Ends) -> impl Fn(Pairing) -> Option<Pairing> + '_ {
        let Self { a, b, .. } = *self;
        let changes = &self.changes[2 * is_end(ends, a) + is_end(ends, b)];
        move |pairing| {
            let change = changes[16 * pairing.code(ends, a) + pairing.code(ends, b)];
            (change != Self::CLOSES_CYCLE).then_some(Pairing(pairing.0 ^ change))
        }
    }

    /// Makes the move in all states, drops those in which a cycle closes, and updates `ends`.
    fn apply(&self, ends: &mut Ends, states: &mut Vec<State>) {
        let (link, list, mut kept) = (self.on(*ends), &mut states[..], 0);
        // Unlike `retain`, this loop has no branch on cycles, which the processor cannot predict.
        for index in 0..list.len() {
            let State { pairing, ways } = list[index];
            let linked = link(pairing);
            list[kept] = State { pairing: linked.unwrap_or(pairing), ways };
            kept += usize::from(linked.is_some());
        }
        states.truncate(kept);
        *ends ^= (put(1, self.a) ^ put(1, self.b)) as Ends;
    }
}

/// All states with one set of degrees.
struct Group {
    degrees: Degrees,
    states: Box<[State]>,
}

/// One way to take a step: a set of moves.
#[derive(Clone, Default)]
struct Choice {
    /// The slot of the square that the moves complete, and the degree that it must have before.
    completes: Option<(Slot, usize)>,
    added: Degrees,
    /// The moves themselves. A link calls the hub `HUB` for either colour.
    links: Vec<Arc<Link>>,
}

/// Says that a group, by a choice, reaches the degrees `to`.
struct Route<'a> {
    from: &'a Group,
    choice: &'a Choice,
    to: Degrees,
}

impl Choice {
    /// Where the choice takes a group, unless some degree would pass its value in `full`.
    fn route<'a>(&'a self, from: &'a Group, full: Degrees) -> Option<Route<'a>> {
        let mut to = from.degrees + self.added;
        if let Some((slot, degree)) = self.completes {
            if get(from.degrees, slot) != degree {
                return None;
            }
            to -= put(degree, slot);
        }
        fits(to, full).then_some(Route { from, choice: self, to })
    }
}

/// Collects one group of states, adding up those with one pairing. Most groups are tiny and a few
/// are huge, so unlike a `HashMap` it resizes its table for each, and keeps the memory.
#[derive(Default)]
struct Tally {
    states: Vec<State>,
    /// Indices into `states`, by open addressing.
    table: Vec<u32>,
}

impl Tally {
    const VACANT: u32 = u32::MAX;

    fn add(&mut self, new: State) {
        let hash = new.pairing.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let mut place = ((hash * self.table.len() as u64) >> 32) as usize;
        while let Some(state) = self.states.get_mut(self.table[place] as usize) {
            if state.pairing.0 == new.pairing.0 {
                state.ways += new.ways;
                return;
            }
            place = (place + 1) & (self.table.len() - 1);
        }
        self.table[place] = self.states.len() as u32;
        self.states.push(new);
    }

    /// Builds the group that the routes lead to, leaving out the states in which a cycle closes.
    /// `moving` is room for the states of one route.
    fn gather(&mut self, routes: &[Route], moving: &mut Vec<State>) -> Fallible<&[State]> {
        let arrivals = routes.iter().map(|route| route.from.states.len()).sum();
        let most = pairings(paths_with(ends_of(routes[0].to))).min(arrivals);
        refill(&mut self.table, (4 * most).next_power_of_two(), Self::VACANT)?;
        self.states.clear();
        self.states.try_reserve(most)?;
        // The groups are scattered in memory. Touching the first cache lines of all of them up
        // front lets the cache misses overlap.
        for route in routes {
            let samples = route.from.states.iter().step_by(5).take(32);
            hint::black_box(samples.fold(0, |all, state| all | state.ways));
        }
        for Route { from, choice, .. } in routes {
            moving.clear();
            moving.try_reserve(from.states.len())?;
            moving.extend_from_slice(&from.states);
            let mut ends = ends_of(from.degrees);
            choice.links.iter().for_each(|link| link.apply(&mut ends, moving));
            moving.iter().for_each(|&state| self.add(state));
        }
        Ok(&self.states)
    }
}

fn refill<T: Clone>(list: &mut Vec<T>, length: usize, value: T) -> Fallible<()> {
    list.clear();
    list.try_reserve(length)?;
    list.resize(length, value);
    Ok(())
}

/// Splits a slice into its runs of neighbours with equal keys.
fn runs<T>(mut rest: &mut [T], key: impl Fn(&T) -> Degrees) -> impl Iterator<Item = &mut [T]> {
    iter::from_fn(move || {
        let first = key(rest.first()?);
        let length = rest.iter().take_while(|item| key(item) == first).count();
        let run;
        (run, rest) = mem::take(&mut rest).split_at_mut(length);
        Some(run)
    })
}

/// The run with the key `wanted` in a slice that is sorted by key.
fn find_run<T>(sorted: &[T], wanted: Degrees, key: impl Fn(&T) -> Degrees) -> &[T] {
    let rest = &sorted[sorted.partition_point(|item| key(item) < wanted)..];
    &rest[..rest.iter().take_while(|item| key(item) == wanted).count()]
}

/// Shares the jobs among all cores and collects what they yield. Each core has its own scratch.
fn in_parallel<Job, Scratch: Default, T: Send, Yield: ExactSizeIterator<Item = T>>(
    jobs: impl Iterator<Item = Job> + Send,
    work: impl Fn(Job, &mut Scratch) -> Fallible<Yield> + Sync,
) -> Fallible<Vec<T>> {
    let (jobs, results) = (Mutex::new(jobs), Mutex::new(Vec::new()));
    let next = || jobs.lock().expect("no worker panics").next();
    let worker = || {
        let mut scratch = Scratch::default();
        while let Some(job) = next() {
            let yielded = work(job, &mut scratch)?;
            let mut results = results.lock().expect("no worker panics");
            results.try_reserve(yielded.len())?;
            results.extend(yielded);
        }
        Ok(())
    };
    thread::scope(|scope| -> Fallible<()> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        // A thread that runs out of memory as it starts aborts the program, so test for room first.
        let has_room = |_: &_| hint::black_box(Vec::<u8>::new()).try_reserve(32 << 20).is_ok();
        // Where threads are refused, this one does all the work.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, worker).ok();
        let others: Vec<_> = (1..cores).filter(has_room).filter_map(spawn).collect();
        worker()?;
        others.into_iter().try_for_each(|other| other.join().expect("no worker panics"))
    })?;
    Ok(results.into_inner().expect("no worker panics"))
}

/// A board stood upright, so that its rows are the short lines.
#[derive(Clone, Copy)]
struct Board {
    width: usize,
    height: usize,
    open: bool,
}

/// The top or bottom half of a board. It names its rows by depth: 0 is the band's far row, 1 is the
/// band's near row, and its own `rows` rows go from 2 to the edge.
#[derive(Clone, Copy)]
struct Half {
    width: usize,
    rows: usize,
    /// The degrees of the band and the hub in a whole tour.
    full: Degrees,
}

/// The slot that counts the hub's moves to squares of this one's colour.
fn hub_slot(depth: usize, col: usize) -> Slot {
    HUB + (depth + col) % 2
}

impl Half {
    fn new(Board { width, height, open }: Board, rows: usize) -> Self {
        let mut full = (0..width).map(|col| put(2, col) + put(2, 8 + col)).sum();
        if open {
            // Colours alternate, so one end has the first corner's colour, and the other has the
            // colour that comes `squares - 1` moves later.
            let (edge, moves) = (rows + 1, width * height - 1);
            full += put(1, hub_slot(edge, 0)) + put(1, hub_slot(edge, moves));
        }
        Self { width, rows, full }
    }

    /// Sixteen slots suffice because a square hands its slot on as it is completed: to the square
    /// two rows ahead in the partner column (0 with 1, 2 with 3, and so on).
    fn slot(self, depth: usize, col: usize) -> Slot {
        let partner = (col ^ 1).min(self.width - 1);
        depth % 2 * 8 + if depth % 4 < 2 { col } else { partner }
    }

    /// In this order no move reaches a square before its slot is free.
    fn columns(self) -> impl Iterator<Item = usize> {
        (0..self.width).step_by(2).chain((1..self.width).step_by(2).rev())
    }

    fn columns_at(self, distance: usize, col: usize) -> impl Iterator<Item = usize> {
        (0..self.width).filter(move |other| other.abs_diff(col) == distance)
    }

    /// The ways to bring a square up to two moves.
    fn square_choices(self, depth: usize, col: usize) -> Vec<Choice> {
        let mut ahead = Vec::new();
        ahead.extend(self.columns_at(2, col).map(|to| self.slot(depth - 1, to)));
        ahead.extend(self.columns_at(1, col).map(|to| self.slot(depth - 2, to)));
        ahead.push(hub_slot(depth, col));

        let slot = self.slot(depth, col);
        let choice =
            |degree, added, links| Choice { completes: Some((slot, degree)), added, links };
        let mut choices = vec![choice(2, 0, vec![])];
        for (index, &a) in ahead.iter().enumerate() {
            // If `a` inherits `slot`, the path's end stays in place and this link changes nothing.
            choices.push(choice(1, put(1, a), vec![Link::new(slot, a.min(HUB))]));
            for &b in &ahead[..index] {
                choices.push(choice(0, put(1, a) + put(1, b), vec![Link::new(b, a.min(HUB))]));
            }
        }
        choices
    }

    /// Every subset of a half's share of the moves inside the band. It takes those that lead from
    /// its near row to the hub or towards the middle column, which respects the board's symmetries.
    /// On an odd width two moves end as far out as they start, and one half must take these ties.
    fn band_choices(self, takes_ties: bool) -> Vec<Choice> {
        let off_centre = |col: usize| (2 * col).abs_diff(self.width - 1);
        let mut choices = vec![Choice::default()];
        for col in 0..self.width {
            let inward = |&to: &usize| off_centre(to) < off_centre(col) + usize::from(takes_ties);
            let across = self.columns_at(2, col).filter(inward).map(|to| self.slot(0, to));
            let near = self.slot(1, col);
            for to in across.chain([hub_slot(1, col)]) {
                let link = Link::new(near, to.min(HUB));
                for mut choice in choices.clone() {
                    choice.added += put(1, near) + put(1, to);
                    choice.links.push(link.clone());
                    choices.extend(fits(choice.added, self.full).then_some(choice));
                }
            }
        }
        choices
    }

    /// The rim: the hub's slots and those of the band's two outer columns on each side. The join
    /// plans the routes for one set of their degrees at a time, which bounds its memory, and each
    /// symmetry maps such a set to another.
    fn rim(self) -> impl Iterator<Item = Slot> {
        let outer = (0..self.width).filter(move |&col| col < 2 || col + 2 >= self.width);
        [HUB, HUB + 1].into_iter().chain(outer.flat_map(|col| [col, 8 + col]))
    }

    fn rim_mask(self) -> Degrees {
        self.rim().map(|slot| put(15, slot)).sum()
    }

    /// The degrees that the other half must have. It sees the rows, and so the colours, exchanged.
    fn complement(self, degrees: Degrees) -> Degrees {
        let rest = self.full - degrees;
        let band = Degrees::from((rest as u64).rotate_left(32));
        band + put(get(rest, HUB), HUB + 1) + put(get(rest, HUB + 1), HUB)
    }

    /// The band's degrees with left and right exchanged.
    fn mirror(self, degrees: Degrees) -> Degrees {
        let last = self.width - 1;
        let band = (0..=last).flat_map(|col| [(col, last - col), (8 + col, 8 + last - col)]);
        let hub = [0, 1].map(|depth| (hub_slot(depth, 0), hub_slot(depth, last)));
        band.chain(hub).map(|(from, to)| put(get(degrees, from), to)).sum()
    }

    /// Degrees of the rim that a symmetry maps to each other have equally many tours. The least
    /// stands for all, and the others get weight 0.
    fn weight(self, other: Self, rim: Degrees) -> u64 {
        let opposite = self.complement(rim) & self.rim_mask();
        let images = [rim, self.mirror(rim), opposite, self.mirror(opposite)];
        // The halves can trade places only if they have equal shares of the rows and the band.
        let alike = self.rows == other.rows && self.width % 2 == 0;
        let images = &images[..if alike { 4 } else { 2 }];
        if images.iter().any(|&image| image < rim) {
            return 0;
        }
        (images.len() / images.iter().filter(|&&image| image == rim).count()) as u64
    }
}

/// Gives one square its moves. Only groups that agree in all untouched slots can merge, so the step
/// takes one such batch at a time and frees it at once. Two whole layers never share the memory.
fn step(mut groups: Vec<Group>, half: Half, depth: usize, col: usize) -> Fallible<Vec<Group>> {
    let choices = half.square_choices(depth, col);
    let touched = choices.iter().fold(put(1, half.slot(depth, col)), |all, c| all | c.added);
    let untouched = |group: &Group| group.degrees & !(15 * touched);
    groups.sort_unstable_by_key(untouched);
    in_parallel(runs(&mut groups, untouched), |batch, (tally, moving): &mut (Tally, _)| {
        let (mut routes, mut built) = (Vec::new(), Vec::new());
        for group in &*batch {
            routes.try_reserve(choices.len())?;
            routes.extend(choices.iter().filter_map(|choice| choice.route(group, half.full)));
        }
        routes.sort_unstable_by_key(|route| route.to);
        built.try_reserve(routes.len())?;
        for routes in runs(&mut routes, |route| route.to) {
            let (gathered, mut states) = (tally.gather(routes, moving)?, Vec::new());
            if !gathered.is_empty() {
                states.try_reserve_exact(gathered.len())?;
                states.extend_from_slice(gathered);
                built.push(Group { degrees: routes[0].to, states: states.into() });
            }
        }
        batch.iter_mut().for_each(|group| group.states = Box::default());
        Ok(built.into_iter())
    })
}

/// The groups on the band once every square of the half's own rows has two moves, sorted by rim.
fn sweep(half: Half, progress: &mut Progress) -> Fallible<Vec<Group>> {
    let nothing = State { pairing: Pairing(0), ways: 1 };
    let mut groups = vec![Group { degrees: 0, states: [nothing].into() }];
    let depths = (2..half.rows + 2).rev();
    let squares = depths.flat_map(|depth| half.columns().map(move |col| (depth, col)));
    for (done, (depth, col)) in squares.enumerate() {
        progress.show("sweeping half of the board", done, half.rows * half.width);
        groups = step(groups, half, depth, col)?;
    }
    let mask = half.rim_mask();
    groups.sort_unstable_by_key(|group| group.degrees & mask);
    Ok(groups)
}

/// What linking the first end to another does to ranks: a row for each other end, with an entry
/// for each pairing of `paths` paths. A closed cycle gets the rank just past the last.
fn link_table(paths: usize) -> Fallible<Vec<u32>> {
    let (ends, cycle) = (ALL_ENDS >> (64 - 8 * paths), pairings(paths - 1));
    let mut table = Vec::new();
    refill(&mut table, (2 * paths - 1) * pairings(paths), 0)?;
    in_parallel(table.chunks_mut(pairings(paths)).zip(1..), |(row, other), (): &mut ()| {
        let (link, rest) = (Link::new(0, other), ends - (put(1, 0) + put(1, other)) as Ends);
        let (link, mut index) = (link.on(ends), 0);
        Pairing(0).for_each_completion(ends, &mut |pairing| {
            row[index] = link(pairing).map_or(cycle, |linked| linked.rank(rest)) as u32;
            index += 1;
        });
        Ok(iter::empty::<()>())
    })?;
    Ok(table)
}

/// Counts the ways to pick a top and a bottom pairing that together form one cycle. Both lists give
/// the ways for each rank, and `tables` has the link tables from one path up to their number.
///
/// Testing every pair is too slow. Instead `tops` is split by the first digit, the mate of the
/// first end, and that path is linked into all of `bottoms`, which shrinks as it loses two ends.
fn single_cycles(tops: &[u64], bottoms: &[u64], tables: &[Vec<u32>], scratch: &mut [u64]) -> u64 {
    match (tops, bottoms) {
        ([top], [bottom]) => return top * bottom,
        // Two pairings of four ends form one cycle unless they are equal.
        ([a, b, c], [x, y, z]) => return a * (y + z) + b * (x + z) + c * (x + y),
        _ => {}
    }
    let (table, tables) = tables.split_last().expect("a table for each number of paths");
    let fewer = pairings(tables.len());
    let (linked, scratch) = scratch.split_at_mut(fewer + 1);
    let mut cycles = 0;
    for (alike, ranks) in tops.chunks(fewer).zip(table.chunks(bottoms.len())) {
        if alike.iter().any(|&ways| ways > 0) {
            linked.fill(0);
            for (&rank, ways) in ranks.iter().zip(bottoms) {
                linked[rank as usize] += ways;
            }
            cycles += single_cycles(alike, &linked[..fewer], tables, scratch);
        }
    }
    cycles
}

/// A swept half, with the moves that it has yet to choose inside the band.
struct Swept<'a> {
    half: Half,
    groups: &'a [Group],
    choices: Vec<Choice>,
}

impl Swept<'_> {
    /// All routes that reach the rim's part of `degrees`, sorted by where they lead.
    fn routes_to_rim(&self, degrees: Degrees) -> Fallible<Vec<Route<'_>>> {
        let (mask, mut routes) = (self.half.rim_mask(), Vec::new());
        for choice in self.choices.iter().filter(|choice| fits(choice.added & mask, degrees)) {
            let before = (degrees & mask) - (choice.added & mask);
            let groups = find_run(self.groups, before, |group| group.degrees & mask);
            routes.try_reserve(groups.len())?;
            routes.extend(groups.iter().filter_map(|group| choice.route(group, self.half.full)));
        }
        routes.sort_unstable_by_key(|route| route.to);
        Ok(routes)
    }
}

/// Counts the tours in which the top half has the degrees `rim` on the rim.
fn join_rim(
    [top, bottom]: [&Swept; 2],
    rim: Degrees,
    tables: &[Vec<u32>],
    (tally, moving, [tops, bottoms, scratch]): &mut (Tally, Vec<State>, [Vec<u64>; 3]),
) -> Fallible<u64> {
    let bottom_routes = bottom.routes_to_rim(top.half.complement(rim))?;
    let mut tours = 0;
    for above in runs(&mut top.routes_to_rim(rim)?, |route| route.to) {
        let below = find_run(&bottom_routes, top.half.complement(above[0].to), |route| route.to);
        if below.is_empty() {
            continue;
        }
        // Groups in the join hold so many of the possible pairings that plain arrays beat hashing.
        let ends = ends_of(above[0].to);
        let paths = paths_with(ends);
        for list in [&mut *tops, bottoms, scratch] {
            refill(list, pairings(paths), 0)?;
        }
        for state in tally.gather(above, moving)? {
            tops[state.pairing.rank(ends)] = state.ways.into();
        }
        for state in tally.gather(below, moving)? {
            bottoms[state.pairing.flipped().rank(ends)] = state.ways.into();
        }
        tours += single_cycles(tops, bottoms, &tables[..paths], scratch);
    }
    Ok(tours)
}

/// Adds up the tours over all degrees of the rim.
fn join(top: &Swept, bottom: &Swept, progress: &mut Progress) -> Fallible<u64> {
    let half = top.half;
    let tables = (1..=half.width).map(link_table).collect::<Fallible<Vec<_>>>()?;
    let mut rims = vec![0];
    for slot in half.rim() {
        let degrees = (0..=get(half.full, slot)).map(|degree| put(degree, slot));
        rims = degrees.flat_map(|degree| rims.iter().map(move |rim| rim + degree)).collect();
    }
    rims.retain(|&rim| half.weight(bottom.half, rim) > 0);
    let jobs = rims.iter().enumerate().inspect(|&(done, _)| {
        progress.show("joining the halves", done, rims.len());
    });
    let tours = in_parallel(jobs, |(_, &rim), scratch| {
        let tours = join_rim([top, bottom], rim, &tables, scratch)?;
        Ok(iter::once(half.weight(bottom.half, rim) * tours))
    })?;
    Ok(tours.iter().sum())
}

fn count_tours(board: Board, progress: &mut Progress) -> Fallible<u64> {
    let squares = board.width * board.height;
    // Up to 3×3 some square has no move, which only the one-square path survives.
    if board.height < 4 {
        return Ok(u64::from(board.open && squares == 1));
    }
    // Colours alternate, so a cycle has even length.
    if !board.open && squares % 2 == 1 {
        return Ok(0);
    }
    let top = Half::new(board, (board.height - 2) / 2);
    let bottom = Half::new(board, (board.height - 1) / 2);
    let above = sweep(top, progress)?;
    let below = if top.rows == bottom.rows { None } else { Some(sweep(bottom, progress)?) };
    let below = below.as_ref().unwrap_or(&above);
    let top = Swept { half: top, groups: &above, choices: top.band_choices(true) };
    let bottom = Swept { half: bottom, groups: below, choices: bottom.band_choices(false) };
    join(&top, &bottom, progress)
}

/// A line on stderr, if that is a terminal and the count takes a while. Dropping it wipes the line.
struct Progress {
    due: Option<Instant>,
    shown: bool,
}

impl Progress {
    const PAUSE: Duration = Duration::from_millis(200);

    fn new() -> Self {
        Self { due: io::stderr().is_terminal().then(|| Instant::now() + Self::PAUSE), shown: false }
    }

    fn show(&mut self, stage: &str, done: usize, total: usize) {
        if self.due.is_some_and(|due| due <= Instant::now()) {
            let _ = write!(io::stderr(), "\r{stage}: {}%\x1b[K", 100 * done / total);
            (self.due, self.shown) = (Some(Instant::now() + Self::PAUSE), true);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.shown {
            let _ = write!(io::stderr(), "\r\x1b[K");
        }
    }
}

fn read_input() -> Result<String, String> {
    let mut bytes = Vec::new();
    match io::stdin().take(1 << 20).read_to_end(&mut bytes) {
        Ok(length) if length < 1 << 20 => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        Ok(_) => Err("the input must be shorter than 1 MiB".into()),
        Err(error) => Err(format!("cannot read the input: {error}")),
    }
}

fn parse(input: &str) -> Result<Board, String> {
    let tokens: Vec<_> = input.trim_start_matches('\u{feff}').split_ascii_whitespace().collect();
    let [rows, cols, kind] = tokens[..] else {
        let found = tokens.len();
        return Err(format!(
            "expected three values, rows, cols and closed or open, but found {found}"
        ));
    };
    let refuse = |wanted: &str, token: &str| format!("{wanted}, not {:?}", format!("{token:.40}"));
    let side = |name: &str, token: &str| match token.parse::<usize>() {
        Ok(side @ 1..=64) => Ok(side),
        _ => Err(refuse(&format!("{name} must be an integer from 1 to 64"), token)),
    };
    let (rows, cols) = (side("rows", rows)?, side("cols", cols)?);
    let open = match kind {
        "closed" => false,
        "open" => true,
        _ => return Err(refuse("the kind of tour must be closed or open", kind)),
    };
    if rows * cols > 64 {
        return Err(format!("{kind} tours take at most 64 squares, not {rows}x{cols}"));
    }
    Ok(Board { width: rows.min(cols), height: rows.max(cols), open })
}

fn run() -> Result<(), String> {
    let board = parse(&read_input()?)?;
    let tours = count_tours(board, &mut Progress::new())
        .map_err(|_| "out of memory: allow more, or try a smaller board")?;
    writeln!(io::stdout(), "{tours}").map_err(|error| format!("cannot write the answer: {error}"))
}

fn main() -> ExitCode {
    let Err(message) = run() else { return ExitCode::SUCCESS };
    let _ = writeln!(io::stderr(), "{message}");
    ExitCode::FAILURE
}
