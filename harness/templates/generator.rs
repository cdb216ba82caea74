//! Run as `generator SEED SIZE`. Prints one input, which depends only on those two numbers.

fn main() {
    let numbers: Vec<u64> =
        std::env::args().skip(1).map(|word| word.parse().expect("a number")).collect();
    let [seed, size] = numbers[..] else { panic!("usage: generator SEED SIZE") };
    let mut random = Random(seed);

    let values: Vec<_> = (0..size).map(|_| random.between(1, 100).to_string()).collect();
    println!("{size}\n{}", values.join(" "));
}

/// SplitMix64, which gives unrelated numbers even for neighbouring seeds.
struct Random(u64);

impl Random {
    /// Both ends are included.
    fn between(&mut self, low: i64, high: i64) -> i64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + ((bits ^ (bits >> 31)) % (high.abs_diff(low) + 1)) as i64
    }
}
