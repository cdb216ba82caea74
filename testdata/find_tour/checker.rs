//! `checker INPUT OUTPUT ANSWER`: judges an answer to find_tour, and never reads ANSWER.
//! A tour is followed move by move. `IMPOSSIBLE` is put to an exhaustive search on small boards,
//! and to the arguments in the statement on the others.
//! Exits 0 to accept, 1 for a wrong answer, and 3 if the input or the call is at fault.

use std::process::ExitCode;

/// Every board on which the general rules fail has at most this many squares.
const SEARCHED_AREA: usize = 24;

/// Squares are indexed row by row, from 0.
pub struct Task {
    rows: usize,
    cols: usize,
    start: usize,
    closed: bool,
    symmetric: bool,
}

impl Task {
    pub fn parse(input: &str) -> Option<Task> {
        let words: Vec<&str> = without_bom(input).split_ascii_whitespace().collect();
        let number = |at: usize| words.get(at)?.parse::<usize>().ok().filter(|&value| value > 0);
        let (rows, cols, row, col) = (number(0)?, number(1)?, number(2)?, number(3)?);
        let (closed, symmetric) = match words[4..] {
            [] => (false, false),
            ["closed"] => (true, false),
            ["symmetric"] if rows % 2 == 0 && cols % 2 == 0 => (true, true),
            _ => return None,
        };
        let fits = rows.checked_mul(cols)? <= 10_000_000 && row <= rows && col <= cols;
        fits.then(|| Task { rows, cols, start: (row - 1) * cols + col - 1, closed, symmetric })
    }

    fn area(&self) -> usize {
        self.rows * self.cols
    }

    fn name(&self, square: usize) -> String {
        format!("({}, {})", square / self.cols + 1, square % self.cols + 1)
    }

    fn is_move(&self, from: usize, to: usize) -> bool {
        let down = (from / self.cols).abs_diff(to / self.cols);
        let across = (from % self.cols).abs_diff(to % self.cols);
        matches!((down, across), (1, 2) | (2, 1))
    }

    /// Reads a grid that holds each visit number once, and returns the squares in visiting order.
    fn read_route(&self, output: &str) -> Result<Vec<u32>, String> {
        const UNSEEN: u32 = u32::MAX;
        let lines = || output.lines().filter(|line| !line.trim().is_empty());
        if lines().count() != self.rows {
            return Err(format!("wanted {} rows, found {}", self.rows, lines().count()));
        }
        let mut route = vec![UNSEEN; self.area()];
        for (row, line) in lines().enumerate() {
            let width = line.split_ascii_whitespace().count();
            if width != self.cols {
                return Err(format!(
                    "wanted {} numbers in row {}, found {width}",
                    self.cols,
                    row + 1
                ));
            }
            for (square, word) in (row * self.cols..).zip(line.split_ascii_whitespace()) {
                let visit = word.parse::<usize>().ok().filter(|_| !word.starts_with(['0', '+']));
                let Some(slot) = visit.and_then(|visit| route.get_mut(visit - 1)) else {
                    let (place, area) = (self.name(square), self.area());
                    let shown: String = word.chars().take(20).collect();
                    return Err(format!("{place} holds {shown:?}, not a number from 1 to {area}"));
                };
                if *slot != UNSEEN {
                    let (first, second) = (self.name(*slot as usize), self.name(square));
                    return Err(format!("{word} stands at both {first} and {second}"));
                }
                *slot = square as u32;
            }
        }
        Ok(route)
    }

