//! Starts, limits, measures and ends programs. It knows no verdicts.
//!
//! Each worker owns a [`Runner`], which starts programs through a launcher: a second, small copy
//! of this executable. A child inherits its parent's peak memory, so only a small parent can
//! measure it; and a launcher that loses the harness, even to SIGKILL, ends what it started.

pub mod cleanup;
mod conversation;
mod fault;
mod launcher;
pub mod os;
mod pool;
mod runner;
mod running;
mod supervisor;
mod wire;

pub use cleanup::TempDir;
pub use conversation::{Conversation, Side, Transcript};
pub use fault::{Fault, Finished};
pub use launcher::HeadStart;
pub use pool::{Cancel, Pool};
pub use runner::Runner;
pub use supervisor::{LAUNCHER_ARGUMENT, serve};
pub use wire::Status;

use crate::model::Bytes;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// Something to run, whatever its language or role.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The executable's path, then its arguments.
    pub argv: Vec<OsString>,
    /// Where it runs. With none, it gets an empty folder.
    pub folder: Option<PathBuf>,
    pub env: Vec<(OsString, OsString)>,
}

impl Program {
    pub fn new(argv: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self { argv: argv.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    pub fn with_args(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let mut program = self.clone();
        program.argv.extend(args.into_iter().map(Into::into));
        program
    }

    pub fn in_folder(self, folder: &Path) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    pub fn with_env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.argv[0]);
        command.args(&self.argv[1..]).envs(self.env.iter().cloned());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }

    /// The stack limit binds the main thread only; Rust sizes the others by this variable.
    pub fn with_thread_stacks(self, size: Bytes) -> Self {
        self.with_env("RUST_MIN_STACK", size.0.to_string())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub cpu: Duration,
    /// CPU time plus time asleep. Waiting for a free core does not count.
    pub wall: Duration,
    pub memory: Bytes,
    pub stack: Bytes,
    pub output: Bytes,
}

/// Finds an executable as a shell in `folder` would.
pub fn find_executable(name: &OsStr, folder: &Path) -> Option<PathBuf> {
    if name.as_encoded_bytes().contains(&b'/') {
        return Some(folder.join(name)).filter(|path| os::is_executable(path));
    }
    let search = std::env::var_os("PATH")?;
    let mut candidates = std::env::split_paths(&search).map(|entry| folder.join(entry).join(name));
    candidates.find(|path| os::is_executable(path))
}
