//! One module for each command. They join the layers below, and nothing below knows of them.

mod add;
mod check;
mod import;
mod init;
mod list;
mod listen;
mod new;
mod repeat;
mod run;
mod stress;
mod test;
mod watch;

use crate::build::Builder;
use crate::cli::{Cli, Command, Invocation, JudgingArgs};
use crate::console;
use crate::model::Outcome;
use crate::settings::Settings;
use crate::workspace::Workspace;
use anyhow::Result;
use clap::CommandFactory;
use repeat::Repeater;
use std::path::absolute;

pub fn run(Invocation { command, root, verdict_flags }: Invocation) -> Result<Outcome> {
    let root = root.as_deref();
    let repeater = Repeater::new(verdict_flags);
    let workspace = || Workspace::require(root);
    let done = |()| Outcome::Success;
    match command {
        Command::Test(args) => test::run(root, &args, repeater),
        Command::Run(args) => run::run(&workspace()?, &args),
        Command::Stress(args) => stress::run(&workspace()?, &args, &repeater),
        Command::Check(args) => check::run(&workspace()?, &args, &repeater),
        Command::List => list::run(&workspace()?),
        Command::Init(args) => init::run(root, args.force).map(done),
        Command::New(args) => new::run(&workspace()?, &args).map(done),
        Command::Add(args) => add::run(&workspace()?, &args).map(done),
        Command::Import(args) => import::run(&workspace()?, &args).map(done),
        Command::Listen(args) => listen::run(&workspace()?, &args).map(done),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "harness", &mut script);
            console::print_bytes(&script).map(done)
        }
    }
}

fn builder(workspace: &Workspace) -> Builder<'_> {
    Builder::new(&workspace.root, workspace.exists, &workspace.languages)
}

/// The flags, as the strongest layer of settings.
fn settings_from(flags: &JudgingArgs) -> Result<Settings> {
    Ok(Settings {
        time_limit: flags.time_limit,
        memory_limit: flags.memory_limit,
        output_limit: flags.output_limit,
        compare: flags.compare,
        ignore_case: flags.ignore_case.then_some(true),
        tolerance: flags.tolerance,
        checker: flags.checker.as_ref().map(absolute).transpose()?.map(Into::into),
        interactor: flags.interactor.as_ref().map(absolute).transpose()?,
        protocol: flags.protocol,
        debug: flags.debug.then_some(true),
        jobs: flags.jobs,
        ..Settings::default()
    })
}
