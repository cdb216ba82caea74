//! One folder of cases, plain or a package, with all that it says about judging them.

use super::{PROBLEM_FILE, Role, cases, package, visible_entries};
use crate::model::Case;
use crate::settings::{Languages, Scope, Settings};
use crate::text::shown;
use anyhow::{Result, ensure};
use std::collections::HashSet;
use std::path::Path;

#[derive(Default)]
pub struct Folder {
    pub cases: Vec<Case>,
    pub settings: Settings,
    /// What a package asks for that is honoured only in part.
    pub notes: Vec<String>,
    /// What a package asks for that rules out a true verdict.
    pub obstacle: Option<String>,
}

impl Folder {
    /// A missing folder has no cases.
    pub fn read(path: &Path, languages: &Languages) -> Result<Self> {
        if !path.exists() {
            ensure!(!path.is_symlink(), "{} is a broken link; mend or remove it", shown(path));
            return Ok(Self::default());
        }
        let mut folder = match package::read(path, languages)? {
            Some(package) => package,
            None => Self { cases: cases::discover(path), ..Self::default() },
        };
        let mut own =
            Settings::read(&path.join(PROBLEM_FILE), Scope::Problem)?.over(&folder.settings);
        let files = visible_entries(path)?;
        if own.checker.is_none() {
            own.checker = Role::Checker.find_among(&files, languages)?.map(Into::into);
        }
        if own.interactor.is_none() {
            own.interactor = Role::Interactor.find_among(&files, languages)?;
        }
        folder.settings = own;
        Ok(folder)
    }

    /// The names that its cases get as `NAME.in` and `NAME.out`.
    pub fn plain_names(&self) -> Vec<String> {
        if self.settings.case_validator_flags.is_some() {
            // The settings know the cases by these names.
            return self.cases.iter().map(|case| case.name.clone()).collect();
        }
        let short: Vec<_> =
            self.cases.iter().map(|case| cases::without_layout(&case.name)).collect();
        let distinct: HashSet<_> = short.iter().collect();
        if distinct.len() == short.len() {
            return short;
        }
        let numbered = self.cases.iter().zip(1..);
        numbered.map(|(case, number)| format!("{number}-{}", case.name.replace('/', "-"))).collect()
    }
}
