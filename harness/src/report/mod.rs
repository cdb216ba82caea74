//! Shows results: for people, as JSON or as JUnit XML. It runs nothing and decides nothing.

mod details;
mod diff;
mod human;
mod json;
mod junit;

use details::details;

use crate::judge::{Blocker, Judgement};
use crate::model::{Case, Outcome, Usage, Verdict};
use crate::text::{inert, inert_lines};
use crate::workspace::Problem;
use anyhow::{Context, Result};
use std::io::Write;
use std::time::Instant;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
    Junit,
}

/// Makes the command that repeats one case of a problem.
pub type Repeat<'a> = &'a (dyn Fn(&Problem, &Case) -> String + Sync);

/// Takes results in order: a problem's beginning, its cases, its end.
pub struct Report<'a> {
    format: Format,
    is_verbose: bool,
    out: Box<dyn Write + Send>,
    repeat: Repeat<'a>,
    name_width: usize,
    started: Instant,
    problems: Vec<ProblemRecord>,
}

/// What is kept of a problem once it has been shown. All its text is inert.
struct ProblemRecord {
    name: String,
    notes: Vec<String>,
    blocker: Option<Blocker>,
    cases: Vec<CaseRecord>,
}

struct CaseRecord {
    name: String,
    verdict: Verdict,
    message: String,
    usage: Usage,
    /// For the formats that are written at the end.
    details: String,
}

impl ProblemRecord {
    fn verdicts(&self) -> impl Iterator<Item = Verdict> {
        let blocker = self.blocker.as_ref().map(|blocker| blocker.verdict);
        blocker.into_iter().chain(self.cases.iter().map(|case| case.verdict))
    }

    fn verdict(&self) -> Verdict {
        self.verdicts().find(|&verdict| verdict != Verdict::Accepted).unwrap_or(Verdict::Accepted)
    }
}

impl<'a> Report<'a> {
    pub fn new(format: Format, is_verbose: bool, problems: &[Problem], repeat: Repeat<'a>) -> Self {
        const WIDEST_COLUMN: usize = 40;
        let widths = problems.iter().map(|problem| problem.name.chars().count());
        Self {
            format,
            is_verbose,
            out: Box::new(anstream::stdout()),
            repeat,
            name_width: widths.filter(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0),
            started: Instant::now(),
            problems: Vec::new(),
        }
    }

    /// For when stdout carries something else.
    pub fn on_stderr(self) -> Self {
        Self { out: Box::new(anstream::stderr()), ..self }
    }

    pub fn begin_problem(&mut self, problem: &Problem, blocker: Option<Blocker>) {
        let notes = problem.notes.iter().map(inert_lines).collect();
        self.problems.push(ProblemRecord {
            name: inert(&problem.name),
            notes,
            blocker,
            cases: Vec::new(),
        });
    }

    /// Returns the text to show now, if any.
    pub fn add_case(&mut self, problem: &Problem, case: &Case, judgement: Judgement) -> String {
        /// Later failures of a problem get one line each.
        const DETAILED_FAILURES: usize = 5;
        let record = self.problems.last_mut().expect("a problem has begun");
        let is_failure = |verdict| !matches!(verdict, Verdict::Accepted | Verdict::Skipped);
        let repeats_blocker = record.blocker.is_some() && case.fault.is_none();
        let is_shown = !repeats_blocker && (self.is_verbose || is_failure(judgement.verdict));
        let earlier_failures = record.cases.iter().filter(|case| is_failure(case.verdict));
        let is_detailed = is_shown
            && (self.is_verbose
                || self.format != Format::Human
                || earlier_failures.take(DETAILED_FAILURES).count() < DETAILED_FAILURES);
        let details = match is_detailed {
            true => details(case, &judgement, &(self.repeat)(problem, case), self.is_verbose),
            false => String::new(),
        };
        let Judgement { verdict, message, usage, .. } = judgement;
        let mut case =
            CaseRecord { name: case.name.clone(), verdict, message, usage, details: String::new() };
        let mut shown = String::new();
        if self.format != Format::Human {
            case.details = anstream::adapter::strip_str(&details).to_string();
        } else if is_shown {
            shown = human::case(&record.name, &case, &details);
        }
        record.cases.push(case);
        shown
    }

    /// Returns the text to show now, if any.
    pub fn end_problem(&self) -> String {
        let record = self.problems.last().filter(|_| self.format == Format::Human);
        record.map(|record| human::problem(record, self.name_width)).unwrap_or_default()
    }

    pub fn show(&mut self, text: &str) -> Result<()> {
        self.out
            .write_all(text.as_bytes())
            .and_then(|()| self.out.flush())
            .context("cannot write the report")
    }

    pub fn finish(mut self) -> Result<Outcome> {
        let elapsed = self.started.elapsed();
        let text = match self.format {
            Format::Human => human::summary(&self.problems, elapsed),
            Format::Json => json::document(&self.problems)?,
            Format::Junit => junit::document(&self.problems, elapsed)?,
        };
        self.show(&text)?;
        let verdicts = self.problems.iter().flat_map(ProblemRecord::verdicts);
        Ok(verdicts.map(Verdict::outcome).max().unwrap_or(Outcome::Trouble))
    }
}

/// One judged case outside a run, as the report for people shows it.
pub fn single_case(problem: &Problem, case: &Case, judgement: &Judgement, repeat: &str) -> String {
    let Judgement { verdict, usage, .. } = *judgement;
    let record = CaseRecord {
        name: case.name.clone(),
        verdict,
        usage,
        message: String::new(),
        details: String::new(),
    };
    human::case(&inert(&problem.name), &record, &details(case, judgement, repeat, false))
}
