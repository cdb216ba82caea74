//! Writes a set of files into the workspace: whole files, and all of them or none.

use crate::compare::{self, Rules, Spacing};
use crate::process::{TempDir, cleanup, os};
use crate::text::{encoding, shown};
use anyhow::{Context, Result, bail, ensure};
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

pub enum Content {
    Bytes(Vec<u8>),
    CopyOf(PathBuf),
}

impl Content {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Bytes(text.into().into_bytes())
    }

    fn open(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Bytes(bytes) => Box::new(&bytes[..]),
            Self::CopyOf(path) => Box::new(encoding::open(path)?),
        })
    }

    pub fn is_in(&self, path: &Path) -> Result<bool> {
        let exact = Rules { spacing: Spacing::Exact, ..Rules::default() };
        Ok(path.is_file()
            && compare::compare(encoding::open(path)?, self.open()?, exact)?.is_none())
    }
}

/// What to do about a file that is already there with other content.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Refuse,
    Keep,
    Replace,
}

impl Existing {
    pub fn unless(self, force: bool) -> Self {
        if force { Self::Replace } else { self }
    }
}

#[derive(Default)]
pub struct Changes {
    /// No content removes the file.
    steps: Vec<(PathBuf, Option<Content>, Existing)>,
    planned: HashSet<PathBuf>,
    folders: Vec<PathBuf>,
}

impl Changes {
    /// Plans a file, and says whether it will be written.
    pub fn write(&mut self, path: PathBuf, content: Content, existing: Existing) -> Result<bool> {
        if path.symlink_metadata().is_ok() {
            if existing == Existing::Keep || content.is_in(&path)? {
                return Ok(false);
            }
            ensure!(!path.is_dir(), "{} is a folder; move it away", shown(&path));
            if existing == Existing::Refuse {
                bail!(
                    "{} already exists with other content; pass --force to replace it",
                    shown(&path)
                );
            }
        }
        // A checker and an interactor may bring the same header.
        if self.planned.insert(path.clone()) {
            self.steps.push((path, Some(content), existing));
        }
        Ok(true)
    }

    pub fn remove(&mut self, path: PathBuf) {
        self.steps.push((path, None, Existing::Replace));
    }

    pub fn make_folder(&mut self, path: PathBuf) {
        self.folders.push(path);
    }

    /// First writes every file to a hidden folder near its place, then moves them all.
    pub fn apply(self) -> Result<()> {
        let mut stages: HashMap<&Path, TempDir> = HashMap::new();
        let mut moves = Vec::new();
        for (index, (path, content, existing)) in self.steps.iter().enumerate() {
            let near = path.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(path);
            let stage = match stages.entry(near) {
                Entry::Occupied(stage) => stage.into_mut(),
                Entry::Vacant(slot) => slot.insert(TempDir::inside(near)?),
            };
            let [new, old] = ["new", "old"].map(|age| stage.path().join(format!("{index}.{age}")));
            if let Some(content) = content {
                stage_file(&new, content)
                    .with_context(|| format!("cannot write {}", shown(path)))?;
            }
            if *existing == Existing::Replace && path.symlink_metadata().is_ok() {
                moves.push((path.clone(), old));
            }
            moves.extend(content.is_some().then(|| (new, path.clone())));
        }
        cleanup::uninterrupted(|| commit(&self.folders, &moves))
    }
}

fn stage_file(path: &Path, content: &Content) -> Result<()> {
    let is_program = matches!(content, Content::CopyOf(source) if os::is_executable(source));
    let mode = if is_program { 0o777 } else { 0o666 };
    let mut file = File::options().write(true).create_new(true).mode(mode).open(path)?;
    io::copy(&mut content.open()?, &mut file)?;
    Ok(())
}

/// Makes the folders and the moves, or undoes all that it did.
fn commit(folders: &[PathBuf], moves: &[(PathBuf, PathBuf)]) -> Result<()> {
    let (mut made, mut moved) = (Vec::new(), 0);
    let mut attempt = || -> Result<()> {
        let parents = moves.iter().filter_map(|(_, to)| to.parent());
        for folder in folders.iter().map(PathBuf::as_path).chain(parents) {
            let missing: Vec<_> = folder.ancestors().take_while(|path| !path.is_dir()).collect();
            for folder in missing.into_iter().rev() {
                fs::create_dir(folder).with_context(|| format!("cannot make {}", shown(folder)))?;
                made.push(folder);
            }
        }
        for (from, to) in moves {
            os::rename_new(from, to).with_context(|| format!("cannot write {}", shown(to)))?;
            moved += 1;
        }
        Ok(())
    };
    attempt().inspect_err(|_| {
        for (from, to) in moves[..moved].iter().rev() {
            let _ = fs::rename(to, from);
        }
        for folder in made.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    })
}
