//! A program that is a whole folder, as Kattis packages allow for validators.

use super::Target;
use super::{Recipe, Word};
use crate::program_files::has_scripts;
use crate::settings::{Language, Languages};
use crate::text::display_path;
use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Builds in a copy, so that the package stays as it is. A zip may have lost the scripts' modes.
const BUILD_BY_SCRIPT: &str = r#"cp -RL "$0/." "$1" && cd "$1" && chmod -R u+rwx . && if [ -f build ]; then ./build; fi && chmod u+x run"#;

pub fn recipe(target: &Target, base: &Path, languages: &Languages) -> Result<Recipe> {
    let folder = &target.source;
    let mut files: Vec<PathBuf> = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry.with_context(|| format!("cannot read {}", display_path(folder)))?;
        files.extend(entry.file_type().is_file().then(|| entry.into_path()));
    }
    if has_scripts(folder) {
        let script = ["sh", "-c", BUILD_BY_SCRIPT].map(Word::literal);
        return Ok(Recipe {
            sources: files,
            folder: base.into(),
            build: script
                .into_iter()
                .chain([Word::literal(folder), Word::parse("{dir}", &[])])
                .collect(),
            run: vec![Word::parse("{dir}/run", &[])],
            self_contained: true,
            ..Recipe::default()
        });
    }

    let mut sources = files.clone();
    sources.retain(|file| file.parent() == Some(folder) && languages.of(file).is_some());
    let Some(language) = sources.first().and_then(|source| languages.of(source)) else {
        bail!(
            "{} is a folder with no source file and no `run` script; name a file",
            display_path(folder)
        );
    };
    // C and C++ sources can be linked together; sources in any other two languages cannot.
    let is_foreign =
        |own: &&Language| *own != language && !(own.has_headers() && language.has_headers());
    if let Some(other) =
        sources.iter().find(|source| languages.of(source).filter(is_foreign).is_some())
    {
        bail!(
            "{} is built as one program, but {} and {} are in different languages; name one file",
            display_path(folder),
            display_path(&sources[0]),
            display_path(other)
        );
    }
    if sources.len() > 1 && !language.has_headers() {
        sources.retain(|file| {
            file.file_stem().is_some_and(|stem| stem == "main" || stem == "__main__")
        });
        ensure!(
            sources.len() == 1,
            "{} has several sources; name the one to start `main`",
            display_path(folder)
        );
    }
    let is_one_unit = sources.len() == 1;
    let mut recipe = Recipe::new(language, target, sources, base)?;
    if !is_one_unit {
        // The compiler lists the headers of the last unit only.
        recipe.sources = files;
    }
    Ok(recipe)
}
