//! Task: given `rows cols closed` (up to 64 squares) or `rows cols open` (up to 49), count the
//! knight's tours, a tour and its reverse once. `open` counts every path through all squares.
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
//! 4. Mirror images are joined only once. With two even sides, one sweep serves for both halves.
//!
//! An open tour is a closed tour through an extra square, the hub, one move from every other.
//!
//! Complexity: the states grow exponentially with the shorter side, and the steps linearly with
//! the longer. Closed 8×8 stores 18.5 million states in 0.9 million groups.
//!
//! Verified: every board in range against the OEIS or a theorem that rules tours out, and small
//! boards against a search that walks every tour.

use std::collections::TryReserveError;
use std::io::{self, IsTerminal, Read, Write};
use std::ops::Range;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{iter, thread};

/// Every list that can grow large reserves its room first, so that a lack of memory is an error.
type Fallible<T> = Result<T, TryReserveError>;

/// Where a frontier square lives in a packed word: 16 slots of 4 bits.
type Slot = usize;

/// Open boards are at most 7 wide, which leaves the last slot free.
const HUB: Slot = 15;

/// For each slot, how many moves its square has so far: 0, 1 or 2.
type Degrees = u64;

const ONE_IN_EACH_SLOT: u64 = 0x1111_1111_1111_1111;

fn get(word: u64, slot: Slot) -> usize {
    (word >> (4 * slot) & 15) as usize
}

fn put(value: usize, slot: Slot) -> u64 {
    (value as u64) << (4 * slot)
}

/// One to one, and best mixed in the high bits.
fn hash(word: u64) -> u64 {
    word.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn at_most_two(degrees: Degrees) -> bool {
    // Adding 5 sets the top bit of a slot that holds 3 or more.
    (degrees + 5 * ONE_IN_EACH_SLOT) & (8 * ONE_IN_EACH_SLOT) == 0
}

/// The paths so far. One with ends in slots `a` and `b` is stored as `a ^ b` in both. Any other
/// slot holds 0 and so is its own mate, which makes an untouched square a path of no moves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pairing(u64);

impl Pairing {
    fn path(a: Slot, b: Slot) -> u64 {
        put(a ^ b, a) | put(a ^ b, b)
    }

    fn mate(self, slot: Slot) -> Slot {
        slot ^ get(self.0, slot)
    }

    /// Joins the path that ends at `a` to the one that ends at `b`, unless that closes a cycle.
    fn link(self, a: Slot, b: Slot) -> Option<Self> {
        let (far_a, far_b) = (self.mate(a), self.mate(b));
        let change = Self::path(a, far_a) ^ Self::path(b, far_b) ^ Self::path(far_a, far_b);
        (far_a != b).then_some(Self(self.0 ^ change))
    }

    fn renamed(self, rename: impl Fn(Slot) -> Slot) -> Self {
        Self((0..16).fold(0, |word, end| word | Self::path(rename(end), rename(self.mate(end)))))
    }
}

/// A pairing, and how many sets of moves lead to it.
#[derive(Clone, Copy)]
struct State {
    pairing: Pairing,
    ways: u64,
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

    /// Empties the tally and makes room for `most` states.
    fn reset(&mut self, most: usize) -> Fallible<()> {
        let size = (4 * most).next_power_of_two();
        self.states.clear();
        self.states.try_reserve(most)?;
        self.table.clear();
        self.table.try_reserve(size)?;
        self.table.resize(size, Self::VACANT);
        Ok(())
    }

    fn add(&mut self, pairing: Pairing, ways: u64) {
        let mut place = (((hash(pairing.0) >> 32) * self.table.len() as u64) >> 32) as usize;
        while let Some(state) = self.states.get_mut(self.table[place] as usize) {
            if state.pairing == pairing {
                state.ways += ways;
                return;
            }
            place = (place + 1) & (self.table.len() - 1);
        }
        self.table[place] = self.states.len() as u32;
        self.states.push(State { pairing, ways });
    }

    /// Adds the states with the links made, leaving out those in which a cycle closes.
    fn add_linked(&mut self, states: &[State], links: &[(Slot, Slot)]) {
        for &State { pairing, ways } in states {
            if let Some(linked) =
                links.iter().try_fold(pairing, |so_far, &(a, b)| so_far.link(a, b))
            {
                self.add(linked, ways);
            }
        }
    }
}

/// Splits a slice into its runs of neighbours with equal keys.
fn runs<T, K: PartialEq>(mut rest: &[T], key: impl Fn(&T) -> K) -> impl Iterator<Item = &[T]> {
    iter::from_fn(move || {
        let first = key(rest.first()?);
        let run;
        (run, rest) = rest.split_at(rest.iter().take_while(|item| key(item) == first).count());
        Some(run)
    })
}

/// One way to take a step: a set of moves.
#[derive(Clone, Default)]
struct Choice {
    /// The slot of the square that the moves complete, and the degree that it must have before.
    completes: Option<(Slot, usize)>,
    added: Degrees,
    links: Vec<(Slot, Slot)>,
}

impl Choice {
    fn after(&self, mut degrees: Degrees) -> Option<Degrees> {
        if let Some((slot, degree)) = self.completes {
            if get(degrees, slot) != degree {
                return None;
            }
            degrees -= put(degree, slot);
        }
        Some(degrees + self.added).filter(|&sum| at_most_two(sum))
    }
}

/// All states between two steps of a sweep, in groups of equal degrees.
#[derive(Default)]
struct Layer {
    groups: Vec<(Degrees, Range<usize>)>,
    states: Vec<State>,
}

/// Says that a group, by a choice, reaches the degrees `to`.
struct Route {
    to: Degrees,
    group: u32,
    choice: u32,
}

/// The layer after a step, planned on degrees alone. Any one group of it can be built on demand.
struct Plan<'a> {
    from: &'a Layer,
    choices: Vec<Choice>,
    /// Sorted by `to`.
    routes: Vec<Route>,
}