    /// Checks an ordering of all the squares.
    fn check_route(&self, route: &[u32]) -> Result<(), String> {
        let (area, half) = (self.area(), self.area() / 2);
        let at = |moves: usize| route[moves] as usize;
        let visit = |moves: usize| format!("{} at {}", moves + 1, self.name(at(moves)));
        if at(0) != self.start {
            return Err(format!(
                "wanted the start at {}, found {}",
                self.name(self.start),
                visit(0)
            ));
        }
        if let Some(bad) = (1..area).find(|&moves| !self.is_move(at(moves - 1), at(moves))) {
            return Err(format!(
                "no knight's move leads from {} to {}",
                visit(bad - 1),
                visit(bad)
            ));
        }
        if self.closed && !self.is_move(at(area - 1), at(0)) {
            return Err(format!("not closed: {} is no move from {}", visit(area - 1), visit(0)));
        }
        if self.symmetric {
            // The indices of opposite squares add up to the last index.
            let lopsided = (0..half).find(|&moves| at(moves) + at(moves + half) != area - 1);
            return lopsided.map_or(Ok(()), |bad| {
                Err(format!("not symmetric: {} is not opposite {}", visit(bad), visit(bad + half)))
            });
        }
        Ok(())
    }

    /// Tries every path from the start.
    pub fn search_finds_a_tour(&self) -> bool {
        let squares = 0..self.area();
        let moves_from = |from| squares.clone().filter(|&to| self.is_move(from, to)).collect();
        let moves: Vec<Vec<usize>> = squares.clone().map(moves_from).collect();
        self.completes(&moves, &mut vec![self.start as u32], 1 << self.start)
    }

    fn completes(&self, moves: &[Vec<usize>], route: &mut Vec<u32>, visited: u64) -> bool {
        if route.len() == self.area() {
            return self.check_route(route).is_ok();
        }
        let here = route[route.len() - 1] as usize;
        moves[here].iter().filter(|&next| visited >> next & 1 == 0).any(|&next| {
            route.push(next as u32);
            let done = self.completes(moves, route, visited | 1 << next);
            route.pop();
            done
        })
    }

    /// Why there is no tour, on a board of more than `SEARCHED_AREA` squares.
    pub fn obstacle(&self) -> Option<&'static str> {
        let (row, col) = (self.start / self.cols, self.start % self.cols);
        let across_four = [(self.rows, row), (self.cols, col)].into_iter().find(|axis| axis.0 == 4);
        let odd = self.area() % 2 == 1;
        match across_four {
            _ if self.rows <= 2 || self.cols <= 2 => Some("the board is not connected"),
            Some(_) if self.closed => Some("a board with a side of 4 has no closed tour"),
            Some((_, 1 | 2)) => Some("across a side of 4, tours start on the outer lines"),
            _ if odd && self.closed => Some("a closed tour needs an even number of squares"),
            _ if odd && (row + col) % 2 == 1 => Some("the start has the rarer colour"),
            _ => None,
        }
    }

    /// Why the output is right, or why it is wrong.
    pub fn judge(&self, output: &[u8]) -> Result<&'static str, String> {
        let output = std::str::from_utf8(output).map_err(|_| "the output is not UTF-8")?;
        let output = without_bom(output);
        if output.trim() != "IMPOSSIBLE" {
            return self.check_route(&self.read_route(output)?).map(|()| "a valid tour");
        }
        let reason = if self.area() <= SEARCHED_AREA {
            (!self.search_finds_a_tour()).then_some("an exhaustive search finds no tour")
        } else {
            self.obstacle()
        };
        reason.ok_or_else(|| "the answer is IMPOSSIBLE, but such a tour exists".into())
    }
}

fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

fn load() -> Result<(Task, Vec<u8>), String> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [input, output, ..] = &paths[..] else {
        return Err("usage: checker INPUT OUTPUT ANSWER".into());
    };
    let read = |path| std::fs::read(path).map_err(|error| format!("cannot read {path:?}: {error}"));
    let task = Task::parse(&String::from_utf8_lossy(&read(input)?));
    Ok((
        task.ok_or("the input is not `rows cols row col [kind]` within the limits")?,
        read(output)?,
    ))
}

fn main() -> ExitCode {
    let (code, message) = match load().map(|(task, output)| task.judge(&output)) {
        Ok(Ok(reason)) => (0, reason.into()),
        Ok(Err(mistake)) => (1, mistake),
        Err(fault) => (3, fault),
    };
    eprintln!("{message}");
    ExitCode::from(code)
}
