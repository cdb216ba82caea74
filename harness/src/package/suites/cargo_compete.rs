//! The `testcases/NAME.yml` files of cargo-compete, whose format is snowchains's.

use crate::cases::{self, relative};
use crate::model::Case;
use crate::names::{self, Pattern, is_hidden, natural_order};
use crate::package::reading::{Reading, bounded};
use crate::package::yaml;
use crate::settings::{Compare, Seconds, Settings};
use anyhow::{Context, Result, anyhow, bail};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use yaml_rust2::Yaml;

pub fn is_own(text: &str) -> bool {
    text.lines().any(|line| ["type: Batch", "type: Interactive"].contains(&line.trim_end()))
}

/// The source is `src/bin/NAME.rs`.
pub fn file_for(source: &Path) -> Option<PathBuf> {
    let package =
        source.parent().filter(|folder| folder.ends_with("src/bin"))?.ancestors().nth(2)?;
    Some(package.join("testcases").join(source.file_name()?).with_extension("yml"))
}

pub fn read(file: &Path, _: &str) -> Result<Reading> {
    let suite = yaml::load(file)?;
    let mut reading = Reading { settings: comparison(&suite["match"])?, ..Reading::default() };
    reading.settings.time_limit = time_limit(&suite["timelimit"])?;
    reading.settings.interactive = (suite["type"].as_str() == Some("Interactive")).then_some(true);
    let [listed, extensions] =
        ["cases", "extend"].map(|key| suite[key].as_vec().map_or(&[][..], Vec::as_slice));
    if listed
        .iter()
        .chain(extensions)
        .any(|item| yaml::is_set(&item["match"]) || yaml::is_set(&item["timelimit"]))
    {
        reading.unsupported.push("a `match` or `timelimit` for single cases".into());
    }

    let mut taken = HashSet::new();
    let mut unique = |name: &str| {
        let name = if names::check_case(name).is_ok() { name } else { "case" };
        let mut copies =
            [name.to_owned()].into_iter().chain((2..).map(|copy| format!("{name}-{copy}")));
        copies.find(|name| taken.insert(name.to_lowercase())).expect("names never run out")
    };
    let texts = listed.iter().map(|case| {
        let input = text(&case["in"]).context("a case lacks `in`")?;
        Ok((unique(&text(&case["name"]).unwrap_or_default()), input, text(&case["out"])))
    });
    let mut cases = super::cases_from(&texts.collect::<Result<Vec<_>>>()?)?;
    for extension in extensions {
        match extension["type"].as_str() {
            Some("Text") => cases.extend(
                files(file, extension)?
                    .into_iter()
                    .map(|case| Case { name: unique(&case.name), ..case }),
            ),
            _ => reading.notes.push("the system tests that `extend` names are not fetched".into()),
        }
    }
    Ok(Reading { cases: Some(cases), ..reading })
}

fn text(value: &Yaml) -> Option<String> {
    value.as_str().map(Into::into).or_else(|| yaml::words(value).ok()?.pop())
}

/// As in `2s` or `2s 500ms`.
fn time_limit(value: &Yaml) -> Result<Option<Seconds>> {
    let part = |word: &String| {
        word.parse::<Seconds>()
            .map(|part| part.number)
            .map_err(|advice| anyhow!("`timelimit`: {advice}"))
    };
    let parts = yaml::words(value)?.iter().map(part).collect::<Result<Vec<_>>>()?;
    bounded("timelimit", (!parts.is_empty()).then(|| parts.iter().sum()))
}

fn comparison(rule: &Yaml) -> Result<Settings> {
    let compare = |compare| Settings { compare: Some(compare), ..Settings::default() };
    let error =
        |key: &str| text(&rule["Float"][key]).map_or(Ok(0.0), |number| number.parse::<f64>());
    Ok(match rule.as_str() {
        Some("Exact") => compare(Compare::Exact),
        Some("Lines") => compare(Compare::Lines),
        Some("SplitWhitespace") => compare(Compare::Tokens),
        _ if !yaml::is_set(rule) => Settings::default(),
        _ if yaml::is_set(&rule["Checker"]) => {
            Settings { needs_checker: Some(true), ..Settings::default() }
        }
        _ if yaml::is_set(&rule["Float"]) => {
            match (error("absolute_error")?, error("relative_error")?) {
                (absolute, relative) if absolute == relative => Settings {
                    tolerance: bounded("Float", Some(absolute))?,
                    ..compare(Compare::Lines)
                },
                (absolute, relative) => {
                    let flags = format!(
                        "case_sensitive float_absolute_tolerance {absolute:e} float_relative_tolerance {relative:e}"
                    );
                    Settings {
                        validator_flags: Some(flags.split(' ').map(Into::into).collect()),
                        ..compare(Compare::Kattis)
                    }
                }
            }
        }
        _ => bail!("`match` must be Exact, Lines, SplitWhitespace, Float or Checker"),
    })
}

/// The files that an `extend` of the type `Text` selects. They pair up by their stems.
fn files(suite: &Path, extension: &Yaml) -> Result<Vec<Case>> {
    let [path, input, expected] = ["path", "in", "out"]
        .map(|key| text(&extension[key]).with_context(|| format!("`extend` lacks `{key}`")));
    let folder = suite.with_file_name("").join(path?);
    let all =
        if folder.exists() { cases::walk(&folder, is_hidden) } else { cases::Files::default() };
    let by_stem = |glob: String| -> BTreeMap<_, _> {
        let pattern = Pattern::new(glob.trim_start_matches('/'));
        let selected = all.readable.iter().filter(|file| pattern.matches(&relative(&folder, file)));
        selected
            .map(|file| (file.file_stem().unwrap_or_default().display().to_string(), file.clone()))
            .collect()
    };
    let (inputs, mut expected) = (by_stem(input?), by_stem(expected?));
    let mut found: Vec<_> = inputs
        .into_iter()
        .map(|(name, input)| Case::new(name.clone(), input, expected.remove(&name)))
        .collect();
    found.extend(
        expected.into_iter().map(|(name, file)| cases::orphan(name, &file)).chain(all.unreadable),
    );
    found.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(found)
}
