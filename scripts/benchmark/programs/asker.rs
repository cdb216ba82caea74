//! An interactor that asks for the doubles of 100,000 numbers, one at a time.

fn main() {
    let mut replies = std::io::stdin().lines();
    for number in 1..=100_000u64 {
        println!("{number}");
        let reply = replies.next().and_then(|line| line.ok()?.parse().ok());
        assert_eq!(reply, Some(2 * number));
    }
    println!("0");
    eprintln!("ok all doubled");
}
