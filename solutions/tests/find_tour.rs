//! Every answer is put to the problem's checker, and the checker to wrong answers.

mod common;

#[allow(dead_code)]
#[path = "../../testdata/find_tour/checker.rs"]
mod checker;
#[allow(dead_code)]
#[path = "../../testdata/find_tour/generator.rs"]
mod generator;
#[allow(dead_code)]
#[path = "../src/bin/find_tour.rs"]
mod solution;

use checker::Task;
use common::{answer, assert_checker_exits, assert_refused, assert_reports_closed_stdout};
use generator::Random;
use solution::{Board, Core, Kind, Square};
use std::collections::{HashMap, HashSet};

const BINARY: &str = env!("CARGO_BIN_EXE_find_tour");

/// Euler's tour of 1759 (OEIS A226697): closed and symmetric, with its 1 at (5, 1).
const EULER: &str = "37 62 43 56 35 60 41 50\n44 55 36 61 42 49 34 59\n63 38 53 46 57 40 51 48
54 45 64 39 52 47 58 33\n1 26 15 20 7 32 13 22\n16 19 8 25 14 21 6 31\n27 2 17 10 29 4 23 12
18 9 28 3 24 11 30 5\n";
/// Closed, but not symmetric.
const LOPSIDED: &str = "1 20 11 8 3 6\n12 31 2 5 18 9\n21 36 19 10 7 4\n30 13 32 23 26 17
35 22 15 28 33 24\n14 29 34 25 16 27\n";
const OPEN_3X4: &str = "1 4 7 10\n12 9 2 5\n3 6 11 8\n";

#[derive(Clone, Copy)]
struct Question {
    board: Board,
    start: Square,
    kind: Kind,
}

/// A core, and whether ears lie above it, below it, to its left and to its right.
type Layout = (Core, [bool; 4]);

impl Question {
    /// One question for each kind of tour that the board allows.
    fn kinds(board: Board, start: Square) -> impl Iterator<Item = Question> {
        let even = board.rows % 2 == 0 && board.cols % 2 == 0;
        let kinds = [Kind::Any, Kind::Closed].into_iter().chain(even.then_some(Kind::Symmetric));
        kinds.map(move |kind| Question { board, start, kind })
    }

    fn all_on(rows: usize, cols: usize) -> impl Iterator<Item = Question> {
        (0..rows * cols)
            .flat_map(move |at| Question::kinds(Board { rows, cols }, (at / cols, at % cols)))
    }

    fn all_up_to(side: usize) -> impl Iterator<Item = Question> {
        (1..=side)
            .flat_map(move |rows| (1..=side).flat_map(move |cols| Question::all_on(rows, cols)))
    }

    /// A random start on a board of at most `area` squares, from one line thin to square.
    fn random(random: &mut Random, area: usize) -> impl Iterator<Item = Question> {
        let widest = [6, 20, (area as f64).sqrt() as usize][random.up_to(3) - 1];
        let width = random.up_to(widest);
        let length = random.up_to(area / width);
        let (rows, cols) = if random.up_to(2) == 1 { (width, length) } else { (length, width) };
        Question::kinds(Board { rows, cols }, (random.line(rows) - 1, random.line(cols) - 1))
    }

    fn input(self) -> String {
        let Question { board: Board { rows, cols }, start: (row, col), kind } = self;
        let word = match kind {
            Kind::Any => "",
            Kind::Closed => "closed",
            Kind::Symmetric => "symmetric",
        };
        format!("{rows} {cols} {} {} {word}", row + 1, col + 1)
    }

    fn layout(self) -> Option<Layout> {
        let (core, (top, left)) = Core::place(self.board, self.start, self.kind)?;
        let below = self.board.rows - top - core.block.rows;
        let right = self.board.cols - left - core.block.cols;
        Some((core, [top, below, left, right].map(|room| room > 0)))
    }

    /// Solves the question in this process and checks the answer. Returns whether it is a tour.
    fn assert_solved(self) -> bool {
        let tour = solution::find_tour(self.board, self.start, self.kind);
        let mut output = Vec::new();
        match &tour {
            Some(grid) => solution::print_grid(&mut output, grid, self.board.cols).unwrap(),
            None => output.extend(b"IMPOSSIBLE\n"),
        }
        assert_accepted(&self.input(), output);
        tour.is_some()
    }
}

fn task(input: &str) -> Task {
    Task::parse(input).unwrap_or_else(|| panic!("the checker refuses the input {input}"))
}

fn assert_accepted(input: &str, output: impl AsRef<[u8]>) {
    if let Err(mistake) = task(input).judge(output.as_ref()) {
        panic!("{input}: {mistake}");
    }
}

