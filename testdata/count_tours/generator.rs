//! `generator SEED SIZE` prints a board of at most SIZE squares, small enough for plain search.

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
    let mut random = Random(seed);
    let (kind, limit) = if random.below(2) == 0 { ("closed", 35) } else { ("open", 27) };
    let squares = size.clamp(1, limit);
    let width = (1 + random.below(5)).min(squares);
    // Short boards seldom have tours, so the length is one of the three greatest that fit.
    let length = (squares / width).saturating_sub(random.below(3)).max(1);
    let (rows, cols) = if random.below(2) == 0 { (width, length) } else { (length, width) };
    println!("{rows} {cols} {kind}");
}
