//! The Kattis (ICPC) problem package format: legacy, 2023-07 and 2025-09. Real packages mix the
//! versions, so each key is honoured wherever it stands.

use super::{SCORING, bounded, obstacle};
use crate::model::{Bytes, Case};
use crate::settings::{Compare, Languages, Paths, Protocol, Settings};
use crate::text::{encoding, shown};
use crate::workspace::{Folder, cases, is_source_folder, visible_entries};
use anyhow::{Context, Result, bail, ensure};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use yaml_rust2::{Yaml, YamlLoader};

pub fn read(root: &Path, languages: &Languages) -> Result<Folder> {
    let yaml = load(&root.join("problem.yaml"))?;
    let kinds = [words(&yaml["type"])?, words(&yaml["validation"])?].concat();
    let is = |kind: &str| kinds.iter().any(|own| own == kind);
    const KINDS: [&str; 8] = [
        "pass-fail",
        "default",
        "custom",
        "interactive",
        "scoring",
        "score",
        "multi-pass",
        "submit-answer",
    ];
    if let Some(unknown) = kinds.iter().find(|kind| !KINDS.contains(&kind.as_str())) {
        bail!("unknown problem type `{unknown}`; the known ones are {}", KINDS.join(", "));
    }

    let mut folder = Folder::default();
    let flags = words(&yaml["validator_flags"])?;
    let case_flags = read_cases(&root.join("data"), &flags, &mut folder.cases)?;
    folder.settings = limits(root, &yaml["limits"], &folder.cases)?;
    let settings = &mut folder.settings;

    settings.compare = Some(Compare::Kattis);
    settings.validator_flags = Some(flags).filter(|flags| !flags.is_empty());
    settings.case_validator_flags = Some(case_flags).filter(|flags| !flags.is_empty());

    let is_legacy = yaml["problem_format_version"].as_str().is_none_or(|v| v.starts_with("legacy"));
    settings.count_stderr = (!is_legacy).then_some(true);
    let mut validators = find_validators(root, languages)?;
    if is("interactive") {
        ensure!(
            validators.len() < 2,
            "an interactive problem has one output validator, not several"
        );
        settings.interactive = Some(true);
        settings.interactor = validators.pop();
    } else if is("custom") || (!is_legacy && !validators.is_empty()) {
        settings.needs_checker = Some(true);
        settings.checker = Some(Paths(validators)).filter(|paths| !paths.0.is_empty());
    }

    let has_own_validator = settings.interactive.or(settings.needs_checker).is_some();
    settings.protocol = has_own_validator.then_some(Protocol::Kattis);

    if settings.time_limit.is_none() {
        folder.notes.push(
            "the package states no time limit, so the usual one applies; set another with -t"
                .into(),
        );
    }
    if is("scoring") || is("score") {
        folder.notes.push(SCORING.into());
    }
    if root.join("include").is_dir() {
        folder
            .notes
            .push("the files in the package's include/ are not added to the solution".into());
    }
    if let Some(kind) = ["multi-pass", "submit-answer"].into_iter().find(|kind| is(kind)) {
        folder.obstacle = obstacle(&format!("{kind} judging"), "data");
    }
    Ok(folder)
}

fn limits(root: &Path, limits: &Yaml, cases: &[Case]) -> Result<Settings> {
    let number = |key: &str| match &limits[key] {
        Yaml::BadValue | Yaml::Null => Ok(None),
        value => (value.as_f64().or(value.as_i64().map(|whole| whole as f64)).map(Some))
            .with_context(|| format!("`{key}` under `limits` must be a number")),
    };
    // problemtools and DOMjudge keep the time limit of a legacy package here.
    let noted_time = encoding::read_to_string(&root.join(".timelimit")).ok();
    let time = number("time_limit")?.or(noted_time.and_then(|text| text.trim().parse().ok()));
    let answers = cases.iter().filter_map(|case| case.expected.as_ref()?.metadata().ok());
    let largest = answers.map(|answer| answer.len()).max().unwrap_or(0);
    let usual_output = (2 * largest).div_ceil(Bytes::mib(1).0).max(8) as f64;
    Ok(Settings {
        time_limit: bounded("time_limit", time)?,
        memory_limit: bounded("memory", number("memory")?.or(Some(2048.0)))?,
        output_limit: bounded("output", number("output")?.or(Some(usual_output)))?,
        checker_time_limit: bounded("validation_time", number("validation_time")?.or(Some(60.0)))?,
        source_limit: NonZeroU32::new(number("code")?.unwrap_or(128.0) as u32),
        ..Settings::default()
    })
}

fn find_validators(root: &Path, languages: &Languages) -> Result<Vec<PathBuf>> {
    let single = root.join("output_validator");
    if is_source_folder(&single, languages) {
        return Ok(vec![single]);
    }
    let mut programs =
        [visible_entries(&single)?, visible_entries(&root.join("output_validators"))?].concat();
    let is_document =
        |extension: &OsStr| ["h", "hpp", "md", "txt"].iter().any(|known| extension == *known);
    programs.retain(|path| {
        path.is_dir() || !(path.extension().is_some_and(is_document) || path.ends_with("README"))
    });
    Ok(programs)
}

