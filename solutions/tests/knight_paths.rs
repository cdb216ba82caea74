mod common;

use common::{answer, assert_refused};

const BINARY: &str = env!("CARGO_BIN_EXE_knight_paths");

type Matrix = Vec<Vec<u32>>;

fn times(row: &[u32], matrix: &Matrix) -> Vec<u32> {
    let entry = |col: usize| {
        row.iter().zip(matrix).fold(0, |sum, (a, b)| a.wrapping_mul(b[col]).wrapping_add(sum))
    };
    (0..64).map(entry).collect()
}

/// Uses all 64 squares and no symmetry, and splits k + 1 into runs of 2^bit path lengths. The
/// lengths 0..2n are the lengths 0..n, and the same again after n more moves.
fn paths_on_the_whole_board(k: u64) -> u32 {
    let is_move = |a: usize, b: usize| (a / 8).abs_diff(b / 8) * (a % 8).abs_diff(b % 8) == 2;
    let mut moves: Matrix =
        (0..64).map(|a| (0..64).map(|b| is_move(a, b).into()).collect()).collect();
    let mut run: Vec<u32> = (0..64).map(|square| (square == 0).into()).collect();
    let mut total = vec![0; 64];
    for bit in 0..=64 {
        let run_then = |later: &[u32]| -> Vec<u32> {
            times(later, &moves).iter().zip(&run).map(|(a, b)| a.wrapping_add(*b)).collect()
        };
        if (u128::from(k) + 1) >> bit & 1 == 1 {
            total = run_then(&total);
        }
        run = run_then(&run);
        moves = moves.iter().map(|row| times(row, &moves)).collect();
    }
    total.into_iter().fold(0, u32::wrapping_add)
}

#[test]
fn agrees_with_the_whole_board_at_every_magnitude() {
    let scattered = (0..64).step_by(3).map(|shift| 0x9e37_79b9_7f4a_7c15 >> shift);
    for k in scattered.chain([0, 1_000_000_000, 1 << 32, 1 << 63, u64::MAX - 1, u64::MAX]) {
        let expected = format!("{}\n", paths_on_the_whole_board(k));
        assert_eq!(answer(BINARY, &k.to_string()), expected, "k = {k}");
    }
}

#[test]
fn accepts_a_bom_and_crlf() {
    assert_eq!(answer(BINARY, "\u{feff} 6\r\n\r\n"), "17231\n");
}

#[test]
fn refuses_bad_input() {
    for input in ["", " \n", "-1", "18446744073709551616", "1.5", "1e9", "ten", "1 2", "1\u{1b}[2J"]
    {
        assert_refused(BINARY, input);
    }
    assert_refused(BINARY, b"1\xff");
    assert_refused(BINARY, format!("1{}2", " ".repeat(1 << 20)));
}

#[test]
fn the_input_must_be_shorter_than_1_mib() {
    let padded = |length: usize| "6".to_string() + &" ".repeat(length - "6".len());
    assert_eq!(answer(BINARY, &padded((1 << 20) - 1)), "17231\n");
    assert_refused(BINARY, padded(1 << 20));
}
