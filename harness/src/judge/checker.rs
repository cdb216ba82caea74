//! The testlib and Kattis protocols: what a checker or interactor is given, and what its exit means.

use super::{Judge, Judgement, Trial, jury_limits, open_for_program};
use crate::model::Verdict;
use crate::process::{Fault, Finished, Program, Runner, Status};
use crate::settings::Protocol;
use crate::text::{Capture, inert_lines};
use anyhow::Result;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// One call of a checker or an interactor.
pub(super) struct Call {
    pub program: Program,
    protocol: Protocol,
    feedback: Option<PathBuf>,
}

impl Judge<'_> {
    pub(super) fn protocol(&self) -> Protocol {
        self.settings.protocol.unwrap_or_default()
    }

    /// `output` is the file that a testlib checker reads, or a testlib interactor writes.
    pub(super) fn call(
        &self,
        runner: &mut Runner,
        program: &Program,
        trial: &Trial,
        output: &Path,
    ) -> Result<Call> {
        let answer = match &trial.case.expected {
            Some(path) => open_for_program(runner, path, "answer", trial.rules)?.0,
            None => runner.fresh_file("answer")?.0,
        };
        let (input, protocol) = (trial.input_path.as_path(), self.protocol());
        Ok(match protocol {
            Protocol::Testlib => Call {
                program: program.with_args([input, output, &answer]),
                protocol,
                feedback: None,
            },
            Protocol::Kattis => {
                // Joining nothing adds the final slash, which the format demands.
                let feedback = runner.fresh_folder("feedback")?.join("");
                let program = program.with_args([input, &answer, &feedback]);
                let program =
                    program.with_args(self.settings.validator_flags_for(&trial.case.name));
                Call { program, protocol, feedback: Some(feedback) }
            }
        })
    }

    /// The checkers' verdict on an output file.
    pub(super) fn check(
        &self,
        runner: &mut Runner,
        trial: &Trial,
        output: &Path,
    ) -> Result<Judgement> {
        if trial.expected.is_none() && !self.settings.checks_without_expected() {
            let advice = "if the checker needs none, set `needs_expected = false` in problem.toml";
            return Ok(Judgement::new(
                Verdict::Unchecked,
                format!("there is no expected file; {advice}"),
            ));
        }
        let mut judgement = Judgement::accepted();
        for checker in &self.checkers {
            let call = self.call(runner, checker, trial, output)?;
            let stdin = (self.protocol() == Protocol::Kattis).then_some(output);
            let (finished, stdout) =
                runner.run(&call.program, jury_limits(self.settings), stdin)?;
            judgement = call.ruling("checker", &finished, &stdout);
            if judgement.verdict != Verdict::Accepted {
                break;
            }
        }
        Ok(judgement)
    }
}

impl Call {
    pub fn accepting_code(&self) -> i32 {
        match self.protocol {
            Protocol::Testlib => 0,
            Protocol::Kattis => 42,
        }
    }

    pub fn ruling(&self, role: &str, finished: &Finished, stdout: &Capture) -> Judgement {
        let stderr = inert_lines(finished.stderr.bytes());
        let said = [self.feedback(), stderr.clone(), inert_lines(stdout.bytes())];
        let said = shortened(
            said.iter().map(|text| text.trim()).find(|text| !text.is_empty()).unwrap_or_default(),
        );
        let with_said =
            |lead: String| if said.is_empty() { lead } else { format!("{lead}: {said}") };
        let broke = |reason: &str| {
            Judgement::new(Verdict::JudgeError, with_said(format!("the {role} {reason}")))
        };
        let code = match finished.fault() {
            None => 0,
            Some(Fault::Status(Status::Code(code))) => code,
            Some(fault) => {
                return Judgement::new(
                    Verdict::JudgeError,
                    format!("the {role} broke: {}", finished.describe(fault)),
                );
            }
        };
        let accepted = Judgement::new(Verdict::Accepted, &said);
        let rejected =
            Judgement::new(Verdict::WrongAnswer, with_said(format!("rejected by the {role}")));
        match (self.protocol, code) {
            (Protocol::Kattis, 42) => accepted,
            (Protocol::Kattis, 43) => rejected,
            (Protocol::Kattis, _) => {
                broke(&format!("broke with exit code {code}; a Kattis {role} exits 42 or 43"))
            }
            // testlib's partial results exit with their score, which may be 0.
            (Protocol::Testlib, _) if stderr.starts_with("partially correct") => rejected,
            (Protocol::Testlib, 0) => accepted,
            (Protocol::Testlib, 1 | 2) if is_crash_report(&stderr) => broke("crashed"),
            (Protocol::Testlib, 1 | 2 | 8) => rejected,
            (Protocol::Testlib, 4) if stderr.starts_with("wrong output format") => rejected,
            (Protocol::Testlib, 3) => broke("found a fault in itself or in the case's files"),
            (Protocol::Testlib, 7) => broke("gave points, and scoring is not supported"),
            (Protocol::Testlib, 42 | 43) => {
                broke(&format!("exited with {code}; if it is a Kattis one, pass --protocol kattis"))
            }
            (Protocol::Testlib, _) => broke(&format!("broke with exit code {code}")),
        }
    }

    fn feedback(&self) -> String {
        let mut said = Vec::new();
        for name in ["judgemessage.txt", "teammessage.txt", "judgeerror.txt"] {
            let path = self
                .feedback
                .as_ref()
                .map(|folder| folder.join(name))
                .filter(|path| path.is_file());
            if let Some(Ok(file)) = path.map(File::open) {
                let _ = file.take(4 << 10).read_to_end(&mut said);
                said.extend(said.last().is_some_and(|&last| last != b'\n').then_some(b'\n'));
            }
        }
        inert_lines(said)
    }
}

/// Python, Java, Rust and the shell exit with 1 or 2 when a program breaks, just as testlib rejects.
fn is_crash_report(stderr: &str) -> bool {
    const STARTS: [&str; 7] = [
        "Traceback (most recent call last):",
        "SyntaxError:",
        "IndentationError:",
        "TabError:",
        "Exception in thread \"",
        "Error: Could not find or load main class",
        "Error: Os {",
    ];
    const PHRASES: [&str; 5] = [
        ": Syntax error: ",
        ": syntax error",
        ": unbound variable",
        ": parameter not set",
        ": can't open file ",
    ];
    let reports_crash = |line: &str| {
        STARTS.iter().any(|start| line.starts_with(start))
            || PHRASES.iter().any(|phrase| line.contains(phrase))
    };
    !stderr.starts_with("wrong ") && stderr.lines().any(reports_crash)
}

/// The first and last lines: a verdict comes first, and the cause of a crash last.
fn shortened(text: &str) -> String {
    const KEPT: usize = 4;
    let mut lines: Vec<String> =
        text.lines().map(|line| line.chars().take(300).collect()).collect();
    if lines.len() > 2 * KEPT + 1 {
        lines.splice(KEPT..lines.len() - KEPT, ["…".to_owned()]);
    }
    lines.join("\n")
}
