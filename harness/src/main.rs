//! A local judge for competitive programming. `docs/architecture.md` is the map of the code.

mod build;
mod cli;
mod commands;
mod companion;
mod compare;
mod console;
mod judge;
mod model;
mod process;
mod report;
mod settings;
mod stress;
mod suite;
mod text;
mod workspace;

use model::Outcome;
use process::{HeadStart, cleanup};
use std::process::ExitCode;

fn main() -> ExitCode {
    // First of all, so that a launcher stays small.
    if std::env::args_os().nth(1).is_some_and(|argument| argument == process::LAUNCHER_ARGUMENT) {
        return process::serve().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let invocation = cli::parse().unwrap_or_else(|error| error.exit());
    let head_start = matches!(invocation.command, cli::Command::Test(_)).then(HeadStart::new);
    let result = cleanup::on_signals().and_then(|()| commands::run(invocation));
    drop(head_start);
    cleanup::halt_if_signalled();
    let outcome = result.unwrap_or_else(|error| {
        // A reader that has seen enough, such as `head`, needs no explanation.
        if !console::is_closed_pipe(&error) {
            console::error(&error);
        }
        Outcome::Trouble
    });
    ExitCode::from(outcome as u8)
}
