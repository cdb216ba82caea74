//! The solution stores a generating function; these tests derive its values from the board.

mod common;
#[allow(dead_code)] // Its main belongs to the stand-alone program.
#[path = "../../testdata/closed_tours_3x2k/reference.rs"]
mod reference;

use common::{answer, assert_refused};

const BINARY: &str = env!("CARGO_BIN_EXE_closed_tours_3x2k");
const MAX: u64 = 1_000_000_000_000_000_000;

/// The board's counts are a ratio of polynomials of degree at most n, its number of patterns, and
/// the solution's are one of degree at most 22. If they agree up to k = n + 22, they always do.
#[test]
fn exact_counts_match_the_board_for_long_enough_to_prove_the_recurrence() {
    let decisive = reference::transitions().len() + 22;
    for (k, count) in (1..=decisive).zip(reference::counts(None)) {
        assert_eq!(answer(BINARY, &k.to_string()).trim_end(), count, "k = {k}");
    }
}

#[test]
fn residues_match_the_board_for_any_kind_of_modulus() {
    for m in [1, 2, 9, 1 << 32, 1_000_000_007, MAX - 1, MAX] {
        for (k, residue) in (1..=50).zip(reference::counts(Some(m))) {
            assert_eq!(answer(BINARY, &format!("{k} {m}")).trim_end(), residue, "{k} mod {m}");
        }
    }
}

/// Raises the board's transfer matrix to the power k.
fn residue_from_the_board(k: u64, m: u64) -> u64 {
    let transitions = reference::transitions();
    let size = transitions.len();
    let mut step = vec![vec![0; size]; size];
    for (from, targets) in transitions.iter().enumerate() {
        targets.iter().for_each(|&to| step[from][to] += 1);
    }
    let times = |row: &[u64], matrix: &[Vec<u64>]| -> Vec<u64> {
        let mut sums = vec![0; size];
        for (&weight, other) in row.iter().zip(matrix) {
            for (sum, &entry) in sums.iter_mut().zip(other) {
                *sum += u128::from(weight) * u128::from(entry);
            }
        }
        sums.iter().map(|sum| (sum % u128::from(m)) as u64).collect()
    };
    let mut ways = vec![0; size];
    ways[reference::START] = 1;
    for bit in 0..=k.ilog2() {
        if k >> bit & 1 == 1 {
            ways = times(&ways, &step);
        }
        step = step.iter().map(|row| times(row, &step)).collect();
    }
    ways[reference::FINISH]
}

#[test]
fn residues_match_the_board_for_huge_k() {
    for (k, m) in [
        (MAX, MAX),
        (MAX, 1_000_000_007),
        (MAX - 1, MAX - 11),
        ((1 << 59) - 1, MAX - 1),
        (10_001, 998_244_353),
    ] {
        let expected = format!("{}\n", residue_from_the_board(k, m));
        assert_eq!(answer(BINARY, &format!("{k} {m}")), expected, "{k} mod {m}");
    }
}

#[test]
fn accepts_a_bom_and_crlf() {
    assert_eq!(answer(BINARY, "\u{feff}6\r\n100\r\n"), "76\n");
}

#[test]
fn refuses_bad_input() {
    for input in ["", "0", "-5", "10001", "five", "5.0", "0 7", "5 0", "5 -7", "5 m", "5 7 9"] {
        assert_refused(BINARY, input);
    }
    assert_refused(BINARY, format!("{} 7", MAX + 1));
    assert_refused(BINARY, format!("5 {}", MAX + 1));
    assert_refused(BINARY, "18446744073709551621 7");
    assert_refused(BINARY, b"5\xff");
}

#[test]
fn the_input_must_be_shorter_than_1_mib() {
    let padded = |length: usize| "6".to_string() + &" ".repeat(length - "6".len());
    assert_eq!(answer(BINARY, &padded((1 << 20) - 1)), "176\n");
    assert_refused(BINARY, padded(1 << 20));
}
