//! `harness run`: builds a solution and becomes it, so its streams, signals and exit are its own.

use crate::build::Target;
use crate::cli::RunArgs;
use crate::model::Outcome;
use crate::process::{Cancel, Pool};
use crate::programs::{Programs, builder, solution_target};
use crate::settings::Settings;
use crate::task::{BuildOptions, Limits};
use crate::text::display_path;
use crate::workspace::Workspace;
use crate::{console, os};
use anyhow::{Context, Result, anyhow};

pub fn run(workspace: &Workspace, args: &RunArgs) -> Result<Outcome> {
    let flags = Settings { debug: args.debug.then_some(true), ..Settings::default() };
    let settings = workspace.describe(&args.name, flags)?.settings;
    let source = workspace.solution_of(&args.name)?;
    let target = Target {
        for_debugger: args.debug,
        ..solution_target(workspace, source, BuildOptions::resolve(&settings))
    };
    let builder = builder(workspace);
    let programs =
        Programs::build(&builder, &mut Pool::new(None, Cancel::default()), vec![target.clone()])?;
    let stack = Limits::resolve(&settings).stack();
    let program = match programs.solution(&target) {
        Ok(built) => built.program.clone().with_thread_stacks(stack),
        Err(refusal) => {
            console::error(&anyhow!("{} {}\n{}", refusal.verdict, args.name, refusal.message));
            return Ok(refusal.verdict.outcome());
        }
    };
    builder.finish_keeping_builds();
    Err(os::replace_process(&program, stack))
        .with_context(|| format!("cannot start {}", display_path(&program.argv[0])))
}
