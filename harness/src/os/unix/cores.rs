//! Keeps a relay and its interactor on the core where the solution last ran.
//!
//! Waking a process on another busy core costs the solution several times the CPU time of a switch
//! on its own core. The solution itself is never confined, so its threads may use every core.

use super::launcher::Launcher;
use super::{kernel, processes};

/// Dropping it lets this thread run anywhere again.
#[derive(Default)]
pub struct SharedCore {
    core: Option<usize>,
    /// Where this thread could run before it was first moved.
    allowed: Vec<usize>,
}

impl SharedCore {
    /// Moves this thread and the program of `follower` to the core of the program of `leader`, if
    /// the system allows that.
    pub fn follow(&mut self, leader: &Launcher, follower: &Launcher) {
        if self.core.is_none() {
            self.allowed = kernel::allowed_cores();
        }
        let core = kernel::busiest_threads_core(&processes::descendants(leader.pid));
        if let Some(core) = core.filter(|new| self.allowed.contains(new) && core != self.core) {
            self.core = Some(core);
            let programs = processes::descendants(follower.pid).into_iter();
            programs.map(Some).chain([None]).for_each(|pid| kernel::confine(pid, &[core]));
        }
    }
}

impl Drop for SharedCore {
    fn drop(&mut self) {
        if self.core.is_some() {
            kernel::confine(None, &self.allowed);
        }
    }
}
