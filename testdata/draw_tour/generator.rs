//! `generator SEED SIZE`: a random tour for draw_tour, with sides from 3 to SIZE / 4 + 5.

/// Walks by Warnsdorff's rule, with random ties. Returns the grid, unless the walk gets stuck.
fn walk(rows: usize, cols: usize, below: &mut impl FnMut(usize) -> usize) -> Option<Vec<usize>> {
    let mut grid = vec![0; rows * cols];
    let mut next = Some(below(grid.len()));
    for number in 1..=grid.len() {
        let here = next?;
        grid[here] = number;
        let grid = &grid;
        let onward = |from: usize| {
            let nearby = from.saturating_sub(2 * cols + 1)..grid.len().min(from + 2 * cols + 2);
            nearby.filter(move |&to| {
                let (down, across) =
                    ((from / cols).abs_diff(to / cols), (from % cols).abs_diff(to % cols));
                down * across == 2 && grid[to] == 0
            })
        };
        next = onward(here).min_by_key(|&to| (onward(to).count(), below(8)));
    }
    Some(grid)
}

pub fn input(mut seed: u64, size: usize) -> String {
    // A linear congruential generator with Knuth's MMIX constants.
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % bound
    };
    // Each attempt takes a new board, because some boards have no tour.
    loop {
        let (rows, cols) = (3 + below(size / 4 + 3), 3 + below(size / 4 + 3));
        if let Some(grid) = walk(rows, cols, &mut below) {
            let words: Vec<String> = grid.iter().map(usize::to_string).collect();
            let lines: Vec<String> = words.chunks(cols).map(|row| row.join(" ")).collect();
            return format!("{rows} {cols}\n{}\n", lines.join("\n"));
        }
    }
}

fn main() {
    let number = |index| std::env::args().nth(index)?.parse::<u64>().ok();
    let (seed, size) = number(1).zip(number(2)).expect("usage: generator SEED SIZE");
    print!("{}", input(seed, size.min(100) as usize));
}
