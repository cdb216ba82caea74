//! Run as `interactor INPUT TOUT ANSWER`, with stdout going to the solution and stdin coming from
//! it. Exits with 0 to accept, and 1 to reject.

use std::io::{self, BufRead, Write};

fn main() {
    let path = std::env::args_os().nth(1).expect("usage: interactor INPUT TOUT ANSWER");
    let input = std::fs::read_to_string(path).expect("the input can be read");
    let n: i64 = input.split_whitespace().next().and_then(|n| n.parse().ok()).expect("an integer");

    // Replace this exchange with the problem's own.
    say(&n.to_string());
    let reply = hear();
    if reply != n.to_string() {
        reject(&format!("expected {n}, got {reply}"));
    }
}

/// Sends a line at once. If the solution has ended, the next `hear` says so.
fn say(line: &str) {
    let _ = writeln!(io::stdout(), "{line}").and_then(|()| io::stdout().flush());
}

/// The solution's next line.
fn hear() -> String {
    match io::stdin().lock().split(b'\n').next() {
        Some(Ok(line)) => String::from_utf8_lossy(&line).trim().into(),
        _ => reject("the solution's output ended early"),
    }
}

fn reject(reason: &str) -> ! {
    eprintln!("{reason}");
    std::process::exit(1)
}
