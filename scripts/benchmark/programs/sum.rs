//! The tiny solution: adds the numbers on a line. Built with `--cfg buggy`, it is wrong for 500.

fn main() -> std::io::Result<()> {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line)?;
    let numbers: Vec<u64> = line.split_whitespace().flat_map(str::parse).collect();
    let slip = u64::from(cfg!(buggy) && numbers.first() == Some(&500));
    println!("{}", numbers.iter().sum::<u64>() + slip);
    Ok(())
}
