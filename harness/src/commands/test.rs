//! `harness test`: selects problems and cases, builds, and judges.

use super::{Repeater, builder, settings_from, watch};
use crate::build::Builder;
use crate::cli::{Shard, TestArgs};
use crate::judge::Programs;
use crate::model::{Case, Outcome};
use crate::process::{Cancel, Pool};
use crate::report::Report;
use crate::suite::{self, Entry};
use crate::text::{inert, suggestion};
use crate::workspace::names::Pattern;
use crate::workspace::{Overrides, Problem, Solution, Workspace, archive};
use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, absolute};

/// One `test` command, which `--watch` carries out again and again.
pub struct Test<'a> {
    root: Option<&'a Path>,
    args: &'a TestArgs,
    overrides: Overrides,
    repeater: Repeater,
}

pub fn run(root: Option<&Path>, args: &TestArgs, repeater: Repeater) -> Result<Outcome> {
    let directory = args.directory.as_deref().map(archive::open).transpose()?;
    let solution = match (&args.solution, &args.command) {
        (Some(source), _) => Some(Solution::Source(absolute(source)?)),
        (_, Some(line)) => Some(Solution::Command(split(line)?)),
        _ => None,
    };
    let directory_path = directory.as_ref().map(|opened| opened.path.clone());
    let overrides =
        Overrides { directory: directory_path, solution, settings: settings_from(&args.judging)? };
    let test = Test { root, args, overrides, repeater };
    if args.watch {
        return watch::run(&test);
    }
    let (workspace, problems) = test.select()?;
    test.judge(&workspace, &builder(&workspace), &problems, Cancel::default())
}

fn split(line: &str) -> Result<Vec<String>> {
    let words =
        shlex::split(line).with_context(|| format!("--command `{line}`: a quote is not closed"))?;
    ensure!(!words.is_empty(), "--command is empty; give the command that runs the solution");
    Ok(words)
}

impl Test<'_> {
    pub fn select(&self) -> Result<(Workspace, Vec<Problem>)> {
        let workspace = Workspace::find(self.root)?;
        let mut problems = match self.names(&workspace)? {
            Some(names) => {
                names.iter().map(|name| workspace.problem(name, &self.overrides)).collect()
            }
            None => vec![workspace.loose_problem(self.loose_name(), &self.overrides)],
        };
        keep_matching_cases(&mut problems, &self.args.case)?;
        if let Some(shard) = self.args.shard {
            keep_shard(&mut problems, shard)?;
        }
        Ok((workspace, problems))
    }

    /// Whether the flags give both the cases and the solution, so that no problem is involved.
    fn is_loose(&self) -> bool {
        self.overrides.directory.is_some() && self.args.problems.is_empty() && !self.args.last
    }

    fn loose_name(&self) -> String {
        let typed = self.args.directory.as_deref().filter(|path| path.file_name().is_some());
        let path = typed.or(self.overrides.directory.as_deref());
        path.and_then(Path::file_name).map_or("cases".into(), |name| name.to_string_lossy().into())
    }

    fn names<'w>(&self, workspace: &'w Workspace) -> Result<Option<Vec<&'w str>>> {
        if self.is_loose() {
            ensure!(
                self.overrides.solution.is_some(),
                "-d gives the cases but not what to judge; add a problem's name, --solution FILE or -c CMD"
            );
            return Ok(None);
        }
        if self.args.last {
            return Ok(Some(vec![workspace.saved_last()?]));
        }
        let mut names = workspace.select(&self.args.problems)?;
        // A file named after a problem is meant for that one.
        let stem =
            self.args.solution.as_deref().and_then(Path::file_stem).and_then(|stem| stem.to_str());
        if let Some(stem) = stem.filter(|stem| self.args.problems.is_empty() && workspace.has(stem))
        {
            names.retain(|name| *name == stem);
        }
        Ok(Some(names))
    }

    pub fn judge(
        &self,
        workspace: &Workspace,
        builder: &Builder,
        problems: &[Problem],
        cancel: Cancel,
    ) -> Result<Outcome> {
        let repeat = |problem: &Problem, case: &Case| {
            self.repeater.test((!self.is_loose()).then_some(&problem.name), case)
        };
        let report = Report::new(self.args.format, self.args.verbose, problems, &repeat);
        let mut pool = Pool::new(self.args.judging.jobs.or(workspace.defaults.jobs), cancel);
        let buildable = problems.iter().filter(|problem| Entry::is_worth_building(problem));
        let targets = buildable.flat_map(|problem| Programs::targets(workspace, problem)).collect();
        let programs = Programs::build(builder, &mut pool, targets)?;
        let entry = |problem| Entry::new(problem, || programs.judge(workspace, problem));
        let entries: Vec<_> = problems.iter().map(entry).collect();
        suite::run(&entries, &mut pool, self.args.fail_fast, report)
    }
}

fn keep_matching_cases(problems: &mut Vec<Problem>, globs: &[String]) -> Result<()> {
    if globs.is_empty() {
        return Ok(());
    }
    let patterns: Vec<_> = globs.iter().map(|glob| Pattern::new(glob)).collect();
    let names =
        || problems.iter().flat_map(|problem| &problem.cases).map(|case| case.name.as_str());
    // A problem that could not be read may hold the case, and has to be reported either way.
    let is_unread = |problem: &Problem| problem.solution.is_err() && problem.cases.is_empty();
    let unmatched = patterns.iter().find(|pattern| !names().any(|name| pattern.matches(name)));
    if let Some(pattern) = unmatched.filter(|_| !problems.iter().any(is_unread)) {
        bail!(
            "no case matches `{}`{}",
            inert(pattern.as_str()),
            suggestion(pattern.as_str(), names())
        );
    }
    problems.retain_mut(|problem| {
        let was_unread = is_unread(problem);
        problem.cases.retain(|case| patterns.iter().any(|pattern| pattern.matches(&case.name)));
        was_unread || !problem.cases.is_empty()
    });
    Ok(())
}

/// Deals the cases out in turn. A problem without any is dealt as one, so one shard reports it.
fn keep_shard(problems: &mut Vec<Problem>, Shard { index, count }: Shard) -> Result<()> {
    let mut turns = (1..=count).cycle();
    let mut is_ours = || turns.next() == Some(index);
    problems.retain_mut(|problem| {
        if problem.cases.is_empty() {
            return is_ours();
        }
        problem.cases.retain(|_| is_ours());
        !problem.cases.is_empty()
    });
    ensure!(!problems.is_empty(), "shard {index}/{count} has no cases; use fewer shards");
    Ok(())
}
