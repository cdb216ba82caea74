//! `harness run`: builds a solution and becomes it, so its streams, signals and exit are its own.

use super::builder;
use crate::cli::RunArgs;
use crate::console;
use crate::judge::{Programs, solution_target};
use crate::model::Outcome;
use crate::process::{Cancel, Pool, os};
use crate::settings::Settings;
use crate::text::shown;
use crate::workspace::Workspace;
use anyhow::{Context, Result, anyhow};
use std::os::unix::process::CommandExt;

pub fn run(workspace: &Workspace, args: &RunArgs) -> Result<Outcome> {
    let flags = Settings { debug: args.debug.then_some(true), ..Settings::default() };
    let (problem, source) = workspace.sound_problem(&args.name, flags)?;
    let target = solution_target(workspace, &source, &problem.settings);
    let builder = builder(workspace);
    let programs =
        Programs::build(&builder, &mut Pool::new(None, Cancel::default()), vec![target.clone()])?;
    let stack = problem.settings.stack();
    let program = match programs.solution(&target) {
        Ok(built) => built.program.clone().with_thread_stacks(stack),
        Err(blocker) => {
            console::error(&anyhow!("{} {}\n{}", blocker.verdict, args.name, blocker.message));
            return Ok(blocker.verdict.outcome());
        }
    };
    os::set_stack(stack).context("cannot set the stack size")?;
    let error = program.command().exec();
    Err(error).with_context(|| format!("cannot start {}", shown(&program.argv[0])))
}
