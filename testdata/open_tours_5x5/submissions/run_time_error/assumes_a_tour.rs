//! Mistake: every start is taken to have a tour to show.

/// Counts the ways to finish the tour, and keeps the first full grid.
fn extend(
    grid: &mut [usize; 25],
    square: usize,
    number: usize,
    first: &mut Option<[usize; 25]>,
) -> usize {
    grid[square] = number;
    let mut count = 0;
    if number == 25 {
        first.get_or_insert(*grid);
        count = 1;
    }
    for (down, across) in [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)] {
        let (row, col) = (square as i32 / 5 + down, square as i32 % 5 + across);
        if (0..5).contains(&row) && (0..5).contains(&col) && grid[(row * 5 + col) as usize] == 0 {
            count += extend(grid, (row * 5 + col) as usize, number + 1, first);
        }
    }
    grid[square] = 0;
    count
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let start: Vec<usize> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let mut first = None;
    println!("{}", extend(&mut [0; 25], (start[0] - 1) * 5 + start[1] - 1, 1, &mut first));
    for row in first.unwrap().chunks(5) {
        println!("{}", row.iter().map(usize::to_string).collect::<Vec<_>>().join(" "));
    }
}
