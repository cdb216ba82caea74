//! Checks the counts against the OEIS, the existence theorems, plain search and a plain sweep.

mod common;
#[allow(dead_code)] // Its main belongs to the stand-alone program.
#[path = "../../testdata/count_tours/reference.rs"]
mod reference;

use assert_cmd::Command;
use common::{answer, assert_refused};
use std::collections::BTreeSet;
use std::time::Duration;

const BINARY: &str = env!("CARGO_BIN_EXE_count_tours");

/// Every term in range of each OEIS sequence: the kind of tour, the rows, the columns that each
/// term adds, and the terms. Open 8×8 takes minutes, so it is left to the benchmark.
#[rustfmt::skip] // It would give each term of a long list its own line.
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
    ("open", 3, 1, &[0, 0, 0, 8, 0, 0, 52, 396, 560, 3048, 10672, 57248, 128864, 646272, 1838784,
        8636880, 23400992, 105865688, 305753680, 1322849752, 3862974304]),
    // A079137
    ("open", 4, 1, &[0, 0, 8, 0, 82, 744, 6378, 31088, 189688, 1213112, 6683852, 36486328,
        201282470, 1083585304, 5706117458, 29819231288]),
    // A083386
    ("open", 5, 1, &[0, 0, 0, 82, 864, 18784, 622868, 18061054, 264895640, 7886117822,
        128411926952, 3611823644006]),
    // A306281
    ("open", 6, 1, &[0, 0, 0, 744, 18784, 3318960, 389969466, 24964893804, 1770631206422,
        143827657320448]),
    // A306283
    ("open", 7, 1, &[0, 0, 52, 6378, 622868, 389969466, 82787609160]),
    // A389760
    ("open", 8, 1, &[0, 0, 396, 31088, 18061054, 24964893804, 20666425060328]),
];

fn count(rows: usize, cols: usize, kind: &str) -> u64 {
    // On a slow machine, open 7×9 needs longer than `answer` waits.
    let mut command = Command::new(BINARY);
    command.write_stdin(format!("{rows} {cols} {kind}\n")).timeout(Duration::from_secs(3600));
    let run = command.assert().success().stderr("");
    let output = String::from_utf8_lossy(&run.get_output().stdout);
    output.strip_suffix('\n').and_then(|line| line.parse().ok()).expect("one number on one line")
}

/// Among the published boards: closed 7×8 and 8×8, and open 6×8 to 6×10, 7×7 and 7×8.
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
#[ignore = "takes about a minute of CPU and 450 MiB"]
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

