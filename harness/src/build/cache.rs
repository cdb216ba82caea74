//! Finished builds, kept with the content hash of every file that went into them.
//!
//! A build is never changed once finished, and an entry is replaced by renaming, so any number of
//! runs can share the cache. Old builds are removed only by a run that finds itself alone.

use super::depfile::Reads;
use crate::os::{Stamp, TempDir};
use crate::text::display_path;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::fs::{self, File};
use std::hash::Hash;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

pub struct Cache {
    folder: PathBuf,
    /// Held shared for as long as this run may use a build.
    lock: File,
    has_grown: AtomicBool,
    _temporary: Option<TempDir>,
}

#[derive(Deserialize, Serialize)]
struct Entry {
    build: PathBuf,
    files: Vec<(PathBuf, u128)>,
    variables: Vec<(String, Option<String>)>,
    /// A digest of the files that could take the place of those.
    rivals: String,
}

fn content_hash(path: &Path) -> Option<u128> {
    path.is_file().then(|| fs::read(path).ok()).flatten().map(|bytes| xxh3_128(&bytes))
}

fn name_for(key: &impl Hash) -> String {
    let mut hasher = Xxh3Default::new();
    key.hash(&mut hasher);
    format!("{:032x}", hasher.digest128())
}

impl Cache {
    /// In the workspace if that can be written, else in the user's cache, else for this run only.
    pub fn open(workspace: Option<&Path>) -> Result<Self> {
        let variable =
            |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let users = variable("XDG_CACHE_HOME").or(variable("HOME").map(|home| home.join(".cache")));
        let places =
            [workspace.map(|root| root.join(".harness")), users.map(|cache| cache.join("harness"))];
        if let Some(cache) = places.iter().flatten().find_map(|folder| Self::at(folder, None).ok())
        {
            return Ok(cache);
        }
        let temporary = TempDir::new()?;
        let folder = temporary.path().to_owned();
        Self::at(&folder, Some(temporary))
            .with_context(|| format!("cannot write in {}", display_path(&folder)))
    }

    fn at(folder: &Path, temporary: Option<TempDir>) -> io::Result<Self> {
        if !["builds", "entries", "facts"].iter().all(|part| folder.join(part).is_dir()) {
            fs::create_dir_all(folder)?;
            fs::write(folder.join(".gitignore"), "*\n")?;
            for part in ["builds", "entries", "facts"] {
                fs::create_dir_all(folder.join(part))?;
            }
        }
        let lock =
            File::options().create(true).append(true).read(true).open(folder.join("lock"))?;
        lock.lock_shared()?;
        Ok(Self { folder: folder.into(), lock, has_grown: false.into(), _temporary: temporary })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn store(&self, path: &Path, content: &[u8]) -> Result<()> {
        let write = || -> io::Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(self.folder.join("builds"))?;
            file.write_all(content)?;
            Ok(file.persist(path).map(drop)?)
        };
        write().with_context(|| format!("cannot write {}", display_path(path)))
    }

    /// Computes a text once for each key, across runs.
    pub fn remember(
        &self,
        key: &impl Hash,
        compute: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        let path = self.folder.join("facts").join(name_for(key));
        fs::read(&path).or_else(|_| {
            let fact = compute()?;
            self.store(&path, &fact)?;
            Ok(fact)
        })
    }

    fn entry_path(&self, key: &impl Hash) -> PathBuf {
        self.folder.join("entries").join(name_for(key))
    }

