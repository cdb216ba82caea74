//! Mistake: each layer of paths is added before its move, so the paths of k moves are left out.

type Matrix = Vec<Vec<u32>>;

/// The index after the 64 squares holds the running total.
const TOTAL: usize = 64;

fn product(a: &Matrix, b: &Matrix) -> Matrix {
    let entry = |row: &[u32], col: usize| {
        row.iter().zip(b).fold(0u32, |sum, (x, other)| sum.wrapping_add(x.wrapping_mul(other[col])))
    };
    a.iter().map(|row| (0..b.len()).map(|col| entry(row, col)).collect()).collect()
}

fn is_jump(from: usize, to: usize) -> bool {
    (from / 8).abs_diff(to / 8) * (from % 8).abs_diff(to % 8) == 2
}

fn main() {
    let mut k: u64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    let entry = |from, to| u32::from(to == TOTAL || from != TOTAL && is_jump(from, to));
    let mut step: Matrix =
        (0..=TOTAL).map(|from| (0..=TOTAL).map(|to| entry(from, to)).collect()).collect();
    let mut paths = vec![vec![0; TOTAL + 1]];
    paths[0][0] = 1;
    while k > 0 {
        if k % 2 == 1 {
            paths = product(&paths, &step);
        }
        step = product(&step, &step);
        k /= 2;
    }
    println!("{}", paths[0][TOTAL]);
}
