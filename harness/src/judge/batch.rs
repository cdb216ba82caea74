//! An ordinary case: the input goes in, and the output is compared or checked.

use super::{Judgement, Trial, call, hints, mismatch};
use crate::model::Verdict;
use crate::process::{Finished, Runner};
use crate::task::OutputCheck;
use crate::text::{Capture, display_path, encoding};
use anyhow::{Context, Result};
use std::io::{self, BufReader, Read};

/// Passes a stream on, and keeps its two ends.
struct Tee<'a, R>(R, &'a mut Capture);

impl<R: Read> Read for Tee<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1.push(&buffer[..length]);
        Ok(length)
    }
}

struct Run {
    solution: Finished,
    output: Capture,
    hints: Vec<String>,
}

pub fn judge(runner: &mut Runner, trial: &Trial, check: &OutputCheck) -> Result<Judgement> {
    let (run, answer) = match check {
        // The output is compared as it is written, so it is never stored whole.
        OutputCheck::Compare(rules) => {
            let (run, answer) =
                run(runner, trial, |output| mismatch::compare(trial.case, output, rules))?;
            (run, Some(answer))
        }
        OutputCheck::Checkers(checkers) => {
            let (path, mut file) = runner.fresh_file("output")?;
            let (run, _) = run(runner, trial, |output| {
                io::copy(&mut BufReader::with_capacity(64 << 10, output), &mut file)
                    .with_context(|| format!("cannot save the output to {}", display_path(&path)))
            })?;
            // After a crash, it still helps to know that the answer was right.
            let is_worth_checking = Judgement::of_failure(&run.solution).is_none_or(|failure| {
                failure.verdict == Verdict::RuntimeError && run.output.total() > 0
            });
            let answer = is_worth_checking.then(|| match trial.case.expected {
                None if checkers.needs_expected => Ok(call::unchecked()),
                _ => call::check(runner, trial, checkers, &path),
            });
            (run, answer.transpose()?)
        }
    };
    let mut judgement = match (Judgement::of_failure(&run.solution), answer) {
        (None, answer) => answer.context("the output was not judged")?,
        (Some(mut failure), Some(answer)) if answer.verdict == Verdict::Accepted => {
            failure.message += "; the output matched";
            failure
        }
        (Some(failure), _) => failure,
    };
    judgement.evidence.hints.extend(run.hints);
    judgement.evidence.output = Some(run.output);
    Ok(judgement.measured(run.solution))
}

/// Runs the solution while `consume` reads as much of its output as it wants.
fn run<T>(
    runner: &mut Runner,
    trial: &Trial,
    consume: impl FnOnce(&mut dyn Read) -> Result<T>,
) -> Result<(Run, T)> {
    let input_path = trial.copy_input(runner)?;
    let input = encoding::open(&input_path)?;
    let (mut running, mut output) =
        (runner.start(trial.solution, trial.limits, &input)?, Capture::default());
    let mut stream = Tee(&mut running, &mut output);
    let consumed = consume(&mut stream)?;
    if stream.read(&mut [0])? > 0 {
        io::copy(&mut BufReader::with_capacity(256 << 10, &mut stream), &mut io::sink())?;
    }
    let solution = trial.counted(running.finish()?);
    let mut hints = Vec::from_iter(hints::cut_short(&output));
    if output.total() == 0 {
        let folder = runner.last_folder(trial.solution)?;
        hints.extend(
            hints::file_written(&folder, &input_path).or_else(|| hints::input_unread(&input)),
        );
    }
    Ok((Run { solution, output, hints }, consumed))
}
