mod common;

use common::{answer, assert_refused};

const BINARY: &str = env!("CARGO_BIN_EXE_open_tours_5x5");

/// The directed tours from each square, as OEIS A165134 gives them.
const PUBLISHED: [[usize; 5]; 5] = [
    [304, 0, 56, 0, 304],
    [0, 56, 0, 56, 0],
    [56, 0, 64, 0, 56],
    [0, 56, 0, 56, 0],
    [304, 0, 56, 0, 304],
];

#[test]
fn every_start_has_its_published_count_and_a_real_tour() {
    let mut total = 0;
    for start in 0..25 {
        let (row, col) = (start / 5, start % 5);
        let output = answer(BINARY, &format!("{} {}\n", row + 1, col + 1));
        let numbers: Vec<usize> = output.split_whitespace().map(|n| n.parse().unwrap()).collect();
        let (count, grid) = (numbers[0], &numbers[1..]);
        assert_eq!(count, PUBLISHED[row][col], "{output}");
        assert_eq!(grid.len(), if count == 0 { 0 } else { 25 }, "{output}");
        total += count;

        let mut previous = start;
        for number in 1..=grid.len() {
            let square = grid.iter().position(|&visit| visit == number).expect("a full grid");
            let gaps = ((square / 5).abs_diff(previous / 5), (square % 5).abs_diff(previous % 5));
            assert!(matches!((number, gaps), (1, (0, 0)) | (2.., (1, 2) | (2, 1))), "{output}");
            previous = square;
        }
    }
    assert_eq!(total, 1728);
}

#[test]
fn accepts_a_bom_and_crlf() {
    assert_eq!(answer(BINARY, "\u{feff}1\r\n2\r\n"), "0\n");
}

#[test]
fn refuses_bad_input() {
    for input in [
        "",
        "1",
        "1 1 1",
        "0 1",
        "1 0",
        "6 1",
        "1 6",
        "-1 1",
        "a 1",
        "1,1",
        "1 18446744073709551617",
    ] {
        assert_refused(BINARY, input);
    }
    assert_refused(BINARY, b"1 \xff");
}

#[test]
fn the_input_must_be_shorter_than_1_mib() {
    let padded = |length: usize| "1 2".to_string() + &" ".repeat(length - "1 2".len());
    assert_eq!(answer(BINARY, &padded((1 << 20) - 1)), "0\n");
    assert_refused(BINARY, padded(1 << 20));
}