/// Fills `found`, and returns the flags of each case that has more than the problem's.
fn read_cases(
    data: &Path,
    flags: &[String],
    found: &mut Vec<Case>,
) -> Result<BTreeMap<String, Vec<String>>> {
    let is_ignored = |name: &OsStr| matches!(name.as_encoded_bytes().first(), Some(b'.' | b'-'));
    let mut case_flags = BTreeMap::new();
    let mut groups = HashMap::new();
    for group in
        ["sample", "secret"].map(|name| data.join(name)).iter().filter(|path| path.exists())
    {
        let (mut files, faults) = cases::walk(group, is_ignored);
        found.extend(
            faults.into_iter().map(|case| Case { name: name_of(data, &case.input), ..case }),
        );
        files.retain(|file| {
            !file
                .ancestors()
                .take_while(|path| *path != data)
                .any(|path| has_extension(path, "files"))
        });
        let present: HashSet<&Path> = files.iter().map(PathBuf::as_path).collect();
        for file in &files {
            let sibling = |extension| {
                Some(file.with_extension(extension)).filter(|path| present.contains(&**path))
            };
            let name = name_of(data, file);
            if has_extension(file, "ans")
                && sibling("in").is_none()
                && !file.with_extension("in").is_symlink()
            {
                found.push(cases::orphan(name, file));
            } else if has_extension(file, "in") {
                let inherited = group_options(data, file.parent().unwrap_or(data), &mut groups)?;
                let options = sibling("yaml").iter().try_fold(inherited, Options::overridden_by)?;
                if !options.validator_flags.is_empty() {
                    case_flags.insert(name.clone(), [flags, &options.validator_flags].concat());
                }
                let fault =
                    (options.has_arguments || file.with_extension("files").is_dir()).then(|| {
                        "the case gives the solution arguments or files, which is not supported"
                            .to_owned()
                    });
                found.push(Case { fault, ..Case::new(name, file.clone(), sibling("ans")) });
            }
        }
    }
    found.sort_by(|a, b| a.name.split('/').cmp(b.name.split('/')));
    Ok(case_flags)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}

fn name_of(data: &Path, file: &Path) -> String {
    cases::relative(data, &file.with_extension(""))
}

/// What a group or a case says about judging.
#[derive(Clone, Default)]
struct Options {
    validator_flags: Vec<String>,
    has_arguments: bool,
}

impl Options {
    fn overridden_by(mut self, file: &PathBuf) -> Result<Self> {
        let yaml = load(file).with_context(|| shown(file))?;
        for key in ["output_validator_flags", "output_validator_args"] {
            if !yaml[key].is_badvalue() {
                self.validator_flags =
                    words(&yaml[key]).with_context(|| format!("{}: `{key}`", shown(file)))?;
            }
        }
        if let Some(arguments) = yaml["args"].as_vec() {
            self.has_arguments = !arguments.is_empty();
        }
        Ok(self)
    }
}

/// A group inherits each key that it does not set.
fn group_options(
    data: &Path,
    group: &Path,
    known: &mut HashMap<PathBuf, Options>,
) -> Result<Options> {
    if let Some(options) = known.get(group) {
        return Ok(options.clone());
    }
    let inherited = match group.parent().filter(|_| group != data) {
        Some(parent) => group_options(data, parent, known)?,
        None => Options::default(),
    };
    let files = ["testdata.yaml", "test_group.yaml"].map(|name| group.join(name));
    let options =
        files.iter().filter(|file| file.exists()).try_fold(inherited, Options::overridden_by)?;
    known.insert(group.into(), options.clone());
    Ok(options)
}

fn load(path: &Path) -> Result<Yaml> {
    let documents = YamlLoader::load_from_str(&encoding::read_to_string(path)?)?;
    let yaml = documents.into_iter().next().unwrap_or(Yaml::Null);
    ensure!(
        yaml.is_hash() || yaml.is_null() || yaml.is_badvalue(),
        "it must hold lines of `key: value`"
    );
    Ok(yaml)
}

/// A string of words, or a list of them.
fn words(value: &Yaml) -> Result<Vec<String>> {
    let word = |item: &Yaml| match item {
        Yaml::String(text) | Yaml::Real(text) => Ok(text.clone()),
        Yaml::Integer(number) => Ok(number.to_string()),
        Yaml::Boolean(truth) => Ok(truth.to_string()),
        _ => bail!("expected a string or a list of strings"),
    };
    match value {
        Yaml::BadValue | Yaml::Null => Ok(Vec::new()),
        Yaml::Array(items) => items.iter().map(word).collect(),
        single => Ok(word(single)?.split_whitespace().map(Into::into).collect()),
    }
}
