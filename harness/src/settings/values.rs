//! The values that settings take, checked the same way in a flag and in a file.

use crate::model::Bytes;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

macro_rules! bounded_number {
    ($name:ident, $range:expr, $wanted:literal) => {
        #[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
        #[serde(try_from = "f64", into = "Number")]
        pub struct $name(f64);

        impl TryFrom<f64> for $name {
            type Error = &'static str;

            fn try_from(number: f64) -> Result<Self, Self::Error> {
                if $range.contains(&number) {
                    Ok(Self(number))
                } else {
                    Err(concat!("give ", $wanted))
                }
            }
        }

        impl FromStr for $name {
            type Err = &'static str;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text.parse().unwrap_or(f64::NAN).try_into()
            }
        }

        impl From<$name> for Number {
            fn from($name(number): $name) -> Self {
                if number.fract() == 0.0 {
                    Self::Whole(number as i64)
                } else {
                    Self::Decimal(number)
                }
            }
        }
    };
}

bounded_number!(Seconds, (0.001..=86_400.0), "seconds from 0.001 to 86400, such as 2 or 0.5");
bounded_number!(Mebibytes, (0.001..=1_048_576.0), "MiB from 0.001 to 1048576, such as 256");
bounded_number!(Epsilon, (0.0..=1e18), "a number that is not negative, such as 1e-6");

/// Writes 256 rather than 256.0.
#[derive(Serialize)]
#[serde(untagged)]
enum Number {
    Whole(i64),
    Decimal(f64),
}

impl From<Seconds> for Duration {
    fn from(Seconds(seconds): Seconds) -> Self {
        Self::from_secs_f64(seconds)
    }
}

impl From<Mebibytes> for Bytes {
    fn from(Mebibytes(mib): Mebibytes) -> Self {
        Self((mib * Self::mib(1).0 as f64) as u64)
    }
}

impl From<Epsilon> for f64 {
    fn from(Epsilon(epsilon): Epsilon) -> Self {
        epsilon
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Compare {
    #[default]
    Tokens,
    Lines,
    Exact,
    Kattis,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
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
