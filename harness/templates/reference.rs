//! A slow, plainly right solution. Its output is the expected answer.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).expect("stdin is text");
    let mut words = input.split_whitespace();
    let mut read = || -> i64 { words.next().expect("more input").parse().expect("an integer") };

    let n = read();
    let values: Vec<_> = (0..n).map(|_| read()).collect();
    println!("{}", values.len());
}
