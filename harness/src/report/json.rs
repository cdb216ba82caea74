//! The JSON report. Its types are its own, so that no change elsewhere can alter the format.

use super::Details;
use crate::suite::{CaseResult, ProblemResult};
use crate::text::escape_control;
use anyhow::Result;
use serde::Serialize;
use std::time::Duration;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    problems: Vec<Problem<'a>>,
}

#[derive(Serialize)]
struct Problem<'a> {
    name: String,
    verdict: &'static str,
    message: &'a str,
    notes: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    cases_from: Option<&'a str>,
    cases: Vec<Case<'a>>,
}

#[derive(Serialize)]
struct Case<'a> {
    name: &'a str,
    verdict: &'static str,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    message: &'a str,
    details: &'a str,
    output_path: Option<String>,
    stderr_path: Option<String>,
}

fn case<'a>(case: &'a CaseResult, details: &'a str) -> Case<'a> {
    let milliseconds = |time: Duration| time.as_micros() as f64 / 1000.0;
    let kept = |index: usize| Some(case.kept.as_ref()?[index].display().to_string());
    Case {
        name: &case.case.name,
        verdict: case.verdict.code(),
        cpu_ms: milliseconds(case.usage.cpu),
        wall_ms: milliseconds(case.usage.wall),
        memory_kib: case.usage.memory.0 >> 10,
        message: &case.message,
        details,
        output_path: kept(0),
        stderr_path: kept(1),
    }
}

fn problem<'a, 'd: 'a>(problem: &'a ProblemResult, details: &mut Details<'d>) -> Problem<'a> {
    Problem {
        name: escape_control(&problem.problem.name),
        verdict: problem.verdict().code(),
        message: problem.refusal.as_ref().map_or("", |refusal| &refusal.message),
        notes: &problem.notes,
        cases_from: problem.problem.place.origin.as_deref().filter(|_| !problem.cases.is_empty()),
        cases: problem.cases.iter().zip(details).map(|(one, details)| case(one, details)).collect(),
    }
}

pub fn document(problems: &[ProblemResult], mut details: Details, _: Duration) -> Result<String> {
    let problems = problems.iter().map(|result| problem(result, &mut details)).collect();
    let document = Document { version: 1, problems };
    Ok(serde_json::to_string(&document)? + "\n")
}
