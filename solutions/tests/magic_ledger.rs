//! Checks the ledger of `scripts/magic_classes.py` from the definitions, with none of the search's
//! code or the script's.

use serde_json::{Value, json};
use std::collections::BTreeSet;

const LEDGER: &str = include_str!("../../scripts/magic_classes.jsonl");
const BEVERLEY: &str = include_str!("../../testdata/classify_tour/sample/1.in");

/// Each kind's classes, and its tours up to symmetry and reversal (magictour.free.fr).
const PUBLISHED: [(&str, usize, usize); 2] = [("closed", 21, 63), ("open", 115, 77)];

/// Row and column, from 0.
type Square = (i32, i32);
/// Squares in the order of their visits: a whole tour, or only its two ends.
type Path = Vec<Square>;

fn require(holds: bool, flaw: &str) -> Result<(), String> {
    holds.then_some(()).ok_or_else(|| flaw.into())
}

fn squares() -> impl Iterator<Item = Square> {
    (0..8).flat_map(|row| (0..8).map(move |col| (row, col)))
}

fn is_jump(a: Square, b: Square) -> bool {
    (a.0 - b.0).pow(2) + (a.1 - b.1).pow(2) == 5
}

fn ends(path: &Path) -> Path {
    vec![path[0], path[path.len() - 1]]
}

fn kind(path: &Path) -> &'static str {
    if is_jump(path[0], path[path.len() - 1]) { "closed" } else { "open" }
}

/// The path in each of the board's 8 positions, forward and backward.
fn images(path: &Path) -> Vec<Path> {
    let mut images = vec![path.clone(), path.iter().rev().copied().collect()];
    let mirrors: [fn(Square) -> Square; 3] =
        [|(row, col)| (7 - row, col), |(row, col)| (row, 7 - col), |(row, col)| (col, row)];
    for mirror in mirrors {
        for image in images.clone() {
            images.push(image.into_iter().map(mirror).collect());
        }
    }
    images
}

fn least_image(path: &Path) -> Path {
    images(path).into_iter().min().unwrap()
}

/// The ends of a tour of 64 squares differ in colour.
fn is_class(ends: &Path) -> bool {
    let coordinates: Vec<i32> = ends.iter().flat_map(|&(row, col)| [row, col]).collect();
    coordinates.len() == 4
        && coordinates.iter().all(|line| (0..8).contains(line))
        && coordinates.iter().sum::<i32>() % 2 == 1
}

fn all_classes() -> BTreeSet<Path> {
    let pairs = squares().flat_map(|first| squares().map(move |last| vec![first, last]));
    pairs.filter(is_class).map(|ends| least_image(&ends)).collect()
}

/// Reads squares such as `b1-c3`. The letter is the column.
fn named_squares(names: &str) -> Path {
    let square = |name: &str| {
        let [letter, digit] = name.as_bytes() else { panic!("{name:?} is no square") };
        (i32::from(*digit) - i32::from(b'1'), i32::from(*letter) - i32::from(b'a'))
    };
    names.split('-').map(square).collect()
}

/// The grid's path, if that is a semi-magic tour and not a magic one.
fn checked_tour(grid: &[i32]) -> Result<Path, String> {
    let number = |(row, col): Square| grid[(8 * row + col) as usize];
    require(grid.len() == 64, "a grid does not have 64 squares")?;
    let mut path: Path = squares().collect();
    path.sort_by_key(|&square| number(square));
    require(path.iter().map(|&square| number(square)).eq(1..=64), "a number is missing")?;
    require(path.windows(2).all(|pair| is_jump(pair[0], pair[1])), "a move is no knight's")?;
    let is_magic = |line: &dyn Fn(i32) -> Square| (0..8).map(line).map(number).sum::<i32>() == 260;
    let is_semi_magic = (0..8).all(|i| is_magic(&|j| (i, j)) && is_magic(&|j| (j, i)));
    require(is_semi_magic, "a line's sum is not 260")?;
    require(!(is_magic(&|i| (i, i)) && is_magic(&|i| (i, 7 - i))), "a tour is magic")?;
    Ok(path)
}

