//! Runs a compiler, and tells an error in the source from one in the machine.

use crate::model::Bytes;
use crate::os::{self, Limits, Program};
use crate::process::{Failure, Runner};
use crate::text::{display_path, escape_lines};
use anyhow::anyhow;
use std::path::Path;
use std::time::Duration;

pub const COMPILER_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(300),
    wall: Some(Duration::from_secs(300)),
    memory: Bytes::mib(4096),
    stack: Bytes::mib(64),
    output: Bytes::mib(64),
};

const ROOM_FOR_A_BUILD: Bytes = Bytes::mib(8);

pub enum BuildError {
    /// The compiler rejected the source, with this message.
    Compile(String),
    /// The build could not be tried.
    Setup(anyhow::Error),
}

impl BuildError {
    pub(super) fn has_two_mains(&self) -> bool {
        const REPORTS: [&str; 3] =
            ["multiple definition of `main'", "duplicate symbol: main", "duplicate symbol '_main'"];
        matches!(self, Self::Compile(said) if REPORTS.iter().any(|report| said.contains(report)))
    }

    pub(super) fn lacks_a_file(&self) -> bool {
        matches!(self, Self::Compile(said) if said.contains("No such file") || said.contains("file not found"))
    }
}

impl<E: Into<anyhow::Error>> From<E> for BuildError {
    fn from(error: E) -> Self {
        Self::Setup(error.into())
    }
}

pub fn run_compiler(
    runner: &mut Runner,
    compiler: &Program,
    output: &Path,
) -> Result<(), BuildError> {
    const SHOWN_LINES: usize = 60;
    // A compiler that is killed leaves its temporary files, so they go where they will be removed.
    let compiler = compiler.clone().with_env("TMPDIR", output);
    let (finished, stdout) = runner.run(&compiler, COMPILER_LIMITS, None)?;
    let Some(failure) = finished.failure() else { return Ok(()) };
    let said = escape_lines([stdout.bytes(), finished.stderr.bytes()].concat());
    // A full disk or a missing linker is no compile error. On a full disk, a linker may just crash.
    if os::free_space(output).is_some_and(|free| free < ROOM_FOR_A_BUILD) {
        return Err(anyhow!(
            "the build failed on a full disk; free some space for {}",
            display_path(output.parent().unwrap_or(output))
        )
        .into());
    }
    if let Some(line) =
        said.lines().find(|line| line.starts_with("error: linker `") && line.ends_with("not found"))
    {
        return Err(anyhow!(
            "{}; install a C compiler, which Rust links with",
            &line["error: ".len()..]
        )
        .into());
    }
    let mut lines: Vec<_> = said.lines().map(|line| line.chars().take(300).collect()).collect();
    if lines.len() > SHOWN_LINES {
        // Warnings come first, and must not push the first error out of sight.
        let first_error = lines
            .iter()
            .position(|line: &String| line.starts_with("error") || line.contains(" error: "));
        lines.drain(..first_error.unwrap_or(0).saturating_sub(SHOWN_LINES / 4));
        lines.truncate(SHOWN_LINES);
        lines.push("… the compiler said more".into());
    }
    if lines.is_empty() || !matches!(failure, Failure::Status(_)) {
        lines.push(format!("the compiler failed: {}", finished.describe(failure)));
    }
    Err(BuildError::Compile(lines.join("\n")))
}
