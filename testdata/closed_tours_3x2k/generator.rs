//! `generator SEED SIZE` prints a k of at most 2·SIZE, in two rounds of three with a modulus.

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (bits ^ (bits >> 31)) % bound
    }
}

fn main() {
    let argument = |index| std::env::args().nth(index).and_then(|text| text.parse::<u64>().ok());
    let (seed, size) = argument(1).zip(argument(2)).expect("usage: generator SEED SIZE");
    let (mut random, size) = (Random(seed), size.clamp(1, 100));
    let k = 1 + random.below(2 * size);
    if random.below(3) == 0 {
        println!("{k}");
    } else {
        let digits = 1 + random.below(size.min(18)) as u32;
        println!("{k} {}", 1 + random.below(10_u64.pow(digits)));
    }
}
