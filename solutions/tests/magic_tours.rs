//! The pruned search is put beside a plain one, and beside published tours and counts.

mod common;
#[allow(dead_code)] // Each of these files has a main, for use as a program of its own.
#[path = "../../testdata/magic_tours/generator.rs"]
mod generator;
#[allow(dead_code)]
#[path = "../../testdata/magic_tours/reference.rs"]
mod reference;

use assert_cmd::Command;
use common::{answer, assert_reports_closed_stdout, refusal};
use std::collections::BTreeSet;
use std::time::Duration;

const BINARY: &str = env!("CARGO_BIN_EXE_magic_tours");

const BEVERLEY: &str = include_str!("../../testdata/classify_tour/sample/1.in");
const DUDENEY: &str =
    include_str!("../../testdata/classify_tour/class/dudeney_closed_semi_magic.in");
const KUMAR: &str = include_str!("../../testdata/classify_tour/class/kumar_4x18_semi_magic.in");

type Grid = Vec<usize>;

fn numbers(text: &str) -> Grid {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn input(rows: usize, cols: usize, grid: impl IntoIterator<Item = usize>) -> String {
    let words: Vec<_> = grid.into_iter().map(|number| number.to_string()).collect();
    format!("{rows} {cols}\n{}\n", words.join(" "))
}

fn empty(rows: usize, cols: usize) -> String {
    input(rows, cols, vec![0; rows * cols])
}

fn keeping(tour: &str, keep: impl Fn(usize) -> bool) -> String {
    let tour = numbers(tour);
    input(tour[0], tour[1], tour[2..].iter().map(|&number| if keep(number) { number } else { 0 }))
}

/// The grids of the answer, checked for all but their completeness.
fn tours(board: &str) -> Vec<Grid> {
    // On a loaded machine, an empty 4×20 needs far longer than `answer` waits.
    let mut command = Command::new(BINARY);
    let run = command.write_stdin(board).timeout(Duration::from_secs(7200)).assert().success();
    let printed = numbers(&String::from_utf8_lossy(&run.get_output().stdout));
    let given = numbers(board);
    let (rows, cols, given) = (given[0], given[1], &given[2..]);
    let tours: Vec<Grid> = printed[1..].chunks(rows * cols).map(Vec::from).collect();
    assert_eq!(printed[0], tours.len());
    assert!(tours.windows(2).all(|pair| pair[0] < pair[1]), "the grids must ascend");
    for tour in &tours {
        assert!(given.iter().zip(tour).all(|(&given, &number)| given == 0 || given == number));
        let class = answer(env!("CARGO_BIN_EXE_classify_tour"), &input(rows, cols, tour.clone()));
        assert!(class.contains("magic"), "{tour:?} is {class}");
    }
    tours
}

#[test]
fn agrees_with_a_plain_search() {
    let mut counts = BTreeSet::new();
    for seed in 0..200 {
        let board = generator::input(seed, [16, 24, 32][seed as usize % 3]);
        let expected = reference::answer(&board);
        assert_eq!(answer(BINARY, &board), expected, "seed {seed}:\n{board}");
        counts.insert(numbers(&expected)[0].min(2));
    }
    assert_eq!(counts.len(), 3, "there must be boards with no tour, with one and with several");
}

#[test]
fn agrees_with_a_plain_search_on_empty_boards() {
    for (rows, cols) in (1..=24).flat_map(|rows| (1..=24 / rows).map(move |cols| (rows, cols))) {
        let board = empty(rows, cols);
        assert_eq!(answer(BINARY, &board), reference::answer(&board), "{rows}x{cols}");
    }
}

#[test]
fn beverleys_tour_comes_back_from_its_first_and_last_four_squares() {
    let found = tours(&keeping(BEVERLEY, |number| !(5..=60).contains(&number)));
    assert!(found.contains(&numbers(BEVERLEY)[2..].to_vec()));
}

/// Such boards are too empty for the plain search, and their nodes fill many batches.
#[test]
fn published_tours_come_back_from_their_ends() {
    for (tour, squares, kept) in [(DUDENEY, 64, 5), (KUMAR, 72, 3)] {
        let found = tours(&keeping(tour, |number| number <= kept || number > squares - kept));
        assert!(found.contains(&numbers(tour)[2..].to_vec()));
    }
}

/// A reflection, with the numbering reversed, maps this board to itself, so only half is searched.
#[test]
fn a_symmetric_input_loses_no_tour() {
    let board = include_str!("../../testdata/magic_tours/edge/symmetric_input.in");
    let expected = reference::answer(board);
    assert!(numbers(&expected)[0] > 1);
    assert_eq!(answer(BINARY, board), expected);
}

#[test]
fn boards_that_parity_rules_out_have_no_tour() {
    for (rows, cols) in [(1, 96), (3, 32), (9, 9), (8, 11), (6, 6), (6, 10), (14, 6)] {
        assert_eq!(answer(BINARY, &empty(rows, cols)), "0\n", "{rows}x{cols}");
    }
}

/// OEIS A309271 has no tour on four rows before 4×18.
#[test]
fn short_boards_have_no_tour() {
    for (rows, cols) in [(2, 48), (48, 2), (4, 8), (10, 4), (4, 12)] {
        assert_eq!(answer(BINARY, &empty(rows, cols)), "0\n", "{rows}x{cols}");
    }
}

/// OEIS A309271 counts the four images of a grid as one.
#[test]
#[ignore = "takes about 6 minutes of CPU"]
fn published_counts() {
    for (rows, cols, count) in [(4, 14, 0), (16, 4, 0), (4, 18, 16), (4, 20, 88)] {
        assert_eq!(tours(&empty(rows, cols)).len(), 4 * count, "{rows}x{cols}");
    }
}

#[test]
fn accepts_any_layout() {
    let expected = answer(BINARY, BEVERLEY);
    assert!(expected.starts_with("1\n\n1 30 47 "));
    for board in [
        format!("\u{feff}{}", BEVERLEY.replace('\n', "\r\n\r\n")),
        BEVERLEY.replace('\n', "\t").trim_end().into(),
    ] {
        assert_eq!(answer(BINARY, &board), expected, "{board:?}");
    }
}

#[test]
fn a_refusal_names_its_cause() {
    for (board, cause) in [
        ("", "must be `rows cols`"),
        ("8", "must be `rows cols`"),
        ("0 4", "rows must be an integer from 1 to 96, not \"0\""),
        ("4 -4", "cols must be an integer from 1 to 96, not \"-4\""),
        ("18446744073709551617 1 1", "rows must be"),
        (&empty(7, 14), "at most 96 squares, not 7x14"),
        ("8 8", "must have 64 numbers, not 0"),
        ("2 2 0 0 0 0 0", "must have 4 numbers, not 5"),
        ("2 2 0 0 5 0", "square (2, 1) must be an integer from 0 to 4, not \"5\""),
        ("2 2 0 0 257 0", "not \"257\""),
        ("2 2 0 0 -1 0", "not \"-1\""),
        ("2 2 0 . 0 0", "not \".\""),
        ("1 1 \x1b[2J", "not \"\\u{1b}[2J\""),
        ("2 2 0 3 3 0", "3 is on both (1, 2) and (2, 1)"),
    ] {
        let message = refusal(BINARY, board);
        assert!(message.contains(cause), "wanted {cause:?}, found {message:?}");
    }
    assert!(refusal(BINARY, b"1 1 \xff").contains("UTF-8"));
    assert!(refusal(BINARY, format!("1 1 1{}", " ".repeat(1 << 20))).contains("1 MiB"));
}

#[test]
fn a_closed_stdout_is_an_error_and_no_panic() {
    assert_reports_closed_stdout(BINARY, BEVERLEY);
}
