//! Checks the counts against the OEIS, the existence theorems and plain search.

mod common;
#[allow(dead_code)] // Its main belongs to the stand-alone program.
#[path = "../../testdata/count_tours/reference.rs"]
mod reference;

use common::{answer, assert_refused};
use std::collections::BTreeSet;

const BINARY: &str = env!("CARGO_BIN_EXE_count_tours");

/// Every term in range of each OEIS sequence: the kind of tour, the rows, the columns that each
/// term adds, and the terms.
const PUBLISHED: [(&str, usize, usize, &[u64]); 11] = [
    // A070030
    ("closed", 3, 2, &[0, 0, 0, 0, 16, 176, 1536, 15424, 147728, 1448416]),
    // A175855
    ("closed", 5, 2, &[0, 0, 8, 44202, 13311268, 4557702762]),
    // A175881
    ("closed", 6, 1, &[0, 0, 0, 0, 8, 9862, 1067638, 55488142, 3374967940, 239187240144]),
    // A193054
    ("closed", 7, 2, &[0, 0, 1067638, 34524432316]),
    // A193055
    ("closed", 8, 1, &[0, 0, 0, 0, 44202, 55488142, 34524432316, 13267364410532]),
    // A169696
    (
        "open",
        3,
        1,
        &[0, 0, 0, 8, 0, 0, 52, 396, 560, 3048, 10672, 57248, 128864, 646272, 1838784, 8636880],
    ),
    // A079137
    ("open", 4, 1, &[0, 0, 8, 0, 82, 744, 6378, 31088, 189688, 1213112, 6683852, 36486328]),
    // A083386
    ("open", 5, 1, &[0, 0, 0, 82, 864, 18784, 622868, 18061054, 264895640]),
    // A306281
    ("open", 6, 1, &[0, 0, 0, 744, 18784, 3318960, 389969466, 24964893804]),
    // A306283
    ("open", 7, 1, &[0, 0, 52, 6378, 622868, 389969466, 82787609160]),
    // A389760
    ("open", 8, 1, &[0, 0, 396, 31088, 18061054, 24964893804]),
];

fn count(rows: usize, cols: usize, kind: &str) -> u64 {
    let output = answer(BINARY, &format!("{rows} {cols} {kind}\n"));
    output.strip_suffix('\n').and_then(|line| line.parse().ok()).expect("one number on one line")
}

/// Among the published boards: closed 7×8 and 8×8, and open 6×8 and 7×7.
fn is_large(rows: usize, cols: usize, kind: &str) -> bool {
    let (side, squares) = if kind == "closed" { (7, 56) } else { (6, 48) };
    rows.min(cols) >= side && rows * cols >= squares
}

fn boards_up_to(squares: usize) -> impl Iterator<Item = (usize, usize)> {
    (1..=squares).flat_map(move |rows| (1..=squares / rows).map(move |cols| (rows, cols)))
}

fn check_published(large: bool) {
    let mut cases = BTreeSet::new();
    for (kind, rows, step, terms) in PUBLISHED {
        for (cols, &tours) in (step..).step_by(step).zip(terms) {
            cases.extend([(rows, cols, kind, tours), (cols, rows, kind, tours)]);
        }
    }
    cases.retain(|&(rows, cols, kind, _)| is_large(rows, cols, kind) == large);
    assert!(!cases.is_empty());
    for (rows, cols, kind, tours) in cases {
        assert_eq!(count(rows, cols, kind), tours, "{rows} {cols} {kind}");
    }
}

#[test]
fn small_boards_match_published_counts() {
    check_published(false);
}

#[test]
#[ignore = "takes about half a minute of CPU and 600 MiB"]
fn large_boards_match_published_counts() {
    check_published(true);
}

#[test]
fn small_boards_match_plain_search() {
    for (kind, squares) in [("closed", 36), ("open", 30)] {
        for (rows, cols) in boards_up_to(squares) {
            let searched = reference::count_tours(rows, cols, kind == "closed");
            assert_eq!(count(rows, cols, kind), searched, "{rows} {cols} {kind}");
        }
    }
}

/// With the published counts, this covers every board in range.
#[test]
fn boards_that_a_theorem_rules_out_have_no_tours() {
    for (rows, cols) in boards_up_to(64) {
        let sides = (rows.min(cols), rows.max(cols));
        // Schwenk's theorem.
        if rows * cols % 2 == 1 || matches!(sides, (1 | 2 | 4, _) | (3, 4 | 6 | 8)) {
            assert_eq!(count(rows, cols, "closed"), 0, "{rows} {cols} closed");
        }
        // The knight cannot reach every square of a board under three wide.
        if sides.0 < 3 && (2..=49).contains(&(rows * cols)) {
            assert_eq!(count(rows, cols, "open"), 0, "{rows} {cols} open");
        }
    }
}

#[test]
fn any_spacing_and_a_byte_order_mark_are_accepted() {
    assert_eq!(answer(BINARY, "\u{feff} 5\t5\r\nopen\r\n"), "864\n");
}

#[test]
fn bad_input_is_refused() {
    let malformed =
        ["", "5", "5 5", "5 5 open 1", "five 5 open", "5 5.0 open", "5 5 Open", "5 5 \x1b[2J"];
    let bad_sides = [
        "0 5 open",
        "5 0 closed",
        "-5 5 open",
        "4294967296 4294967296 closed",
        "99999999999999999999 1 open",
    ];
    let too_large =
        ["5 13 closed", "65 1 closed", "9 9 closed", "5 10 open", "1 50 open", "8 8 open"];
    for input in malformed.iter().chain(&bad_sides).chain(&too_large) {
        assert_refused(BINARY, input);
    }
    assert_refused(BINARY, b"5 5 open\xff");
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_reported_in_one_line() {
    assert_cmd::Command::new("sh")
        .args(["-c", "ulimit -v 30000 && exec \"$0\"", BINARY])
        .write_stdin("8 8 closed")
        .assert()
        .code(1)
        .stdout("")
        .stderr("out of memory: allow more, or try a smaller board\n");
}
