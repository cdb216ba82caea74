//! A problem ready to be judged: its solution, its cases and its settings from every layer.

use super::{Folder, Role, Workspace, package};
use crate::model::Case;
use crate::settings::Settings;
use anyhow::{Result, anyhow};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Solution {
    Source(PathBuf),
    /// A program and its arguments, run in the current folder.
    Command(Vec<String>),
}

/// What the command line puts in place of a problem's own.
#[derive(Clone, Default)]
pub struct Overrides {
    pub directory: Option<PathBuf>,
    pub solution: Option<Solution>,
    pub settings: Settings,
}

pub struct Problem {
    pub name: String,
    /// Where its cases are.
    pub folder: PathBuf,
    pub cases: Vec<Case>,
    pub settings: Settings,
    pub notes: Vec<String>,
    /// The error says why the problem cannot be judged.
    pub solution: Result<Solution, String>,
}

impl Problem {
    pub fn solution(&self) -> Result<&Solution> {
        self.solution.as_ref().map_err(|reason| anyhow!("{reason}"))
    }

    pub fn source(&self) -> Option<&Path> {
        match &self.solution {
            Ok(Solution::Source(source)) => Some(source),
            _ => None,
        }
    }
}

impl Workspace {
    /// With `-d`, the cases are that folder's, and what it leaves unsaid is still the problem's.
    pub fn problem(&self, name: &str, overrides: &Overrides) -> Problem {
        self.assemble(name.into(), Some(self.folder_of(name)), overrides)
    }

    /// A problem that is all in the overrides, whatever the workspace has by that name.
    pub fn loose_problem(&self, name: String, overrides: &Overrides) -> Problem {
        self.assemble(name, None, overrides)
    }

    /// One problem by its exact name, which must be fit to be judged.
    pub fn sound_problem(&self, name: &str, settings: Settings) -> Result<(Problem, PathBuf)> {
        self.ensure_has(name)?;
        let problem = self.problem(name, &Overrides { settings, ..Overrides::default() });
        problem.solution()?;
        Ok((problem, self.solution_of(name)?.into()))
    }

    /// A fault in one problem is kept in it, so that the others can still be judged.
    fn assemble(
        &self,
        name: String,
        own_folder: Option<PathBuf>,
        overrides: &Overrides,
    ) -> Problem {
        let folders: Vec<PathBuf> =
            own_folder.into_iter().chain(overrides.directory.clone()).collect();
        let Folder { cases, settings, mut notes, obstacle } =
            self.read_folders(&folders).unwrap_or_else(|error| Folder {
                obstacle: Some(format!("{error:#}")),
                ..Folder::default()
            });
        let flags = &overrides.settings;
        let mut settings = flags.clone().over(&settings);
        if flags.compare.is_some() {
            settings.needs_checker = None;
        }
        let has_comparison_flag =
            flags.compare.is_some() || flags.ignore_case.is_some() || flags.tolerance.is_some();
        if has_comparison_flag && !settings.checkers().is_empty() {
            notes.push(
                "the checker decides, whatever --compare, --ignore-case or --tolerance says".into(),
            );
        }
        let solution = match (obstacle, &overrides.solution) {
            (Some(obstacle), _) => Err(obstacle),
            (None, Some(solution)) => Ok(solution.clone()),
            (None, None) => self
                .solution_of(&name)
                .map(|source| Solution::Source(source.into()))
                .map_err(|error| error.to_string()),
        };
        Problem {
            name,
            folder: folders.last().cloned().unwrap_or_default(),
            cases,
            settings,
            notes,
            solution,
        }
    }

    /// The last folder's cases, and each folder's settings over those before it and the defaults.
    pub fn read_folders(&self, folders: &[PathBuf]) -> Result<Folder> {
        let mut read = Folder { settings: self.defaults.clone(), ..Folder::default() };
        for path in folders {
            let layer = Folder::read(path, &self.languages)?;
            if package::is_package(path) {
                // It says itself which programs decide, and how they are called.
                let own = &mut read.settings;
                (own.checker, own.interactor, own.needs_checker, own.interactive) =
                    Default::default();
                (own.validator_flags, own.case_validator_flags) = Default::default();
            }
            read = Folder { settings: layer.settings.over(&read.settings), ..layer };
        }
        Ok(read)
    }

    pub fn program(&self, name: &str, role: Role) -> Result<Option<PathBuf>> {
        role.find(&self.folder_of(name), &self.languages)
    }
}