impl<'a> Plan<'a> {
    fn new(from: &'a Layer, choices: Vec<Choice>) -> Fallible<Self> {
        let mut routes = Vec::new();
        for (group, (degrees, _)) in (0..).zip(&from.groups) {
            routes.try_reserve(choices.len())?;
            for (choice, moves) in (0..).zip(&choices) {
                routes.extend(moves.after(*degrees).map(|to| Route { to, group, choice }));
            }
        }
        routes.sort_unstable_by_key(|route| route.to);
        Ok(Self { from, choices, routes })
    }

    fn routes_to(&self, degrees: Degrees) -> &[Route] {
        let rest = &self.routes[self.routes.partition_point(|route| route.to < degrees)..];
        &rest[..rest.iter().take_while(|route| route.to == degrees).count()]
    }

    /// Builds the group that the routes lead to.
    fn gather(&self, routes: &[Route], group: &mut Tally) -> Fallible<()> {
        let source = |route: &Route| self.from.groups[route.group as usize].1.clone();
        group.reset(routes.iter().map(|route| source(route).len()).sum())?;
        for route in routes {
            let links = &self.choices[route.choice as usize].links;
            group.add_linked(&self.from.states[source(route)], links);
        }
        Ok(())
    }

    fn build(&self) -> Fallible<Layer> {
        let (mut layer, mut group) = (Layer::default(), Tally::default());
        for routes in runs(&self.routes, |route| route.to) {
            self.gather(routes, &mut group)?;
            if !group.states.is_empty() {
                let start = layer.states.len();
                layer.states.try_reserve(group.states.len())?;
                layer.states.extend_from_slice(&group.states);
                layer.groups.try_reserve(1)?;
                layer.groups.push((routes[0].to, start..layer.states.len()));
            }
        }
        Ok(layer)
    }
}

/// A board stood upright, so that its rows are the short lines. A half names its rows by depth:
/// 0 is the band's far row, 1 is the band's near row, and its own rows go from 2 to the edge.
#[derive(Clone, Copy)]
struct Board {
    width: usize,
    height: usize,
    open: bool,
}

impl Board {
    /// Sixteen slots suffice because a square hands its slot on as it is completed: to the square
    /// two rows ahead in the partner column (0 with 1, 2 with 3, and so on).
    fn slot(self, depth: usize, col: usize) -> Slot {
        let partner = (col ^ 1).min(self.width - 1);
        depth % 2 * self.width + if depth % 4 < 2 { col } else { partner }
    }

    /// In this order no move reaches a square before its slot is free.
    fn columns(self) -> impl Iterator<Item = usize> {
        (0..self.width).step_by(2).chain((1..self.width).step_by(2).rev())
    }

    fn columns_at(self, distance: usize, col: usize) -> impl Iterator<Item = usize> {
        (0..self.width).filter(move |other| other.abs_diff(col) == distance)
    }

