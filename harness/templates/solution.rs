use std::io::{self, BufRead, BufWriter, Write};
use std::str::FromStr;

fn main() -> io::Result<()> {
    let mut input = Input::default();
    let mut out = BufWriter::new(io::stdout().lock());

    let n: usize = input.read();
    writeln!(out, "{n}")?;

    out.flush()
}

/// Reads stdin a line at a time, so it suits interactive problems too.
#[derive(Default)]
struct Input {
    line: String,
    taken: usize,
}

impl Input {
    fn read<T: FromStr>(&mut self) -> T {
        loop {
            let rest = &self.line.as_bytes()[self.taken..];
            if let Some(start) = rest.iter().position(|&byte| byte > b' ') {
                let length = rest[start..].iter().take_while(|&&byte| byte > b' ').count();
                let token = &self.line[self.taken + start..][..length];
                self.taken += start + length;
                return token.parse().unwrap_or_else(|_| panic!("cannot parse {token:?}"));
            }
            self.line.clear();
            self.taken = 0;
            let length = io::stdin().lock().read_line(&mut self.line).expect("stdin is text");
            assert!(length > 0, "the input ended early");
        }
    }
}
