//! Reads the command line. It does nothing with it.

mod args;

pub use args::*;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory, FromArgMatches};
use std::ffi::OsString;
use std::path::PathBuf;

pub struct Invocation {
    pub command: Command,
    pub root: Option<PathBuf>,
    /// The flags that bear on a verdict, as typed, for the command that repeats a case.
    pub verdict_flags: Vec<OsString>,
}

pub fn parse() -> Result<Invocation, clap::Error> {
    let mut definition = Cli::command();
    let matches = definition.try_get_matches_from_mut(std::env::args_os())?;
    let (chosen, own_matches) = match matches.subcommand() {
        Some((name, own)) => {
            let early = typed(&definition, &matches).find(|arg| arg.get_id() != "root");
            if let Some(early) = early {
                let message = format!("`{early}` comes before `{name}`; put the command first");
                return Err(definition.error(ErrorKind::ArgumentConflict, message));
            }
            (definition.find_subcommand(name).unwrap_or(&definition), own)
        }
        None => (&definition, &matches),
    };
    let verdict_flags = verdict_flags(chosen, own_matches);
    let Cli { command, root, test } = Cli::from_arg_matches(&matches)?;
    Ok(Invocation {
        command: command.unwrap_or(Command::Test(Box::new(test))),
        root,
        verdict_flags,
    })
}

fn typed<'a>(
    command: &'a clap::Command,
    matches: &ArgMatches,
) -> impl Iterator<Item = &'a clap::Arg> {
    let is_typed = |id: &str| {
        matches.try_contains_id(id).is_ok()
            && matches.value_source(id) == Some(ValueSource::CommandLine)
    };
    command.get_arguments().filter(move |arg| is_typed(arg.get_id().as_str()))
}

fn verdict_flags(command: &clap::Command, matches: &ArgMatches) -> Vec<OsString> {
    let mut flags = Vec::new();
    for arg in typed(command, matches) {
        let id = arg.get_id().as_str();
        let counts = arg.get_help_heading() == Some("Judging")
            || ["root", "directory", "solution", "command", "rustc"].contains(&id);
        if let Some(long) = arg.get_long().filter(|_| counts) {
            flags.push(format!("--{long}").into());
            let values = matches
                .get_raw(id)
                .into_iter()
                .flatten()
                .filter(|_| arg.get_action().takes_values());
            flags.extend(values.map(Into::into));
        }
    }
    flags
}
