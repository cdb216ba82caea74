//! Mistake: the exact count is kept in 128 bits, and overflows on a long board.

/// The counts are the coefficients of NUMERATOR / DENOMINATOR.
const NUMERATOR: [i128; 23] = [
    0, 0, 0, 0, 0, 16, 80, -544, -1856, 8080, 9856, -50864, -64, 152576, -130816, -214272, 245760,
    222208, 44544, -53248, -352256, 81920, 32768,
];
const DENOMINATOR: [i128; 22] = [
    1, -6, -64, 200, 1000, -3016, -3488, 24256, -23776, -104168, 203408, 184704, -443392, -14336,
    151296, -145920, 263424, -317440, -36864, 966656, -573440, -131072,
];

/// The even or the odd coefficients of a(x) · b(-x).
fn half_product(a: &[i128], b: &[i128], parity: usize, modulus: Option<i128>) -> Vec<i128> {
    let mut product = vec![0i128; a.len() + b.len() - 1];
    for (i, a) in a.iter().enumerate() {
        for (j, &b) in b.iter().enumerate() {
            let b = if j % 2 == 0 { b } else { b.wrapping_neg() };
            product[i + j] = product[i + j].wrapping_add(a.wrapping_mul(b));
        }
    }
    let kept = product.into_iter().skip(parity).step_by(2);
    kept.map(|sum| modulus.map_or(sum, |modulus| sum.rem_euclid(modulus))).collect()
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = input.split_whitespace().map(|word| word.parse::<i128>().unwrap());
    let (mut k, modulus) = (numbers.next().unwrap(), numbers.next());
    let (mut numerator, mut denominator) = (NUMERATOR.to_vec(), DENOMINATOR.to_vec());
    while k > 0 {
        numerator = half_product(&numerator, &denominator, (k % 2) as usize, modulus);
        denominator = half_product(&denominator, &denominator, 0, modulus);
        k /= 2;
    }
    println!("{}", numerator[0]);
}
