//! Keeps a relay and the two sides of its conversation on one core.
//!
//! Only one of the three runs at a time, and waking a process on another core costs several times
//! what a switch on the same core does.

use super::{kernel, processes};
use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// How many conversations are on each core.
fn claims() -> MutexGuard<'static, BTreeMap<usize, usize>> {
    static CLAIMS: Mutex<BTreeMap<usize, usize>> = Mutex::new(BTreeMap::new());
    CLAIMS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Dropping it lets this thread run anywhere again.
pub struct SharedCore {
    core: usize,
    allowed: Vec<usize>,
}

impl SharedCore {
    /// Moves this thread, and the programs of these launchers, to the least claimed core. `None` if
    /// the system does not allow that.
    pub fn claim(launchers: [&super::launcher::Launcher; 2]) -> Option<Self> {
        let (allowed, current) = kernel::cores()?;
        let mut claims = claims();
        let core = *allowed
            .iter()
            .min_by_key(|&core| (claims.get(core).copied().unwrap_or(0), *core != current))?;
        *claims.entry(core).or_default() += 1;
        let programs =
            launchers.into_iter().flat_map(|launcher| processes::descendants(launcher.pid));
        programs.map(Some).chain([None]).for_each(|pid| kernel::confine(pid, &[core]));
        Some(Self { core, allowed })
    }
}

impl Drop for SharedCore {
    fn drop(&mut self) {
        kernel::confine(None, &self.allowed);
        claims().entry(self.core).and_modify(|count| *count -= 1);
    }
}
