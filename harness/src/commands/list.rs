//! `harness list`: one line for each problem.

use crate::console;
use crate::model::Outcome;
use crate::text::{counted, inert, shown};
use crate::workspace::{Overrides, Workspace};
use anyhow::Result;

pub fn run(workspace: &Workspace) -> Result<Outcome> {
    let names = workspace.names();
    if names.is_empty() {
        console::status("no problems yet; make one with `harness new NAME`");
    }
    let width = names.iter().map(|name| inert(name).chars().count()).max().unwrap_or(0);
    let mut outcome = Outcome::Success;
    for name in names {
        let problem = workspace.problem(name, &Overrides::default());
        let solution = problem
            .solution
            .as_ref()
            .err()
            .cloned()
            .or(problem.source().map(shown))
            .unwrap_or_default();
        if problem.solution.is_err() && !workspace.solutions_of(name).is_empty() {
            outcome = Outcome::Trouble;
        }
        let cases = counted(problem.cases.len(), "case");
        let url = problem.settings.url.as_ref().map(inert).unwrap_or_default();
        console::print(format!("{:width$}  {cases:>10}  {solution}  {url}", inert(name)))?;
    }
    Ok(outcome)
}
