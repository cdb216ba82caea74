//! Settings as TOML files: read with errors that point at the line, and merged without loss.

use super::Settings;
use crate::text::{encoding, shown, suggestion};
use anyhow::{Context, Result, anyhow, ensure};
use std::path::Path;
use toml_edit::{DocumentMut, Item};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Workspace,
    Problem,
}

impl Settings {
    /// A missing file sets nothing. Paths in a file count from its folder.
    pub fn read(path: &Path, scope: Scope) -> Result<Self> {
        if path.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        let mut settings = parse(&encoding::read_to_string(path)?, path)?;
        let workspace_keys = [
            ("jobs", settings.jobs.is_some()),
            ("language", settings.language.is_some()),
            ("languages", settings.languages.is_some()),
        ];
        for (key, is_set) in workspace_keys {
            ensure!(
                scope == Scope::Workspace || !is_set,
                "{}: `{key}` is for the whole workspace; move it to harness.toml",
                shown(path)
            );
        }
        let checkers = settings.checker.iter_mut().flat_map(|paths| &mut paths.0);
        for program in checkers.chain(&mut settings.interactor) {
            *program = path.parent().unwrap_or(path).join(&program);
        }
        Ok(settings)
    }
}

pub(super) fn parse(text: &str, path: &Path) -> Result<Settings> {
    toml_edit::de::from_str(text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let index = before.matches('\n').count();
        let line: String =
            text.lines().nth(index).unwrap_or_default().trim().chars().take(80).collect();
        anyhow!("{}, line {} (`{line}`): {}", shown(path), index + 1, reword(error.message()))
    })
}

/// serde lists every known name; the reader needs the nearest.
fn reword(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(key) if message.starts_with("unknown field") => {
            format!("unknown key `{key}`{}", suggestion(key, quoted))
        }
        _ => message
            .replace("unknown variant", "unknown value")
            .replace("expected f64", "expected a number without quotes")
            .replace("a nonzero usize", "a whole number above 0")
            .replace("a nonzero u32", "a whole number above 0"),
    }
}

/// The text of a settings file with `settings` added, if that changes it. Its comments and other keys stay. A key
/// that it already sets otherwise is replaced only if `replace`; all such keys are returned.
/// The `governed` keys should be absent unless `settings` has them.
pub fn merge_into_toml(
    path: &Path,
    settings: &Settings,
    governed: &[&str],
    replace: bool,
) -> Result<(Option<String>, Vec<String>)> {
    let text = if path.exists() { encoding::read_to_string(path)? } else { String::new() };
    let current = toml_edit::ser::to_document(&parse(&text, path)?)?;
    let mut document: DocumentMut = text.parse().with_context(|| shown(path))?;
    let (mut is_changed, mut conflicts) = (false, Vec::new());
    let wanted = toml_edit::ser::to_document(settings)?;
    for &key in governed.iter().filter(|key| current.contains_key(key) && !wanted.contains_key(key))
    {
        conflicts.push(key.to_owned());
        is_changed |= replace && document.remove(key).is_some();
    }
    for (key, value) in wanted.iter() {
        let is_same = current.get(key).map(|old| old.to_string() == value.to_string());
        if is_same == Some(false) {
            conflicts.push(key.to_owned());
        }
        if is_same.is_none() || (is_same == Some(false) && replace) {
            let mut value = value.clone();
            if let (Some(Item::Value(old)), Item::Value(new)) = (document.get(key), &mut value) {
                *new.decor_mut() = old.decor().clone();
            }
            document[key] = value;
            is_changed = true;
        }
    }
    Ok((is_changed.then(|| document.to_string()), conflicts))
}
