//! Mistake: the paths are counted one move at a time, which takes k steps and not log k.

fn is_jump(from: usize, to: usize) -> bool {
    (from / 8).abs_diff(to / 8) * (from % 8).abs_diff(to % 8) == 2
}

fn main() {
    let k: u64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    let pairs = (0..64).flat_map(|from| (0..64).map(move |to| (from, to)));
    let jumps: Vec<_> = pairs.filter(|&(from, to)| is_jump(from, to)).collect();
    let (mut paths, mut total) = ([0u32; 64], 1u32);
    paths[0] = 1;
    for _ in 0..k {
        let mut longer = [0u32; 64];
        for &(from, to) in &jumps {
            longer[to] = longer[to].wrapping_add(paths[from]);
        }
        paths = longer;
        total = paths.iter().fold(total, |sum, &count| sum.wrapping_add(count));
    }
    println!("{total}");
}
