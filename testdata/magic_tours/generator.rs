//! `generator SEED SIZE` prints a semi-magic tour with up to SIZE squares emptied, few enough for
//! plain search. Some boards also get a number changed, which seldom leaves a way to fill them in.

/// Beverley's open tour, a closed one from Dudeney, Kumar's 4×18, and a 4×24 with sums of 1164.
const TOURS: [(usize, &str); 4] = [
    (
        8,
        "1 30 47 52 5 28 43 54 48 51 2 29 44 53 6 27 31 46 49 4 25 8 55 42
         50 3 32 45 56 41 26 7 33 62 15 20 9 24 39 58 16 19 34 61 40 57 10 23
         63 14 17 36 21 12 59 38 18 35 64 13 60 37 22 11",
    ),
    (
        8,
        "46 55 44 19 58 9 22 7 43 18 47 56 21 6 59 10 54 45 20 41 12 57 8 23
         17 42 53 48 5 24 11 60 52 3 32 13 40 61 34 25 31 16 49 4 33 28 37 62
         2 51 14 29 64 39 26 35 15 30 1 50 27 36 63 38",
    ),
    (
        18,
        "1 70 33 40 5 42 9 66 29 62 27 58 13 52 25 56 19 50
         36 39 4 69 32 65 6 43 10 45 14 61 26 57 20 51 24 55
         71 2 37 34 41 8 67 30 63 28 59 12 47 16 53 22 49 18
         38 35 72 3 68 31 64 7 44 11 46 15 60 21 48 17 54 23",
    ),
    (
        24,
        "1 94 45 52 5 54 9 90 41 86 39 82 13 60 35 78 19 64 23 76 31 72 27 68
         48 51 4 93 44 89 6 55 10 57 14 85 38 81 18 63 34 77 32 73 22 69 30 71
         95 2 49 46 53 8 91 42 87 40 83 12 59 16 61 36 79 20 65 24 75 28 67 26
         50 47 96 3 92 43 88 7 56 11 58 15 84 37 80 17 62 33 74 21 66 25 70 29",
    ),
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

pub fn input(seed: u64, size: usize) -> String {
    let mut random = Random(seed);
    let (mut cols, tour) = TOURS[random.below(TOURS.len())];
    let mut grid: Vec<usize> = tour.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let squares = grid.len();
    for _ in 0..random.below(4) {
        let rows = squares / cols;
        grid = (0..squares).map(|at| grid[(rows - 1 - at % rows) * cols + at / rows]).collect();
        cols = rows;
    }
    if random.below(2) == 0 {
        grid.chunks_mut(cols).for_each(<[usize]>::reverse);
    }
    if random.below(2) == 0 {
        grid.iter_mut().for_each(|number| *number = squares + 1 - *number);
    }

    // Either the top of the board is emptied, or a few runs of numbers, which may wrap around.
    let (size, runs) = (size.min(32), random.below(4));
    if runs == 0 {
        grid[..size].fill(0);
    }
    for _ in 0..runs {
        let start = random.below(squares);
        for number in grid.iter_mut().filter(|number| (**number + start) % squares < size / runs) {
            *number = 0;
        }
    }
    if random.below(4) == 0 {
        grid.swap(random.below(squares), random.below(squares));
    }

    let line = |row: &[usize]| row.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
    let lines: Vec<_> = grid.chunks(cols).map(line).collect();
    format!("{} {cols}\n{}\n", squares / cols, lines.join("\n"))
}

fn main() {
    let argument = |index| std::env::args().nth(index).and_then(|text| text.parse::<u64>().ok());
    let (seed, size) = argument(1).zip(argument(2)).expect("usage: generator SEED SIZE");
    print!("{}", input(seed, size as usize));
}
