//! Runs a compiler, and tells a fault in the source from one in the machine.

use crate::model::Bytes;
use crate::process::{Fault, Limits, Program, Runner, os};
use crate::text::{inert_lines, shown};
use anyhow::anyhow;
use std::path::Path;
use std::time::Duration;

pub const COMPILER_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(300),
    wall: Duration::from_secs(300),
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
    let Some(fault) = finished.fault() else { return Ok(()) };
    let said = inert_lines([stdout.bytes(), finished.stderr.bytes()].concat());
    // Neither is the source's fault. A linker on a full disk may crash without saying why.
    if os::free_space(output).is_some_and(|free| free < ROOM_FOR_A_BUILD) {
        return Err(anyhow!(
            "the build failed on a full disk; free some space for {}",
            shown(output.parent().unwrap_or(output))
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
    if lines.is_empty() || !matches!(fault, Fault::Status(_)) {
        lines.push(format!("the compiler failed: {}", finished.describe(fault)));
    }
    Err(BuildError::Compile(lines.join("\n")))
}
