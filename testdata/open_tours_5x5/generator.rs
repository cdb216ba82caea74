//! `generator SEED SIZE` prints one of the first SIZE squares in reading order.

fn main() {
    let number = |index| std::env::args().nth(index)?.parse::<u64>().ok();
    let (seed, size) = number(1).zip(number(2)).expect("usage: generator SEED SIZE");
    let square = (seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) % size.clamp(1, 25);
    println!("{} {}", square / 5 + 1, square % 5 + 1);
}
