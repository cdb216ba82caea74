//! Unpacks a zip into a temporary folder, refusing any that could write or read outside it.

use super::visible_entries;
use crate::model::Bytes;
use crate::process::TempDir;
use crate::text::{encoding, inert, shown};
use anyhow::{Context, Result, bail, ensure};
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};
use zip::ZipArchive;

const MOST_ENTRIES: usize = 50_000;
const LARGEST: Bytes = Bytes::mib(1024);
const LONGEST_LINK: u64 = 4096;

/// A folder of cases, which lasts as long as this value.
pub struct Opened {
    pub path: PathBuf,
    _unpacked: Option<TempDir>,
}

/// Takes a folder as it is, and unpacks anything else.
pub fn open(path: &Path) -> Result<Opened> {
    let path = &path.canonicalize().with_context(|| format!("cannot read {}", shown(path)))?;
    if path.is_dir() {
        return Ok(Opened { path: path.into(), _unpacked: None });
    }
    ensure!(path.is_file(), "{} is neither a folder nor a zip file", shown(path));
    let archive = ZipArchive::new(BufReader::new(encoding::open(path)?));
    let archive =
        archive.with_context(|| format!("{} is neither a folder nor a zip file", shown(path)))?;
    let unpacked = TempDir::new()?;
    let root = unpacked.path().canonicalize()?;
    unpack(archive, &root).with_context(|| format!("cannot use {}", shown(path)))?;
    let mut top = visible_entries(&root)?;
    top.retain(|entry| {
        !entry.ends_with("__MACOSX")
            && !entry.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("readme"))
    });
    let path = match &top[..] {
        [only] if only.is_dir() => only.clone(),
        _ => root,
    };
    Ok(Opened { path, _unpacked: Some(unpacked) })
}

fn unpack(mut archive: ZipArchive<BufReader<File>>, root: &Path) -> Result<()> {
    const ADVICE: &str = "if you trust it, unpack it yourself and name the folder";
    let too_large = || format!("it unpacks to more than {LARGEST}; {ADVICE}");
    ensure!(archive.len() <= MOST_ENTRIES, "it has more than {MOST_ENTRIES} entries; {ADVICE}");
    ensure!(!archive.has_duplicate_names(), "it has two entries with one name");
    let mut places = Vec::new();
    let mut declared = 0u64;
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        places.push(enclosed(&entry.name()?)?);
        declared = declared.saturating_add(entry.size());
    }
    ensure!(declared <= LARGEST.0, too_large());

    // Links come last, so that nothing is written through one.
    let (mut links, mut total) = (Vec::new(), 0);
    for (index, place) in places.iter().enumerate() {
        let mut unpack_entry = || -> Result<()> {
            let mut entry = archive.by_index(index)?;
            if entry.is_dir() {
                return Ok(());
            }
            make_parents(root, place)?;
            if entry.is_symlink() {
                links.push((place, io::read_to_string(entry.take(LONGEST_LINK))?));
                return Ok(());
            }
            let mode =
                if entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0) { 0o700 } else { 0o600 };
            let mut file =
                File::options().write(true).create_new(true).mode(mode).open(root.join(place))?;
            // The declared sizes may be false.
            total += io::copy(&mut entry.by_ref().take(LARGEST.0 + 1 - total), &mut file)?;
            Ok(())
        };
        unpack_entry().with_context(|| format!("entry {}", shown(place)))?;
        ensure!(total <= LARGEST.0, too_large());
    }
    for (place, target) in &links {
        symlink(target, root.join(place)).with_context(|| format!("entry {}", shown(place)))?;
    }
    for (place, target) in &links {
        let file = root
            .join(place)
            .canonicalize()
            .ok()
            .filter(|real| real.starts_with(root) && real.is_file());
        let Some(file) = file else {
            bail!(
                "the link {} points to {}, which is not a file in the archive",
                shown(place),
                inert(target)
            );
        };
        total += file.metadata()?.len();
        ensure!(total <= LARGEST.0, too_large());
    }
    Ok(())
}

/// Never makes `root` itself again, which a signal may just have removed.
fn make_parents(root: &Path, place: &Path) -> io::Result<()> {
    let mut folder = root.to_path_buf();
    for part in place.parent().into_iter().flatten() {
        folder.push(part);
        if !folder.is_dir() {
            fs::create_dir(&folder)?;
        }
    }
    Ok(())
}

/// An entry's name as a relative path. Some Windows tools separate folders with a backslash.
fn enclosed(name: &str) -> Result<PathBuf> {
    let has_drive = matches!(name.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    ensure!(
        !name.starts_with(['/', '\\']) && !has_drive,
        "the entry {} has an absolute path",
        inert(name)
    );
    let parts = name.split(['/', '\\']).filter(|part| !["", "."].contains(part));
    ensure!(
        parts.clone().all(|part| part != ".."),
        "the entry {} has `..` in its path",
        inert(name)
    );
    Ok(parts.collect())
}
