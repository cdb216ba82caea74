//! `generator SEED SIZE` prints a grid of up to about SIZE / 5 + 5 squares a side: a random,
//! symmetric or semi-magic tour, and in half of the rounds one with a single small flaw.

/// Beverley's open tour and a closed one from Dudeney: no quick search finds semi-magic tours.
const SEMI_MAGIC: [&str; 2] = [
    " 1 30 47 52  5 28 43 54
     48 51  2 29 44 53  6 27
     31 46 49  4 25  8 55 42
     50  3 32 45 56 41 26  7
     33 62 15 20  9 24 39 58
     16 19 34 61 40 57 10 23
     63 14 17 36 21 12 59 38
     18 35 64 13 60 37 22 11",
    "46 55 44 19 58  9 22  7
     43 18 47 56 21  6 59 10
     54 45 20 41 12 57  8 23
     17 42 53 48  5 24 11 60
     52  3 32 13 40 61 34 25
     31 16 49  4 33 28 37 62
      2 51 14 29 64 39 26 35
     15 30  1 50 27 36 63 38",
];

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) % bound as u64) as usize
    }
}

#[derive(Clone, Copy)]
struct Board {
    rows: usize,
    cols: usize,
}

impl Board {
    fn squares(self) -> usize {
        self.rows * self.cols
    }

    fn jumps(self, from: usize) -> impl Iterator<Item = usize> {
        let steps = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];
        steps.into_iter().filter_map(move |(down, right)| {
            let row = (from / self.cols).checked_add_signed(down)?;
            let col = (from % self.cols).checked_add_signed(right)?;
            (row < self.rows && col < self.cols).then_some(row * self.cols + col)
        })
    }

    fn is_tour(self, path: &[usize]) -> bool {
        path.windows(2).all(|pair| self.jumps(pair[0]).any(|to| to == pair[1]))
    }

    /// Every square once: a walk by Warnsdorff's rule, then what it missed. A `mirrored` walk
    /// covers half of the board and is followed by its image under a half turn, in either order.
    fn attempt(self, mirrored: bool, random: &mut Random) -> Vec<usize> {
        let opposite = |square| self.squares() - 1 - square;
        let mut free = vec![true; self.squares()];
        let allowed = |square| !mirrored || square != opposite(square);
        let mut path = Vec::new();
        let mut next = Some(random.below(self.squares())).filter(|&start| allowed(start));
        while let Some(square) = next {
            path.push(square);
            free[square] = false;
            free[opposite(square)] &= !mirrored;
            let onward = |from| self.jumps(from).filter(|&to| free[to] && allowed(to));
            next = onward(square).min_by_key(|&to| (onward(to).count(), random.below(8)));
        }
        let mut image: Vec<_> = path.iter().filter(|_| mirrored).map(|&s| opposite(s)).collect();
        if random.below(2) == 0 {
            image.reverse();
        }
        path.extend((0..self.squares()).filter(|&square| free[square]));
        [path, image].concat()
    }
}

/// A board and its visit numbers, which are a tour unless every attempt failed.
fn tour(size: usize, random: &mut Random) -> (Board, Vec<i64>) {
    if size >= 15 && random.below(6) == 0 {
        let numbers = SEMI_MAGIC[random.below(2)].split_whitespace();
        return (Board { rows: 8, cols: 8 }, numbers.map(|n| n.parse().unwrap()).collect());
    }
    let mut side =
        || if random.below(10) == 0 { 1 + random.below(2) } else { 3 + random.below(size / 5 + 3) };
    let board = Board { rows: side(), cols: side() };
    let mirrored = random.below(2) == 0;
    let mut path = Vec::new();
    for attempt in 0..200 {
        path = board.attempt(mirrored && attempt < 150, random);
        if board.is_tour(&path) {
            break;
        }
    }
    let mut grid = vec![0; board.squares()];
    (1..).zip(path).for_each(|(number, square)| grid[square] = number);
    (board, grid)
}

pub fn generate(seed: u64, size: usize) -> String {
    let mut random = Random(seed);
    let (Board { mut rows, mut cols }, mut grid) = tour(size.clamp(1, 100), &mut random);
    let total = grid.len() as i64;
    let (square, other) = (random.below(grid.len()), random.below(grid.len()));
    let cut = grid[square];
    match random.below(16) {
        0 => grid.swap(square, other),
        1 => grid[square] = grid[other],
        2 => grid[square] = [0, -cut, total + 1, cut + (1 << 32)][random.below(4)],
        3 => (rows, cols) = (cols, rows),
        4 => grid.iter_mut().for_each(|number| *number -= 1),
        // Reversing the tail changes one move, and starting elsewhere adds the closing one.
        5 | 6 => grid.iter_mut().filter(|n| **n >= cut).for_each(|n| *n = total + cut - *n),
        7 => grid.iter_mut().for_each(|number| *number = (*number + cut) % total + 1),
        // A half turn and a reversal each keep the class.
        8 | 9 => grid.reverse(),
        10 | 11 => grid.iter_mut().for_each(|number| *number = total + 1 - *number),
        _ => {}
    }
    let mut input = format!("{rows} {cols}\n");
    for row in grid.chunks(cols) {
        input += &(row.iter().map(i64::to_string).collect::<Vec<_>>().join(" ") + "\n");
    }
    input
}

fn main() {
    let argument = |index| std::env::args().nth(index).and_then(|text| text.parse::<u64>().ok());
    let (seed, size) = argument(1).zip(argument(2)).expect("usage: generator SEED SIZE");
    print!("{}", generate(seed, size as usize));
}
