//! How each language is built and run, and what it can do. The built-in ones are the rows of
//! `languages.toml`; no code asks for a language's name.

use crate::os::is_executable;
use crate::text::{display_path, encoding, suggestion};
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const PLACEHOLDERS: [&str; 7] =
    ["{source}", "{source_dir}", "{binary}", "{dir}", "{flags}", "{headers}", "{edition}"];

/// What a new solution in each built-in language starts as.
const TEMPLATES: [(&str, &str); 4] = [
    ("rust", include_str!("../../templates/solution.rs")),
    ("cpp", include_str!("../../templates/solution.cpp")),
    ("c", include_str!("../../templates/solution.c")),
    ("python", include_str!("../../templates/solution.py")),
];

/// A `[languages.NAME]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageKeys {
    extensions: Option<Vec<String>>,
    build: Option<Words>,
    run: Option<Words>,
    flags: Option<Words>,
    debug_flags: Option<Words>,
    judge_flags: Option<Words>,
    version_flag: Option<Words>,
    self_contained: Option<bool>,
    template: Option<PathBuf>,
    header_extensions: Option<Vec<String>>,
    import_keywords: Option<Vec<String>>,
    uses_rustc: Option<bool>,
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
                    suggestion(name, PLACEHOLDERS).unwrap_or_default()
                ));
            }
        }
        Ok(Self(words))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Language {
    pub name: String,
    /// New files get the first extension.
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
    /// Not empty for a language like C, whose sources include headers and are linked together.
    pub header_extensions: Vec<String>,
    /// The words on a line that names modules beside the source, such as `import`.
    pub import_keywords: Vec<String>,
    /// Solutions lie where Cargo finds them, and `cargo = true` and `--rustc` apply.
    pub uses_rustc: bool,
    template: Template,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Template {
    File(PathBuf),
    Text(&'static str),
}

impl Language {
    fn new(name: String, own: LanguageKeys, built_in: LanguageKeys, root: &Path) -> Result<Self> {
        let words = |own: Option<Words>, built_in| own.or(built_in).unwrap_or_default().0;
        let list = |own: Option<Vec<String>>, built_in| own.or(built_in).unwrap_or_default();
        let undotted = |list: Vec<String>| {
            list.iter().map(|extension| extension.trim_start_matches('.').into()).collect()
        };
        let built_in_template = TEMPLATES.iter().find(|(language, _)| *language == name);
        let mut language = Self {
            extensions: undotted(list(own.extensions, built_in.extensions)),
            build: words(own.build, built_in.build),
            run: words(own.run, built_in.run),
            flags: words(own.flags, built_in.flags),
            debug_flags: words(own.debug_flags, built_in.debug_flags),
            judge_flags: words(own.judge_flags, built_in.judge_flags),
            version_flag: words(own.version_flag, built_in.version_flag),
            self_contained: own.self_contained.unwrap_or(false),
            header_extensions: undotted(list(own.header_extensions, built_in.header_extensions)),
            import_keywords: list(own.import_keywords, built_in.import_keywords),
            uses_rustc: own.uses_rustc.or(built_in.uses_rustc).unwrap_or(false),
            template: match own.template {
                Some(path) => Template::File(root.join(path)),
                None => Template::Text(built_in_template.map_or("", |(_, text)| text)),
            },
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

    pub fn has_headers(&self) -> bool {
        !self.header_extensions.is_empty()
    }

    /// Whether a file is a source or a header of this language.
    pub fn owns(&self, file: &Path) -> bool {
        let mut extensions = self.extensions.iter().chain(&self.header_extensions);
        extensions.any(|own| file.extension().is_some_and(|extension| extension == own.as_str()))
    }

    /// What a new solution starts as.
    pub fn template(&self) -> Result<String> {
        match &self.template {
            Template::Text(text) => Ok((*text).into()),
            Template::File(path) => encoding::read_to_string(path)
                .with_context(|| format!("the `template` for {} in harness.toml", self.name)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Languages(Vec<Language>);

impl Languages {
    pub(super) fn new(
        mut built_in: BTreeMap<String, LanguageKeys>,
        mut own: BTreeMap<String, LanguageKeys>,
        root: &Path,
    ) -> Result<Self> {
        for name in built_in.keys() {
            own.entry(name.clone()).or_default();
        }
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
            display_path(file)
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
