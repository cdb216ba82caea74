//! The one seam to the operating system: run this program with these limits, and tell how it ended.
//! It also holds the few file operations that `std` has no portable form of. It knows no verdicts.
//!
//! A system's module provides the names that are re-exported below. The other modules here are
//! portable, so that every system shares their decisions.

mod interrupt;
mod meter;
mod program;
#[cfg(unix)]
mod unix;

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
compile_error!("the harness runs on Linux and macOS; on Windows, use WSL");

pub use interrupt::{TempDir, halt_if_interrupted, uninterrupted};
pub use program::{Activity, Exit, Limits, Program, Status, Stdin, Stop};

#[cfg(unix)]
pub use unix::{
    cores::SharedCore,
    files::{
        Stamp, create_file, empty_input, free_space, is_executable, lock_folder, nameless_file,
        path_from_bytes, rename_new, users_cache,
    },
    kernel::LINKER_REPORT_FLAG,
    launcher::Launcher,
    processes::{BAD_ACCESS, available_stack, describe_crash, replace_process},
    signals::handle_interrupts,
    streams::{Event, set_nonblocking, wait_for, widen_pipe},
    supervisor::serve_if_launcher,
    terminal::SingleKeys,
};
