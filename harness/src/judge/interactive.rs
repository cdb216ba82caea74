//! An interactive case: the solution talks to an interactor, and whoever failed first is blamed.

use super::{Judge, Judgement, Trial, compare_with, jury_limits};
use crate::model::{Bytes, Verdict, readable};
use crate::process::{Conversation, Fault, Limits, Program, Runner};
use crate::settings::Protocol;
use crate::text::{Capture, encoding};
use anyhow::Result;
use std::path::Path;
use std::time::Duration;

impl Judge<'_> {
    pub(super) fn judge_interactive(
        &self,
        runner: &mut Runner,
        trial: Trial,
        interactor: &Program,
    ) -> Result<Judgement> {
        let log = runner.fresh_path("interactor-output")?;
        let call = self.call(runner, interactor, &trial, &log)?;
        let own = jury_limits(self.settings);
        // When both sides wait, the solution's clock has to run out first.
        let wall = own.wall.max(2 * trial.limits.wall + Duration::from_secs(2));
        let limits = Limits { wall, output: Bytes::mib(4096), ..own };
        let mut talk = runner.converse(
            (&self.solution, trial.limits),
            (&call.program, limits),
            call.accepting_code(),
        )?;
        talk.solution = self.counted(talk.solution);

        let ruling = call.ruling("interactor", &talk.interactor, &Capture::default());
        let mut judgement = blame(&talk, ruling);
        if judgement.verdict == Verdict::Accepted && self.protocol() == Protocol::Testlib {
            judgement = self.judge_log(runner, trial, &log)?.unwrap_or(judgement);
        }
        judgement.evidence.transcript = Some(talk.transcript);
        Ok(judgement.measured(talk.solution))
    }

    /// A testlib interactor may leave the last word to the checker, through its output file.
    fn judge_log(
        &self,
        runner: &mut Runner,
        trial: Trial,
        log: &Path,
    ) -> Result<Option<Judgement>> {
        let Some(size) = log.metadata().ok().filter(|log| log.is_file()).map(|log| log.len())
        else {
            return Ok(None);
        };
        // testlib creates the file whether it has anything to say or not.
        if size == 0 && trial.expected.is_none() && !self.settings.checks_without_expected() {
            return Ok(None);
        }
        let mut judgement = if self.checkers.is_empty() {
            compare_with(trial.expected, encoding::open(log)?, trial.rules)?
        } else {
            self.check(runner, &trial, log)?
        };
        if judgement.verdict != Verdict::Accepted {
            judgement.evidence.hints.push(if size == 0 {
                "the interactor accepted but left its output file empty; if it decides alone, remove the expected file".into()
            } else {
                "the interactor accepted; this verdict is on the output file that it wrote".into()
            });
        }
        Ok(Some(judgement))
    }
}

fn blame(talk: &Conversation, ruling: Judgement) -> Judgement {
    let Some(mut failure) = Judgement::of_fault(&talk.solution) else { return ruling };
    let is_over_a_limit =
        matches!(talk.solution.fault(), Some(Fault::Cpu | Fault::Memory | Fault::Output));
    if ruling.verdict != Verdict::Accepted && talk.interactor_ended_unprompted && !is_over_a_limit {
        return ruling;
    }
    if talk.solution.fault() == Some(Fault::Wall) {
        let thinking = talk.interactor.usage().cpu;
        if ruling.verdict == Verdict::JudgeError && talk.interactor.was_busy() {
            let message = format!(
                "the interactor kept the solution waiting, with {} of CPU time",
                readable(thinking)
            );
            return Judgement::new(Verdict::JudgeError, message);
        }
        failure
            .evidence
            .hints
            .push("if both sides were waiting, flush the output after each line".into());
    }
    failure
}
