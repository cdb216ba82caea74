//! Runs a solution's real binary, given as `env!("CARGO_BIN_EXE_name")`.

use assert_cmd::Command;
use predicates::str::is_match;
use std::time::Duration;

fn command(binary: &str, input: impl AsRef<[u8]>) -> Command {
    let mut command = Command::new(binary);
    command.write_stdin(input.as_ref()).timeout(Duration::from_secs(120));
    command
}

/// What the solution prints for an input that it must accept.
pub fn answer(binary: &str, input: &str) -> String {
    let run = command(binary, input).assert().success().stderr("");
    String::from_utf8(run.get_output().stdout.clone()).expect("solutions print UTF-8")
}

/// Bad input gets one line on stderr, nothing on stdout, and exit 1.
pub fn assert_refused(binary: &str, input: impl AsRef<[u8]>) {
    let shown = String::from_utf8_lossy(input.as_ref()).into_owned();
    let one_line = is_match(r"\A[^\n]+\n\z").expect("a valid pattern");
    let run = command(binary, input).assert().append_context("input", shown);
    run.code(1).stdout("").stderr(one_line);
}
