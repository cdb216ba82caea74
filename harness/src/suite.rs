//! Judges a list of problems: cases in parallel, results in order.

use crate::console::{self, Progress};
use crate::judge::{Blocker, Judge, Judgement};
use crate::model::{Case, Outcome, Verdict};
use crate::process::Pool;
use crate::report::Report;
use crate::text::shown;
use crate::workspace::Problem;
use anyhow::Result;
use std::ops::ControlFlow;

/// A problem with its judge, or the reason that it has none.
pub struct Entry<'a> {
    problem: &'a Problem,
    judge: Result<Judge<'a>, Blocker>,
}

impl<'a> Entry<'a> {
    /// Whether there is any point in building the problem's programs.
    pub fn is_worth_building(problem: &Problem) -> bool {
        problem.solution.is_ok() && !problem.cases.is_empty()
    }

    pub fn blocked(problem: &'a Problem, blocker: Blocker) -> Self {
        Self { problem, judge: Err(blocker) }
    }

    /// Calls `judge` only for a problem that is worth building.
    pub fn new(problem: &'a Problem, judge: impl FnOnce() -> Result<Judge<'a>, Blocker>) -> Self {
        let judge = match &problem.solution {
            Err(reason) => Err(Blocker::new(Verdict::JudgeError, reason)),
            Ok(_) if problem.cases.is_empty() => {
                let folder = shown(&problem.folder);
                Err(Blocker::new(
                    Verdict::NoCases,
                    format!("no cases in {folder}; add a pair such as 1.in and 1.out"),
                ))
            }
            Ok(_) => judge(),
        };
        Self { problem, judge }
    }
}

/// One unit of work: a case, or a whole problem that cannot be judged.
struct Step<'a> {
    entry: &'a Entry<'a>,
    case: Option<(usize, &'a Case)>,
}

pub fn run(
    entries: &[Entry],
    pool: &mut Pool,
    fail_fast: bool,
    mut report: Report,
) -> Result<Outcome> {
    let mut steps = Vec::new();
    for entry in entries {
        for note in &entry.problem.notes {
            console::note(format!("{}: {note}", entry.problem.name));
        }
        match entry.judge {
            Ok(_) => steps.extend(
                entry.problem.cases.iter().enumerate().map(|case| Step { entry, case: Some(case) }),
            ),
            Err(_) => steps.push(Step { entry, case: None }),
        }
    }

    let progress = Progress::new("judging", steps.len());
    let mut delivered = 0;
    pool.in_order(
        steps.len(),
        |runner, index| {
            let judgement = match (&steps[index].entry.judge, steps[index].case) {
                (Ok(judge), Some((_, case))) => judge.judge(runner, case),
                (Err(blocker), _) => Judgement::new(blocker.verdict, ""),
                (Ok(_), None) => unreachable!("a problem with a judge has a step for each case"),
            };
            progress.advance();
            let is_failure = judgement.verdict.outcome() == Outcome::SolutionFailed
                || judgement.verdict == Verdict::JudgeError;
            if fail_fast && is_failure {
                ControlFlow::Break(judgement)
            } else {
                ControlFlow::Continue(judgement)
            }
        },
        |index, judgement| {
            delivered += 1;
            let text = record(&mut report, &steps[index], judgement);
            if text.is_empty() { Ok(()) } else { progress.suspend(|| report.show(&text)) }
        },
    )?;
    drop(progress);
    for step in &steps[delivered..] {
        let text = record(&mut report, step, Judgement::new(Verdict::Skipped, ""));
        report.show(&text)?;
    }
    report.finish()
}

/// Returns the text to show.
fn record(report: &mut Report, step: &Step, judgement: Judgement) -> String {
    let (problem, blocker) = (step.entry.problem, step.entry.judge.as_ref().err());
    if step.case.is_none_or(|(index, _)| index == 0) {
        report.begin_problem(problem, blocker.cloned());
    }
    let mut text = String::new();
    if let Some((_, case)) = step.case {
        text = report.add_case(problem, case, judgement);
    } else if let Some(blocker) = blocker {
        // A solution that does not compile has no verdict on any case, but a broken pair of files
        // is trouble all the same.
        for case in &problem.cases {
            let fault = case
                .fault
                .as_ref()
                .or((blocker.verdict == Verdict::JudgeError).then_some(&blocker.message));
            if let Some(fault) = fault {
                text += &report.add_case(problem, case, Judgement::new(Verdict::JudgeError, fault));
            }
        }
    }
    if step.case.is_none_or(|(index, _)| index + 1 == problem.cases.len()) {
        text += &report.end_problem();
    }
    text
}
