//! The lines of the report for people. Passing problems get one each, so that failures stand out.

use super::{CaseRecord, ProblemRecord};
use crate::console::{BAD, FAINT, GOOD, WARNING};
use crate::model::{Outcome, Verdict, readable};
use crate::text::counted;
use anstyle::Style;
use std::collections::BTreeMap;
use std::time::Duration;

fn style(verdict: Verdict) -> Style {
    match verdict.outcome() {
        _ if verdict == Verdict::Skipped => FAINT,
        Outcome::Success => GOOD.bold(),
        Outcome::SolutionFailed => BAD.bold(),
        Outcome::Trouble => WARNING.bold(),
    }
}

fn badge(verdict: Verdict) -> String {
    let style = style(verdict);
    format!("{style}{verdict:3}{style:#}")
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect()
}

pub fn case(problem: &str, case: &CaseRecord, details: &str) -> String {
    let mut line = format!("{} {problem} {}", badge(case.verdict), case.name);
    if !case.usage.wall.is_zero() {
        line += &format!("  {FAINT}{}, {}{FAINT:#}", readable(case.usage.cpu), case.usage.memory);
    }
    match details {
        "" => {
            format!("{line}  {}", case.message.lines().next().unwrap_or_default())
                .trim_end()
                .to_owned()
                + "\n"
        }
        _ => format!("{line}\n{}\n", indented(details)),
    }
}

pub fn problem(problem: &ProblemRecord, name_width: usize) -> String {
    let (verdict, name) = (problem.verdict(), &problem.name);
    if let Some(blocker) = &problem.blocker {
        return format!("{} {name}\n{}\n", badge(verdict), indented(&blocker.message));
    }
    let accepted = problem.cases.iter().filter(|case| case.verdict == Verdict::Accepted).count();
    let score = format!("{accepted}/{}", problem.cases.len());
    let mut line = format!("{} {name:name_width$}  {score:>7}", badge(verdict));
    let usages =
        || problem.cases.iter().map(|case| case.usage).filter(|usage| !usage.wall.is_zero());
    if let Some((cpu, memory)) =
        usages().map(|usage| usage.cpu).max().zip(usages().map(|usage| usage.memory).max())
    {
        line += &format!("  {FAINT}at most {}, {memory}{FAINT:#}", readable(cpu));
    }
    line + "\n"
}

pub fn summary(problems: &[ProblemRecord], elapsed: Duration) -> String {
    let mut counts: BTreeMap<Verdict, usize> = BTreeMap::new();
    for problem in problems {
        // A blocker counts once, however many cases it stands for.
        for verdict in
            problem.verdicts().take(if problem.blocker.is_some() { 1 } else { usize::MAX })
        {
            *counts.entry(verdict).or_default() += 1;
        }
    }
    let counted_verdict =
        |(&verdict, count)| format!("{}{count} {verdict}{:#}", style(verdict), style(verdict));
    let counts: Vec<String> = counts.iter().map(counted_verdict).collect();
    format!(
        "\n{} in {} ({})\n",
        counts.join(", "),
        counted(problems.len(), "problem"),
        readable(elapsed)
    )
}
