//! The cases under a Kattis package's `data/`, with what their groups say about them.

use crate::cases::{self, Files};
use crate::model::Case;
use crate::names::lexicographic_order;
use crate::package::yaml;
use crate::text::{display_path, listed};
use anyhow::{Context, Result};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

const JUDGED_FOLDERS: [&str; 2] = ["sample", "secret"];
/// These test the package's own programs, and are not for solutions.
const SELF_TEST_FOLDERS: &str = "invalid_input invalid_inputs invalid_output invalid_outputs invalid_answer invalid_answers \
     valid_output bad fuzz testing_tool_test";
const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];
/// The keys that [`Data::options_with`] does not read are about scores, inputs or display.
const KEYS: &str = "output_validator_flags output_validator_args args grading \
    static_validation_score static_validator_args input_validator_flags input_validator_args \
    on_reject grader_flags accept_score reject_score range scoring max_score score_aggregation \
    require_pass input_visualizer_args output_visualizer_args full_feedback hint description";

#[derive(Default)]
pub struct Data {
    pub cases: Vec<Case>,
    /// The output validator's flags for each case that has some of its own or of its group's.
    pub case_flags: BTreeMap<String, Vec<String>>,
    pub has_custom_grader: bool,
    pub has_static_validation: bool,
    pub notes: Vec<String>,
    folder: PathBuf,
    groups: HashMap<PathBuf, Options>,
}

/// What a group or a case says about judging.
#[derive(Clone, Default)]
struct Options {
    validator_flags: Vec<String>,
    has_arguments: bool,
}

pub fn read(folder: &Path) -> Result<Data> {
    let mut data = Data { folder: folder.into(), ..Data::default() };
    let mut others = Vec::new();
    for entry in cases::visible_entries(folder)? {
        let name = entry.file_name().unwrap_or_default().to_string_lossy();
        if SELF_TEST_FOLDERS.split(' ').any(|known| known == name) || name.starts_with('-') {
            continue;
        }
        let is_ignored = |name: &OsStr| {
            matches!(name.as_encoded_bytes().first(), Some(b'.' | b'-'))
                || has_extension(name.as_ref(), "files")
        };
        let files = cases::walk(&entry, is_ignored);
        if JUDGED_FOLDERS.contains(&&*name) {
            others.extend(data.add_cases(files)?);
        } else {
            others.extend(files.readable);
        }
    }
    data.cases.sort_by(|a, b| lexicographic_order(&a.name, &b.name));
    data.note_unused(others);
    Ok(data)
}

impl Data {
    /// Returns the files that belong to no case.
    fn add_cases(&mut self, Files { readable, unreadable }: Files) -> Result<Vec<PathBuf>> {
        for case in unreadable {
            self.cases.push(Case { name: self.name_of(&case.input), ..case });
        }
        let present: HashSet<&Path> = readable.iter().map(PathBuf::as_path).collect();
        let mut others = Vec::new();
        for file in &readable {
            let sibling = |extension| {
                Some(file.with_extension(extension)).filter(|path| present.contains(&**path))
            };
            let name = self.name_of(file);
            if has_extension(file, "in") {
                let inherited = self.group_options(file.parent().unwrap_or(file))?;
                let options = self.options_with(inherited, sibling("yaml"))?;
                if !options.validator_flags.is_empty() {
                    self.case_flags.insert(name.clone(), options.validator_flags);
                }
                let error =
                    (options.has_arguments || file.with_extension("files").is_dir()).then(|| {
                        "the case gives the solution arguments or files, which is not supported"
                            .into()
                    });
                self.cases.push(Case { error, ..Case::new(name, file.clone(), sibling("ans")) });
            } else if sibling("in").is_none() && !file.with_extension("in").is_symlink() {
                if has_extension(file, "ans") {
                    self.cases.push(cases::orphan(name, file));
                } else {
                    others.push(file.clone());
                }
            }
        }
        Ok(others)
    }

    /// A group inherits each key that it does not set.
    fn group_options(&mut self, group: &Path) -> Result<Options> {
        if let Some(options) = self.groups.get(group) {
            return Ok(options.clone());
        }
        let inherited = match group.parent().filter(|_| group != self.folder) {
            Some(parent) => self.group_options(parent)?,
            None => Options::default(),
        };
        let files = GROUP_FILES.iter().map(|name| group.join(name));
        let options =
            self.options_with(inherited, files.filter(|file| file.symlink_metadata().is_ok()))?;
        self.groups.insert(group.into(), options.clone());
        Ok(options)
    }

    fn options_with(
        &mut self,
        mut options: Options,
        files: impl IntoIterator<Item = PathBuf>,
    ) -> Result<Options> {
        for file in files {
            let yaml = yaml::load(&file).with_context(|| display_path(&file))?;
            let words = |key: &str| {
                let context = || format!("{}: `{key}`", display_path(&file));
                (!yaml[key].is_badvalue())
                    .then(|| yaml::words(&yaml[key]).with_context(context))
                    .transpose()
            };
            if let Some(flags) =
                words("output_validator_args")?.or(words("output_validator_flags")?)
            {
                options.validator_flags = flags;
            }
            if let Some(arguments) = words("args")? {
                options.has_arguments = !arguments.is_empty();
            }
            self.has_custom_grader |= yaml["grading"].as_str() == Some("custom");
            self.has_static_validation |= yaml::is_set(&yaml["static_validation_score"]);
            self.notes.extend(yaml::unknown_keys(&yaml, KEYS, &self.path_in_package(&file)));
        }
        Ok(options)
    }

    /// Names the files that would be cases in a plain folder, or that nearly are a group's settings.
    fn note_unused(&mut self, files: Vec<PathBuf>) {
        let pairing = cases::pair(&self.folder, Files { readable: files, unreadable: Vec::new() });
        let with_inputs = pairing.cases.iter().filter(|case| case.error.is_none());
        let unused: Vec<_> = with_inputs.map(|case| self.path_in_package(&case.input)).collect();
        if !unused.is_empty() {
            self.notes.push(format!(
                "not judged: {}; a package's cases are NAME.in and NAME.ans under data/sample and data/secret",
                listed(&unused)
            ));
        }
        for file in &pairing.leftovers {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let is_settings = name.contains(".yaml") || name.contains(".yml");
            if is_settings
                && !GROUP_FILES.contains(&&*name)
                && !file.with_extension("interaction").exists()
            {
                let (file, [legacy, current]) = (self.path_in_package(file), GROUP_FILES);
                self.notes.push(format!(
                    "{file} is not read; a group's settings go in {legacy} or {current}"
                ));
            }
        }
        self.notes.sort();
    }

    fn name_of(&self, file: &Path) -> String {
        cases::relative(&self.folder, &file.with_extension(""))
    }

    fn path_in_package(&self, file: &Path) -> String {
        format!("data/{}", cases::relative(&self.folder, file))
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}
