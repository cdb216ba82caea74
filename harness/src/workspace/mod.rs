//! Where a workspace keeps its solutions, cases and settings, and the loading of its problems. It
//! runs nothing.

mod problem;
mod scaffold;

pub use problem::{Overrides, Problem, Solution, Submission};

use crate::cases::{self, Files, relative, visible_entries};
use crate::folder::near_names;
use crate::settings::{Languages, Scope, Settings, read_languages};
use crate::text::{display_path, escape_control, listed, suggestion};
use crate::{names, store};
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const SETTINGS_FILE: &str = "harness.toml";
const TESTDATA: &str = "testdata";
const SOLUTIONS: &str = "solutions";
const RUST_SOLUTIONS: &str = "solutions/src/bin";

pub struct Workspace {
    /// Outside any workspace, the current folder.
    pub root: PathBuf,
    pub exists: bool,
    pub defaults: Settings,
    pub languages: Languages,
    /// Every problem's name, with the files that claim to be its solution.
    problems: BTreeMap<String, Vec<PathBuf>>,
    /// Notes that apply to every problem.
    notes: Vec<String>,
}

impl Workspace {
    /// The workspace at `root`, or else the nearest one upward. There may be none.
    pub fn find(root: Option<&Path>) -> Result<Self> {
        let current = std::env::current_dir().context("cannot read the current folder")?;
        let is_root = |folder: &&Path| folder.join(TESTDATA).is_dir();
        let found = match root {
            None => current.ancestors().find(is_root).map(Path::to_path_buf),
            Some(root) => {
                ensure!(
                    is_root(&root),
                    "{} has no {TESTDATA}/ folder; run `harness init` there to make a workspace",
                    display_path(root)
                );
                Some(root.canonicalize()?)
            }
        };
        let exists = found.is_some();
        let root = found.unwrap_or(current);
        store::recover(&root)?;
        let defaults = Settings::read(&root.join(SETTINGS_FILE), Scope::Workspace)?;
        let languages = read_languages(&defaults, &root)?;
        let testdata = if exists { visible_entries(&root.join(TESTDATA))? } else { Vec::new() };
        // A broken link may stand for a folder, so it is listed as one, to be reported.
        let (files, folders): (Vec<_>, Vec<_>) =
            testdata.into_iter().partition(|path| path.is_file());
        let problems =
            if exists { find_problems(&root, &folders, &languages)? } else { BTreeMap::new() };
        let notes = unused_files(&root, files);
        Ok(Self { root, exists, defaults, languages, problems, notes })
    }

    pub fn require(root: Option<&Path>) -> Result<Self> {
        let workspace = Self::find(root)?;
        workspace.ensure_exists()?;
        Ok(workspace)
    }

    pub fn ensure_exists(&self) -> Result<()> {
        ensure!(
            self.exists,
            "no workspace: neither {} nor a folder above it has {TESTDATA}/; \
             run `harness init` to make one, or name one with --root",
            display_path(&self.root)
        );
        Ok(())
    }

    /// In natural order.
    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.problems.keys().map(String::as_str).collect();
        names.sort_by(|a, b| names::natural_order(a, b));
        names
    }

    pub fn has(&self, name: &str) -> bool {
        self.problems.contains_key(name)
    }

    pub fn ensure_has(&self, name: &str) -> Result<()> {
        self.ensure_exists()?;
        if !self.has(name) {
            let advice = suggestion(name, self.names())
                .unwrap_or("; `harness list` shows them, and `harness new NAME` makes one".into());
            bail!("no problem is named `{}`{advice}", escape_control(name));
        }
        Ok(())
    }

    /// The problems that these names or globs select; all of them if there is none.
    pub fn select(&self, patterns: &[String]) -> Result<Vec<&str>> {
        self.ensure_exists()?;
        let mut names = self.names();
        ensure!(
            !names.is_empty(),
            "the workspace has no problems; make one with `harness new NAME`"
        );
        let patterns: Vec<_> = patterns.iter().map(|text| names::Pattern::new(text)).collect();
        for pattern in &patterns {
            if !names.iter().any(|name| pattern.matches(name)) {
                self.ensure_has(pattern.as_str())?;
            }
        }
        names.retain(|name| patterns.is_empty() || patterns.iter().any(|one| one.matches(name)));
        Ok(names)
    }

    pub fn saved_last(&self) -> Result<&str> {
        self.ensure_exists()?;
        let files = self
            .problems
            .iter()
            .flat_map(|(name, files)| files.iter().map(move |file| (file, name)));
        let last =
            files.max_by_key(|(file, _)| file.metadata().and_then(|file| file.modified()).ok());
        Ok(last.context("the workspace has no solutions; make one with `harness new NAME`")?.1)
    }

    pub fn folder_of(&self, name: &str) -> PathBuf {
        self.root.join(TESTDATA).join(name)
    }

    pub fn solutions_of(&self, name: &str) -> &[PathBuf] {
        self.problems.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn solution_of(&self, name: &str) -> Result<&Path> {
        match self.solutions_of(name) {
            [only] => Ok(only),
            [] => bail!("`{name}` has no solution; make one with `harness new {name}`"),
            [first, second, ..] => bail!(
                "`{name}` has two solutions, {} and {}; rename or remove one",
                display_path(first),
                display_path(second)
            ),
        }
    }

    /// The folder of C, C++ and Python library files, for a source among the solutions.
    pub fn library_for(&self, source: &Path) -> Option<PathBuf> {
        let solutions = self.root.join(SOLUTIONS);
        (self.exists && source.starts_with(&solutions)).then(|| solutions.join("lib"))
    }

    /// The manifest that lists the crates a Rust solution may use.
    pub fn solutions_manifest(&self) -> PathBuf {
        self.root.join(SOLUTIONS).join("Cargo.toml")
    }
}

fn find_problems(
    root: &Path,
    folders: &[PathBuf],
    languages: &Languages,
) -> Result<BTreeMap<String, Vec<PathBuf>>> {
    let mut problems: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for folder in [RUST_SOLUTIONS, SOLUTIONS] {
        for file in visible_entries(&root.join(folder))? {
            // solutions/build.rs is Cargo's build script.
            let is_solution =
                languages.of(&file).is_some() && !file.ends_with("solutions/build.rs");
            if let Some(stem) = file.file_stem().filter(|_| is_solution && !file.is_dir()) {
                problems.entry(stem.to_string_lossy().into()).or_default().push(file);
            }
        }
    }
    for folder in folders {
        problems
            .entry(folder.file_name().unwrap_or_default().to_string_lossy().into())
            .or_default();
    }
    Ok(problems)
}

/// Notes on files that look meant for the workspace or a problem, and that nothing reads.
fn unused_files(root: &Path, testdata: Vec<PathBuf>) -> Vec<String> {
    let mut notes = Vec::new();
    let top = visible_entries(root).unwrap_or_default();
    for file in top.iter().filter(|file| near_names::is_near(file, SETTINGS_FILE)) {
        let file = relative(root, file);
        notes.push(format!(
            "the workspace's {file} is not read; to make it count, name it {SETTINGS_FILE}"
        ));
    }
    let loose = cases::pair(root, Files { readable: testdata, unreadable: Vec::new() }).cases;
    let loose: Vec<_> = loose.iter().map(|case| relative(root, &case.input)).collect();
    if !loose.is_empty() {
        notes.push(format!(
            "not judged: {}; a problem's cases go in {TESTDATA}/NAME/",
            listed(&loose)
        ));
    }
    notes
}
