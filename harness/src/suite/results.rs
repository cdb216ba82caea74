//! Finished results, and the verdicts that follow from them.

use crate::judge::{Judgement, Refusal};
use crate::model::{Case, Outcome, Usage, Verdict};
use crate::workspace::Problem;
use anyhow::Result;
use std::path::PathBuf;
use std::time::Duration;

pub struct ProblemResult<'a> {
    pub problem: &'a Problem,
    /// The problem's notes, and the first one that a case raised.
    pub notes: Vec<String>,
    pub refusal: Option<Refusal>,
    pub cases: Vec<CaseResult<'a>>,
}

/// A judgement without its evidence, which is too large to keep for every case.
pub struct CaseResult<'a> {
    pub case: &'a Case,
    pub verdict: Verdict,
    pub message: String,
    pub usage: Usage,
    pub kept: Option<[PathBuf; 2]>,
}

impl ProblemResult<'_> {
    /// The refusal's verdict, if there is one, and then each case's.
    pub fn verdicts(&self) -> impl Iterator<Item = Verdict> {
        let refusal = self.refusal.as_ref().map(|refusal| refusal.verdict);
        refusal.into_iter().chain(self.cases.iter().map(|case| case.verdict))
    }

    pub fn verdict(&self) -> Verdict {
        self.verdicts().find(|&verdict| verdict != Verdict::Accepted).unwrap_or(Verdict::Accepted)
    }
}

/// A run that judged nothing is no success.
pub fn outcome(problems: &[ProblemResult]) -> Outcome {
    let verdicts = problems.iter().flat_map(ProblemResult::verdicts);
    verdicts.map(Verdict::outcome).max().unwrap_or(Outcome::Error)
}

/// Renders results, which it is given in order. Each method returns the text to show at once.
pub trait Report: Send {
    /// `problem` holds the earlier cases only.
    fn case(&mut self, problem: &ProblemResult, case: &Case, judgement: &Judgement) -> String;

    fn problem(&mut self, problem: &ProblemResult) -> String;

    fn end(&mut self, problems: &[ProblemResult], elapsed: Duration) -> Result<String>;
}