#[track_caller]
fn assert_rejected(input: &str, output: impl AsRef<[u8]>, reason: &str) {
    let message = task(input).judge(output.as_ref()).expect_err(input);
    assert!(message.contains(reason), "{input}: {message}");
}

/// One question for each layout. The longest core has 13 lines and its ears 6, so a side of 25 has
/// room for ears at both ends of any.
fn layouts() -> HashMap<Layout, Question> {
    Question::all_up_to(25).filter_map(|question| Some((question.layout()?, question))).collect()
}

#[test]
fn every_board_up_to_12x12_from_every_start() {
    for question in Question::all_up_to(12) {
        // The checker must refuse IMPOSSIBLE wherever the solution finds a tour.
        if question.assert_solved() {
            assert_rejected(&question.input(), "IMPOSSIBLE", "such a tour exists");
        }
    }
}

#[test]
fn every_core_grows_into_a_tour_in_every_layout() {
    let layouts = layouts();
    for question in layouts.values() {
        assert!(question.assert_solved());
    }
    let cores: HashSet<Core> = layouts.keys().map(|layout| layout.0).collect();
    assert_eq!(cores.len(), 1236, "the statement gives this count");
}

#[test]
fn larger_boards_need_no_other_layout() {
    let known = layouts();
    let mut random = Random(1);
    let huge = (0..200_000).flat_map(|_| Question::random(&mut random, 10_000_000));
    // Layouts repeat every 12 lines, a multiple of both ear lengths, and 37 is 25 + 12.
    for question in Question::all_up_to(37).chain(huge) {
        let covered = match question.layout() {
            Some(layout) => known.contains_key(&layout),
            None => task(&question.input()).judge(b"IMPOSSIBLE").is_ok(),
        };
        assert!(covered, "{}", question.input());
    }
}

#[test]
fn every_ear_joins_an_ear_of_its_own_width() {
    for width in 3..=13 {
        for length in 37..=42 {
            let flat = Question::kinds(Board { rows: width, cols: length }, (0, 18));
            let upright = Question::kinds(Board { rows: length, cols: width }, (18, 0));
            let tours = flat.chain(upright).filter(|question| question.assert_solved()).count();
            assert!(tours >= 2, "{width}x{length}");
        }
    }
}

#[test]
fn seeded_larger_and_thinner_boards() {
    let mut random = Random(2);
    for question in (0..400).flat_map(|_| Question::random(&mut random, 30_000)) {
        question.assert_solved();
    }
}

#[test]
fn generated_inputs_are_solved_and_cover_every_kind_of_answer() {
    let mut seen = HashSet::new();
    for seed in (0..99).chain([u64::MAX]) {
        let input = generator::input(seed, seed as usize % 100 + 1);
        let output = answer(BINARY, &input);
        assert_accepted(&input, &output);
        seen.insert((input.split(' ').nth(4).map(String::from), output == "IMPOSSIBLE\n"));
    }
    assert_eq!(seen.len(), 6, "{seen:?}");
}

#[test]
fn the_largest_board() {
    let input = "2500 4000 1234 567 symmetric";
    assert_accepted(input, answer(BINARY, input));
}

#[test]
fn numbers_of_every_length_are_printed_plainly() {
    let mut text = Vec::new();
    let grid = [1, 10, 909, 9999, 10_000, 100_001, 9_999_999, 10_000_000];
    solution::print_grid(&mut text, &grid, 4).unwrap();
    assert_eq!(text, b"1 10 909 9999\n10000 100001 9999999 10000000\n");
}

#[test]
fn a_bom_and_crlf_change_nothing() {
    assert_eq!(
        answer(BINARY, "\u{feff}6 6\r\n2 3\r\nclosed\r\n"),
        answer(BINARY, "6 6 2 3 closed")
    );
}

#[test]
fn bad_input_is_refused_by_solution_and_checker() {
    let missing = ["", "8", "8 8", "8 8 1"];
    let malformed =
        ["x 8 1 1", "8 8 1.0 1", "8 8 1 \x1b[2J", "8 8 1 1 open", "8 8 1 1 1", "8 8 1 1 closed 1"];
    let off_board = ["0 8 1 1", "8 -8 1 1", "8 8 0 1", "8 5 1 6", "5 8 6 1"];
    let too_large = ["11 909091 1 1", "4294967296 4294967296 1 1", "99999999999999999999 1 1 1"];
    let odd_side = ["5 6 1 1 symmetric", "6 5 1 1 symmetric", "1 1 1 1 symmetric"];
    for input in [&missing[..], &malformed, &off_board, &too_large, &odd_side].concat() {
        assert_refused(BINARY, input);
        assert!(Task::parse(input).is_none(), "{input}");
    }
    assert_refused(BINARY, b"8 8 1 \xff");
    assert_refused(BINARY, format!("8 8 1 1{}x", " ".repeat(1 << 20)));
}

