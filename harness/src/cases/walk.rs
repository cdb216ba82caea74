//! Lists files, and keeps what cannot be read as broken cases.

use super::layouts;
use crate::model::Case;
use crate::names::is_hidden;
use crate::text::{display_path, escape_control};
use anyhow::{Context, Result};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

#[derive(Default)]
pub struct Files {
    pub readable: Vec<PathBuf>,
    /// One broken case for each file or folder that cannot be read.
    pub unreadable: Vec<Case>,
}

/// Every file under `folder`, through links.
pub fn walk(folder: &Path, is_ignored: impl Fn(&OsStr) -> bool) -> Files {
    let mut files = Files::default();
    let classify = |path: &Path| layouts::classify(&relative(folder, path));
    let walk = WalkDir::new(folder).follow_links(true).into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_ignored(entry.file_name())) {
        let (path, reason) = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) if entry.file_type().is_file() => {
                files.readable.push(entry.into_path());
                continue;
            }
            // A pipe or a socket is an error only where its name makes it a case.
            Ok(entry) if classify(entry.path()).is_none_or(|half| !half.counts_alone) => continue,
            Ok(entry) => (entry.into_path(), "is not a regular file; replace or remove it".into()),
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_path_buf();
                let reason = match error.io_error() {
                    _ if error.depth() > 0 && path.file_name().is_some_and(&is_ignored) => continue,
                    None => "is a link to a folder that holds it; remove it".into(),
                    Some(_) if path.is_symlink() && !path.exists() => {
                        "is a broken link; mend or remove it".into()
                    }
                    Some(error) => format!("cannot be read: {error}"),
                };
                (path, reason)
            }
        };
        let name = classify(&path).map_or_else(|| relative(folder, &path), |half| half.name);
        let error = format!("{} {reason}", display_path(&path));
        files.unreadable.push(Case::broken(name, path, error));
    }
    files
}

/// A path under `folder` as text, with `/` between its parts on every system.
pub fn relative(folder: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(folder).unwrap_or(path).iter();
    parts.map(|part| escape_control(part.as_encoded_bytes())).collect::<Vec<_>>().join("/")
}

/// What a folder holds, sorted and without hidden files. A missing folder holds nothing.
pub fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.and_then(Iterator::collect::<Result<Vec<_>, _>>),
    };
    let entries = entries.with_context(|| format!("cannot read {}", display_path(folder)))?;
    let mut names: Vec<_> = entries.iter().map(fs::DirEntry::file_name).collect();
    names.sort();
    Ok(names.iter().filter(|name| !is_hidden(name)).map(|name| folder.join(name)).collect())
}
