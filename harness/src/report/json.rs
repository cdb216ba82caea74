//! The JSON report. Its types are its own, so that no change elsewhere can alter the format.

use super::{CaseRecord, ProblemRecord};
use serde::Serialize;
use std::time::Duration;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    problems: Vec<Problem<'a>>,
}

#[derive(Serialize)]
struct Problem<'a> {
    name: &'a str,
    verdict: &'static str,
    message: &'a str,
    notes: &'a [String],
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
}

fn case(case: &CaseRecord) -> Case<'_> {
    let milliseconds = |time: Duration| time.as_micros() as f64 / 1000.0;
    Case {
        name: &case.name,
        verdict: case.verdict.code(),
        cpu_ms: milliseconds(case.usage.cpu),
        wall_ms: milliseconds(case.usage.wall),
        memory_kib: case.usage.memory.0 >> 10,
        message: &case.message,
        details: &case.details,
    }
}

fn problem(problem: &ProblemRecord) -> Problem<'_> {
    Problem {
        name: &problem.name,
        verdict: problem.verdict().code(),
        message: problem.blocker.as_ref().map_or("", |blocker| &blocker.message),
        notes: &problem.notes,
        cases: problem.cases.iter().map(case).collect(),
    }
}

pub fn document(problems: &[ProblemRecord]) -> serde_json::Result<String> {
    let document = Document { version: 1, problems: problems.iter().map(problem).collect() };
    Ok(serde_json::to_string(&document)? + "\n")
}
