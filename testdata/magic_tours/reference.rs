//! Fills in the numbers 1, 2, 3 and so on, jump by jump. It suits up to about 32 empty squares.

struct Search {
    grid: Vec<usize>,
    /// The square of each given number.
    given: Vec<Option<usize>>,
    jumps: Vec<Vec<usize>>,
    lines: Vec<Vec<usize>>,
    tours: Vec<Vec<usize>>,
}

impl Search {
    /// Whether each line can still average (squares + 1) / 2, with the numbers over `number` left.
    fn sums_are_possible(&self, number: usize) -> bool {
        let squares = self.grid.len();
        let mut left = (number + 1..=squares).filter(|&other| self.given[other].is_none());
        let least = left.next().unwrap_or(0);
        let most = left.next_back().unwrap_or(least);
        self.lines.iter().all(|line| {
            let sum: usize = line.iter().map(|&square| self.grid[square]).sum();
            let empty = line.iter().filter(|&&square| self.grid[square] == 0).count();
            let possible = 2 * (sum + empty * least)..=2 * (sum + empty * most);
            possible.contains(&(line.len() * (squares + 1)))
        })
    }

    fn visit(&mut self, square: usize, number: usize) {
        let before = self.grid[square];
        if self.given[number].map_or(before != 0, |given| given != square) {
            return;
        }
        self.grid[square] = number;
        if self.sums_are_possible(number) {
            if number == self.grid.len() {
                self.tours.push(self.grid.clone());
            } else {
                for index in 0..self.jumps[square].len() {
                    self.visit(self.jumps[square][index], number + 1);
                }
            }
        }
        self.grid[square] = before;
    }
}

pub fn answer(input: &str) -> String {
    let words = input.trim_start_matches('\u{feff}').split_ascii_whitespace();
    let numbers: Vec<usize> = words.map(|word| word.parse().expect("a number")).collect();
    let (rows, cols, grid) = (numbers[0], numbers[1], numbers[2..].to_vec());
    let squares = rows * cols;
    let is_jump =
        |a: usize, b: usize| (a / cols).abs_diff(b / cols) * (a % cols).abs_diff(b % cols) == 2;
    let by_row = (0..rows).map(|row| (row * cols..(row + 1) * cols).collect());
    let by_col = (0..cols).map(|col| (col..squares).step_by(cols).collect());
    let mut search = Search {
        given: (0..=squares).map(|number| grid.iter().position(|&n| n == number)).collect(),
        grid,
        jumps: (0..squares).map(|a| (0..squares).filter(|&b| is_jump(a, b)).collect()).collect(),
        lines: by_row.chain(by_col).collect(),
        tours: Vec::new(),
    };
    for start in 0..squares {
        search.visit(start, 1);
    }
    search.tours.sort();
    let mut text = format!("{}\n", search.tours.len());
    for tour in &search.tours {
        text.push('\n');
        for row in tour.chunks(cols) {
            text += &row.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
            text.push('\n');
        }
    }
    text
}

fn main() {
    print!("{}", answer(&std::io::read_to_string(std::io::stdin()).expect("the input is text")));
}
