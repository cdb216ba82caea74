//! The values of settings that are not quantities.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PackageFormat {
    Kattis,
    /// It expects other verdicts of jury solutions.
    #[serde(rename = "kattis-legacy")]
    KattisLegacy,
    Polygon,
}

impl PackageFormat {
    pub fn is_kattis(self) -> bool {
        self != Self::Polygon
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Compare {
    #[default]
    Tokens,
    Lines,
    Trimmed,
    ExactLines,
    Exact,
    Kattis,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Cms,
}

/// A Rust edition, written with or without quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(try_from = "serde_json::Value")]
pub struct Edition(pub u16);

impl Default for Edition {
    fn default() -> Self {
        Self(2021)
    }
}

impl TryFrom<serde_json::Value> for Edition {
    type Error = &'static str;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        match value.to_string().trim_matches('"').parse() {
            Ok(year @ 2015..2100) if (year - 2015) % 3 == 0 => Ok(Self(year)),
            _ => Err("give a Rust edition, such as 2021 or 2024"),
        }
    }
}

/// One path, or a list of them.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(from = "OneOrMany", into = "OneOrMany")]
pub struct Paths(pub Vec<PathBuf>);

#[derive(Deserialize, Serialize)]
#[serde(untagged, expecting = "give a path in quotes, or a list of paths")]
enum OneOrMany {
    One(PathBuf),
    Many(Vec<PathBuf>),
}

impl From<OneOrMany> for Paths {
    fn from(paths: OneOrMany) -> Self {
        match paths {
            OneOrMany::One(path) => path.into(),
            OneOrMany::Many(paths) => Self(paths),
        }
    }
}

impl From<Paths> for OneOrMany {
    fn from(Paths(paths): Paths) -> Self {
        <[PathBuf; 1]>::try_from(paths).map_or_else(Self::Many, |[path]| Self::One(path))
    }
}

impl From<PathBuf> for Paths {
    fn from(path: PathBuf) -> Self {
        Self(vec![path])
    }
}
