//! Finds the cases of a source file that lies outside any problem.

use super::{Folder, Role};
use crate::cases::visible_entries;
use crate::model::Case;
use crate::package::{self, suites};
use crate::settings::Languages;
use crate::text::{display_path, listed};
use anyhow::Result;
use std::path::{Path, PathBuf};

/// Sources with these words in their names serve a solution, and own no cases.
const HELPERS: [&str; 8] =
    ["gen", "brute", "naive", "slow", "stress", "check", "template", "debug"];

pub struct Beside {
    /// Where the cases are, and where new ones go.
    pub path: PathBuf,
    pub folder: Folder,
    /// Which cases these are, or why there are none, in words.
    pub origin: String,
    /// What the name of a new case has to start with, so that it is found with these.
    pub stress_prefix: String,
}

/// Takes the first that exists: the cases named after the source, a folder of tests, or the other
/// cases beside it.
pub fn read(source: &Path, languages: &Languages, in_use: &[PathBuf]) -> Result<Beside> {
    let (home, own) = (source.parent().unwrap_or(source), stem(source));
    let whole = |path: &Path, origin| -> Result<_> {
        let folder = Folder::read(path, languages, in_use)?;
        Ok(Beside { path: path.into(), folder, origin, stress_prefix: "stress/".into() })
    };
    if package::is_package(home) {
        return whole(home, "the package that it lies in".into());
    }
    let mut sources = visible_entries(home)?;
    sources.retain(|file| languages.of(file).is_some() && file.is_file());
    sources.push(source.into());
    let suite = suites::of_source(source);
    let mut folder = Folder::read_top(home, suite.as_deref(), languages, in_use)?;
    let owner = |case: &Case| match case.input.parent() == Some(home) {
        true => sources
            .iter()
            .map(|source| stem(source))
            .filter(|stem| is_named_after(case, stem))
            .max_by_key(String::len),
        false => Some(own.clone()),
    };
    let owners: Vec<_> = folder.cases.iter().map(owner).collect();
    let named_prefix = format!("{}-stress-", source.file_stem().unwrap_or_default().display());
    let beside = |folder, origin, stress_prefix| {
        Ok(Beside { path: home.into(), folder, origin, stress_prefix })
    };
    let keep = |folder: &mut Folder, wanted: Option<&String>| {
        let mut owners = owners.iter();
        folder.cases.retain(|_| owners.next().is_some_and(|owner| owner.as_ref() == wanted));
    };

    if suite.is_some() || owners.contains(&Some(own.clone())) {
        keep(&mut folder, Some(&own));
        let has_pairs = folder.cases.iter().any(|case| case.input.parent() == Some(home));
        let parts: Vec<_> = suite
            .map(display_path)
            .into_iter()
            .chain(has_pairs.then(|| "the files named after it".into()))
            .collect();
        return beside(folder, listed(&parts), named_prefix);
    }
    for tests in ["test", "tests"].map(|name| home.join(name)).iter().filter(|path| path.is_dir()) {
        let mut found = whole(tests, format!("{}/", display_path(tests)))?;
        if !found.folder.cases.is_empty() {
            // A checker or a problem.toml beside the source applies to these cases too.
            found.folder.settings = found.folder.settings.over(&folder.settings);
            return Ok(found);
        }
    }
    keep(&mut folder, None);
    let could_own = |other: &&PathBuf| {
        let name = stem(other);
        let is_helper = HELPERS
            .into_iter()
            .chain(Role::ALL.map(Role::name))
            .any(|word| name.starts_with(word) || name.ends_with(word));
        name != own && !is_helper && !owners.contains(&Some(name))
    };
    let rivals: Vec<_> = sources.iter().filter(could_own).map(display_path).collect();
    if !folder.cases.is_empty() && rivals.is_empty() {
        return beside(folder, "the files beside it".into(), "stress-".into());
    }
    let name = source.file_stem().unwrap_or_default().display();
    let advice = match std::mem::take(&mut folder.cases).is_empty() {
        true => format!("add {name}1.in and {name}1.out beside it, or a folder tests/"),
        false => format!(
            "those beside it may be for {}; name them after it, as {name}1.in, or pass -d {}",
            listed(&rivals),
            display_path(home)
        ),
    };
    beside(folder, advice, named_prefix)
}

fn stem(source: &Path) -> String {
    source.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// `a1.in` is named after `a.cpp`, and `ab.in` is not.
fn is_named_after(case: &Case, stem: &str) -> bool {
    let file = case.input.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    file.strip_prefix(stem).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}
