//! How each language is built and run: the built-in ones, as `harness.toml` changes them.

use super::{Settings, file};
use crate::process::os::is_executable;
use crate::text::{shown, suggestion};
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const PLACEHOLDERS: [&str; 7] =
    ["{source}", "{source_dir}", "{binary}", "{dir}", "{flags}", "{headers}", "{edition}"];

/// A `[languages.NAME]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    extensions: Option<Vec<String>>,
    build: Option<Words>,
    run: Option<Words>,
    flags: Option<Words>,
    debug_flags: Option<Words>,
    judge_flags: Option<Words>,
    version_flag: Option<Words>,
    self_contained: Option<bool>,
    template: Option<PathBuf>,
}

/// A command line, split by shell quoting rules.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
struct Words(Vec<String>);

impl TryFrom<String> for Words {
    type Error = String;

    fn try_from(line: String) -> Result<Self, String> {
        let words = shlex::split(&line).ok_or("a quote is not closed")?;
        for (start, _) in
            line.match_indices('{').filter(|&(start, _)| !line[..start].ends_with('$'))
        {
            let Some(length) = line[start..].find('}') else { continue };
            let name = &line[start..=start + length];
            let is_word =
                length > 1 && name[1..length].bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
            if is_word && !PLACEHOLDERS.contains(&name) {
                return Err(format!(
                    "unknown placeholder {name}{}",
                    suggestion(name, PLACEHOLDERS)
                ));
            }
        }
        Ok(Self(words))
    }
}

#[derive(Clone, Debug)]
pub struct Language {
    pub name: String,
    /// The first is the one that new files get.
    pub extensions: Vec<String>,
    /// Empty if the source is run as it is.
    pub build: Vec<String>,
    pub run: Vec<String>,
    pub flags: Vec<String>,
    pub debug_flags: Vec<String>,
    pub judge_flags: Vec<String>,
    pub version_flag: Vec<String>,
    /// The compiler reads the source and no other file of the user's.
    pub self_contained: bool,
    pub template: Option<PathBuf>,
}

impl Language {
    fn new(name: String, own: Keys, built_in: Keys, root: &Path) -> Result<Self> {
        let words = |own: Option<Words>, built_in| own.or(built_in).unwrap_or_default().0;
        let extensions = own.extensions.or(built_in.extensions).unwrap_or_default();
        let mut language = Self {
            extensions: extensions.iter().map(|text| text.trim_start_matches('.').into()).collect(),
            build: words(own.build, built_in.build),
            run: words(own.run, built_in.run),
            flags: words(own.flags, built_in.flags),
            debug_flags: words(own.debug_flags, built_in.debug_flags),
            judge_flags: words(own.judge_flags, built_in.judge_flags),
            version_flag: words(own.version_flag, built_in.version_flag),
            self_contained: own.self_contained.unwrap_or(false),
            template: own.template.map(|path| root.join(path)),
            name,
        };
        let is_extension = |text: &String| !text.is_empty() && !text.contains(['/', '.']);
        ensure!(
            !language.extensions.is_empty() && language.extensions.iter().all(is_extension),
            "it needs `extensions`, such as [\"go\"]"
        );
        if language.run.is_empty() {
            ensure!(!language.build.is_empty(), "it needs a `build` or a `run` command");
            language.run.push("{binary}".into());
        }
        Ok(language)
    }

    pub fn is_rust(&self) -> bool {
        self.name == "rust"
    }

    pub fn has_headers(&self) -> bool {
        self.name == "c" || self.name == "cpp"
    }
}

#[derive(Clone, Debug)]
pub struct Languages(Vec<Language>);

impl Languages {
    pub fn new(settings: &Settings, root: &Path) -> Result<Self> {
        let built_in = file::parse(include_str!("languages.toml"), Path::new("languages.toml"))?;
        let mut built_in = built_in.languages.unwrap_or_default();
        let mut own: BTreeMap<_, _> =
            built_in.keys().map(|name| (name.clone(), Keys::default())).collect();
        own.extend(settings.languages.clone().unwrap_or_default());
        let mut languages = Self(Vec::new());
        for (name, keys) in own {
            let place = format!("harness.toml, [languages.{name}]");
            let defaults = built_in.remove(&name).unwrap_or_default();
            let language = Language::new(name, keys, defaults, root).context(place.clone())?;
            for extension in &language.extensions {
                if let Some(other) = languages.with_extension(extension) {
                    bail!(
                        "{place}: `{}` has the extension .{extension} too; keep it in one",
                        other.name
                    );
                }
            }
            languages.0.push(language);
        }
        Ok(languages)
    }

    fn with_extension(&self, extension: &str) -> Option<&Language> {
        self.0.iter().find(|language| language.extensions.iter().any(|own| own == extension))
    }

    pub fn of(&self, source: &Path) -> Option<&Language> {
        self.with_extension(source.extension()?.to_str()?)
    }

    /// A file in none of the languages has to be an executable.
    pub fn ensure_runnable(&self, file: &Path) -> Result<()> {
        ensure!(
            self.of(file).is_some() || is_executable(file),
            "{} is neither executable nor in a known language; \
             run `chmod +x` on it, or add its language to harness.toml",
            shown(file)
        );
        Ok(())
    }

    /// By its name or one of its extensions.
    pub fn named(&self, name: &str) -> Result<&Language> {
        let by_name = self.0.iter().find(|language| language.name == name);
        by_name.or(self.with_extension(name)).with_context(|| {
            let known: Vec<_> = self.0.iter().map(|language| language.name.as_str()).collect();
            format!(
                "unknown language `{name}`; choose {}, or add it to harness.toml",
                known.join(", ")
            )
        })
    }
}
