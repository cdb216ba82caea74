//! The JUnit report: a suite for each problem. What exits 1 is a failure, and what exits 2 an error.

use super::ProblemRecord;
use crate::model::{Outcome, Verdict};
use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use std::time::Duration;

fn test_case(
    problem: &str,
    name: &str,
    verdict: Verdict,
    message: &str,
    details: &str,
) -> TestCase {
    let mut status = match verdict.outcome() {
        _ if verdict == Verdict::Skipped => TestCaseStatus::skipped(),
        Outcome::Success => TestCaseStatus::success(),
        Outcome::SolutionFailed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Outcome::Trouble => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    status.set_type(verdict.code()).set_message(message.lines().next().unwrap_or_default());
    status.set_description(if details.is_empty() { message } else { details });
    let mut case = TestCase::new(name, status);
    case.set_classname(problem);
    case
}

pub fn document(problems: &[ProblemRecord], elapsed: Duration) -> Result<String> {
    let mut report = Report::new("harness");
    report.set_time(elapsed);
    for problem in problems {
        let name = problem.name.as_str();
        let mut suite = TestSuite::new(name);
        suite.set_time(problem.cases.iter().map(|case| case.usage.wall).sum());
        // CI systems notice cases only, so a problem with none to show gets one.
        if let Some(blocker) = problem.blocker.as_ref().filter(|_| problem.cases.is_empty()) {
            suite.add_test_case(test_case(name, name, blocker.verdict, &blocker.message, ""));
        }
        for case in &problem.cases {
            let mut test = test_case(name, &case.name, case.verdict, &case.message, &case.details);
            test.set_time(case.usage.wall);
            suite.add_test_case(test);
        }
        report.add_test_suite(suite);
    }
    Ok(report.to_string()?)
}
