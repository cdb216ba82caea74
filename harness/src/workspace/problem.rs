//! Loads a problem: its cases, and its settings from every layer, resolved into a task.

use super::{SETTINGS_FILE, Workspace};
use crate::folder::{Folder, PROBLEM_FILE, Role};
use crate::model::Case;
use crate::settings::Settings;
use crate::task::{self, Task};
use crate::text::escape_lines;
use anyhow::Result;
use std::collections::HashSet;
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

/// A problem as its layers state it, which is enough for commands that judge nothing.
#[derive(Default)]
pub struct Description {
    pub cases: Vec<Case>,
    pub settings: Settings,
    pub notes: Vec<String>,
    pub unsupported: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub struct Problem {
    pub name: String,
    /// Where its cases are.
    pub folder: PathBuf,
    pub cases: Vec<Case>,
    pub notes: Vec<String>,
    /// The error says why no solution can be judged. It is kept, so that other problems still are.
    pub task: Result<Task, String>,
}

/// A solution, or the reason that there is none, for a problem.
#[derive(Clone, PartialEq)]
pub struct Submission {
    pub problem: Problem,
    pub solution: Result<Solution, String>,
}

impl Description {
    pub fn task(&self) -> Result<Task> {
        Task::resolve(&self.settings, &self.unsupported)
    }
}

impl Workspace {
    /// With `-d`, the cases are that folder's, and what it leaves unsaid is still the problem's.
    pub fn submission(&self, name: &str, overrides: &Overrides) -> Submission {
        let own = || Ok(Solution::Source(self.solution_of(name)?.into()));
        let solution: Result<_> = overrides.solution.clone().map_or_else(own, Ok);
        Submission {
            problem: self.load(name, Some(self.folder_of(name)), overrides),
            solution: solution.map_err(|error| error.to_string()),
        }
    }

    /// A problem that is all in the overrides, whatever the workspace has by that name.
    pub fn loose_problem(&self, name: &str, overrides: &Overrides) -> Problem {
        self.load(name, None, overrides)
    }

    /// One problem by its exact name, under these flags.
    pub fn require_problem(&self, name: &str, flags: Settings) -> Result<Problem> {
        self.ensure_has(name)?;
        let overrides = Overrides { settings: flags, ..Overrides::default() };
        Ok(self.load(name, Some(self.folder_of(name)), &overrides))
    }

    pub fn describe(&self, name: &str, flags: Settings) -> Result<Description> {
        self.ensure_has(name)?;
        self.layer(&[self.folder_of(name)], &Overrides { settings: flags, ..Overrides::default() })
    }

    pub fn jury_program(&self, name: &str, role: Role) -> Result<Option<PathBuf>> {
        role.find(&self.folder_of(name), &self.languages)
    }

    /// Reads one folder of cases, as both judging and `import` do.
    pub fn read_folder(&self, path: &Path, mut in_use: Vec<PathBuf>) -> Result<Folder> {
        in_use.push(self.root.join(SETTINGS_FILE));
        Folder::read(path, &self.languages, &in_use)
    }

    fn load(&self, name: &str, own_folder: Option<PathBuf>, overrides: &Overrides) -> Problem {
        let folders: Vec<_> = own_folder.into_iter().chain(overrides.directory.clone()).collect();
        let (task, Description { cases, notes, .. }) = match self.layer(&folders, overrides) {
            Ok(description) => (description.task(), description),
            Err(error) => (Err(error), Description::default()),
        };
        let folder = folders.last().cloned().unwrap_or_default();
        Problem {
            name: name.into(),
            folder,
            cases,
            notes,
            task: task.map_err(|error| format!("{error:#}")),
        }
    }

    /// The last folder's cases, with the flags over each folder's settings over the defaults.
    fn layer(&self, folders: &[PathBuf], overrides: &Overrides) -> Result<Description> {
        let flags = &overrides.settings;
        let mut in_use: Vec<_> = folders.iter().map(|folder| folder.join(PROBLEM_FILE)).collect();
        in_use.extend(flags.checkers().iter().chain(&flags.interactor).cloned());
        match &overrides.solution {
            Some(Solution::Source(source)) => in_use.push(source.clone()),
            Some(Solution::Command(words)) => {
                in_use.extend(words.iter().flat_map(std::path::absolute))
            }
            None => {}
        }

        let mut all = Description { settings: self.defaults.clone(), ..Description::default() };
        let mut stated = Settings::default();
        for path in folders {
            let folder = self.read_folder(path, in_use.clone())?;
            if folder.settings.package.is_some() {
                // A package speaks for itself, so what is said of the folder below it is moot.
                (all.notes, all.unsupported) = Default::default();
            }
            all.cases = folder.cases;
            all.notes.extend(folder.notes);
            all.unsupported.extend(folder.unsupported);
            all.settings = folder.settings.clone().over(&all.settings);
            stated = folder.settings.over(&stated);
        }
        all.settings = flags.clone().over(&all.settings);
        if flags.compare.is_some() {
            // `--compare` may take the place of a checker that is missing.
            all.settings.needs_checker = None;
        }

        let doubts = task::doubts(&all.settings, &flags.clone().over(&stated));
        let stored = self.defaults.notes.iter().flatten();
        let notes = all.notes.iter().chain(&doubts).chain(&self.notes).chain(stored);
        let mut seen = HashSet::new();
        all.notes = notes.filter(|note| seen.insert(*note)).map(escape_lines).collect();
        Ok(all)
    }
}
