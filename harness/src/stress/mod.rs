//! Finds an input that a solution fails on, and makes it small. The same seed gives the same
//! input, whatever the scheduling. It saves nothing.

mod edits;
mod jury;
mod variety;

pub use jury::Jury;

use crate::console::Progress;
use crate::judge::{Judge, Judgement};
use crate::model::{Case, Outcome, Verdict};
use crate::process::{Pool, Runner};
use anyhow::{Context, Result, bail, ensure};
use jury::Origin;
use std::fs;
use std::path::Path;
use std::sync::OnceLock;
use variety::Variety;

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

/// An input that the solution fails on.
pub struct Finding {
    pub origin: Origin,
    pub is_edited: bool,
    pub input: Vec<u8>,
    pub expected: Option<Vec<u8>>,
    pub judgement: Judgement,
}

type Keep<'a> = &'a mut dyn FnMut(&Finding) -> Result<()>;

pub enum Search {
    Found {
        round: usize,
        finding: Finding,
    },
    /// Every round passed. The notes say why that may prove little.
    Passed {
        notes: Vec<String>,
    },
}

pub struct Hunt<'a> {
    judge: &'a Judge<'a>,
    jury: &'a Jury,
    inputs: Variety,
    answers: Variety,
    checker_note: OnceLock<String>,
}

impl<'a> Hunt<'a> {
    pub fn new(judge: &'a Judge<'a>, jury: &'a Jury) -> Self {
        let (inputs, answers, checker_note) = Default::default();
        Self { judge, jury, inputs, answers, checker_note }
    }

    /// Stops at the first round that fails. An error comes from a program other than the solution.
    pub fn search(&self, pool: &mut Pool, schedule: Schedule) -> Result<Search> {
        let progress = Progress::new("stress", schedule.rounds);
        let found = pool.find_first(schedule.rounds, |runner, index| {
            progress.advance();
            self.try_generated(runner, schedule.round(index)).transpose()
        })?;
        if let Some((round, finding)) = found {
            return Ok(Search::Found { round, finding: finding? });
        }
        if self.inputs.is_all_blank() {
            bail!("the generator printed nothing in any round; it has to print an input on stdout");
        }
        let notes = [
            (
                self.inputs.is_constant(),
                "the generator printed the same input in every round; make it use its SEED argument",
            ),
            (self.answers.is_all_blank(), "the reference printed nothing in any round"),
        ];
        let notes = notes.iter().filter(|(applies, _)| *applies).map(|&(_, note)| note.into());
        Ok(Search::Passed { notes: notes.chain(self.checker_note.get().cloned()).collect() })
    }

    fn try_generated(&self, runner: &mut Runner, origin: Origin) -> Result<Option<Finding>> {
        let input = self.jury.generate(runner, origin)?;
        let is_empty = self.inputs.add(&input)? == 0;
        let nothing = || format!("the generator printed nothing as `{origin}`");
        if let Some(objection) = self.jury.objection(runner, &input)? {
            ensure!(!is_empty, "{}, which the validator rejects ({objection})", nothing());
            bail!(
                "the generator or the validator is at fault: the validator rejects the input from `{origin}` ({objection})"
            );
        }
        let tried = self.try_input(runner, &input, origin);
        // Only a validator can vouch for an empty input that a program fails on.
        ensure!(
            !is_empty || self.jury.has_validator() || matches!(tried, Ok(None)),
            "{}; it has to print an input on stdout, or a validator has to accept an empty one",
            nothing()
        );
        tried.with_context(|| format!("on the input from `{origin}`"))
    }

    fn try_input(
        &self,
        runner: &mut Runner,
        input: &Path,
        origin: Origin,
    ) -> Result<Option<Finding>> {
        let case = Case::new("stress".into(), input.into(), self.jury.answer(runner, input)?);
        if let Some(answer) = &case.expected {
            self.answers.add(answer)?;
        }
        let judgement = self.judge.judge(runner, &case);
        match judgement.verdict.outcome() {
            Outcome::Success => {
                if let Some(note) = judgement.evidence.note {
                    let _ = self.checker_note.set(note);
                }
                Ok(None)
            }
            Outcome::Error => bail!("{}", judgement.message),
            Outcome::SolutionFailed => {
                let (input, expected) =
                    (fs::read(input)?, case.expected.map(fs::read).transpose()?);
                Ok(Some(Finding { origin, is_edited: false, input, expected, judgement }))
            }
        }
    }

    /// Hands each smaller finding to `keep`. An input that a jury program cannot handle is no
    /// error here, since it is only a try.
    pub fn shrink(
        &self,
        pool: &mut Pool,
        schedule: Schedule,
        mut best: Finding,
        keep: Keep,
    ) -> Result<Finding> {
        if let Some(smaller) = self.at_smaller_size(pool, schedule, best.origin.size - 1)? {
            best = smaller;
            keep(&best)?;
        }
        if self.jury.has_validator() { self.edit_down(pool, best, keep) } else { Ok(best) }
    }

    fn at_smaller_size(
        &self,
        pool: &mut Pool,
        schedule: Schedule,
        largest: usize,
    ) -> Result<Option<Finding>> {
        let rounds = largest.saturating_mul(SEEDS_PER_SIZE).min(MOST_TRIES);
        let again =
            Schedule { seed: schedule.seed.wrapping_add(schedule.rounds as u64), rounds, largest };
        let progress = Progress::new("trying smaller sizes", rounds);
        let found = pool.find_first(rounds, |runner, index| {
            progress.advance();
            self.try_generated(runner, again.round(index)).ok().flatten()
        })?;
        Ok(found.map(|(_, finding)| finding))
    }

    fn edit_down(&self, pool: &mut Pool, mut best: Finding, keep: Keep) -> Result<Finding> {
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
                    .filter(|finding| finding.judgement.verdict == verdict)
            })?;
            let Some((index, smaller)) = found else { break };
            best = Finding { is_edited: true, ..smaller };
            keep(&best)?;
            tries += index + 1 + cost_of_success;
            resume_at = (skipped + index) % count;
        }
        Ok(best)
    }
}
