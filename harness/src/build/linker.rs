//! What a linker looked for, from its own report.

use super::{Recipe, Word};
use crate::os;
use std::path::{Path, PathBuf};

/// Every file that decides what is linked: those that were opened, and those that were tried first
/// and not found. `None` if that cannot be told.
pub fn inputs(report: &[u8], recipe: &Recipe, output: &Path) -> Option<Vec<PathBuf>> {
    let attempt = |line: &[u8]| {
        let rest = line.strip_prefix(b"attempt to open ")?;
        let name = rest.strip_suffix(b" failed").or(rest.strip_suffix(b" succeeded"))?;
        Some(recipe.folder.join(os::path_from_bytes(name.into())))
    };
    let mut files: Vec<_> = report.split(|&byte| byte == b'\n').filter_map(attempt).collect();
    let has_flag = |start: &str| {
        recipe.build.iter().filter_map(Word::fixed_text).any(|word| word.starts_with(start))
    };
    let has_own_folders = has_flag("-L") || std::env::var_os("LIBRARY_PATH").is_some();
    // Only GNU ld reports its search, and the flags in a response file are not seen here.
    if files.is_empty() && has_own_folders || has_flag("@") {
        return None;
    }
    files.retain(|file| !file.starts_with(output));
    files.extend(recipe.named_paths().filter(|path| path.is_file()));
    files.sort();
    files.dedup();
    Some(files)
}
