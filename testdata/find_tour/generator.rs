//! `generator SEED SIZE`: one input for find_tour, with no side longer than SIZE + 1.
//! Half the boards are thin and many starts lie near an edge, where the special cases are.

use std::process::ExitCode;

/// A linear congruential generator with Knuth's MMIX constants.
pub struct Random(pub u64);

impl Random {
    /// A number from 1 to `most`.
    pub fn up_to(&mut self, most: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % most + 1
    }

    /// A row or column of a side this long.
    pub fn line(&mut self, side: usize) -> usize {
        match self.up_to(4) {
            1 => self.up_to(side.min(8)),
            2 => side + 1 - self.up_to(side.min(8)),
            _ => self.up_to(side),
        }
    }
}

pub fn input(seed: u64, size: usize) -> String {
    let mut random = Random(seed);
    let longest = size + 1;
    let widest = if random.up_to(2) == 1 { longest.min(6) } else { longest };
    let sides = (random.up_to(widest), random.up_to(longest));
    let (rows, cols) = if random.up_to(2) == 1 { sides } else { (sides.1, sides.0) };
    let kind = match random.up_to(4) {
        1 => " closed",
        2 | 3 if rows % 2 == 0 && cols % 2 == 0 => " symmetric",
        _ => "",
    };
    format!("{rows} {cols} {} {}{kind}", random.line(rows), random.line(cols))
}

fn main() -> ExitCode {
    let numbers: Result<Vec<u64>, _> = std::env::args().skip(1).map(|word| word.parse()).collect();
    let Ok(&[seed, size]) = numbers.as_deref() else {
        eprintln!("usage: generator SEED SIZE");
        return ExitCode::FAILURE;
    };
    println!("{}", input(seed, size.clamp(1, 100) as usize));
    ExitCode::SUCCESS
}
