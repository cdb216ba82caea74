//! A grader holds `main`, and calls the functions that a solution supplies. It is built into the
//! solution where both lie, so the solution keeps its libraries.

use crate::cache::Cache;
use crate::{Recipe, Target, Word};
use anyhow::{Result, bail};
use harness_language::{Language, Languages, Toolchain};
use harness_text::{display_path, encoding, listed};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const PYTHON_STARTER: &str = "run_grader.py";

/// The source of the target's grader. A jury program that is whole by itself gets none.
pub fn of<'t>(target: &'t Target, languages: &Languages) -> Result<Option<&'t Path>> {
    let graders: Vec<_> =
        target.grader.iter().filter_map(|file| Some((file, languages.of(file)?))).collect();
    let own = languages.of(&target.source);
    let found = own.and_then(|own| {
        let (file, _) = graders.iter().find(|(_, other)| other.package_code == own.package_code)?;
        let is_supported =
            matches!(own.toolchain, Toolchain::C | Toolchain::Java | Toolchain::Python);
        is_supported.then_some((own, file.as_path()))
    });
    match found {
        Some((own, file)) if is_in_command(file, own) => Ok(None),
        Some((own, _)) if !target.is_solution && is_whole(&target.source, own)? => Ok(None),
        Some((_, file)) => Ok(Some(file)),
        None if graders.is_empty() || !target.is_solution => Ok(None),
        None => bail!(
            "the problem has a grader ({}), and none that {} can be built with; graders are for C, \
             C++, Java and Python. If the solution is a whole program, put `grader = []` in problem.toml",
            listed(&Vec::from_iter(graders.iter().map(|(file, _)| display_path(file)))),
            display_path(target.copy_of.as_ref().unwrap_or(&target.source))
        ),
    }
}

/// Whether the user's own flags already add the file.
fn is_in_command(file: &Path, language: &Language) -> bool {
    let mut words = language.build.iter().chain(&language.flags);
    words.any(|word| Path::new(word).file_name() == file.file_name())
}

fn is_whole(source: &Path, language: &Language) -> Result<bool> {
    let signs: &[&str] = match language.toolchain {
        Toolchain::Python => &["input(", "stdin", "open(0"],
        _ => &[" main(", " main (", "\nmain("],
    };
    let text = encoding::read_to_string(source)?;
    Ok(signs.iter().any(|sign| text.contains(sign)))
}

/// The recipe for `sources`, of which the first is the solution, together with the grader.
pub fn recipe(
    grader: &Path,
    language: &Language,
    target: &Target,
    mut sources: Vec<PathBuf>,
    base: &Path,
    cache: &Cache,
) -> Result<Recipe> {
    sources.push(grader.into());
    if language.toolchain == Toolchain::Python {
        let folder = cache.folder_with(PYTHON_STARTER, include_str!("run_grader.py"))?;
        let mut recipe = Recipe::new(language, target, vec![folder.join(PYTHON_STARTER)], base)?;
        // A grader from a zip is gone by the time that `run` starts the solution.
        let copy = cache.copy_of(grader, "grader.py".as_ref(), &fs::read(grader)?)?;
        recipe.env.push(("HARNESS_GRADER".into(), grader.into()));
        recipe.env.push(("HARNESS_GRADER_COPY".into(), copy.into()));
        recipe.env.push(("HARNESS_SOLUTION".into(), sources[0].clone().into()));
        return Ok(Recipe { sources, ..recipe });
    }
    let target = Target { entry: grader.file_stem().map(Into::into), ..target.clone() };
    let mut recipe = Recipe::new(language, &target, sources, base)?;
    if language.toolchain == Toolchain::C {
        for folder in BTreeSet::from_iter(target.grader.iter().filter_map(|file| file.parent())) {
            recipe.build.extend([Word::literal("-idirafter"), Word::literal(folder)]);
        }
    }
    Ok(recipe)
}
