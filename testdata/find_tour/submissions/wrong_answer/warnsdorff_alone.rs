//! Mistake: Warnsdorff's rule is trusted, so a dead end is taken to prove that no tour exists.

const MOVES: [(isize, isize); 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

fn free_jumps(grid: &[u32], cols: usize, square: usize) -> impl Iterator<Item = usize> + '_ {
    MOVES.iter().filter_map(move |&(down, across)| {
        let col = (square % cols).checked_add_signed(across).filter(|&col| col < cols)?;
        let next = (square / cols).checked_add_signed(down)? * cols + col;
        (grid.get(next) == Some(&0)).then_some(next)
    })
}

fn tour(rows: usize, cols: usize, start: usize, kind: Option<&str>) -> Option<Vec<u32>> {
    let squares = rows * cols;
    let is_rarer_colour = squares % 2 == 1 && start % 2 == 1;
    if is_rarer_colour || squares > 1 && rows.min(cols) < 3 {
        return None;
    }
    let (mut grid, mut square) = (vec![0; squares], start);
    grid[start] = 1;
    for number in 2..=squares as u32 {
        let onward = |&next: &usize| free_jumps(&grid, cols, next).count();
        square = free_jumps(&grid, cols, square).min_by_key(onward)?;
        grid[square] = number;
    }
    let is_closed =
        (square / cols).abs_diff(start / cols) * (square % cols).abs_diff(start % cols) == 2;
    let is_symmetric =
        grid.iter().zip(grid.iter().rev()).all(|(a, &b)| 2 * a.abs_diff(b) == squares as u32);
    let is_wanted = kind.is_none() || is_closed && (kind == Some("closed") || is_symmetric);
    is_wanted.then_some(grid)
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let words: Vec<_> = input.split_whitespace().collect();
    let [rows, cols, row, col] = [0, 1, 2, 3].map(|index| words[index].parse::<usize>().unwrap());
    let Some(grid) = tour(rows, cols, (row - 1) * cols + col - 1, words.get(4).copied()) else {
        return println!("IMPOSSIBLE");
    };
    for row in grid.chunks(cols) {
        println!("{}", row.iter().map(u32::to_string).collect::<Vec<_>>().join(" "));
    }
}
