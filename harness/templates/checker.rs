//! Run as `checker INPUT OUTPUT ANSWER`. Exits with 0 to accept the output, and 1 to reject it.

fn main() {
    let (_input, output, answer) = (words(1), words(2), words(3));

    // Replace this comparison with the problem's own rule.
    if output.len() != answer.len() {
        reject(&format!("expected {} words, got {}", answer.len(), output.len()));
    }
    for (got, expected) in output.iter().zip(&answer) {
        if got != expected {
            reject(&format!("expected {expected}, got {got}"));
        }
    }
}

/// The words of the file that an argument names.
fn words(argument: usize) -> Vec<String> {
    let path = std::env::args_os().nth(argument).expect("usage: checker INPUT OUTPUT ANSWER");
    let bytes = std::fs::read(path).expect("the file can be read");
    String::from_utf8_lossy(&bytes).split_ascii_whitespace().map(String::from).collect()
}

fn reject(reason: &str) -> ! {
    eprintln!("{reason}");
    std::process::exit(1)
}