/// The ends and the tours of one line of the ledger.
fn checked_class(line: &str) -> Result<(Path, BTreeSet<Path>), String> {
    let entry: Value = serde_json::from_str(line).unwrap();
    let class = named_squares(entry["ends"].as_str().unwrap());
    require(is_class(&class), "no tour can have these ends")?;
    let mut tours = BTreeSet::new();
    for grid in serde_json::from_value::<Vec<Vec<i32>>>(entry["tours"].clone()).unwrap() {
        let tour = checked_tour(&grid)?;
        require(ends(&tour) == class, "a tour has other ends")?;
        require(tours.insert(tour), "a tour comes twice")?;
    }
    let mut in_class = tours.iter().flat_map(images).filter(|image| ends(image) == class);
    require(in_class.all(|image| tours.contains(&image)), "a tour's mirror image is missing")?;
    Ok((class, tours))
}

fn check(ledger: &str) -> Result<(), String> {
    let (mut classes, mut tours) = (BTreeSet::new(), BTreeSet::new());
    for (number, line) in (1..).zip(ledger.lines()) {
        let (class, found) = checked_class(line).map_err(|why| format!("line {number}: {why}"))?;
        require(classes.insert(least_image(&class)), &format!("line {number} repeats a class"))?;
        tours.extend(found.iter().map(least_image));
    }
    for (label, class_count, published) in PUBLISHED {
        let count = |paths: &BTreeSet<Path>| paths.iter().filter(|p| kind(p) == label).count();
        let (done, found) = (count(&classes), count(&tours));
        require(done == class_count, &format!("{done} {label} classes, not {class_count}"))?;
        require(found == published, &format!("found {found} {label} tours, not {published}"))?;
    }
    Ok(())
}

#[test]
fn the_ledger_agrees_with_the_definitions_and_the_published_totals() {
    assert_eq!(check(LEDGER), Ok(()));
}

#[test]
fn the_ends_fall_into_21_closed_and_115_open_classes() {
    for (label, count, _) in PUBLISHED {
        assert_eq!(all_classes().iter().filter(|class| kind(class) == label).count(), count);
    }
}

#[test]
fn each_flaw_in_a_ledger_is_found() {
    let grid = |case: &str| -> Vec<i32> {
        case.split_whitespace().skip(2).map(|word| word.parse().unwrap()).collect()
    };
    let line =
        |ends: &str, tours: &[&[i32]]| format!("{}\n", json!({"ends": ends, "tours": tours}));
    let beverley = grid(BEVERLEY);
    assert!(checked_class(&line("a1-c8", &[&beverley])).is_ok());

    let euler = grid(include_str!("../../testdata/classify_tour/sample/2.in"));
    let name = |(row, col): Square| format!("{}{}", char::from(b'a' + col as u8), row + 1);
    let closed = all_classes().into_iter().filter(|class| kind(class) == "closed");
    let no_closed_tours = closed.map(|ends| line(&(name(ends[0]) + "-" + &name(ends[1])), &[]));
    for (ledger, flaw) in [
        (line("a1-c8", &[&beverley[1..]]), "does not have 64 squares"),
        (line("a1-c8", &[&[1; 64]]), "a number is missing"),
        (line("a1-c8", &[&Vec::from_iter(1..=64)]), "a move is no knight's"),
        (line("a5-c4", &[&euler]), "sum is not 260"),
        (line("a1-a8", &[&beverley]), "other ends"),
        (line("a1-c8", &[&beverley, &beverley]), "comes twice"),
        (line("a1-b2", &[]), "no tour can have these ends"),
        (line("a1-c8", &[]) + &line("f1-h8", &[]), "line 2 repeats a class"),
        (no_closed_tours.collect(), "found 0 closed tours, not 63"),
        (LEDGER.lines().skip(1).collect::<Vec<_>>().join("\n"), "20 closed classes, not 21"),
    ] {
        let message = check(&ledger).expect_err(flaw);
        assert!(message.contains(flaw), "wanted {flaw:?}, found {message:?}");
    }
}
