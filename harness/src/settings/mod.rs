//! The settings, from any source, and what they mean. It knows no folder layout.

mod file;
mod language;
mod values;

pub use file::{Scope, merge_into_toml};
pub use language::{Language, Languages};
pub use values::{Compare, Edition, Epsilon, Mebibytes, Paths, Protocol, Seconds};

use crate::compare::{Rules, Spacing, Tolerance};
use crate::model::Bytes;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

/// One layer of settings: the flags, a `problem.toml`, a package or `harness.toml`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub title: Option<String>,
    pub url: Option<String>,
    pub time_limit: Option<Seconds>,
    pub memory_limit: Option<Mebibytes>,
    pub output_limit: Option<Mebibytes>,
    pub count_stderr: Option<bool>,
    pub compare: Option<Compare>,
    pub ignore_case: Option<bool>,
    pub tolerance: Option<Epsilon>,
    pub checker: Option<Paths>,
    pub interactor: Option<PathBuf>,
    pub protocol: Option<Protocol>,
    pub checker_time_limit: Option<Seconds>,
    pub needs_expected: Option<bool>,
    pub needs_checker: Option<bool>,
    pub interactive: Option<bool>,
    pub validator_flags: Option<Vec<String>>,
    pub case_validator_flags: Option<BTreeMap<String, Vec<String>>>,
    pub debug: Option<bool>,
    pub cargo: Option<bool>,
    pub edition: Option<Edition>,
    /// In KiB.
    pub source_limit: Option<NonZeroU32>,

    // These belong in harness.toml only.
    pub jobs: Option<NonZeroUsize>,
    pub language: Option<String>,
    #[serde(skip_serializing)]
    pub languages: Option<BTreeMap<String, language::Keys>>,
}

impl Settings {
    /// These settings, with the gaps filled from a weaker layer.
    pub fn over(self, weaker: &Self) -> Self {
        let mut weaker = weaker.clone();
        // These two say all there is to say about comparing, so they inherit no leniency.
        if matches!(self.compare, Some(Compare::Exact | Compare::Kattis)) {
            (weaker.ignore_case, weaker.tolerance) = (None, None);
        }
        Self {
            title: self.title.or(weaker.title),
            url: self.url.or(weaker.url),
            time_limit: self.time_limit.or(weaker.time_limit),
            memory_limit: self.memory_limit.or(weaker.memory_limit),
            output_limit: self.output_limit.or(weaker.output_limit),
            count_stderr: self.count_stderr.or(weaker.count_stderr),
            compare: self.compare.or(weaker.compare),
            ignore_case: self.ignore_case.or(weaker.ignore_case),
            tolerance: self.tolerance.or(weaker.tolerance),
            checker: self.checker.or(weaker.checker),
            interactor: self.interactor.or(weaker.interactor),
            protocol: self.protocol.or(weaker.protocol),
            checker_time_limit: self.checker_time_limit.or(weaker.checker_time_limit),
            needs_expected: self.needs_expected.or(weaker.needs_expected),
            needs_checker: self.needs_checker.or(weaker.needs_checker),
            interactive: self.interactive.or(weaker.interactive),
            validator_flags: self.validator_flags.or(weaker.validator_flags),
            case_validator_flags: self.case_validator_flags.or(weaker.case_validator_flags),
            debug: self.debug.or(weaker.debug),
            cargo: self.cargo.or(weaker.cargo),
            edition: self.edition.or(weaker.edition),
            source_limit: self.source_limit.or(weaker.source_limit),
            jobs: self.jobs.or(weaker.jobs),
            language: self.language.or(weaker.language),
            languages: self.languages.or(weaker.languages),
        }
    }

    pub fn time(&self) -> Duration {
        self.time_limit.map_or(Duration::from_secs(2), Duration::from)
    }

    pub fn checker_time(&self) -> Duration {
        self.checker_time_limit.map_or(Duration::from_secs(10), Duration::from)
    }

    pub fn memory(&self) -> Bytes {
        self.memory_limit.map_or(Bytes::mib(256), Bytes::from)
    }

    /// As large as the memory limit, but no program even starts on a few pages.
    pub fn stack(&self) -> Bytes {
        self.memory().max(Bytes::mib(1))
    }

    pub fn output(&self, expected_size: Bytes) -> Bytes {
        self.output_limit.map_or(Bytes::mib(64).max(Bytes(2 * expected_size.0)), Bytes::from)
    }

    pub fn source_size(&self) -> Bytes {
        Bytes(self.source_limit.map_or(64, |kib| u64::from(kib.get())) << 10)
    }

    pub fn checkers(&self) -> &[PathBuf] {
        self.checker.as_ref().map_or(&[], |paths| &paths.0)
    }

    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some() || self.interactive == Some(true)
    }

    /// A program without which the problem would get false verdicts.
    pub fn missing_program(&self) -> Option<&'static str> {
        if self.is_interactive() && self.interactor.is_none() {
            return Some("interactor");
        }
        (self.needs_checker == Some(true) && self.checkers().is_empty()).then_some("checker")
    }

    /// Whether a checker can judge a case that has no expected file.
    pub fn checks_without_expected(&self) -> bool {
        self.needs_expected == Some(false) && !self.checkers().is_empty()
    }

    pub fn validator_flags_for(&self, case: &str) -> &[String] {
        let own = self.case_validator_flags.as_ref().and_then(|flags| flags.get(case));
        own.or(self.validator_flags.as_ref()).map_or(&[], Vec::as_slice)
    }

    pub fn rules_for(&self, case: &str) -> Result<Rules> {
        let spaced = |spacing| Rules { spacing, ..Rules::default() };
        let base = match self.compare.unwrap_or_default() {
            Compare::Tokens => spaced(Spacing::Tokens),
            Compare::Lines => spaced(Spacing::Lines),
            Compare::Exact => spaced(Spacing::Exact),
            Compare::Kattis => Rules::kattis(self.validator_flags_for(case))?,
        };
        // Zero is how a problem opts out of the workspace's tolerance.
        let tolerance =
            |epsilon: f64| (epsilon > 0.0).then(|| Tolerance::absolute_or_relative(epsilon));
        Ok(Rules {
            ignore_case: self.ignore_case.unwrap_or(base.ignore_case),
            tolerance: self.tolerance.map_or(base.tolerance, |epsilon| tolerance(epsilon.into())),
            ..base
        })
    }
}
