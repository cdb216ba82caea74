//! The exact commands that build and run one program. A recipe is the key of its cached build.

use super::cargo::Package;
use super::depfile::Reads;
use super::{Target, headers};
use crate::os::Program;
use crate::process::find_executable;
use crate::settings::Language;
use crate::text::display_path;
use anyhow::{Context, Result};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

pub const BINARY: &str = "main";
const LIBRARY_PATHS: [&str; 4] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "PYTHONPATH"];

#[derive(Clone, Debug, Default, Hash)]
pub struct Recipe {
    pub sources: Vec<PathBuf>,
    /// Where the compiler runs.
    pub folder: PathBuf,
    /// These two still hold `{binary}` and `{dir}`, which each build fills in.
    pub build: Vec<Word>,
    pub run: Vec<Word>,
    pub version_flag: Vec<String>,
    /// `sources` is all that the compiler reads, so it need not list its files.
    pub self_contained: bool,
    pub package: Option<Package>,
    /// Where the user's headers are looked for.
    pub search_folders: Vec<PathBuf>,
    /// A lone copy, which must not find the user's libraries through the environment.
    pub is_copy: bool,
}

/// Text and placeholders, kept apart so that a path is never searched for placeholders.
#[derive(Clone, Debug, Hash)]
pub struct Word(Vec<Piece>);

#[derive(Clone, Debug, Hash)]
enum Piece {
    Text(OsString),
    Binary,
    OutputFolder,
}

impl Word {
    pub fn literal(text: impl AsRef<OsStr>) -> Self {
        Self(vec![Piece::Text(text.as_ref().into())])
    }

    pub fn parse(mut word: &str, values: &[(&str, &OsStr)]) -> Self {
        let texts = values.iter().map(|&(name, value)| (name, Piece::Text(value.into())));
        let known: Vec<_> =
            texts.chain([("{binary}", Piece::Binary), ("{dir}", Piece::OutputFolder)]).collect();
        let mut pieces = Vec::new();
        while let Some((start, (name, piece))) = known
            .iter()
            .filter_map(|entry| Some((word.find(entry.0)?, entry)))
            .min_by_key(|found| found.0)
        {
            pieces.extend([Piece::Text(word[..start].into()), piece.clone()]);
            word = &word[start + name.len()..];
        }
        pieces.push(Piece::Text(word.into()));
        Self(pieces)
    }

    fn fill(&self, output: &Path) -> OsString {
        let filled = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Binary => output.join(BINARY).into(),
            Piece::OutputFolder => output.into(),
        };
        self.0.iter().map(filled).collect()
    }
}

pub fn flags(language: &Language, target: &Target) -> Vec<String> {
    let chosen = |flags: &[String], is_on: bool| if is_on { flags.to_vec() } else { Vec::new() };
    let extra = [
        chosen(&language.debug_flags, target.debug),
        chosen(&language.judge_flags, target.copy_of.is_some()),
    ];
    [language.flags.clone(), extra.concat()].concat()
}

impl Recipe {
    /// For an executable that needs no build.
    pub fn ready(executable: &Path, base: &Path) -> Self {
        let run = vec![Word::literal(executable)];
        Self { sources: vec![executable.into()], folder: base.into(), run, ..Self::default() }
    }

    pub fn new(language: &Language, target: &Target, sources: Vec<PathBuf>, base: &Path) -> Self {
        let source_dir = sources[0].parent().unwrap_or(base);
        let edition = target.edition.0.to_string();
        let flags = flags(language, target);
        let is_copy = target.copy_of.is_some();
        let expand = |words: &[String], paths: &[&Path]| -> Vec<Word> {
            let values = [
                ("{source}", paths[0].as_os_str()),
                ("{source_dir}", source_dir.as_os_str()),
                ("{edition}", edition.as_ref()),
            ];
            let expand_one = |word: &String| match word.as_str() {
                "{flags}" => flags.iter().map(|flag| Word::parse(flag, &values)).collect(),
                "{headers}" => {
                    headers::listing_flags(&words[0], is_copy).iter().map(Word::literal).collect()
                }
                "{source}" => paths.iter().map(Word::literal).collect(),
                _ => vec![Word::parse(word, &values)],
            };
            words.iter().flat_map(expand_one).collect()
        };
        let short: Vec<&Path> = sources.iter().map(|source| shortened(source, base)).collect();
        let mut build = expand(&language.build, &short);
        if let (Some(rustc), Some(compiler), true) =
            (&target.rustc, build.first_mut(), language.uses_rustc)
        {
            *compiler = Word::literal(rustc);
        }
        Self {
            folder: base.into(),
            build,
            run: expand(&language.run, &[&sources[0]]),
            version_flag: language.version_flag.clone(),
            self_contained: language.self_contained,
            package: None,
            search_folders: if language.has_headers() {
                headers::search_folders(source_dir, &flags, base)
            } else {
                Vec::new()
            },
            is_copy,
            sources,
        }
    }

    pub fn compiler(&self) -> Option<OsString> {
        Some(self.build.first()?.fill(Path::new("")))
    }

    pub fn command(&self, output: &Path) -> Result<Program> {
        Ok(self.resolve(&self.build, output, "build")?.in_folder(&self.folder))
    }

    pub fn program(&self, output: &Path) -> Result<Program> {
        self.resolve(&self.run, output, "run")
    }

    fn resolve(&self, words: &[Word], output: &Path, verb: &str) -> Result<Program> {
        let mut program = Program::new(words.iter().map(|word| word.fill(output)));
        let name =
            program.argv.first_mut().with_context(|| format!("the `{verb}` command is empty"))?;
        let found = find_executable(name, &self.folder).with_context(|| {
            format!(
                "`{}` is needed to {verb} {} and was not found; \
                 install it, or change `{verb}` for this language in harness.toml",
                display_path(&name),
                display_path(&self.sources[0])
            )
        })?;
        *name = found.into();
        if self.is_copy {
            program.env.extend(LIBRARY_PATHS.map(|name| (name.into(), OsString::new())));
        }
        Ok(program)
    }

    /// What the build in `output` read.
    pub fn reads(&self, output: &Path) -> Reads {
        let listed = Reads::from_depfile(&output.join(BINARY).with_extension("d"), &self.folder);
        let mut reads =
            listed.unwrap_or(Reads { is_complete: self.self_contained, ..Reads::default() });
        reads.files.extend(self.sources.iter().cloned());
        reads.files.sort();
        reads.files.dedup();
        reads
    }
}

/// The path that the compiler is given, and so the one in its messages and in panics.
fn shortened<'a>(source: &'a Path, base: &Path) -> &'a Path {
    let looks_like_flag =
        |path: &Path| matches!(path.as_os_str().as_encoded_bytes().first(), Some(b'-' | b'@'));
    source.strip_prefix(base).ok().filter(|path| !looks_like_flag(path)).unwrap_or(source)
}
