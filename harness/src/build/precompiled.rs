//! Precompiles a large header such as `bits/stdc++.h`, once for each compiler and set of flags.
//!
//! The compiler is told to `-include` a one-line stub. It takes the precompiled file beside the stub
//! if that fits, and else reads the stub, so a missing or unfit file changes only the time.

use super::cache::Cache;
use super::compiler::run_compiler;
use super::preprocessor::{Opening, without_outputs};
use super::{BuildError, Recipe, Word};
use crate::cache_folder::name_for;
use crate::os::TempDir;
use crate::process::Runner;
use std::fs::{self, File};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Each takes about 100 MB.
const MOST_KEPT: usize = 4;
const STUB: &str = "opening.h";
const PRECOMPILED: &str = "opening.h.gch";

/// Returns the stub to include.
pub fn prepare(
    runner: &mut Runner,
    recipe: &Recipe,
    opening: &Opening,
    toolchain: &impl Hash,
    cache: &Cache,
    announce: &dyn Fn(String),
) -> Result<PathBuf, BuildError> {
    let words = without_outputs(&recipe.build);
    // The header's hash already covers what the search path finds.
    let source_dir = recipe.sources[0].parent().map(|folder| folder.display().to_string());
    let flags: Vec<_> =
        words.iter().map(Word::fixed_text).filter(|word| *word != source_dir).collect();
    let all = cache.folder().join("headers");
    let folder = all.join(name_for(&(&opening.name, opening.hash, flags, toolchain)));
    let (stub, precompiled) = (folder.join(STUB), folder.join(PRECOMPILED));
    fs::create_dir_all(&folder)?;
    let turn = File::create(folder.join("lock"))?;
    turn.lock()?;
    turn.set_modified(SystemTime::now())?;
    if !precompiled.exists() {
        announce(format!("precompiling {}, once", opening.name));
        let scratch = TempDir::inside(&cache.folder().join("builds"))?;
        cache.store(&stub, format!("#include <{}>\n", opening.name).as_bytes())?;
        let fresh = scratch.path().join(PRECOMPILED);
        let in_place_of_source =
            |word| if let Word::Source(_) = word { Word::literal(&stub) } else { word };
        let words: Vec<_> = words.into_iter().map(in_place_of_source).collect();
        let command = recipe.command_with(
            &words,
            scratch.path(),
            &["-c".into(), "-o".into(), fresh.clone().into()],
        )?;
        run_compiler(runner, &command, scratch.path())?;
        fs::rename(fresh, &precompiled)?;
        remove_least_used(&all)?;
    }
    Ok(stub)
}

/// The stubs stay, since another run may be about to include one.
fn remove_least_used(all: &Path) -> std::io::Result<()> {
    let folders = fs::read_dir(all)?.flatten().map(|entry| entry.path());
    let mut folders: Vec<_> = folders.filter(|folder| folder.join(PRECOMPILED).exists()).collect();
    folders
        .sort_by_key(|folder| folder.join("lock").metadata().and_then(|lock| lock.modified()).ok());
    folders
        .iter()
        .rev()
        .skip(MOST_KEPT)
        .try_for_each(|folder| fs::remove_file(folder.join(PRECOMPILED)))
}
