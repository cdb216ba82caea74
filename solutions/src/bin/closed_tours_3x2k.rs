//! Task: count the closed knight's tours of 3×2k, exactly or mod m.
//! Idea: the counts are the coefficients of a rational function (Knuth and Elkies; OEIS A070030).
//! Exactly: run its recurrence on long integers. Mod m: halve k again and again (Bostan–Mori).
//! Complexity: exactly, O(k²) time and O(k) memory; mod m, O(log k) time and constant memory.
//! Verified: against a count made on the board itself, for enough k to prove the two equal for
//! every k (solutions/tests/closed_tours_3x2k.rs), and against OEIS A070030 up to k = 23.

use std::collections::VecDeque;
use std::io::{self, Read, Write};

/// Coefficients from x^0 upward: the sum of tours(k) x^k is NUMERATOR / DENOMINATOR.
/// `transitions` in testdata/closed_tours_3x2k/reference.rs derives the same series from the board,
/// as a transfer matrix, and the test named above proves that the two agree.
const NUMERATOR: [i64; 23] = [
    0, 0, 0, 0, 0, 16, 80, -544, -1856, 8080, 9856, -50864, -64, 152576, -130816, -214272, 245760,
    222208, 44544, -53248, -352256, 81920, 32768,
];
const DENOMINATOR: [i64; 22] = [
    1, -6, -64, 200, 1000, -3016, -3488, 24256, -23776, -104168, 203408, 184704, -443392, -14336,
    151296, -145920, 263424, -317440, -36864, 966656, -573440, -131072,
];

const MAX_EXACT: u64 = 10_000;
const MAX_MODULAR: u64 = 1_000_000_000_000_000_000;

/// A long integer is a list of limbs, its digits in base 10^12. The absolute values in DENOMINATOR
/// add up to under 4·10^6, so a sum of limbs weighted by them fits an i64.
const LIMB_DIGITS: usize = 12;
const LIMB: i64 = 10_i64.pow(LIMB_DIGITS as u32);

/// Runs `tours(k) = NUMERATOR[k] - Σ DENOMINATOR[lag] · tours(k - lag)`, for lags from 1.
fn tours_exactly(k: usize) -> String {
    // The latest counts, newest first, each with its least significant limb first.
    let mut recent = VecDeque::from([vec![0]]);
    for index in 1..=k {
        let mut count = vec![0; recent[0].len()];
        count[0] = *NUMERATOR.get(index).unwrap_or(&0);
        for (weight, earlier) in DENOMINATOR[1..].iter().zip(&recent) {
            for (sum, limb) in count.iter_mut().zip(earlier) {
                *sum -= weight * limb;
            }
        }
        let mut carry = 0;
        for limb in &mut count {
            let sum = *limb + carry;
            (carry, *limb) = (sum.div_euclid(LIMB), sum.rem_euclid(LIMB));
        }
        if carry > 0 {
            count.push(carry);
        }
        recent.push_front(count);
        recent.truncate(DENOMINATOR.len() - 1);
    }
    let mut limbs = recent[0].iter().rev();
    let leading = limbs.next().unwrap_or(&0).to_string();
    limbs.fold(leading, |digits, limb| digits + &format!("{limb:0LIMB_DIGITS$}"))
}

/// The even or the odd coefficients of a(x) · b(-x). With m <= 10^18, no sum overflows.
fn half_product(a: &[i128], b: &[i128], parity: usize, modulus: i128) -> Vec<i128> {
    let mut product = vec![0; a.len() + b.len() - 1];
    for (i, a) in a.iter().enumerate() {
        for (j, b) in b.iter().enumerate() {
            product[i + j] += if j % 2 == 0 { a * b } else { -a * b };
        }
    }
    product.iter().skip(parity).step_by(2).map(|sum| sum % modulus).collect()
}

/// In P(x) Q(-x) / Q(x) Q(-x) the denominator is even, so only the numerator's terms of k's
/// parity reach x^k. Keeping those and writing x for x² halves k.
fn tours_modulo(mut k: u64, modulus: i128) -> i128 {
    let mut numerator = NUMERATOR.map(i128::from).to_vec();
    let mut denominator = DENOMINATOR.map(i128::from).to_vec();
    while k > 0 {
        numerator = half_product(&numerator, &denominator, (k % 2) as usize, modulus);
        denominator = half_product(&denominator, &denominator, 0, modulus);
        k /= 2;
    }
    // The answer is numerator[0] / denominator[0], and the latter is still 1, so any m works.
    numerator[0].rem_euclid(modulus)
}

/// Reads all the numbers. Reading stops at 1 MiB, so that an endless input is refused too.
fn read_input() -> Option<Vec<u64>> {
    let text = io::read_to_string(io::stdin().take(1 << 20)).ok().filter(|t| t.len() < 1 << 20)?;
    let words = text.trim_start_matches('\u{feff}').split_ascii_whitespace();
    words.map(|word| word.parse().ok()).collect()
}

fn main() -> Result<(), String> {
    let answer = match read_input().as_deref() {
        Some(&[k @ 1..=MAX_EXACT]) => tours_exactly(k as usize),
        Some(&[k @ 1..=MAX_MODULAR, m @ 1..=MAX_MODULAR]) => tours_modulo(k, m.into()).to_string(),
        _ => return Err("the input must be `k`, from 1 to 10^4, or `k m`, from 1 to 10^18".into()),
    };
    writeln!(io::stdout(), "{answer}").map_err(|error| format!("cannot write the answer: {error}"))
}
