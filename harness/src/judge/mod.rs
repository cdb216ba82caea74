//! Runs one solution on one case and grades the run. It knows no folder layout and shows no result.

mod batch;
mod call;
mod hints;
mod interactive;
mod judgement;
mod mismatch;
mod ruling;
mod trial;

pub use judgement::{Judgement, Refusal};
pub use trial::scratch_copy;

use crate::model::{Case, Verdict};
use crate::os::Program;
use crate::process::Runner;
use crate::task::{Grader, Protocol, Task};
use anyhow::Result;
use std::collections::HashMap;
use std::path::Path;
use trial::Trial;

pub struct Judge<'a> {
    task: &'a Task,
    solution: Program,
    /// The grader's programs, by their sources.
    jury: HashMap<&'a Path, Program>,
}

impl<'a> Judge<'a> {
    pub fn new(task: &'a Task, solution: Program, jury: HashMap<&'a Path, Program>) -> Self {
        Self { task, solution: solution.with_thread_stacks(task.limits.stack()), jury }
    }

    /// Whatever keeps the case from being judged is its `JE`.
    pub fn judge(&self, runner: &mut Runner, case: &Case) -> Judgement {
        if let Some(error) = &case.error {
            return Judgement::new(Verdict::JudgeError, error);
        }
        let mut judgement = Trial::new(self, case)
            .and_then(|trial| grade(runner, &trial))
            .unwrap_or_else(|error| Judgement::new(Verdict::JudgeError, format!("{error:#}")));
        if judgement.verdict == Verdict::Accepted {
            judgement.evidence.hints.clear();
            return judgement;
        }
        hints::add_from_files(&mut judgement, case);
        if judgement.verdict == Verdict::RuntimeError && hints::panicked_in_library(&judgement) {
            judgement.evidence.hints.extend(self.locate_panic(runner, case));
        }
        judgement
    }

    /// Runs the case again with a backtrace. Printing one takes enough time and memory to change a
    /// verdict, so the first run has none.
    fn locate_panic(&self, runner: &mut Runner, case: &Case) -> Option<String> {
        if !self.task.build.debug {
            return Some(
                "the panic is inside a library; --debug finds the solution's own line".into(),
            );
        }
        let solution = self.solution.clone().with_env("RUST_BACKTRACE", "1");
        let limits = self.task.limits.for_jury();
        let trial = Trial { solution: &solution, limits, ..Trial::new(self, case).ok()? };
        hints::own_line(&grade(runner, &trial).ok()?)
    }
}

fn grade(runner: &mut Runner, trial: &Trial) -> Result<Judgement> {
    match &trial.task.grader {
        Grader::Batch(check) => batch::judge(runner, trial, check),
        Grader::KattisInteractor { interactor, flags } => {
            interactive::judge(runner, trial, interactor, &Protocol::Kattis(flags.clone()), None)
        }
        Grader::TestlibInteractor { interactor, then } => {
            interactive::judge(runner, trial, interactor, &Protocol::Testlib, Some(then))
        }
    }
}
