mod common;
#[allow(dead_code)] // Its main belongs to the stand-alone program.
#[path = "../../testdata/classify_tour/generator.rs"]
mod generator;
#[allow(dead_code)] // Its main belongs to the stand-alone program.
#[path = "../../testdata/classify_tour/reference.rs"]
mod reference;

use common::{answer, assert_refused};
use std::collections::BTreeSet;

const BINARY: &str = env!("CARGO_BIN_EXE_classify_tour");

#[test]
fn agrees_with_the_reference_on_generated_grids() {
    let mut seen = BTreeSet::new();
    for seed in 0..500 {
        let input = generator::generate(seed, seed as usize % 100 + 1);
        let expected = reference::classify(&input);
        assert_eq!(answer(BINARY, &input).trim_end(), expected, "seed {seed}:\n{input}");
        seen.insert(expected);
    }
    assert!(seen.contains("invalid"));
    for ends in ["open", "closed"] {
        for class in ["", " symmetric", " semi-magic"] {
            assert!(seen.contains(&format!("{ends}{class}")), "no {ends}{class} in {seen:?}");
        }
    }
}

/// Classifies every tour that continues `path`.
fn classify_all(rows: usize, cols: usize, path: &mut Vec<usize>, classes: &mut Vec<String>) {
    let here = path[path.len() - 1];
    if path.len() == rows * cols {
        let mut grid = vec![String::new(); path.len()];
        (1..).zip(&*path).for_each(|(number, &square)| grid[square] = format!("{number}"));
        classes.push(answer(BINARY, &format!("{rows} {cols} {}", grid.join(" "))));
    }
    for next in 0..rows * cols {
        let gaps = ((here / cols).abs_diff(next / cols), (here % cols).abs_diff(next % cols));
        if matches!(gaps, (1, 2) | (2, 1)) && !path.contains(&next) {
            path.push(next);
            classify_all(rows, cols, path, classes);
            path.pop();
        }
    }
}

/// Every closed tour leaves the corner by each of its two moves, so one of them finds each once.
/// Of the 6 shapes on 3×10, 2 have half-turn symmetry, and each of those lies in 2 ways.
#[test]
fn four_of_the_sixteen_closed_tours_of_3x10_are_symmetric() {
    let mut classes = Vec::new();
    classify_all(3, 10, &mut vec![0, 12], &mut classes);
    let count = |prefix| classes.iter().filter(|class| class.starts_with(prefix)).count();
    assert_eq!((count("closed"), count("closed symmetric"), count("invalid")), (16, 4, 0));
}

#[test]
fn accepts_ten_million_squares() {
    assert_eq!(answer(BINARY, &format!("2500 4000\n{}", "1 ".repeat(10_000_000))), "invalid\n");
}

#[test]
fn accepts_any_layout_and_spelling_of_integers() {
    assert_eq!(answer(BINARY, "\u{feff}1\t1\r\n\r\n+1\r\n"), "open symmetric magic\n");
    assert_eq!(answer(BINARY, &format!("1 1 {:0100}", 1)), "open symmetric magic\n");
    assert_eq!(answer(BINARY, &format!("1 1 {}", "9".repeat(100))), "invalid\n");
}

#[test]
fn refuses_a_bad_size() {
    for input in ["", "3", "0 3", "3 0", "-1 1 1", "x 1 1", "4294967297 1 1", "10000000 10000000"] {
        assert_refused(BINARY, input);
    }
    assert_refused(BINARY, format!("11 909091\n{}", "1 ".repeat(10_000_001)));
}

#[test]
fn refuses_a_malformed_grid_even_if_it_is_also_no_tour() {
    for grid in ["", "0", "0 0 0", "0 x", "0 1.0", "0 -", "0 +", "0 --1", "0 1-", "0 0 end"] {
        assert_refused(BINARY, format!("1 2\n{grid}"));
    }
    assert_refused(BINARY, b"1 1\n1\xff");
    assert_refused(BINARY, format!("1 1\n{}x", "1".repeat(100)));
}
