//! Builds one Rust solution with crates, for judges that supply them.
//!
//! The solution gets a private package, so no other solution can break its build. Cargo goes by
//! file times, which can hide a change, so the package and its local crates are cleaned first.

use super::Target;
use super::compiler::{BuildError, run_compiler};
use super::recipe::{self, Recipe};
use super::word::{BINARY, Word};
use crate::os::Program;
use crate::process::{Runner, find_executable};
use crate::settings::Language;
use crate::text::{display_path, encoding};
use anyhow::{Context, Result, anyhow};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use toml_edit::{DocumentMut, Item, Table, value};

#[derive(Clone, Debug, Hash)]
pub struct Package {
    folder: PathBuf,
    manifest: String,
    lock_file: Option<String>,
    flags: Vec<String>,
}

pub fn recipe(
    language: &Language,
    target: &Target,
    manifest: &Path,
    cache: &Path,
) -> Result<Recipe> {
    let solutions = manifest.parent().unwrap_or(manifest);
    let root = solutions.parent().unwrap_or(solutions);
    let mut dependencies = dependencies(manifest, &root.join("Cargo.toml"))?;
    if target.copy_of.is_some() {
        // No judge has a crate from this disk.
        dependencies.retain(|_, dependency| dependency.get("path").is_none());
    }
    let local = dependencies.iter().filter_map(|(_, dependency)| dependency.get("path")?.as_str());
    let manifests = local.map(|path| Path::new(path).join("Cargo.toml"));
    let sources = [target.source.clone()].into_iter().chain(manifests).collect();

    let mut document: DocumentMut =
        "[workspace]\n[package]\nname = 'harness-solution'\nversion = '0.0.0'\n\
                                     [[bin]]\nname = 'main'\n"
            .parse()?;
    document["package"]["edition"] = value(target.edition.0.to_string());
    document["bin"][0]["path"] = value(target.source.to_string_lossy().as_ref());
    document["dependencies"] = dependencies.into();
    let package = Package {
        folder: cache.join("cargo"),
        manifest: document.to_string(),
        lock_file: fs::read_to_string(root.join("Cargo.lock")).ok(),
        flags: recipe::flags(language, target),
    };
    Ok(Recipe {
        sources,
        folder: root.into(),
        // Cargo runs this compiler, and so its version is the build's.
        build: vec![Word::literal(target.rustc.as_deref().unwrap_or(Path::new("rustc")))],
        run: vec![Word::parse("{binary}", &[])],
        version_flag: language.version_flag.clone(),
        package: Some(package),
        ..Recipe::default()
    })
}

/// The manifest's `[dependencies]`, made to stand alone: nothing inherited, every path absolute.
fn dependencies(manifest: &Path, root_manifest: &Path) -> Result<Table> {
    let read = |path: &Path| -> Result<DocumentMut> {
        encoding::read_to_string(path)?.parse().with_context(|| display_path(path))
    };
    let own = read(manifest).context("`cargo = true` takes its crates from this manifest")?;
    let mut standalone = Table::new();
    for (name, declared) in own
        .get("dependencies")
        .and_then(Item::as_table_like)
        .into_iter()
        .flat_map(|table| table.iter())
    {
        let (mut dependency, mut declared_in) = (declared.clone(), manifest);
        if declared.get("workspace").is_some() {
            let root = read(root_manifest)?;
            let shared = ["workspace", "dependencies", name]
                .iter()
                .try_fold(root.as_item(), |item, key| item.get(key));
            let shared = shared.with_context(|| {
                format!("{} lacks the dependency `{name}`", display_path(root_manifest))
            })?;
            (dependency, declared_in) = (with_features_of(shared, declared), root_manifest);
        }
        if let Some(path) = dependency.get("path").and_then(Item::as_str) {
            dependency["path"] = value(declared_in.with_file_name(path).to_string_lossy().as_ref());
        }
        standalone.insert(name, dependency);
    }
    Ok(standalone)
}

fn with_features_of(shared: &Item, member: &Item) -> Item {
    let mut merged = shared.clone();
    if shared.is_str() {
        merged = Table::from_iter([("version", shared.clone())]).into();
    }
    let features = [shared, member].into_iter().filter_map(|item| item.get("features")?.as_array());
    merged["features"] = value(features.flatten().collect::<toml_edit::Array>());
    merged
}

impl Package {
    pub fn compile(
        &self,
        runner: &mut Runner,
        recipe: &Recipe,
        output: &Path,
    ) -> Result<(), BuildError> {
        let cargo = find_executable("cargo".as_ref(), &recipe.folder)
            .context("`cargo` is needed for `cargo = true` and was not found; install it")?;
        // All such builds share one package folder, and with it the compiled crates.
        let _turn = self
            .prepare()
            .with_context(|| format!("cannot write in {}", display_path(&self.folder)))?;
        let target = self.folder.join("target");
        let cargo = |verb: &str| -> Result<Program> {
            Ok(Program::new([&cargo])
                .with_args([verb, "--release", "--quiet", "--color=never", "--manifest-path"])
                .with_args([self.folder.join("Cargo.toml")])
                .with_env("CARGO_TARGET_DIR", &target)
                .with_env("RUSTC", &recipe.command(output)?.argv[0])
                .in_folder(&recipe.folder))
        };
        let mut clean = |crates: &[String]| {
            let clean =
                cargo("clean")?.with_args(crates.iter().flat_map(|name| ["--package", name]));
            run_compiler(runner, &clean, output).map_err(|error| match error {
                BuildError::Compile(said) => anyhow!("Cargo cannot get the crates:\n{said}").into(),
                setup => setup,
            })
        };
        // The first call also brings the lock file up to date.
        clean(&["harness-solution".into()])?;
        let local_crates = self.local_crates()?;
        if local_crates.len() > 1 {
            clean(&local_crates)?;
        }
        // The release profile optimises already, and older compilers refuse to be told twice.
        let flags = self.flags.iter().filter(|flag| *flag != "-O");
        run_compiler(runner, &cargo("rustc")?.with_args(["--"]).with_args(flags), output)?;
        for file in [BINARY.into(), format!("{BINARY}.d")] {
            fs::rename(target.join("release").join(&file), output.join(&file))
                .with_context(|| format!("Cargo left no {file} in {}", display_path(&target)))?;
        }
        Ok(())
    }

    /// Every crate from this disk, however indirectly it is used, and the package itself.
    fn local_crates(&self) -> Result<Vec<String>> {
        let lock: DocumentMut =
            encoding::read_to_string(&self.folder.join("Cargo.lock"))?.parse()?;
        let crates = lock.get("package").and_then(Item::as_array_of_tables).into_iter().flatten();
        let local = crates.filter(|entry| !entry.contains_key("source"));
        Ok(local.filter_map(|entry| Some(entry.get("name")?.as_str()?.into())).collect())
    }

    fn prepare(&self) -> std::io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let turn = File::create(self.folder.join("lock"))?;
        turn.lock()?;
        fs::write(self.folder.join("Cargo.toml"), &self.manifest)?;
        if let Some(lock_file) = &self.lock_file {
            fs::write(self.folder.join("Cargo.lock"), lock_file)?;
        }
        Ok(turn)
    }
}
