//! Starts programs so that their peak memory is their own.
//!
//! A child's peak starts at what it held before `exec`. After `fork` that is under 1 MiB, but
//! `fork` adds a third to the cost of a tiny case. After `vfork` it is the parent's whole resident
//! size, and making that as small takes milliseconds. So a launcher forks at first, and slims down
//! for `vfork` once it has started enough programs to make that worthwhile.

use super::platform;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::process::Command;

const STARTS_BEFORE_SLIMMING: u64 = 16;

#[derive(Default)]
pub struct Spawner {
    starts: u64,
    is_slim: bool,
}

impl Spawner {
    pub fn spawn(&mut self, mut command: Command) -> io::Result<u32> {
        if self.starts == STARTS_BEFORE_SLIMMING {
            self.is_slim = platform::slim_down().is_ok();
        }
        self.starts += 1;
        if !self.is_slim && is_plainly_executable(&command) {
            // SAFETY: the hook does nothing; having one is what makes `Command` fork.
            unsafe { command.pre_exec(|| Ok(())) };
        }
        Ok(command.spawn()?.id())
    }
}

/// After a fork, libc hands a file that the kernel cannot run to the shell instead of failing.
fn is_plainly_executable(command: &Command) -> bool {
    let mut magic = [0; 4];
    File::open(command.get_program()).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && (magic == *b"\x7fELF" || magic.starts_with(b"#!"))
}
