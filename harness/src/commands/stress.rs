//! `harness stress`: hunts for a failing input, shrinks it, and saves it as a case.

use super::{Repeater, builder, settings_from};
use crate::cli::StressArgs;
use crate::console;
use crate::judge::Programs;
use crate::model::{Case, Outcome, Verdict, readable};
use crate::process::{Cancel, Pool};
use crate::report;
use crate::stress::{Failure, Hunt, Jury, Schedule};
use crate::text::{counted, shown};
use crate::workspace::{CaseTexts, Changes, Content, Existing, Problem, Role, Workspace};
use anyhow::{Result, bail, ensure};
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::time::Instant;

pub fn run(workspace: &Workspace, args: &StressArgs, repeater: &Repeater) -> Result<Outcome> {
    let (problem, _) = workspace.sound_problem(&args.name, settings_from(&args.judging)?)?;
    let (name, settings) = (&args.name, &problem.settings);
    workspace.ensure_plain(name)?;
    let folder = shown(&problem.folder);
    ensure!(
        workspace.program(name, Role::Generator)?.is_some(),
        "`{name}` has no generator; add one such as {folder}/generator.rs, which is run as `generator SEED SIZE` and prints an input"
    );
    ensure!(
        settings.is_interactive()
            || settings.checks_without_expected()
            || workspace.program(name, Role::Reference)?.is_some(),
        "`{name}` has no reference; add a slow, plainly right solution such as {folder}/reference.rs, \
         or a checker with `needs_expected = false`"
    );

    let (builder, mut pool) = (builder(workspace), Pool::new(settings.jobs, Cancel::default()));
    let mut roles = vec![Role::Generator, Role::Validator];
    roles.extend((!settings.is_interactive()).then_some(Role::Reference));
    let targets = Programs::targets(workspace, &problem);
    let (jury, programs) =
        Jury::build(workspace, &builder, &mut pool, name, settings, &roles, targets)?;
    let judge = match programs.judge(workspace, &problem) {
        Ok(judge) => judge,
        Err(blocker) if blocker.verdict == Verdict::CompileError => {
            console::print(format!("{} {name}\n{}", blocker.verdict, blocker.message))?;
            return Ok(Outcome::SolutionFailed);
        }
        Err(blocker) => bail!("{}", blocker.message),
    };

    // Nine digits leave room for the later rounds in a generator's 32-bit integer.
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000_000);
    let schedule = Schedule { seed, rounds: args.runs.get(), largest: args.max_size.get() };
    let (started, hunt) = (Instant::now(), Hunt { judge: &judge, jury: &jury });
    let Some((round, failure)) = hunt.search(&mut pool, schedule)? else {
        let rounds = counted(schedule.rounds, "round");
        let sizes = format!("sizes 1 to {}", schedule.round(schedule.rounds - 1).size);
        console::print(format!(
            "AC  {name}: {rounds} passed, {sizes}, --seed {seed} ({})",
            readable(started.elapsed())
        ))?;
        return Ok(Outcome::Success);
    };
    console::status(format!(
        "{} in round {} (`{}`); shrinking",
        failure.judgement.verdict,
        round + 1,
        failure.origin
    ));
    let failure = hunt.shrink(&mut pool, schedule, failure)?;

    let case = save(&problem, &failure, args.force)?;
    let shown_case =
        report::single_case(&problem, &case, &failure.judgement, &repeater.test(Some(name), &case));
    anstream::stdout().write_all(shown_case.as_bytes())?;
    let edits = if failure.is_edited { ", then edited down" } else { "" };
    console::print(format!(
        "found with --seed {seed}: `{}`{edits}\nsaved as {}",
        failure.origin,
        shown(&case.input)
    ))?;
    Ok(Outcome::SolutionFailed)
}

/// Under the seed's name, or the next one that is free or already holds this very case.
fn save(problem: &Problem, failure: &Failure, force: bool) -> Result<Case> {
    let texts = CaseTexts {
        input: Content::Bytes(failure.input.clone()),
        expected: failure.expected.clone().map(Content::Bytes),
    };
    let mut copy = 1;
    loop {
        let suffix = if copy == 1 { String::new() } else { format!("-{copy}") };
        let name = format!("stress/seed-{}{suffix}", failure.origin.seed);
        let old = problem.cases.iter().find(|case| case.name == name);
        if force || old.is_none_or(|old| !texts.conflict_with(old)) {
            let mut changes = Changes::default();
            changes.write_case(
                &problem.folder,
                &name,
                old,
                texts,
                Existing::Refuse.unless(force),
            )?;
            changes.apply()?;
            let input = old
                .map_or_else(|| problem.folder.join(format!("{name}.in")), |old| old.input.clone());
            return Ok(Case::new(name, input, None));
        }
        copy += 1;
    }
}
