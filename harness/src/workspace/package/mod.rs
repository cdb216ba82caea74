//! Problem packages, each read by its own format's rules.

mod kattis;
mod polygon;

use super::Folder;
use crate::settings::Languages;
use crate::text::shown;
use anyhow::{Context, Result};
use std::path::Path;

const SCORING: &str = "scoring is not supported: each case is judged as pass or fail";

pub const DESCRIPTIONS: [&str; 2] = ["problem.yaml", "problem.xml"];

pub fn is_package(root: &Path) -> bool {
    DESCRIPTIONS.iter().any(|name| root.join(name).is_file())
}

/// Returns `None` if the folder is no package.
pub fn read(root: &Path, languages: &Languages) -> Result<Option<Folder>> {
    let [kattis, polygon] = DESCRIPTIONS.map(|name| root.join(name));
    if kattis.is_file() {
        kattis::read(root, languages).with_context(|| shown(&kattis)).map(Some)
    } else if polygon.is_file() {
        polygon::read(root).with_context(|| shown(&polygon)).map(Some)
    } else {
        Ok(None)
    }
}

fn obstacle(feature: &str, cases_folder: &str) -> Option<String> {
    Some(format!(
        "the package needs {feature}, which is not supported; \
         to use its cases as plain files anyway, name its {cases_folder}/ folder instead"
    ))
}

/// A number from a package, within the bounds that the setting has everywhere.
fn bounded<T: TryFrom<f64, Error = &'static str>>(
    key: &str,
    number: Option<f64>,
) -> Result<Option<T>> {
    let checked = |number| {
        T::try_from(number).map_err(|wanted| anyhow::anyhow!("`{key}` is out of range; {wanted}"))
    };
    number.map(checked).transpose()
}