    /// The build for this key, if all that it read is still the same.
    pub fn find<R: Hash>(
        &self,
        key: &impl Hash,
        rivals_of: impl Fn(&[PathBuf]) -> R,
    ) -> Option<(PathBuf, Reads)> {
        let Entry { build, files, variables, rivals } = Entry::read(&self.entry_path(key))?;
        let output = self.folder.join("builds").join(build);
        let is_fresh = output.is_dir()
            && files.iter().all(|(file, hash)| content_hash(file) == Some(*hash))
            && variables.iter().all(|(name, value)| std::env::var(name).ok() == *value);
        let files: Vec<_> = files.into_iter().map(|(file, _)| file).collect();
        let is_fresh = is_fresh && name_for(&rivals_of(&files)) == rivals;
        let variables = variables.into_iter().map(|(name, _)| name).collect();
        is_fresh.then(|| (output, Reads { variables, ..Reads::of(files) }))
    }

    pub fn begin(&self, sources: &[PathBuf]) -> Result<Build<'_>> {
        let output = TempDir::inside(&self.folder.join("builds"))?;
        let began = Stamp::of(output.path()).context("the build folder has vanished")?;
        let sources =
            sources.iter().map(|source| (source.clone(), Stamp::of(source), content_hash(source)));
        Ok(Build { cache: self, output, began, sources: sources.collect() })
    }

    fn remove_unused(&self) -> io::Result<()> {
        let mut used = HashSet::new();
        for path in fs::read_dir(self.folder.join("entries"))?.flatten().map(|entry| entry.path()) {
            match Entry::read(&path)
                .filter(|entry| entry.files.iter().all(|(file, _)| file.exists()))
            {
                Some(entry) => drop(used.insert(entry.build.into_os_string())),
                None => fs::remove_file(path)?,
            }
        }
        for build in fs::read_dir(self.folder.join("builds"))?.flatten() {
            if !used.contains(&build.file_name()) {
                fs::remove_dir_all(build.path()).or_else(|_| fs::remove_file(build.path()))?;
            }
        }
        Ok(())
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if self.has_grown.load(Relaxed)
            && self.lock.unlock().is_ok()
            && self.lock.try_lock().is_ok()
        {
            // What stays is removed by a later run.
            let _ = self.remove_unused();
        }
    }
}

impl Entry {
    fn read(path: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(path).ok()?).ok()
    }
}

/// A build under way. Unless it is finished, its folder is removed.
pub struct Build<'a> {
    cache: &'a Cache,
    output: TempDir,
    began: Stamp,
    sources: Vec<(PathBuf, Option<Stamp>, Option<u128>)>,
}

impl Build<'_> {
    pub fn output(&self) -> &Path {
        self.output.path()
    }

    /// A file's hash, unless it was saved during the build and the compiler may have seen either text.
    fn hash_as_compiled(&self, file: &Path) -> Option<u128> {
        let (hash, stamp) = (content_hash(file)?, Stamp::of(file)?);
        let is_untouched = match self.sources.iter().find(|(source, ..)| source == file) {
            Some(&(_, old_stamp, old_hash)) => (old_stamp, old_hash) == (Some(stamp), Some(hash)),
            None => stamp.is_older_than(self.began),
        };
        is_untouched.then_some(hash)
    }

    /// Returns the build's folder, and offers it to later runs if that is safe.
    pub fn finish(self, key: &impl Hash, reads: &Reads, rivals: &impl Hash) -> Result<PathBuf> {
        let hashed = |file: &PathBuf| Some((file.clone(), self.hash_as_compiled(file)?));
        let files: Option<Vec<_>> = reads.files.iter().map(hashed).collect();
        let entry = files.filter(|_| reads.is_complete).map(|files| Entry {
            build: self.output().file_name().unwrap_or_default().into(),
            files,
            rivals: name_for(rivals),
            variables: reads
                .variables
                .iter()
                .map(|name| (name.clone(), std::env::var(name).ok()))
                .collect(),
        });
        let (cache, output) = (self.cache, self.output.keep());
        cache.has_grown.store(true, Relaxed);
        // A path that is not UTF-8 has no JSON form, so such a file is built each time.
        if let Some(json) = entry.and_then(|entry| serde_json::to_vec(&entry).ok()) {
            cache.store(&cache.entry_path(key), &json)?;
        }
        Ok(output)
    }
}
