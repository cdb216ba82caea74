//! Remembers which files each build read, so that `--watch` can tell when one changes.

use crate::os::Stamp;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// For each source, the files that its builds read. It is kept only for `--watch`.
#[derive(Default)]
pub struct ReadLog {
    is_kept: bool,
    stamps: Mutex<HashMap<(PathBuf, PathBuf), Option<Stamp>>>,
}

impl ReadLog {
    pub fn kept() -> Self {
        Self { is_kept: true, ..Self::default() }
    }

    pub(super) fn record<'a>(&self, source: &Path, files: impl IntoIterator<Item = &'a PathBuf>) {
        let mut stamps = self.stamps.lock().expect("no holder panics");
        for file in files.into_iter().filter(|file| self.is_kept && *file != source) {
            stamps.entry((source.into(), file.clone())).or_insert_with(|| Stamp::of(file));
        }
    }

    /// The sources that read a file which has changed since the last call.
    pub fn take_outdated(&self) -> HashSet<PathBuf> {
        let mut outdated = HashSet::new();
        for ((source, file), stamp) in self.stamps.lock().expect("no holder panics").iter_mut() {
            if std::mem::replace(stamp, Stamp::of(file)) != *stamp {
                outdated.insert(source.clone());
            }
        }
        outdated
    }
}
