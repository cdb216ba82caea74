//! Finds an input that a solution fails on, and makes it small. The same seed gives the same
//! input, whatever the scheduling. It saves nothing.

mod edits;
mod jury;

pub use jury::Jury;

use crate::console::Progress;
use crate::judge::{Judge, Judgement};
use crate::model::{Case, Outcome, Verdict};
use crate::process::{Pool, Runner};
use anyhow::{Context, Result, bail};
use std::fmt;
use std::fs;
use std::path::Path;

/// A smaller size is given up after this many seeds.
const SEEDS_PER_SIZE: usize = 100;
/// Each phase of shrinking ends after this many tries. A count, unlike a time, is repeatable.
const MOST_TRIES: usize = 10_000;
/// Each edit that keeps a time-out costs the whole time limit.
const MOST_SLOW_EDITS: usize = 10;

#[derive(Clone, Copy)]
pub struct Schedule {
    pub seed: u64,
    pub rounds: usize,
    pub largest: usize,
}

/// One call of the generator.
#[derive(Clone, Copy)]
pub struct Origin {
    pub seed: u64,
    pub size: usize,
}

impl Schedule {
    /// Sizes rise evenly from 1 to the largest.
    pub fn round(self, index: usize) -> Origin {
        let size =
            (index as u128 * self.largest as u128 / (self.rounds - 1).max(1) as u128) as usize;
        Origin {
            seed: self.seed.wrapping_add(index as u64),
            size: size.saturating_add(1).min(self.largest),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "generator {} {}", self.seed, self.size)
    }
}

pub struct Failure {
    pub origin: Origin,
    pub is_edited: bool,
    pub input: Vec<u8>,
    pub expected: Option<Vec<u8>>,
    pub judgement: Judgement,
}

pub struct Hunt<'a> {
    pub judge: &'a Judge<'a>,
    pub jury: &'a Jury,
}

impl Hunt<'_> {
    /// The first round that fails. An error is the fault of some program other than the solution.
    pub fn search(&self, pool: &mut Pool, schedule: Schedule) -> Result<Option<(usize, Failure)>> {
        let progress = Progress::new("stress", schedule.rounds);
        let found = pool.find_first(schedule.rounds, |runner, index| {
            progress.advance();
            self.try_generated(runner, schedule.round(index)).transpose()
        })?;
        found.map(|(round, failure)| Ok((round, failure?))).transpose()
    }

    fn try_generated(&self, runner: &mut Runner, origin: Origin) -> Result<Option<Failure>> {
        let input = self.jury.generate(runner, origin)?;
        if let Some(objection) = self.jury.objection(runner, &input)? {
            bail!(
                "the generator or the validator is at fault: the validator rejects the input from `{origin}` ({objection})"
            );
        }
        self.try_input(runner, &input, origin)
            .with_context(|| format!("on the input from `{origin}`"))
    }

    fn try_input(
        &self,
        runner: &mut Runner,
        input: &Path,
        origin: Origin,
    ) -> Result<Option<Failure>> {
        let case = Case::new("stress".into(), input.into(), self.jury.answer(runner, input)?);
        let judgement = self.judge.judge(runner, &case);
        match judgement.verdict.outcome() {
            Outcome::Success => Ok(None),
            Outcome::Trouble => bail!("{}", judgement.message),
            Outcome::SolutionFailed => {
                let (input, expected) =
                    (fs::read(input)?, case.expected.map(fs::read).transpose()?);
                Ok(Some(Failure { origin, is_edited: false, input, expected, judgement }))
            }
        }
    }

    /// While shrinking, an input that some other program cannot handle is just passed over.
    pub fn shrink(&self, pool: &mut Pool, schedule: Schedule, failure: Failure) -> Result<Failure> {
        let failure =
            self.at_smaller_size(pool, schedule, failure.origin.size - 1)?.unwrap_or(failure);
        if self.jury.has_validator() { self.edit_down(pool, failure) } else { Ok(failure) }
    }

    fn at_smaller_size(
        &self,
        pool: &mut Pool,
        schedule: Schedule,
        largest: usize,
    ) -> Result<Option<Failure>> {
        let rounds = largest.saturating_mul(SEEDS_PER_SIZE).min(MOST_TRIES);
        let again =
            Schedule { seed: schedule.seed.wrapping_add(schedule.rounds as u64), rounds, largest };
        let progress = Progress::new("trying smaller sizes", rounds);
        let found = pool.find_first(rounds, |runner, index| {
            progress.advance();
            self.try_generated(runner, again.round(index)).ok().flatten()
        })?;
        Ok(found.map(|(_, failure)| failure))
    }

    fn edit_down(&self, pool: &mut Pool, mut best: Failure) -> Result<Failure> {
        let verdict = best.judgement.verdict;
        let cost_of_success =
            if verdict == Verdict::TimeLimit { MOST_TRIES / MOST_SLOW_EDITS } else { 0 };
        let progress = Progress::new("editing", MOST_TRIES);
        let (mut tries, mut resume_at) = (0, 0);
        while tries < MOST_TRIES {
            // Going on from the last edit that worked spares retrying all those before it.
            let mut edits = edits::candidates(&best.input);
            let (count, skipped) = (edits.len(), resume_at.min(edits.len()));
            edits.rotate_left(skipped);
            let found = pool.find_first(count.min(MOST_TRIES - tries), |runner, index| {
                progress.advance();
                let input = runner.file_holding("edited", &edits[index].apply(&best.input)).ok()?;
                self.jury.objection(runner, &input).ok()?.is_none().then_some(())?;
                self.try_input(runner, &input, best.origin)
                    .ok()?
                    .filter(|failure| failure.judgement.verdict == verdict)
            })?;
            let Some((index, smaller)) = found else { break };
            best = Failure { is_edited: true, ..smaller };
            tries += index + 1 + cost_of_success;
            resume_at = (skipped + index) % count;
        }
        Ok(best)
    }
}
