//! `harness check`: judges a lone copy of the solution, built as the judge will build it.

use super::repeat::Repeater;
use crate::build::{Built, Target};
use crate::cli::{CheckArgs, flag_words};
use crate::console;
use crate::judge::Refusal;
use crate::model::{Bytes, Case, Outcome, Verdict};
use crate::os::{Program, TempDir};
use crate::process::{Cancel, Pool, find_executable};
use crate::programs::{Programs, builder, grader_targets, solution_target};
use crate::report::{self, Format};
use crate::suite::{self, Entry, Kept, Suite};
use crate::text::{display_path, escape_control};
use crate::workspace::{Problem, Workspace};
use anyhow::{Context, Error, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

pub fn run(workspace: &Workspace, args: &CheckArgs, root: Option<&Path>) -> Result<Outcome> {
    let subject = super::subject(workspace, &args.subject)?;
    let problem = workspace.problem(&subject, &args.judging.settings()?.into());
    let task = &problem.task.clone().map_err(Error::msg)?;
    let source = workspace.source_of(&subject)?;
    let text = fs::read(source).with_context(|| format!("cannot read {}", display_path(source)))?;
    let repeater = Repeater::new(
        [flag_words("--rustc", args.rustc.as_ref()), args.judging.words()].concat(),
        root,
    );
    let repeat = |problem: &Problem, _: &Case| repeater.check(&problem.name);
    let suite = Suite {
        report: report::new(Format::Human, false, [&problem], &repeat),
        out: if args.print { Box::new(anstream::stderr()) } else { Box::new(anstream::stdout()) },
        fail_fast: false,
        started: Instant::now(),
    };

    // The copy is dropped before the builder, whose cache then removes the build of a missing file.
    let builder = builder(workspace);
    let empty = TempDir::new()?;
    let copy = empty.path().join(source.file_name().unwrap_or_default());
    fs::write(&copy, &text).with_context(|| format!("cannot write {}", display_path(&copy)))?;
    let target = Target {
        rustc: args.rustc.as_deref().map(|rustc| compiler(workspace, rustc, source)).transpose()?,
        copy_of: Some(source.into()),
        ..solution_target(workspace, &copy, &task.build)
    };
    let mut pool = Pool::new(args.judging.jobs.or(workspace.defaults.jobs), Cancel::default());
    let targets = grader_targets(task).chain([target.clone()]).collect();
    let programs = Programs::build(&builder, &mut pool, targets)?;

    let (size, limit) = (Bytes(text.len() as u64), task.limits.source);
    let solution = match programs.solution(&target) {
        _ if size > limit => Err(unfit(format!(
            "{} has {} bytes, and the judge takes {} ({limit}); shorten it, or raise `source_limit`",
            display_path(source),
            size.0,
            limit.0
        ))),
        Ok(built) => self_contained(built, &copy),
        Err(Refusal { verdict, message }) => {
            let message = message.replace(&display_path(&copy), &display_path(source));
            Err(Refusal::new(
                verdict,
                format!("a lone copy of {} does not build:\n{message}", display_path(source)),
            ))
        }
    };
    let judge = programs.judge_of(task, solution);
    let judge = judge.and_then(|judge| suite::ensure_cases(&problem).map(|()| judge));
    let outcome =
        suite.run(&[Entry { problem: &problem, judge }], &Kept::new(workspace), &mut pool)?;

    let answer = match outcome {
        Outcome::Success => {
            format!("{} is ready to submit ({size} of {limit})", display_path(source))
        }
        Outcome::SolutionFailed => format!("{} is not ready to submit", display_path(source)),
        Outcome::Error => format!("{} could not be checked in full", display_path(source)),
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
    let is_rust = workspace.languages.of(source).is_some_and(|language| language.uses_rustc);
    ensure!(is_rust, "--rustc is for Rust, which {} is not", display_path(source));
    find_executable(rustc.as_os_str(), &std::env::current_dir()?).with_context(|| {
        format!(
            "--rustc {}: no such executable; give the path of a Rust compiler",
            display_path(rustc)
        )
    })
}

/// The judge would answer with a compile error.
fn unfit(reason: String) -> Refusal {
    Refusal::new(Verdict::CompileError, reason)
}

/// An absolute path, or a variable that is set here, lets even a lone copy compile.
fn self_contained(built: &Built, copy: &Path) -> Result<Program, Refusal> {
    let others: Vec<String> =
        built.reads.files.iter().filter(|file| *file != copy).map(display_path).collect();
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
            escape_control(name)
        )));
    }
    Ok(built.program.clone())
}
