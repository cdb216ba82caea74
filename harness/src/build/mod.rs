//! Turns a source file into a [`Program`], compiling it alone, as a judge does, and only when
//! something that the compiler read has changed. It knows no problems and no verdicts.

mod cache;
mod cargo;
mod compiler;
mod depfile;
mod folder;
mod headers;
mod read_log;
mod recipe;
mod toolchain;

pub use compiler::BuildError;
pub use read_log::ReadLog;

use crate::os::Program;
use crate::process::{Runner, find_executable};
use crate::settings::{Edition, Language, Languages};
use crate::text::display_path;
use anyhow::{Context, anyhow};
use cache::Cache;
use compiler::run_compiler;
use depfile::Reads;
use recipe::Recipe;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use toolchain::Toolchains;

/// A source file, an executable or a folder that is one program, and how to build it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Target {
    pub source: PathBuf,
    pub edition: Edition,
    pub debug: bool,
    /// Build Rust through Cargo, with the crates that this manifest lists.
    pub manifest: Option<PathBuf>,
    /// The source is a lone copy of this file, to be built with the flags that a judge adds.
    pub copy_of: Option<PathBuf>,
    pub rustc: Option<PathBuf>,
}

pub struct Built {
    pub program: Program,
    pub reads: Reads,
}

pub struct Builder<'a> {
    /// Compilers run here, so their messages name files by their path from it.
    base: &'a Path,
    is_workspace: bool,
    languages: &'a Languages,
    cache: OnceLock<Result<Cache, String>>,
    toolchains: Toolchains,
    log: Arc<ReadLog>,
}

impl<'a> Builder<'a> {
    pub fn new(base: &'a Path, is_workspace: bool, languages: &'a Languages) -> Self {
        let (cache, toolchains, log) = Default::default();
        Self { base, is_workspace, languages, cache, toolchains, log }
    }

    pub fn logging_to(self, log: Arc<ReadLog>) -> Self {
        Self { log, ..self }
    }

    fn cache(&self) -> anyhow::Result<&Cache> {
        let open = || {
            Cache::open(self.is_workspace.then_some(self.base))
                .map_err(|error| format!("{error:#}"))
        };
        self.cache.get_or_init(open).as_ref().map_err(|error| anyhow!("{error}"))
    }

    /// Calls `announce` if it has to compile.
    pub fn build(
        &self,
        runner: &mut Runner,
        target: &Target,
        announce: &dyn Fn(String),
    ) -> Result<Built, BuildError> {
        let source = &target.source;
        let metadata =
            source.metadata().with_context(|| format!("cannot read {}", display_path(source)))?;
        let recipe = match self.languages.of(source) {
            _ if metadata.is_dir() => folder::recipe(target, self.base, self.languages)?,
            _ if !metadata.is_file() => {
                return Err(anyhow!("{} is not a regular file", display_path(source)).into());
            }
            Some(language) => self.recipe(language, target)?,
            None => {
                self.languages.ensure_runnable(source)?;
                Recipe::ready(source, self.base)
            }
        };
        let (output, reads) = match recipe.compiler() {
            None => (PathBuf::new(), Reads::of(recipe.sources.clone())),
            Some(_) => self.compile_if_changed(runner, &recipe, &|| {
                announce(format!(
                    "compiling {}",
                    display_path(target.copy_of.as_ref().unwrap_or(source))
                ))
            })?,
        };
        let mut program = recipe.program(&output)?;
        if target.debug {
            // Judges overlook leaks, and freed memory in quarantine would count against the limit.
            program = program.with_env("ASAN_OPTIONS", "detect_leaks=0:quarantine_size_mb=16");
        }
        Ok(Built { program, reads })
    }

    fn recipe(&self, language: &Language, target: &Target) -> anyhow::Result<Recipe> {
        match &target.manifest {
            Some(manifest) if language.uses_rustc => {
                cargo::recipe(language, target, manifest, self.cache()?.folder())
            }
            _ => Ok(Recipe::new(language, target, vec![target.source.clone()], self.base)),
        }
    }

    fn compile_if_changed(
        &self,
        runner: &mut Runner,
        recipe: &Recipe,
        announce: &dyn Fn(),
    ) -> Result<(PathBuf, Reads), BuildError> {
        let cache = self.cache()?;
        let key = (recipe, self.toolchains.identify(runner, recipe, cache)?);
        let rivals = |read: &[PathBuf]| headers::rivals(read, &recipe.search_folders);
        if let Some((output, reads)) =
            cache.find(&key, rivals).filter(|(output, _)| recipe.program(output).is_ok())
        {
            self.log.record(&recipe.sources[0], &reads.files);
            return Ok((output, reads));
        }
        announce();
        let build = cache.begin(&recipe.sources)?;
        let compiled = match &recipe.package {
            Some(package) => package.compile(runner, recipe, build.output()),
            None => run_compiler(runner, &recipe.command(build.output())?, build.output()),
        };
        let reads = recipe.reads(build.output());
        self.log.record(&recipe.sources[0], &reads.files);
        if compiled.as_ref().is_err_and(BuildError::lacks_a_file) {
            // A folder's stamp changes when a file arrives in it.
            let folders = recipe
                .search_folders
                .iter()
                .map(PathBuf::as_path)
                .chain(recipe.sources[0].parent());
            self.log.record(&recipe.sources[0], &folders.map(Into::into).collect::<Vec<_>>());
        }
        if compiled.as_ref().is_err_and(BuildError::has_two_mains) && recipe.sources.len() > 1 {
            let folder = display_path(recipe.sources[0].parent().unwrap_or(self.base));
            return Err(anyhow!("{folder} is built as one program, but several of its sources have a `main`; name one file").into());
        }
        compiled?;
        recipe.program(build.output()).context("the build left nothing to run")?;
        Ok((build.finish(&key, &reads, &rivals(&reads.files))?, reads))
    }
}

/// The program for a command that the user typed, run in the current folder.
pub fn command(words: &[String]) -> anyhow::Result<Program> {
    let current = std::env::current_dir().context("cannot read the current folder")?;
    let mut program = Program::new(words).in_folder(&current);
    let name = &mut program.argv[0];
    *name = find_executable(name, &current)
        .with_context(|| {
            format!(
                "cannot run `{}`: no such executable; check its path and permissions",
                display_path(&name)
            )
        })?
        .into();
    Ok(program)
}
