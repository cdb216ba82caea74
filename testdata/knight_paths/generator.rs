//! `generator SEED SIZE` prints a k of at most SIZE³ / 8 + SIZE, which the reference can walk.

fn main() {
    let arguments: Vec<u64> =
        std::env::args().skip(1).map_while(|text| text.parse().ok()).collect();
    let [seed, size] = arguments[..] else { panic!("usage: generator SEED SIZE") };
    let size = size.clamp(1, 100);
    // One draw needs no more than a multiplicative hash of the seed.
    let draw = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
    println!("{}", draw % (size.pow(3) / 8 + size + 1));
}
