//! The `.prob` files of cph, the Competitive Programming Helper for VS Code.

use crate::cache_folder::newest_first;
use crate::package::reading::{Reading, bounded};
use crate::settings::{Compare, Settings};
use crate::text::escape_control;
use anyhow::Result;
use serde::Deserialize;
use std::path::{Path, PathBuf};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Prob {
    name: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    /// In MB.
    memory_limit: Option<f64>,
    /// In milliseconds.
    time_limit: Option<f64>,
    tests: Vec<Test>,
    custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

pub fn is_own(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

/// cph names the file `.cph/.SOURCE_HASH.prob`. The hash is of the source's path, which may have
/// moved since, so the newest file for that name is taken.
pub fn file_for(source: &Path) -> Option<PathBuf> {
    let start = format!(".{}_", source.file_name()?.to_str()?);
    let is_its = |file: &PathBuf| {
        let hash = file
            .file_name()
            .and_then(|name| name.to_str()?.strip_prefix(&start)?.strip_suffix(".prob"));
        hash.is_some_and(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    newest_first(&source.with_file_name(".cph")).ok()?.into_iter().find(is_its)
}

pub fn read(_: &Path, text: &str) -> Result<Reading> {
    let prob: Prob = serde_json::from_str(text)?;
    let checker = prob.custom_checker_path.filter(|path| !path.trim().is_empty());
    let given = |limit: Option<f64>| limit.filter(|&limit| limit > 0.0);
    let settings = Settings {
        title: prob.name,
        // For a problem made by hand, cph puts the source's path here.
        url: prob.url.filter(|url| url.contains("://")),
        time_limit: bounded("timeLimit", given(prob.time_limit).map(|ms| ms / 1000.0))?,
        memory_limit: bounded("memoryLimit", given(prob.memory_limit))?,
        interactive: prob.interactive.filter(|&is_interactive| is_interactive),
        compare: checker.is_none().then_some(Compare::Lines),
        needs_checker: checker.is_some().then_some(true),
        ..Settings::default()
    };
    let note = |path: String| {
        format!(
            "cph calls its checker {} in a way of its own, so it is not used",
            escape_control(path)
        )
    };
    let texts = prob.tests.into_iter().zip(1..).map(|(test, number): (_, u32)| {
        // cph trims both outputs, so blank lines at the start do not count either.
        (format!("sample/{number}"), test.input, Some(test.output.trim_start().into()))
    });
    let cases = super::cases_from(&texts.collect::<Vec<_>>())?;
    Ok(Reading {
        cases: Some(cases),
        settings,
        notes: Vec::from_iter(checker.map(note)),
        ..Reading::default()
    })
}
