//! What new workspaces, solutions and cases are made of, and where they go.

use super::{
    Changes, Content, Existing, RUST_SOLUTIONS, SETTINGS_FILE, SOLUTIONS, TESTDATA, Workspace,
    names, package,
};
use crate::model::Case;
use crate::settings::Language;
use crate::text::{encoding, shown};
use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, PathBuf};

impl Workspace {
    /// The files of an empty workspace.
    pub fn skeleton(root: &Path) -> [(PathBuf, Content); 6] {
        [
            (root.join(SETTINGS_FILE), include_str!("../../templates/harness.toml")),
            (root.join("Cargo.toml"), include_str!("../../templates/workspace.toml")),
            (
                root.join(SOLUTIONS).join("Cargo.toml"),
                include_str!("../../templates/solutions.toml"),
            ),
            (root.join(".gitignore"), "/target\n"),
            // Git keeps no empty folder, and testdata/ is what marks a workspace.
            (root.join(TESTDATA).join(".gitkeep"), ""),
            (root.join(RUST_SOLUTIONS).join(".gitkeep"), ""),
        ]
        .map(|(path, text)| (path, Content::text(text)))
    }

    /// For a name that is about to get files.
    pub fn check_new_name(&self, name: &str) -> Result<()> {
        names::check_problem(name)?;
        match self.problems.keys().find(|other| other.eq_ignore_ascii_case(name)) {
            Some(other) if !self.has(name) => {
                bail!(
                    "`{name}` and `{other}` would be one name on macOS and Windows; choose another"
                )
            }
            _ => Ok(()),
        }
    }

    /// A package reads only the cases in its own layout, and would overlook a new plain one.
    pub fn ensure_plain(&self, name: &str) -> Result<()> {
        let folder = self.folder_of(name);
        ensure!(
            !package::is_package(&folder),
            "{} is a package, which cannot take new cases; move it away and `harness import` it",
            shown(&folder)
        );
        Ok(())
    }

    /// The language asked for, or else the workspace's own.
    pub fn language(&self, name: Option<&str>) -> Result<&Language> {
        self.languages.named(name.or(self.defaults.language.as_deref()).unwrap_or("rust"))
    }

    /// Where a new solution goes, and what it starts as.
    pub fn new_solution(&self, name: &str, language: &Language) -> Result<(PathBuf, Content)> {
        let text = match (&language.template, language.name.as_str()) {
            (Some(path), _) => encoding::read_to_string(path).with_context(|| {
                format!("the `template` for {} in {SETTINGS_FILE}", language.name)
            })?,
            (None, "rust") => include_str!("../../templates/solution.rs").into(),
            (None, "cpp") => include_str!("../../templates/solution.cpp").into(),
            (None, "c") => include_str!("../../templates/solution.c").into(),
            (None, "python") => include_str!("../../templates/solution.py").into(),
            (None, _) => String::new(),
        };
        let folder = if language.is_rust() { RUST_SOLUTIONS } else { SOLUTIONS };
        let path = self.root.join(folder).join(format!("{name}.{}", language.extensions[0]));
        Ok((path, Content::text(text)))
    }
}

/// What a case's two files are to hold.
pub struct CaseTexts {
    pub input: Content,
    pub expected: Option<Content>,
}

impl CaseTexts {
    /// Whether writing these over the case would change a file that it has.
    pub fn conflict_with(&self, case: &Case) -> bool {
        let differs = |content: &Content, path: &Path| !content.is_in(path).unwrap_or(false);
        let expected = self.expected.as_ref().zip(case.expected.as_ref());
        differs(&self.input, &case.input)
            || expected.is_some_and(|(text, path)| differs(text, path))
    }
}

impl Changes {
    /// Plans a case in `folder`, and says whether anything will be written. `old` is the case that
    /// has this name now, in whatever layout; its two files are kept or replaced together.
    pub fn write_case(
        &mut self,
        folder: &Path,
        name: &str,
        old: Option<&Case>,
        CaseTexts { input, expected }: CaseTexts,
        existing: Existing,
    ) -> Result<bool> {
        if let Some(fault) = old.and_then(|case| case.fault.as_ref()) {
            bail!("the case `{name}` is in the way: {fault}");
        }
        let named = |extension| folder.join(format!("{name}.{extension}"));
        let input_path = old.map_or_else(|| named("in"), |case| case.input.clone());
        let old_expected = old.and_then(|case| case.expected.clone());
        let input_differs = old.is_some() && !input.is_in(&input_path)?;
        if input_differs && existing == Existing::Keep {
            return Ok(false);
        }
        let mut is_changed = self.write(input_path.clone(), input, existing)?;
        match (expected, old_expected) {
            (Some(expected), Some(path)) => is_changed |= self.write(path, expected, existing)?,
            (Some(expected), None) if old.is_none() || input_path == named("in") => {
                is_changed |= self.write(named("out"), expected, existing)?;
            }
            (Some(_), None) => bail!("{} is in the way; rename it to {name}.in", shown(input_path)),
            // An answer to the old input would give the new one a false verdict.
            (None, Some(stale)) if input_differs => self.remove(stale),
            (None, _) => {}
        }
        Ok(is_changed)
    }
}
