//! `harness stress`: hunts for a failing input, saves it as a case, and shrinks it.

use super::repeat::Repeater;
use crate::cli::StressArgs;
use crate::folder::Role;
use crate::model::{Case, Outcome, Verdict, display_duration};
use crate::process::{Cancel, Pool};
use crate::programs::{self, Programs};
use crate::store::{CaseTexts, Changes, Content, Existing};
use crate::stress::{Finding, Hunt, Jury, Schedule, Search};
use crate::text::{counted, display_path};
use crate::workspace::{Problem, Solution, Workspace};
use crate::{console, report, suite};
use anyhow::{Error, Result, bail, ensure};
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::Path;
use std::time::Instant;

pub fn run(workspace: &Workspace, args: &StressArgs, root: Option<&Path>) -> Result<Outcome> {
    let subject = super::subject(workspace, &args.subject)?;
    let problem = workspace.problem(&subject, &args.judging.settings()?.into());
    let name = &problem.name;
    let task = &problem.task.clone().map_err(Error::msg)?;
    let solution = Solution::Source(workspace.source_of(&subject)?.into());
    Workspace::ensure_plain_folder(&problem.place.folder)?;
    suite::show_notes([&problem]);

    let mut roles = vec![Role::Generator, Role::Validator];
    roles.extend(task.grader.interactor().is_none().then_some(Role::Reference));
    let jury_targets = Jury::targets(workspace, &subject, &problem.place, &roles, &task.build)?;
    let folder = display_path(&problem.place.folder);
    ensure!(
        jury_targets.contains_key(&Role::Generator),
        "`{name}` has no generator; add one such as {folder}/generator.rs, which is run as `generator SEED SIZE` and prints an input"
    );
    ensure!(
        jury_targets.contains_key(&Role::Reference) || !task.grader.needs_expected(),
        "`{name}` has no reference; add a slow, plainly right solution such as {folder}/reference.rs, \
         or a checker with `needs_expected = false`"
    );

    let builder = programs::builder(workspace);
    let mut pool = Pool::new(args.judging.jobs.or(workspace.defaults.jobs), Cancel::default());
    let mut targets = programs::targets(workspace, task, &solution);
    targets.extend(jury_targets.values().cloned());
    let programs = Programs::build(&builder, &mut pool, targets)?;
    let jury = Jury::new(&programs, &jury_targets, task.limits, task.cleaning.usual)?;
    let judge = match programs.judge(workspace, task, &solution) {
        Ok(judge) => judge,
        Err(refusal) if refusal.verdict == Verdict::CompileError => {
            console::print(format!("{} {name}\n{}", refusal.verdict, refusal.message))?;
            return Ok(Outcome::SolutionFailed);
        }
        Err(refusal) => bail!("{}", refusal.message),
    };
    let is_inside = workspace.exists && problem.place.folder.starts_with(&workspace.root);
    let saver = Saver {
        root: if is_inside { &workspace.root } else { &problem.place.folder },
        problem: &problem,
        own: None,
    };
    hunt(
        &Hunt::new(&judge, &jury),
        &mut pool,
        args,
        saver,
        &Repeater::new(args.judging.words(), root),
    )
}

fn hunt(
    hunt: &Hunt,
    pool: &mut Pool,
    args: &StressArgs,
    mut saver: Saver,
    repeater: &Repeater,
) -> Result<Outcome> {
    // Nine digits leave room for the later rounds in a generator's 32-bit integer.
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000_000);
    let schedule = Schedule { seed, rounds: args.runs.get(), largest: args.max_size.get() };
    let (name, started) = (&saver.problem.name, Instant::now());
    let (round, finding) = match hunt.search(pool, schedule)? {
        Search::Found { round, finding } => (round, finding),
        Search::Passed { notes } => {
            notes.iter().for_each(|note| console::note(format!("{name}: {note}")));
            console::print(format!(
                "AC  {name}: {} passed, sizes 1 to {}, --seed {seed} ({})",
                counted(schedule.rounds, "round"),
                schedule.round(schedule.rounds - 1).size,
                display_duration(started.elapsed())
            ))?;
            return Ok(Outcome::Success);
        }
    };
    // Shrinking may be interrupted, so the best finding so far is always on disk.
    saver.save(&finding, false)?;
    let Finding { judgement, origin, .. } = &finding;
    console::status(format!(
        "{} in round {} (`{origin}`); shrinking",
        judgement.verdict,
        round + 1
    ));
    let finding =
        hunt.shrink(pool, schedule, finding, &mut |smaller| saver.save(smaller, false).map(drop))?;
    let case = saver.save(&finding, args.force)?;

    let shown = report::single_case(
        saver.problem,
        &case,
        &finding.judgement,
        &repeater.test(Some(name), &case),
    );
    anstream::stdout().write_all(shown.as_bytes())?;
    let edits = if finding.is_edited { ", then edited down" } else { "" };
    console::print(format!(
        "found with --seed {seed}: `{}`{edits}\nsaved as {}",
        finding.origin,
        display_path(&case.input)
    ))?;
    Ok(Outcome::SolutionFailed)
}

/// Keeps one finding among the problem's cases.
struct Saver<'a> {
    root: &'a Path,
    problem: &'a Problem,
    /// The case that the last save made, which the next one replaces.
    own: Option<Case>,
}

impl Saver<'_> {
    /// Saves under the seed's name, or the next one that is free or already holds this very case.
    fn save(&mut self, finding: &Finding, force: bool) -> Result<Case> {
        let texts = CaseTexts {
            input: Content::Bytes(finding.input.clone()),
            expected: finding.expected.clone().map(Content::Bytes),
        };
        let stem = format!("{}seed-{}", self.problem.place.stress_prefix, finding.origin.seed);
        let users_case = |name: &String| self.problem.cases.iter().find(|case| case.name == *name);
        let is_usable =
            |name: &String| force || users_case(name).is_none_or(|old| !texts.conflict_with(old));
        let mut names =
            [stem.clone()].into_iter().chain((2..).map(|copy| format!("{stem}-{copy}")));
        let name = names.find(is_usable).expect("names never run out");
        let old = users_case(&name);

        let mut changes = Changes::new(self.root);
        let mut existing = Existing::Refuse.unless(force);
        match self.own.take() {
            Some(own) if own.name == name => existing = Existing::Replace,
            Some(own) => {
                own.expected.into_iter().chain([own.input]).for_each(|file| changes.remove(file))
            }
            None => {}
        }
        changes.write_case(&self.problem.place.folder, &name, old, texts, existing)?;
        changes.apply()?;
        let path = |extension| self.problem.place.folder.join(format!("{name}.{extension}"));
        let new =
            Case::new(name.clone(), path("in"), finding.expected.as_ref().map(|_| path("out")));
        self.own = old.is_none().then(|| new.clone());
        Ok(old.cloned().unwrap_or(new))
    }
}
