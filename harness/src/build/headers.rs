//! What a C or C++ build depends on beyond the headers that it read.

use crate::os::Stamp;
use std::collections::{BTreeMap, HashSet};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// The flags that make a compiler list its headers. For a judge, only the user's own matter.
pub fn listing_flags(compiler: &str, only_users: bool) -> Vec<&'static str> {
    let mut flags = vec![if only_users { "-MMD" } else { "-MD" }];
    // gcc does not list a header that it took precompiled; a separate preprocessor takes none.
    // On macOS, `g++` is clang, which does not look for them.
    let name = compiler.rsplit('/').next().unwrap_or(compiler);
    if only_users && ["gcc", "g++"].iter().any(|gnu| name.starts_with(gnu)) {
        flags.push("-no-integrated-cpp");
    }
    flags
}

pub fn search_folders(source_folder: &Path, flags: &[String], base: &Path) -> Vec<PathBuf> {
    let named = flags.iter().enumerate().filter_map(|(index, flag)| {
        let attached =
            ["-I", "-isystem", "-iquote"].iter().find_map(|start| flag.strip_prefix(start))?;
        Some(base.join(if attached.is_empty() { flags.get(index + 1)? } else { attached }))
    });
    [source_folder.into()].into_iter().chain(named).collect()
}

/// The files in the search folders that a compiler takes in place of a header: a namesake of one
/// that it read, such as `lib.h` or `bits/stdc++.h`, and any precompiled one.
pub fn rivals(read: &[PathBuf], search_folders: &[PathBuf]) -> impl Hash + use<> {
    let entries = search_folders.iter().flat_map(|folder| WalkDir::new(folder).max_depth(2));
    let files: Vec<PathBuf> = entries.flatten().map(DirEntry::into_path).collect();
    let (precompiled, plain): (Vec<_>, Vec<_>) =
        files.iter().partition(|file| file.extension().is_some_and(|end| end == "gch"));
    let stood_for = precompiled.iter().filter_map(|file| file.file_stem());
    let names: HashSet<_> =
        read.iter().filter_map(|file| file.file_name()).chain(stood_for).collect();
    let namesakes =
        plain.into_iter().filter(|file| file.file_name().is_some_and(|name| names.contains(name)));
    let stamped = precompiled.iter().map(|&file| (file.clone(), Stamp::of(file)));
    namesakes.map(|file| (file.clone(), None)).chain(stamped).collect::<BTreeMap<_, _>>()
}
