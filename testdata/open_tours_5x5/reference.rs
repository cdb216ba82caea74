//! Chooses moves as a set, in no order of travel. A tour has one move at each of its ends and
//! two at every other square; such a set is a tour unless some of its moves form a loop.

use std::array::from_fn;

type Move = (usize, usize);

/// How many more of its moves each square may take, and how many it may leave out.
#[derive(Clone, Copy)]
struct Budget {
    take: [u8; 25],
    leave: [u8; 25],
}

fn spend(mut allowance: [u8; 25], (a, b): Move) -> Option<[u8; 25]> {
    allowance[a] = allowance[a].checked_sub(1)?;
    allowance[b] = allowance[b].checked_sub(1)?;
    Some(allowance)
}

/// Collects every subset of `moves` that stays within the budget.
fn choose(moves: &[Move], budget: Budget, chosen: &mut Vec<Move>, sets: &mut Vec<Vec<Move>>) {
    let Some((&next, rest)) = moves.split_first() else { return sets.push(chosen.clone()) };
    if let Some(leave) = spend(budget.leave, next) {
        choose(rest, Budget { leave, ..budget }, chosen, sets);
    }
    if let Some(take) = spend(budget.take, next) {
        chosen.push(next);
        choose(rest, Budget { take, ..budget }, chosen, sets);
        chosen.pop();
    }
}

fn follow(start: usize, mut moves: Vec<Move>) -> Vec<usize> {
    let (mut path, mut here) = (vec![start], start);
    while let Some(index) = moves.iter().position(|&(a, b)| a == here || b == here) {
        let (a, b) = moves.swap_remove(index);
        here = if a == here { b } else { a };
        path.push(here);
    }
    path
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let tokens = input.trim_start_matches('\u{feff}').split_whitespace();
    let start = tokens.fold(0, |square, token| square * 5 + token.parse::<usize>().unwrap() - 1);
    let moves: Vec<Move> = (0..25_usize)
        .flat_map(|a| (a..25).map(move |b| (a, b)))
        .filter(|&(a, b)| matches!((b / 5 - a / 5, (a % 5).abs_diff(b % 5)), (1, 2) | (2, 1)))
        .collect();
    let moves_at =
        |square| moves.iter().filter(|&&(a, b)| a == square || b == square).count() as u8;

    let mut sets = Vec::new();
    for end in (0..25).filter(|&end| end != start) {
        let take = from_fn(|square| if square == start || square == end { 1 } else { 2 });
        let leave = from_fn(|square| moves_at(square) - take[square]);
        choose(&moves, Budget { take, leave }, &mut Vec::new(), &mut sets);
    }
    let paths = sets.into_iter().map(|set| follow(start, set));
    let tours: Vec<_> = paths.filter(|path| path.len() == 25).collect();

    println!("{}", tours.len());
    if let Some(tour) = tours.iter().min() {
        let mut grid = vec![String::new(); 25];
        for (index, &square) in tour.iter().enumerate() {
            grid[square] = (index + 1).to_string();
        }
        grid.chunks(5).for_each(|row| println!("{}", row.join(" ")));
    }
}
