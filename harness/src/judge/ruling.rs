//! What a checker's or an interactor's exit code and words mean. These are pure functions.

use std::ffi::OsString;

pub const KATTIS_ACCEPTS: i32 = 42;
const KATTIS_REJECTS: i32 = 43;

#[derive(Debug, PartialEq, Eq)]
pub enum Ruling {
    Accepted,
    Rejected,
    /// No verdict was given. The text completes "the checker …".
    Broke(String),
}

/// `feedback` reads a file that the program left in its feedback folder.
pub fn kattis(code: i32, role: &str, feedback: impl Fn(&str) -> Option<String>) -> Ruling {
    let is_full = |multiplier: String| multiplier.trim().parse() == Ok(1.0);
    let has_score =
        || feedback("score.txt").is_some() || !feedback("score_multiplier.txt").is_none_or(is_full);
    match code {
        KATTIS_ACCEPTS if feedback("nextpass.in").is_some() => Ruling::Broke(
            "asked for another pass, and multi-pass problems are not supported".into(),
        ),
        KATTIS_ACCEPTS if has_score() => {
            Ruling::Broke("gave a score, and scoring is not supported".into())
        }
        KATTIS_ACCEPTS => Ruling::Accepted,
        KATTIS_REJECTS => Ruling::Rejected,
        _ => Ruling::Broke(format!("broke with exit code {code}; a Kattis {role} exits 42 or 43")),
    }
}

pub fn testlib(code: i32, stderr: &str, argv: &[OsString]) -> Ruling {
    let broke = |how: &str| Ruling::Broke(how.into());
    let says = |start: &str| stderr.lines().any(|line| line.starts_with(start));
    match code {
        // A partial result exits with its score, which may be 0. Debug text may precede the words.
        _ if stderr.contains("partially correct (") || says("partially correct") => {
            Ruling::Rejected
        }
        0 => Ruling::Accepted,
        1 | 2 if !says("wrong ") && stderr.lines().any(|line| reports_crash(line, argv)) => {
            broke("crashed")
        }
        1 | 2 | 8 => Ruling::Rejected,
        4 if stderr.contains("wrong output format") => Ruling::Rejected,
        3 => broke("found a fault in itself or in the case's files"),
        7 => broke("gave points, and scoring is not supported"),
        KATTIS_ACCEPTS | KATTIS_REJECTS => {
            broke(&format!("exited with {code}; if it is a Kattis one, pass --protocol kattis"))
        }
        _ => broke(&format!("broke with exit code {code}")),
    }
}

/// Python, Java, Node, Rust and the shell exit with 1 or 2 when a program breaks, which is also how
/// testlib rejects. Their own reports tell the two apart.
fn reports_crash(line: &str, argv: &[OsString]) -> bool {
    const RUNTIME_REPORTS: [&str; 6] = [
        "Traceback (most recent call last):",
        "  File \"",
        "Exception in thread \"",
        "Error: Could not find or load main class",
        "Error: Os {",
        "Node.js v",
    ];
    const SHELL_REPORTS: [&str; 5] = [
        ": Syntax error: ",
        ": syntax error",
        ": unbound variable",
        ": parameter not set",
        ": can't open file ",
    ];
    // A shell or an interpreter begins such a line with its own name or the script's.
    let speaker = line.split(": ").next().unwrap_or_default();
    let is_from_interpreter = speaker.ends_with("sh") && !speaker.contains(' ')
        || argv.iter().any(|word| word.to_string_lossy().ends_with(speaker));
    RUNTIME_REPORTS.iter().any(|start| line.starts_with(start))
        || is_from_interpreter && SHELL_REPORTS.iter().any(|phrase| line.contains(phrase))
}

/// A note for a program whose exit code accepts while its words reject.
pub fn doubt(role: &str, code: i32, stdout: &str, stderr: &str) -> Option<String> {
    const REJECTIONS: [&str; 12] = [
        "wa",
        "pe",
        "wrong",
        "wronganswer",
        "incorrect",
        "rejected",
        "fail",
        "failed",
        "false",
        "no",
        "invalid",
        "points",
    ];
    let is_rejection = |line: &&str| {
        let mut words = line.trim().split(|character: char| !character.is_alphanumeric());
        let first = words.next().unwrap_or_default().to_lowercase();
        // "no" and "points" also begin harmless sentences.
        REJECTIONS.contains(&first.as_str())
            && (!["no", "points"].contains(&first.as_str())
                || words.all(|word| word.parse::<u64>().is_ok()))
    };
    let is_partial_score =
        |line: &&str| line.trim().parse().is_ok_and(|score| (0.0..1.0).contains(&score));
    let (line, protocol) = match stdout.trim().lines().next().filter(is_partial_score) {
        Some(score) => (score, "it seems to print a score, as CMS checkers do"),
        None => (
            stdout.lines().chain(stderr.lines()).find(is_rejection)?,
            "it seems to give its verdict in words",
        ),
    };
    let rejecting_code = if code == KATTIS_ACCEPTS { KATTIS_REJECTS } else { 1 };
    Some(format!(
        "the {role} said `{:.80}`, but its exit code {code} means accepted; {protocol}, \
         and only the exit code counts: make it exit {rejecting_code} to reject",
        line.trim()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rejection_is_told_from_a_crash() {
        let argv = ["/bin/python3", "/my dir/check"].map(OsString::from);
        let crashed = || Ruling::Broke("crashed".into());
        for (code, stderr, expected) in [
            (0, "ok fine", Ruling::Accepted),
            (0, "n = 3\npartially correct (0) few", Ruling::Rejected),
            (50, "n = 3partially correct (50) half", Ruling::Rejected),
            (4, "n = 3\nwrong output format Extra information", Ruling::Rejected),
            (1, "line 1: syntax error in your expression", Ruling::Rejected),
            (1, "SyntaxError: your formula", Ruling::Rejected),
            (2, "/my dir/check: 3: Syntax error: end of file", crashed()),
            (2, "./lib.sh: line 3: syntax error near `x'", crashed()),
            (2, "python3: can't open file 'x'", crashed()),
            (1, "  File \"c.py\", line 1\nSyntaxError: bad", crashed()),
            (1, "ReferenceError: x\n\nNode.js v20.1.0", crashed()),
        ] {
            assert_eq!(testlib(code, stderr, &argv), expected, "{stderr}");
        }
    }

    #[test]
    fn less_than_a_whole_acceptance_is_none() {
        let with = |file: &str, text: &str| {
            kattis(42, "checker", |name| (name == file).then(|| text.into()))
        };
        assert_eq!(with("judgemessage.txt", "fine"), Ruling::Accepted);
        assert_eq!(with("score_multiplier.txt", "1.0\n"), Ruling::Accepted);
        for (file, text) in
            [("score_multiplier.txt", "0.5"), ("score.txt", "7"), ("nextpass.in", "")]
        {
            assert!(matches!(with(file, text), Ruling::Broke(_)), "{file}");
        }
    }

    #[test]
    fn only_words_that_reject_raise_a_doubt() {
        for words in ["0.0", "0", "0.5\nclose", "WA", "checking\nWrong answer!", "NO", "points 0.5"]
        {
            assert!(doubt("checker", 0, words, "").is_some(), "{words}");
        }
        for words in
            ["", "1.0", "17", "ok wrong turn avoided", "no solution exists", "walk is fine"]
        {
            assert_eq!(doubt("checker", 0, words, words), None, "{words}");
        }
    }
}
