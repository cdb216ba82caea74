//! What new workspaces and solutions are made of, and where they go.

use super::{RUST_SOLUTIONS, SETTINGS_FILE, SOLUTIONS, TESTDATA, Workspace};
use crate::settings::Language;
use crate::store::Content;
use crate::text::display_path;
use crate::{names, package};
use anyhow::{Result, bail, ensure};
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

    /// Refuses a problem name that cannot be given files.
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
        Self::ensure_plain_folder(&self.folder_of(name))
    }

    pub fn ensure_plain_folder(folder: &Path) -> Result<()> {
        ensure!(
            !package::is_package(folder),
            "{} is a package, which cannot take new cases; move it away and `harness import` it",
            display_path(folder)
        );
        Ok(())
    }

    /// The language asked for, or else the workspace's own.
    pub fn language(&self, name: Option<&str>) -> Result<&Language> {
        self.languages.named(name.or(self.defaults.language.as_deref()).unwrap_or("rust"))
    }

    /// Where a new solution goes, and what it starts as.
    pub fn new_solution(&self, name: &str, language: &Language) -> Result<(PathBuf, Content)> {
        let folder = if language.uses_rustc { RUST_SOLUTIONS } else { SOLUTIONS };
        let path = self.root.join(folder).join(format!("{name}.{}", language.extensions[0]));
        Ok((path, Content::text(language.template()?)))
    }
}
