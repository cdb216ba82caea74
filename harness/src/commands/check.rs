//! `harness check`: judges a lone copy of the solution, built as the judge will build it.

use super::{Repeater, builder, settings_from};
use crate::build::{Built, Target};
use crate::cli::CheckArgs;
use crate::console;
use crate::judge::{Blocker, Programs, solution_target};
use crate::model::{Bytes, Case, Outcome, Verdict};
use crate::process::{Cancel, Pool, Program, TempDir, find_executable};
use crate::report::{Format, Report};
use crate::suite::{self, Entry};
use crate::text::{inert, shown};
use crate::workspace::{Problem, Workspace};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};

pub fn run(workspace: &Workspace, args: &CheckArgs, repeater: &Repeater) -> Result<Outcome> {
    let (problem, source) = workspace.sound_problem(&args.name, settings_from(&args.judging)?)?;
    let settings = &problem.settings;
    let text = fs::read(&source).with_context(|| format!("cannot read {}", shown(&source)))?;
    let repeat = |problem: &Problem, _: &Case| repeater.check(&problem.name);
    let report = Report::new(Format::Human, false, std::slice::from_ref(&problem), &repeat);

    // The folder goes before the builder does, which then forgets the copy's build.
    let builder = builder(workspace);
    let empty = TempDir::new()?;
    let copy = empty.path().join(source.file_name().unwrap_or_default());
    fs::write(&copy, &text).with_context(|| format!("cannot write {}", shown(&copy)))?;
    let target = Target {
        rustc: args
            .rustc
            .as_deref()
            .map(|rustc| compiler(workspace, rustc, &source))
            .transpose()?,
        copy_of: Some(source.clone()),
        ..solution_target(workspace, &copy, settings)
    };
    let mut pool = Pool::new(settings.jobs, Cancel::default());
    let targets = Programs::jury_targets(settings).chain([target.clone()]).collect();
    let programs = Programs::build(&builder, &mut pool, targets)?;

    let (size, limit) = (Bytes(text.len() as u64), settings.source_size());
    let solution = match programs.solution(&target) {
        _ if size > limit => Err(unfit(format!(
            "{} has {} bytes, and the judge takes {} ({limit}); shorten it, or raise `source_limit`",
            shown(&source),
            size.0,
            limit.0
        ))),
        Ok(built) => self_contained(built, &copy),
        Err(Blocker { verdict, message }) => {
            let message = message.replace(&shown(&copy), &shown(&source));
            Err(Blocker::new(
                verdict,
                format!("a lone copy of {} does not build:\n{message}", shown(&source)),
            ))
        }
    };
    let judge = programs.judge_of(solution, settings);
    let entry = match judge {
        Ok(judge) => Entry::new(&problem, || Ok(judge)),
        Err(blocker) => Entry::blocked(&problem, blocker),
    };
    let outcome = suite::run(
        &[entry],
        &mut pool,
        false,
        if args.print { report.on_stderr() } else { report },
    )?;

    let answer = match outcome {
        Outcome::Success => format!("{} is ready to submit ({size} of {limit})", shown(&source)),
        Outcome::SolutionFailed => format!("{} is not ready to submit", shown(&source)),
        Outcome::Trouble => format!("{} could not be checked in full", shown(&source)),
    };
    if !args.print {
        console::print(answer)?;
    } else {
        console::status(answer);
        if outcome == Outcome::Success {
            console::print_bytes(&text)?;
        }
    }
    Ok(outcome)
}

fn compiler(workspace: &Workspace, rustc: &Path, source: &Path) -> Result<PathBuf> {
    let is_rust = workspace.languages.of(source).is_some_and(|language| language.is_rust());
    ensure!(is_rust, "--rustc is for Rust, which {} is not", shown(source));
    find_executable(rustc.as_os_str(), &std::env::current_dir()?).with_context(|| {
        format!("--rustc {}: no such executable; give the path of a Rust compiler", shown(rustc))
    })
}

/// The judge would answer with a compile error.
fn unfit(reason: String) -> Blocker {
    Blocker::new(Verdict::CompileError, reason)
}

/// An absolute path, or a variable that is set here, lets even a lone copy compile.
fn self_contained(built: &Built, copy: &Path) -> Result<Program, Blocker> {
    let others: Vec<String> =
        built.reads.files.iter().filter(|file| *file != copy).map(shown).collect();
    if !others.is_empty() {
        let others = others.join(", ");
        return Err(unfit(format!(
            "it needs a second file, which the judge lacks: {others}; paste it in"
        )));
    }
    let is_local = |name: &&String| *name != "ONLINE_JUDGE" && std::env::var_os(name).is_some();
    if let Some(name) = built.reads.variables.iter().find(is_local) {
        return Err(unfit(format!(
            "it reads the variable {} while compiling, which the judge lacks; unset it here",
            inert(name)
        )));
    }
    Ok(built.program.clone())
}