/// Counts open tours as cycles through an extra square, the hub, by one sweep of the whole board.
/// It has no halves, groups or symmetry, and shares no code with the solution. `cols` is at most 7.
fn open_tours_by_plain_sweep(rows: usize, cols: usize) -> u64 {
    // A square's mate is the other end of its path, itself while untouched, or this with two moves.
    const FULL: u8 = 65;
    // Even columns go first, which keeps the frontier to two rows' worth of squares.
    let columns = || (0..cols).step_by(2).chain((1..cols).step_by(2).rev());
    let squares: Vec<_> = (0..rows).flat_map(|row| columns().map(move |col| (row, col))).collect();
    let hub = squares.len();
    let is_move = |a: usize, b: usize| match (squares[a], squares.get(b)) {
        ((row, col), Some(to)) => row.abs_diff(to.0) * col.abs_diff(to.1) == 2,
        ((row, col), None) => hub % 2 == 0 || (row + col) % 2 == 0,
    };
    let untouched: [u8; 65] = std::array::from_fn(|square| square as u8);

    // A state has 4 bits for each frontier square: its mate's place in the frontier, or 15 if full.
    let (mut frontier, mut states, mut tours) = (vec![hub], vec![(0u64, 1u64)], 0);
    for square in 0..hub {
        let later = || square + 1..=hub;
        let next: Vec<_> = later().filter(|&b| (0..=square).any(|a| is_move(a, b))).collect();
        assert!(next.len() <= 15);
        let mut place = [15; 66];
        (0..).zip(&next).for_each(|(index, &b)| place[b] = index);
        let mut subsets = vec![vec![]];
        for to in later().filter(|&to| is_move(square, to)) {
            subsets.extend(subsets.clone().into_iter().map(|subset| [subset, vec![to]].concat()));
        }

        let mut reached = Vec::new();
        for (state, ways) in states {
            let mut before = untouched;
            for (index, &b) in frontier.iter().enumerate() {
                let mate = frontier.get((state >> (4 * index) & 15) as usize);
                before[b] = mate.map_or(FULL, |&mate| mate as u8);
            }
            let needed = usize::from(before[square] != FULL)
                + usize::from(before[square] == untouched[square]);
            'subsets: for subset in subsets.iter().filter(|subset| subset.len() == needed) {
                let mut mates = before;
                for &to in subset {
                    let (far_a, far_b) = (mates[square], mates[to]);
                    if far_b == FULL {
                        continue 'subsets;
                    }
                    (mates[square], mates[to]) = (FULL, FULL);
                    if usize::from(far_a) == to {
                        tours += if later().all(|b| mates[b] == FULL) { ways } else { 0 };
                        continue 'subsets;
                    }
                    (mates[usize::from(far_a)], mates[usize::from(far_b)]) = (far_b, far_a);
                }
                let places = next.iter().rev().map(|&b| place[usize::from(mates[b])]);
                reached.push((places.fold(0, |state, place| state << 4 | place), ways));
            }
        }
        reached.sort_unstable_by_key(|&(state, _)| state);
        reached.dedup_by(|repeat, kept| {
            kept.1 += if repeat.0 == kept.0 { repeat.1 } else { 0 };
            repeat.0 == kept.0
        });
        reached.shrink_to_fit();
        (frontier, states) = (next, reached);
    }
    tours
}

#[test]
fn small_open_boards_match_a_plain_sweep() {
    for (rows, cols) in [(4, 3), (21, 3), (16, 4), (7, 5), (8, 5), (6, 6), (4, 7)] {
        let swept = open_tours_by_plain_sweep(rows, cols);
        assert_eq!(count(rows, cols, "open"), swept, "{rows} {cols} open");
    }
}

/// Open 7×9 is the only board in range that has tours and no term in the OEIS sequences above.
#[test]
#[ignore = "takes about 7 minutes of CPU and 4.1 GiB"]
fn open_7x9_matches_a_plain_sweep() {
    let swept = open_tours_by_plain_sweep(9, 7);
    assert_eq!(swept, 2903212163753000, "the figure in the statement");
    assert_eq!(count(7, 9, "open"), swept);
}

/// With the published counts and open 7×9, this covers every board in range but open 8×8.
#[test]
fn boards_that_a_theorem_rules_out_have_no_tours() {
    for (rows, cols) in boards_up_to(64) {
        let sides = (rows.min(cols), rows.max(cols));
        // Schwenk's theorem.
        if rows * cols % 2 == 1 || matches!(sides, (1 | 2 | 4, _) | (3, 4 | 6 | 8)) {
            assert_eq!(count(rows, cols, "closed"), 0, "{rows} {cols} closed");
        }
        // The knight cannot reach every square of a board under three wide.
        if sides.0 < 3 && rows * cols > 1 {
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
        ["5 13 closed", "65 1 closed", "9 9 closed", "5 13 open", "1 65 open", "8 9 open"];
    for input in malformed.iter().chain(&bad_sides).chain(&too_large) {
        assert_refused(BINARY, input);
    }
    assert_refused(BINARY, b"5 5 open\xff");
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_reported_in_one_line() {
    Command::new("sh")
        .args(["-c", "ulimit -v 30000 && exec \"$0\"", BINARY])
        .write_stdin("8 8 closed")
        .assert()
        .code(1)
        .stdout("")
        .stderr("out of memory: allow more, or try a smaller board\n");
}
