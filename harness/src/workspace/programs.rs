//! The programs that a problem's folder may hold, found by name.

use super::{cases, names, visible_entries};
use crate::settings::Languages;
use crate::text::{encoding, shown};
use anyhow::{Result, bail};
use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Checker,
    Interactor,
    Generator,
    Reference,
    Validator,
}

/// Files that may share a program's name without being the program.
const NOT_PROGRAMS: [&str; 19] = [
    "in", "out", "ans", "expected", "a", "txt", "md", "pdf", "toml", "yaml", "log", "h", "hpp",
    "o", "d", "exe", "pyc", "class", "bak",
];

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Generator => "generator",
            Self::Reference => "reference",
            Self::Validator => "validator",
        }
    }

    /// Whether a file by this name is taken for the program.
    pub fn is_named_by(self, file: &Path, languages: &Languages) -> bool {
        let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_stray = NOT_PROGRAMS.contains(&extension.as_str()) || extension.ends_with('~');
        file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(self.name()))
            && (!is_stray || languages.of(file).is_some())
    }

    /// A source file in `folder` with this name, or else an executable. One that can be neither
    /// built nor run is an error: judging without it could pass a wrong answer.
    pub fn find(self, folder: &Path, languages: &Languages) -> Result<Option<PathBuf>> {
        self.find_among(&visible_entries(folder)?, languages)
    }

    pub(super) fn find_among(
        self,
        files: &[PathBuf],
        languages: &Languages,
    ) -> Result<Option<PathBuf>> {
        let is_candidate = |file: &&PathBuf| {
            self.is_named_by(file, languages)
                && (!file.is_dir() || is_source_folder(file, languages))
        };
        let (sources, others): (Vec<_>, Vec<_>) = files
            .iter()
            .filter(is_candidate)
            .partition(|file| file.is_dir() || languages.of(file).is_some());
        match if sources.is_empty() { &others[..] } else { &sources[..] } {
            [] => Ok(None),
            [only] if sources.is_empty() => {
                languages.ensure_runnable(only).map(|()| Some(only.to_path_buf()))
            }
            [only] => Ok(Some(only.to_path_buf())),
            [a, b, ..] => bail!("two {self}s: {} and {}; remove one", shown(a), shown(b)),
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Whether a folder is one program, rather than a folder of programs.
pub fn is_source_folder(folder: &Path, languages: &Languages) -> bool {
    let is_part = |file: &PathBuf| {
        languages.of(file).is_some() || file.ends_with("run") || file.ends_with("build")
    };
    visible_entries(folder).is_ok_and(|files| files.iter().any(is_part))
}

/// What to copy so that a program keeps working under the name `stem`: its new place, and each
/// file with its own. A lone source takes its headers along; anything more stays a folder.
pub fn program_files(
    program: &Path,
    stem: &str,
    languages: &Languages,
) -> Result<(PathBuf, Vec<(PathBuf, PathBuf)>)> {
    let is_header = |file: &PathBuf| file.extension().is_some_and(|end| end == "h" || end == "hpp");
    let mut source = program.to_path_buf();
    if program.is_dir() {
        let (files, faults) = cases::walk(program, names::is_hidden);
        if let Some(fault) = faults.into_iter().find_map(|case| case.fault) {
            bail!("{fault}");
        }
        let is_flat = files.iter().all(|file| file.parent() == Some(program));
        match files.iter().filter(|file| !is_header(file)).collect::<Vec<_>>()[..] {
            [only] if is_flat && languages.of(only).is_some() => source = only.clone(),
            _ => {
                let place = |file: &PathBuf| {
                    Path::new(stem).join(file.strip_prefix(program).unwrap_or(file))
                };
                return Ok((
                    stem.into(),
                    files.iter().map(|file| (file.clone(), place(file))).collect(),
                ));
            }
        }
    }
    let place = Path::new(stem).with_extension(source.extension().unwrap_or_default());
    let mut files = vec![(source.clone(), place.clone())];
    if languages.of(&source).is_some_and(|language| language.has_headers()) {
        let headers =
            visible_entries(source.parent().unwrap_or(program))?.into_iter().filter(is_header);
        files.extend(
            headers.map(|header| (header.clone(), header.file_name().unwrap_or_default().into())),
        );
    }
    for module in imported_modules(&source) {
        files.push((module.clone(), module.file_name().unwrap_or_default().into()));
    }
    Ok((place, files))
}

/// The files beside a Python source that it imports, directly or through one another.
pub fn imported_modules(source: &Path) -> Vec<PathBuf> {
    if source.extension().is_none_or(|extension| extension != "py") {
        return Vec::new();
    }
    let (mut found, mut next) = (vec![source.to_path_buf()], 0);
    while let Some(file) = found.get(next) {
        let text = encoding::read_to_string(file).unwrap_or_default();
        let imports = text
            .lines()
            .map(str::trim_start)
            .filter_map(|line| line.strip_prefix("import ").or(line.strip_prefix("from ")));
        let names = imports
            .flat_map(|list| list.split(','))
            .filter_map(|item| item.split_whitespace().next());
        for module in names.map(|name| source.with_file_name(format!("{name}.py"))) {
            if module.parent() == source.parent() && module.is_file() && !found.contains(&module) {
                found.push(module);
            }
        }
        next += 1;
    }
    found.split_off(1)
}
