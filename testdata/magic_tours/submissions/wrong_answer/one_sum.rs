//! Wrong: holds the columns to the sum of a row, which is right only on a square board.

/// Places the first number, the last, the second, and so on inward.
fn fill(grid: &mut [usize], jumps: &[Vec<usize>], cols: usize, placed: usize) -> Vec<Vec<usize>> {
    let (squares, rows) = (grid.len(), grid.len() / cols);
    let (least, most) = (placed.div_ceil(2) + 1, squares - placed / 2);
    let may_reach_sum = |start: usize, stride: usize, length: usize| {
        let line = (0..length).map(|i| grid[start + i * stride]);
        let (sum, empty) = (line.clone().sum::<usize>(), line.filter(|&n| n == 0).count());
        (2 * (sum + empty * least)..=2 * (sum + empty * most)).contains(&(cols * (squares + 1)))
    };
    let is_free = |&&at: &&usize| grid[at] == 0 || (least - 1..=most + 1).contains(&grid[at]);
    let is_dead_end = |at: usize| grid[at] == 0 && jumps[at].iter().filter(is_free).count() < 2;
    if placed >= 2 && (0..squares).any(is_dead_end)
        || !(0..rows).all(|row| may_reach_sum(row * cols, 1, cols))
        || !(0..cols).all(|col| may_reach_sum(col, cols, rows))
    {
        return Vec::new();
    }
    if placed == squares {
        return vec![grid.to_vec()];
    }
    let (number, mut tours) = ([least, most][placed % 2], Vec::new());
    let find = |number| grid.iter().position(|&other| other == number && other != 0);
    let neighbours = [find(number - 1), find(number + 1)];
    let before = find(number).map_or(0, |_| number);
    for to in 0..squares {
        if grid[to] == before && neighbours.iter().flatten().all(|at| jumps[to].contains(at)) {
            grid[to] = number;
            tours.extend(fill(grid, jumps, cols, placed + 1));
            grid[to] = before;
        }
    }
    tours
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words: Vec<usize> = input.split_whitespace().map(|w| w.parse().unwrap()).collect();
    let (squares, cols) = (0..words.len() - 2, words[1]);
    let is_jump =
        |a: usize, b: usize| (a / cols).abs_diff(b / cols) * (a % cols).abs_diff(b % cols) == 2;
    let from = |a| squares.clone().filter(|&b| is_jump(a, b)).collect();
    let jumps: Vec<_> = squares.clone().map(from).collect();
    let mut tours = fill(&mut words[2..], &jumps, cols, 0);
    tours.sort();
    println!("{}", tours.len());
    for tour in tours {
        println!();
        for row in tour.chunks(cols) {
            println!("{}", row.iter().map(usize::to_string).collect::<Vec<_>>().join(" "));
        }
    }
}
