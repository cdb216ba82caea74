//! Runs a solution's real binary, given as `env!("CARGO_BIN_EXE_name")`.

#![allow(dead_code)] // Each test file compiles this module, and uses only part of it.

use assert_cmd::Command;
use predicates::str::{ends_with, is_match};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{self, Stdio};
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
    refusal(binary, input);
}

/// Does what `assert_refused` does, and returns the line.
pub fn refusal(binary: &str, input: impl AsRef<[u8]>) -> String {
    let shown = String::from_utf8_lossy(input.as_ref()).into_owned();
    let one_line = is_match(r"\A[^\n]+\n\z").expect("a valid pattern");
    let run = command(binary, input).assert().append_context("input", shown);
    let run = run.code(1).stdout("").stderr(one_line);
    String::from_utf8_lossy(&run.get_output().stderr).into_owned()
}

/// An answer that nobody reads gets a message and exit 1, where `println!` would panic.
pub fn assert_reports_closed_stdout(binary: &str, input: &str) {
    let mut command = process::Command::new(binary);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let run = child.wait_with_output().unwrap();
    assert_eq!(run.status.code(), Some(1));
    assert!(run.stderr.starts_with(b"cannot write the answer"));
}

pub fn testdata() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../testdata")
}

/// Compiles a problem's checker, and calls it by the testlib protocol on each input and output.
pub fn assert_checker_exits(problem: &str, calls: &[(&str, &str, i32)]) {
    let folder =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{problem}-{}", process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    let mut rustc = Command::new("rustc");
    rustc.arg("--edition=2021").arg(testdata().join(problem).join("checker.rs"));
    rustc.arg("--out-dir").arg(&folder).assert().success();
    for &(input, output, code) in calls {
        let mut checker = Command::new(folder.join("checker"));
        for (name, text) in [("input", input), ("output", output), ("answer", "")] {
            std::fs::write(folder.join(name), text).unwrap();
            checker.arg(folder.join(name));
        }
        checker.assert().code(code).stdout("").stderr(ends_with("\n"));
    }
    std::fs::remove_dir_all(folder).unwrap();
}
