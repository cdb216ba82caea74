//! How a run ended, and what was wrong with it, as a pure function of the measurements.

use super::wire::{Exit, Status, Stop};
use super::{Limits, os};
use crate::model::{Bytes, Usage, readable};
use crate::text::{Capture, inert};

pub struct Finished {
    pub(super) exit: Exit,
    pub(super) limits: Limits,
    pub(super) written: u64,
    pub stderr: Capture,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Cpu,
    Wall,
    Memory,
    Output,
    StackOverflow,
    /// A signal, or an exit code other than zero.
    Status(Status),
}

impl Finished {
    pub fn usage(&self) -> Usage {
        self.exit.usage
    }

    /// Whether it was running, or waiting for a core, most of the time.
    pub fn was_busy(&self) -> bool {
        self.exit.idle < self.exit.usage.wall / 2
    }

    /// Counts stderr towards the output limit, as some judges do.
    pub fn counting_stderr(self) -> Self {
        Self { written: self.written + self.stderr.total(), ..self }
    }

    /// Limits come before signals, so that our own kill is never taken for a crash.
    pub fn fault(&self) -> Option<Fault> {
        let Exit { status, stop, usage, .. } = self.exit;
        if self.written > self.limits.output.0 {
            Some(Fault::Output)
        } else if stop.is_none() && self.overflowed_its_stack() {
            Some(Fault::StackOverflow)
        } else if usage.memory > self.limits.memory {
            Some(Fault::Memory)
        } else if usage.cpu > self.limits.cpu {
            Some(Fault::Cpu)
        } else if stop == Some(Stop::Wall) {
            Some(Fault::Wall)
        } else {
            (status != Status::Code(0)).then_some(Fault::Status(status))
        }
    }

    fn overflowed_its_stack(&self) -> bool {
        let said = |words: &str| memchr::memmem::find(&self.stderr.bytes(), words.as_bytes());
        match self.exit.status {
            Status::Code(0) => false,
            // C and C++ say nothing, but they have filled the stack just before.
            Status::Signal(libc::SIGSEGV) => {
                self.exit.usage.memory.0 >= self.stack().0 - self.stack().0 / 64
                    && self.stack() == self.limits.memory
            }
            _ => said("has overflowed its stack").or(said("Sanitizer: stack-overflow")).is_some(),
        }
    }

    fn stack(&self) -> Bytes {
        os::available_stack(self.limits.stack)
    }

    pub fn describe(&self, fault: Fault) -> String {
        let (usage, limits) = (self.exit.usage, self.limits);
        let used = if self.exit.stop.is_some() { "stopped at" } else { "used" };
        match fault {
            Fault::Cpu => format!(
                "{used} {} of CPU time; the limit is {}",
                readable(usage.cpu),
                readable(limits.cpu)
            ),
            Fault::Wall => format!(
                "asleep or blocked: stopped after {} on the wall clock, with {} of CPU time used",
                readable(usage.wall),
                readable(usage.cpu)
            ),
            Fault::Memory => {
                format!("{used} {} of memory; the limit is {}", usage.memory, limits.memory)
            }
            Fault::Output => format!("wrote more than the output limit of {}", limits.output),
            Fault::StackOverflow if self.exit.status == Status::Signal(libc::SIGSEGV) => format!(
                "{}, probably a stack overflow: the stack holds {}",
                os::describe_signal(libc::SIGSEGV),
                self.stack()
            ),
            Fault::StackOverflow => format!("stack overflow: the stack holds {}", self.stack()),
            Fault::Status(status) => {
                let ending = match status {
                    Status::Code(code) => format!("exit code {code}"),
                    Status::Signal(signal) => os::describe_signal(signal),
                };
                match last_words(&self.stderr.bytes()) {
                    Some(words) => format!("{ending}: {words}"),
                    None => ending,
                }
            }
        }
    }

    /// What went wrong, if anything did.
    pub fn complaint(&self) -> Option<String> {
        self.fault().map(|fault| self.describe(fault))
    }
}

/// The line in which a language's runtime says why the program died.
fn last_words(stderr: &[u8]) -> Option<String> {
    const MARKERS: [&str; 7] = [
        "runtime error: ",
        "SUMMARY: ",
        "Assertion ",
        "what(): ",
        "memory allocation of ",
        "Exception in thread ",
        "terminate called ",
    ];
    let lines: Vec<String> = stderr.trim_ascii().split(|&byte| byte == b'\n').map(inert).collect();
    let words = if let Some(index) = lines.iter().position(|line| line.contains(" panicked at ")) {
        let place = lines[index].split_once(" panicked at ")?.1;
        format!("panicked at {place} {}", lines.get(index + 1).map_or("", String::as_str))
    } else if lines.iter().any(|line| line.starts_with("  File \"")) {
        lines.last()?.clone()
    } else {
        MARKERS.iter().find_map(|marker| lines.iter().find(|line| line.contains(marker)))?.clone()
    };
    Some(words.trim().chars().take(300).collect())
}
