//! An ordinary case: the input goes in, and the output is compared or checked.

use super::{Judge, Judgement, Trial, compare_with};
use crate::model::Verdict;
use crate::process::{Finished, Runner};
use crate::text::{Capture, shown};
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

impl Judge<'_> {
    pub(super) fn judge_batch(&self, runner: &mut Runner, trial: Trial) -> Result<Judgement> {
        let mut output = Capture::default();
        let (solution, answer) = if self.checkers.is_empty() {
            self.run_compared(runner, trial, &mut output)?
        } else {
            self.run_checked(runner, trial, &mut output)?
        };
        let mut judgement = match (Judgement::of_fault(&solution), answer) {
            (None, answer) => answer.context("the output was not judged")?,
            (Some(mut failure), Some(answer)) if answer.verdict == Verdict::Accepted => {
                failure.message += "; the output matched";
                failure
            }
            (Some(failure), _) => failure,
        };
        judgement.evidence.output = Some(output);
        Ok(judgement.measured(solution))
    }

    /// Compares the output as it is written, so it never lies anywhere whole.
    fn run_compared(
        &self,
        runner: &mut Runner,
        trial: Trial,
        output: &mut Capture,
    ) -> Result<(Finished, Option<Judgement>)> {
        let mut running = runner.start(&self.solution, trial.limits, &trial.input)?;
        let mut stream = Tee(&mut running, output);
        let answer = compare_with(trial.expected, &mut stream, trial.rules)?;
        if answer.verdict != Verdict::Accepted {
            io::copy(&mut BufReader::with_capacity(256 << 10, stream), &mut io::sink())?;
        }
        Ok((self.counted(running.finish()?), Some(answer)))
    }

    fn run_checked(
        &self,
        runner: &mut Runner,
        trial: Trial,
        output: &mut Capture,
    ) -> Result<(Finished, Option<Judgement>)> {
        let (path, mut file) = runner.fresh_file("output")?;
        let mut running = runner.start(&self.solution, trial.limits, &trial.input)?;
        io::copy(&mut BufReader::with_capacity(64 << 10, Tee(&mut running, output)), &mut file)
            .with_context(|| format!("cannot save the output to {}", shown(&path)))?;
        let solution = self.counted(running.finish()?);
        let failure = Judgement::of_fault(&solution).map(|failure| failure.verdict);
        // After a crash, it still helps to know that the answer was right.
        let is_worth_checking =
            failure.is_none_or(|verdict| verdict == Verdict::RuntimeError && output.total() > 0);
        let answer = is_worth_checking.then(|| self.check(runner, &trial, &path)).transpose()?;
        Ok((solution, answer))
    }
}