    /// Colours alternate, so a tour of an odd number of squares ends on the corners' colour.
    fn may_end_at(self, row: usize, col: usize) -> bool {
        self.open && (self.width * self.height % 2 == 0 || (row + col) % 2 == 0)
    }

    /// The ways to bring a square of a half with `rows` rows up to two moves.
    fn square_choices(self, rows: usize, depth: usize, col: usize) -> Vec<Choice> {
        let mut ahead = Vec::new();
        ahead.extend(self.columns_at(2, col).map(|to| self.slot(depth - 1, to)));
        ahead.extend(self.columns_at(1, col).map(|to| self.slot(depth - 2, to)));
        ahead.extend(self.may_end_at(rows + 1 - depth, col).then_some(HUB));

        let slot = self.slot(depth, col);
        let choice =
            |degree, added, links| Choice { completes: Some((slot, degree)), added, links };
        let mut choices = vec![choice(2, 0, vec![])];
        for (index, &a) in ahead.iter().enumerate() {
            // If `a` inherits `slot`, the path's end stays in place and this link changes nothing.
            choices.push(choice(1, put(1, a), vec![(slot, a)]));
            for &b in &ahead[..index] {
                choices.push(choice(0, put(1, a) + put(1, b), vec![(a, b)]));
            }
        }
        choices
    }

    /// Every subset of a half's share of the moves inside the band. It takes those that lead from
    /// its near row towards the middle column, a rule that respects the board's symmetries. On an
    /// odd width two moves end as far out as they start, and one of the halves must take these.
    fn band_choices(self, rows: usize, takes_ties: bool) -> Vec<Choice> {
        let off_centre = |col: usize| (2 * col).abs_diff(self.width - 1);
        let mut choices = vec![Choice::default()];
        for col in 0..self.width {
            let inward = |&to: &usize| off_centre(to) < off_centre(col) + usize::from(takes_ties);
            let across = self.columns_at(2, col).filter(inward).map(|to| self.slot(0, to));
            let near = self.slot(1, col);
            for to in across.chain(self.may_end_at(rows, col).then_some(HUB)) {
                for mut choice in choices.clone() {
                    choice.added += put(1, near) + put(1, to);
                    choice.links.push((near, to));
                    choices.extend(at_most_two(choice.added).then_some(choice));
                }
            }
        }
        choices
    }

    /// The same square of the band, as the other half names it.
    fn flip(self, slot: Slot) -> Slot {
        if slot < self.width {
            slot + self.width
        } else if slot < 2 * self.width {
            slot - self.width
        } else {
            slot
        }
    }

    /// The degrees that the other half must have.
    fn complement(self, degrees: Degrees) -> Degrees {
        let slots = (0..2 * self.width).chain(self.open.then_some(HUB));
        slots.map(|slot| put(2 - get(degrees, slot), self.flip(slot))).sum()
    }

    /// The band's degrees with left and right exchanged.
    fn mirror(self, degrees: Degrees) -> Degrees {
        let hub = if self.open { put(get(degrees, HUB), HUB) } else { 0 };
        // Reversing both rows as one line also exchanges them, which the flip undoes.
        let last = 2 * self.width - 1;
        hub + (0..=last).map(|slot| put(get(degrees, slot), self.flip(last - slot))).sum::<u64>()
    }

    /// Whether the halves have equally many rows and equal shares of the moves inside the band.
    fn halves_alike(self) -> bool {
        self.width % 2 == 0 && self.height % 2 == 0
    }

    /// Degrees of the top half that a symmetry maps to each other have equally many tours. One
    /// stands for all, and the others get weight 0. Picking it by hash keeps progress steady.
    fn weight(self, top: Degrees) -> u64 {
        let bottom = self.complement(top);
        let images = [top, self.mirror(top), bottom, self.mirror(bottom)];
        let images = &images[..if self.halves_alike() { 4 } else { 2 }];
        if images.iter().any(|&image| hash(image) < hash(top)) {
            return 0;
        }
        (images.len() / images.iter().filter(|&&image| image == top).count()) as u64
    }
}

