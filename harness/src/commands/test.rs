//! `harness test`: selects problems and cases, builds, and judges.

use super::repeat::Repeater;
use crate::build::Builder;
use crate::cli::{Shard, TestArgs, flag_words};
use crate::folder::archive;
use crate::model::{Case, Outcome};
use crate::names::Pattern;
use crate::process::{Cancel, Pool};
use crate::programs::{self, Programs};
use crate::report;
use crate::suite::{self, Entry, Suite};
use crate::text::{escape_control, suggestion};
use crate::workspace::{Overrides, Problem, Solution, Submission, Workspace};
use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, absolute};
use std::time::Instant;

/// One `test` command, which `--watch` carries out again and again.
pub struct Test<'a> {
    root: Option<&'a Path>,
    args: &'a TestArgs,
    overrides: Overrides,
    repeater: Repeater,
    /// Keeps a zip from `-d` unpacked.
    _directory: Option<archive::Opened>,
}

fn split(line: &str) -> Result<Vec<String>> {
    let words =
        shlex::split(line).with_context(|| format!("--command `{line}`: a quote is not closed"))?;
    ensure!(!words.is_empty(), "--command is empty; give the command that runs the solution");
    Ok(words)
}

impl<'a> Test<'a> {
    pub fn new(root: Option<&'a Path>, args: &'a TestArgs) -> Result<Self> {
        let directory = args.directory.as_deref().map(archive::open).transpose()?;
        let solution = match (&args.solution, &args.command) {
            (Some(source), _) => Some(Solution::Source(absolute(source)?)),
            (_, Some(line)) => Some(Solution::Command(split(line)?)),
            _ => None,
        };
        let overrides = Overrides {
            directory: directory.as_ref().map(|opened| opened.path.clone()),
            solution,
            settings: args.judging.settings()?,
        };
        let flags = [
            flag_words("--directory", args.directory.as_ref()),
            flag_words("--solution", args.solution.as_ref()),
            flag_words("--command", args.command.as_ref()),
            args.judging.words(),
        ];
        let repeater = Repeater::new(flags.concat(), root);
        Ok(Self { root, args, overrides, repeater, _directory: directory })
    }

    pub fn run(&self) -> Result<Outcome> {
        let workspace = self.workspace()?;
        let mut pool = self.pool(&workspace, Cancel::default());
        pool.runner().warm_up();
        let submissions = self.select(&workspace)?;
        self.judge(&workspace, &programs::builder(&workspace), &submissions, &mut pool)
    }

    pub fn workspace(&self) -> Result<Workspace> {
        Workspace::find(self.root)
    }

    pub fn pool(&self, workspace: &Workspace, cancel: Cancel) -> Pool {
        Pool::new(self.args.judging.jobs.or(workspace.defaults.jobs), cancel)
    }

    pub fn select(&self, workspace: &Workspace) -> Result<Vec<Submission>> {
        let mut submissions = if self.is_loose() {
            let solution = self.overrides.solution.clone().context(
                "-d gives the cases but not what to judge; add a problem's name, --solution FILE or -c CMD",
            )?;
            let problem = workspace.loose_problem(&self.loose_name(), &self.overrides);
            vec![Submission { problem, solution: Ok(solution) }]
        } else {
            let names = self.names(workspace)?;
            names.iter().map(|name| workspace.submission(name, &self.overrides)).collect()
        };
        keep_matching_cases(&mut submissions, &self.args.case)?;
        if let Some(shard) = self.args.shard {
            keep_shard(&mut submissions, shard)?;
        }
        Ok(submissions)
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

    fn names<'w>(&self, workspace: &'w Workspace) -> Result<Vec<&'w str>> {
        if self.args.last {
            return Ok(vec![workspace.saved_last()?]);
        }
        let mut names = workspace.select(&self.args.problems)?;
        // A file named after a problem is meant for that one.
        let stem =
            self.args.solution.as_deref().and_then(Path::file_stem).and_then(|stem| stem.to_str());
        if let Some(stem) = stem.filter(|stem| self.args.problems.is_empty() && workspace.has(stem))
        {
            names.retain(|name| *name == stem);
        }
        Ok(names)
    }

    pub fn judge(
        &self,
        workspace: &Workspace,
        builder: &Builder,
        submissions: &[Submission],
        pool: &mut Pool,
    ) -> Result<Outcome> {
        let repeat = |problem: &Problem, case: &Case| {
            self.repeater.test((!self.is_loose()).then_some(&problem.name), case)
        };
        let problems = submissions.iter().map(|submission| &submission.problem);
        let suite = Suite {
            report: report::new(self.args.format, self.args.verbose, problems.clone(), &repeat),
            out: Box::new(anstream::stdout()),
            fail_fast: self.args.fail_fast,
            started: Instant::now(),
        };
        let admitted: Vec<_> = submissions.iter().map(suite::admit).collect();
        let targets = admitted
            .iter()
            .flatten()
            .flat_map(|(task, solution)| programs::targets(workspace, task, solution));
        let programs = Programs::build(builder, pool, targets.collect())?;
        let judges = admitted
            .into_iter()
            .map(|one| one.and_then(|(task, solution)| programs.judge(workspace, task, solution)));
        let entries: Vec<_> =
            problems.zip(judges).map(|(problem, judge)| Entry { problem, judge }).collect();
        suite.run(&entries, pool)
    }
}

fn keep_matching_cases(submissions: &mut Vec<Submission>, globs: &[String]) -> Result<()> {
    if globs.is_empty() {
        return Ok(());
    }
    let patterns: Vec<_> = globs.iter().map(|glob| Pattern::new(glob)).collect();
    let names =
        || submissions.iter().flat_map(|one| &one.problem.cases).map(|case| case.name.as_str());
    // A problem that could not be read may hold the case, and has to be reported either way.
    let is_unread = |problem: &Problem| problem.task.is_err() && problem.cases.is_empty();
    let unmatched = patterns.iter().find(|pattern| !names().any(|name| pattern.matches(name)));
    if let Some(pattern) =
        unmatched.filter(|_| !submissions.iter().any(|one| is_unread(&one.problem)))
    {
        bail!(
            "no case matches `{}`{}",
            escape_control(pattern.as_str()),
            suggestion(pattern.as_str(), names()).unwrap_or_default()
        );
    }
    submissions.retain_mut(|Submission { problem, .. }| {
        let was_unread = is_unread(problem);
        problem.cases.retain(|case| patterns.iter().any(|pattern| pattern.matches(&case.name)));
        was_unread || !problem.cases.is_empty()
    });
    Ok(())
}

/// Deals the cases out in turn. A problem without any is dealt as one, so one shard reports it.
fn keep_shard(submissions: &mut Vec<Submission>, Shard { index, count }: Shard) -> Result<()> {
    let mut turns = (1..=count).cycle();
    let mut is_ours = || turns.next() == Some(index);
    submissions.retain_mut(|Submission { problem, .. }| {
        if problem.cases.is_empty() {
            return is_ours();
        }
        problem.cases.retain(|_| is_ours());
        !problem.cases.is_empty()
    });
    ensure!(!submissions.is_empty(), "shard {index}/{count} has no cases; use fewer shards");
    Ok(())
}
