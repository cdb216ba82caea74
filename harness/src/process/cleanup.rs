//! Ends every launcher and removes every temporary folder when a signal ends the harness.

use super::os;
use crate::text::shown;
use anyhow::{Context, Result};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use std::fs;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(super) struct Registry {
    pub launchers: Vec<(u32, Arc<UnixStream>)>,
    folders: Vec<PathBuf>,
}

pub(super) fn registry() -> MutexGuard<'static, Registry> {
    static REGISTRY: Mutex<Registry> =
        Mutex::new(Registry { launchers: Vec::new(), folders: Vec::new() });
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn on_signals() -> Result<()> {
    // Under `nohup`, a hang-up must stay ignored.
    let hang_up = Some(SIGHUP).filter(|&signal| !os::is_ignored(signal));
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGQUIT].into_iter().chain(hang_up))?;
    std::thread::Builder::new().spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        // The lock is never released: other threads halt at it, and so start nothing new.
        let registry = registry();
        for (_, socket) in &registry.launchers {
            let _ = socket.shutdown(Shutdown::Write);
        }
        for &(pid, _) in &registry.launchers {
            os::reap(Some(pid), true);
        }
        for folder in &registry.folders {
            // A worker may still be adding a file.
            let _ = (0..10).any(|_| fs::remove_dir_all(folder).is_ok());
        }
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    })?;
    Ok(())
}

/// Never returns once a signal is ending the harness, so that its effects are not reported as faults.
pub fn halt_if_signalled() {
    drop(registry());
}

/// Runs a short step that a signal must not cut in half. It may not use a [`TempDir`].
pub fn uninterrupted<T>(step: impl FnOnce() -> T) -> T {
    let _signals_wait = registry();
    step()
}

/// A folder that is removed when dropped, or when a signal ends the harness.
pub struct TempDir {
    path: PathBuf,
    keep: bool,
}

impl TempDir {
    pub fn new() -> Result<Self> {
        Self::inside(&std::env::temp_dir())
    }

    pub fn inside(parent: &Path) -> Result<Self> {
        let mut registry = registry();
        let folder = tempfile::Builder::new().prefix(".harness-").tempdir_in(parent);
        let path = folder
            .with_context(|| format!("cannot make a temporary folder in {}", shown(parent)))?
            .keep();
        registry.folders.push(path.clone());
        Ok(Self { path, keep: false })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn keep(mut self) -> PathBuf {
        self.keep = true;
        self.path.clone()
    }
}

impl Drop for TempDir {
    fn drop(&mut self) {
        if !self.keep {
            let _ = fs::remove_dir_all(&self.path);
        }
        registry().folders.retain(|folder| *folder != self.path);
    }
}