/// The states on the band once every square in `rows` rows from the edge has its two moves.
fn sweep(board: Board, rows: usize, progress: &mut Progress) -> Fallible<Layer> {
    let nothing = State { pairing: Pairing(0), ways: 1 };
    let mut layer = Layer { groups: vec![(0, 0..1)], states: vec![nothing] };
    let squares = (2..rows + 2).rev().flat_map(|depth| board.columns().map(move |c| (depth, c)));
    for (done, (depth, col)) in squares.enumerate() {
        progress.show("sweeping half of the board", done, rows * board.width);
        layer = Plan::new(&layer, board.square_choices(rows, depth, col))?.build()?;
    }
    Ok(layer)
}

/// Counts the ways to pick one of `few` and one of `many` whose paths together form one cycle.
/// `few` is sorted, and `ends` holds 1 in each slot where the paths of both end.
///
/// Testing every pair is too slow. Instead `few` is split by where the path from the last end
/// leads, and that path is linked into all of `many`, which shrinks as its states lose two ends.
fn single_cycles(few: &[State], many: &[State], ends: u64, scratch: &mut [Tally]) -> Fallible<u64> {
    if few.is_empty() || many.is_empty() {
        return Ok(0);
    }
    // Two ends pair in one way only, so each side is down to one state.
    if ends.count_ones() == 2 {
        return Ok(few[0].ways * many[0].ways);
    }
    let (linked, scratch) = scratch.split_first_mut().expect("a tally for each pair of ends");
    let end = ends.ilog2() as Slot / 4;
    let mut cycles = 0;
    for alike in runs(few, |state| state.pairing.mate(end)) {
        let mate = alike[0].pairing.mate(end);
        linked.reset(many.len())?;
        linked.add_linked(many, &[(end, mate)]);
        let rest = ends - put(1, end) - put(1, mate);
        cycles += single_cycles(alike, &linked.states, rest, scratch)?;
    }
    Ok(cycles)
}

/// Counts the tours in which the top half has the degrees that `routes` lead to.
fn join_group(
    board: Board,
    [top, bottom]: [&Plan; 2],
    routes: &[Route],
    [tops, bottoms, scratch @ ..]: &mut [Tally; 10],
) -> Fallible<u64> {
    let degrees = routes[0].to;
    bottom.gather(bottom.routes_to(board.complement(degrees)), bottoms)?;
    if bottoms.states.is_empty() {
        return Ok(0);
    }
    for state in &mut bottoms.states {
        state.pairing = state.pairing.renamed(|slot| board.flip(slot));
    }
    top.gather(routes, tops)?;
    let (few, many) =
        if tops.states.len() < bottoms.states.len() { (tops, bottoms) } else { (bottoms, tops) };
    few.states.sort_unstable_by_key(|state| state.pairing);
    single_cycles(&few.states, &many.states, degrees & ONE_IN_EACH_SLOT, scratch)
}

/// Adds up the tours through each group of the top half, on all cores.
fn join(board: Board, top: &Plan, bottom: &Plan, progress: &mut Progress) -> Fallible<u64> {
    let mut done = 0;
    let queue = Mutex::new(runs(&top.routes, |route| route.to).inspect(|routes| {
        progress.show("joining the halves", done, top.routes.len());
        done += routes.len();
    }));
    let next = || queue.lock().expect("no worker panics").next();
    let work = || {
        let (mut tours, mut tallies) = (0, Default::default());
        while let Some(routes) = next() {
            let weight = board.weight(routes[0].to);
            if weight > 0 {
                tours += weight * join_group(board, [top, bottom], routes, &mut tallies)?;
            }
        }
        Ok(tours)
    };
    thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        // Where threads are refused, this one does all the work.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..cores).filter_map(spawn).collect();
        let theirs = others.into_iter().map(|other| other.join().expect("no worker panics"));
        iter::once(work()).chain(theirs).sum()
    })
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
    let (top_rows, bottom_rows) = ((board.height - 2) / 2, (board.height - 1) / 2);
    let top = sweep(board, top_rows, progress)?;
    let top_plan = Plan::new(&top, board.band_choices(top_rows, true))?;
    if board.halves_alike() {
        return join(board, &top_plan, &top_plan, progress);
    }
    let bottom = sweep(board, bottom_rows, progress)?;
    let bottom_plan = Plan::new(&bottom, board.band_choices(bottom_rows, false))?;
    join(board, &top_plan, &bottom_plan, progress)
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
    let (open, limit) = match kind {
        "closed" => (false, 64),
        "open" => (true, 49),
        _ => return Err(refuse("the kind of tour must be closed or open", kind)),
    };
    if rows * cols > limit {
        return Err(format!("{kind} tours take at most {limit} squares, not {rows}x{cols}"));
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
