//! Judges one solution on one case. It knows no folder layout and shows no result.

mod batch;
mod checker;
mod explain;
mod interactive;
mod programs;

pub use programs::{Blocker, Programs, jury_limits, solution_target};

use crate::compare::{self, Mismatch, Rules, Spacing};
use crate::model::{Bytes, Case, Usage, Verdict};
use crate::process::{Fault, Finished, Limits, Program, Runner, Transcript};
use crate::settings::Settings;
use crate::text::{Capture, encoding, inert_lines, shown};
use anyhow::{Context, Result, bail};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub struct Judge<'a> {
    settings: &'a Settings,
    solution: Program,
    /// All must accept.
    checkers: Vec<Program>,
    interactor: Option<Program>,
}

#[derive(Debug)]
pub struct Judgement {
    pub verdict: Verdict,
    /// Inert text, empty if there is nothing to say.
    pub message: String,
    pub usage: Usage,
    pub evidence: Box<Evidence>,
}

/// What a reader needs to understand a verdict.
#[derive(Debug, Default)]
pub struct Evidence {
    pub hints: Vec<String>,
    /// The start of the input, for a case that was not accepted.
    pub input: Option<Vec<u8>>,
    pub output: Option<Capture>,
    pub stderr: Capture,
    pub mismatch: Option<Mismatch>,
    pub transcript: Option<Transcript>,
}

impl Judgement {
    pub fn new(verdict: Verdict, message: impl AsRef<str>) -> Self {
        let (usage, evidence) = Default::default();
        Self { verdict, message: inert_lines(message.as_ref()), usage, evidence }
    }

    fn accepted() -> Self {
        Self::new(Verdict::Accepted, "")
    }

    /// The verdict for a run that broke a limit or crashed.
    fn of_fault(solution: &Finished) -> Option<Self> {
        let fault = solution.fault()?;
        let verdict = match fault {
            Fault::Cpu | Fault::Wall => Verdict::TimeLimit,
            Fault::Memory => Verdict::MemoryLimit,
            Fault::Output => Verdict::OutputLimit,
            Fault::StackOverflow | Fault::Status(_) => Verdict::RuntimeError,
        };
        Some(Self::new(verdict, solution.describe(fault)))
    }

    fn measured(mut self, solution: Finished) -> Self {
        self.usage = solution.usage();
        self.evidence.stderr = solution.stderr;
        self
    }
}

/// A case with its files open and its rules settled.
struct Trial<'a> {
    case: &'a Case,
    rules: Rules,
    limits: Limits,
    /// The input as programs get it.
    input_path: PathBuf,
    input: File,
    expected: Option<File>,
}

impl Judge<'_> {
    /// Whatever keeps the case from being judged is its `JE`.
    pub fn judge(&self, runner: &mut Runner, case: &Case) -> Judgement {
        let mut judgement = self
            .try_judge(runner, case)
            .unwrap_or_else(|error| Judgement::new(Verdict::JudgeError, format!("{error:#}")));
        if judgement.verdict != Verdict::Accepted && case.fault.is_none() {
            explain::add_evidence(&mut judgement, case, self.settings);
        }
        judgement
    }

    fn try_judge(&self, runner: &mut Runner, case: &Case) -> Result<Judgement> {
        if let Some(fault) = &case.fault {
            bail!("{fault}");
        }
        // With a program to decide, the validator flags are that program's business.
        let has_own_rules = self.interactor.is_some() || !self.checkers.is_empty();
        let rules = match self.settings.rules_for(&case.name) {
            Err(_) if has_own_rules => Rules::default(),
            rules => rules?,
        };
        let expected = case.expected.as_deref().map(encoding::open).transpose()?;
        let expected_size =
            expected.as_ref().map_or(Ok(0), |file| file.metadata().map(|file| file.len()))?;
        let (input_path, input) = open_for_program(runner, &case.input, "input", rules)?;
        let limits = self.limits(Bytes(expected_size));
        let trial = Trial { case, rules, limits, input_path, input, expected };
        match &self.interactor {
            Some(interactor) => self.judge_interactive(runner, trial, interactor),
            None => self.judge_batch(runner, trial),
        }
    }

    fn limits(&self, expected_size: Bytes) -> Limits {
        let (cpu, memory, stack) =
            (self.settings.time(), self.settings.memory(), self.settings.stack());
        let wall = 2 * cpu + Duration::from_secs(1);
        Limits { cpu, wall, memory, stack, output: self.settings.output(expected_size) }
    }

    fn counted(&self, solution: Finished) -> Finished {
        if self.settings.count_stderr == Some(true) { solution.counting_stderr() } else { solution }
    }
}

/// Opens a case's file for a program to read: a clean copy in scratch, if it needs one.
pub fn open_for_program(
    runner: &mut Runner,
    path: &Path,
    copy_name: &str,
    rules: Rules,
) -> Result<(PathBuf, File)> {
    let file = encoding::open(path)?;
    let reading = || format!("cannot read {}", shown(path));
    if rules.spacing == Spacing::Exact || encoding::is_clean(&file).with_context(reading)? {
        return Ok((path.into(), file));
    }
    let (copy_path, copy) = runner.fresh_file(copy_name)?;
    encoding::write_clean(file, copy)
        .with_context(|| format!("cannot copy {} to {}", shown(path), shown(&copy_path)))?;
    let copy = encoding::open(&copy_path)?;
    Ok((copy_path, copy))
}

/// The built-in comparison's verdict on an output.
fn compare_with(expected: Option<File>, output: impl Read, rules: Rules) -> Result<Judgement> {
    let Some(expected) = expected else {
        return Ok(Judgement::new(Verdict::Unchecked, "there is no expected file to compare with"));
    };
    let expected = if rules.spacing == Spacing::Exact {
        Box::new(expected)
    } else {
        encoding::decoded(expected)?
    };
    Ok(match compare::compare(expected, output, rules)? {
        None => Judgement::accepted(),
        Some(mismatch) => {
            let mut judgement =
                Judgement::new(Verdict::WrongAnswer, explain::first_difference(&mismatch));
            judgement.evidence.mismatch = Some(mismatch);
            judgement
        }
    })
}