#[test]
fn a_closed_stdout_is_an_error_and_no_panic() {
    assert_reports_closed_stdout(BINARY, "1000 1000 1 1");
}

#[test]
fn checker_accepts_tours_from_elsewhere() {
    for kind in ["", "closed", "symmetric"] {
        assert_accepted(&format!("8 8 5 1 {kind}"), EULER);
    }
    assert_accepted("6 6 1 1 closed", LOPSIDED);
    assert_accepted("3 4 1 1", OPEN_3X4.replace(' ', "   ").replace('\n', " \r\n") + "\r\n");
}

#[test]
fn checker_rejects_the_wrong_kind_of_tour() {
    assert_rejected("8 8 1 5", EULER, "wanted the start at (1, 5), found 1 at (5, 1)");
    assert_rejected("3 4 1 1 closed", OPEN_3X4, "not closed");
    assert_rejected("5 5 1 1 closed", answer(BINARY, "5 5 1 1"), "not closed");
    assert_rejected("4 8 1 1 symmetric", answer(BINARY, "4 8 1 1"), "not closed");
    assert_rejected("6 6 1 1 symmetric", LOPSIDED, "not symmetric");
    assert_rejected("1 1 1 1 closed", "1", "not closed");
}

#[test]
fn checker_rejects_what_is_no_grid_of_visits() {
    let reject = |output: &str, reason| assert_rejected("3 4 1 1", output, reason);
    reject("", "wanted 3 rows, found 0");
    reject(&OPEN_3X4.replace('\n', " "), "wanted 3 rows, found 1");
    reject(&format!("{OPEN_3X4}IMPOSSIBLE"), "wanted 3 rows, found 4");
    reject(&OPEN_3X4.replace(" 8", ""), "wanted 4 numbers in row 3, found 3");
    reject(&OPEN_3X4.replace(" 8", " 8 13"), "wanted 4 numbers in row 3, found 5");
    reject(&OPEN_3X4.replace("12", "4"), "4 stands at both (1, 2) and (2, 1)");
    for word in ["0", "13", "-12", "+12", "012", "12.0", "x", "18446744073709551628"] {
        reject(&OPEN_3X4.replace("12", word), "not a number from 1 to 12");
    }
    reject(&OPEN_3X4.replace("12", "\x1b"), "\\u{1b}");
    assert_rejected("3 4 1 1", b"\xff", "not UTF-8");
    assert_rejected("4 3 1 1", OPEN_3X4, "wanted 4 rows");
    assert_rejected("2 2 1 1", "impossible", "wanted 2 rows");
    assert_rejected("2 2 1 1", "IMPOSSIBLE 1", "wanted 2 rows");
}

#[test]
fn checker_rejects_false_moves() {
    for visit in 2..64 {
        let swap = |word: &str| match word.parse().unwrap() {
            number if number == visit => visit + 1,
            number if number == visit + 1 => visit,
            number => number,
        };
        let row = |line: &str| line.split(' ').map(|word| swap(word).to_string() + " ").collect();
        let rows: Vec<String> = EULER.lines().map(row).collect();
        assert_rejected("8 8 5 1", rows.join("\n"), &format!("move leads from {} at", visit - 1));
    }
    // Six squares on is a knight's move on a board four wide, unless it wraps round the edge.
    assert_rejected("3 4 1 3", "3 4 1 5\n6 7 8 9\n2 10 11 12", "move leads from 1 at (1, 3)");
}

#[test]
fn checker_rules_agree_with_exhaustive_search_past_the_searched_boards() {
    for (rows, cols) in [(2, 13), (3, 9), (9, 3), (5, 5), (4, 7)] {
        // Reflections give the other three quarters.
        let quarter =
            |question: &Question| 2 * question.start.0 < rows && 2 * question.start.1 < cols;
        for question in Question::all_on(rows, cols).filter(quarter) {
            let task = task(&question.input());
            assert_eq!(
                task.obstacle().is_none(),
                task.search_finds_a_tour(),
                "{}",
                question.input()
            );
        }
    }
}

#[test]
fn checker_speaks_the_testlib_protocol() {
    assert_checker_exits(
        "find_tour",
        &[("3 4 1 1", OPEN_3X4, 0), ("3 4 1 1", "IMPOSSIBLE", 1), ("3 4", OPEN_3X4, 3)],
    );
}
