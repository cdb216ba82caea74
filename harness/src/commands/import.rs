//! `harness import`: copies cases, with what is needed to judge them, into a problem's folder.

use crate::cli::ImportArgs;
use crate::console;
use crate::model::Case;
use crate::settings::{Paths, Settings, merge_into_toml};
use crate::text::{counted, shown};
use crate::workspace::{
    CaseTexts, Changes, Content, Existing, Folder, PROBLEM_FILE, Role, Workspace, archive,
    is_package, program_files,
};
use anyhow::{Result, bail, ensure};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

const JUDGING_KEYS: [&str; 9] = [
    "compare",
    "ignore_case",
    "tolerance",
    "protocol",
    "validator_flags",
    "case_validator_flags",
    "needs_checker",
    "interactive",
    "count_stderr",
];

pub fn run(workspace: &Workspace, args: &ImportArgs) -> Result<()> {
    let name = &args.name;
    workspace.check_new_name(name)?;
    workspace.ensure_plain(name)?;
    let opened = archive::open(&args.source)?;
    let source = Folder::read(&opened.path, &workspace.languages)?;
    if let Some(fault) =
        source.obstacle.iter().chain(source.cases.iter().flat_map(|case| &case.fault)).next()
    {
        bail!("nothing was imported from {}: {fault}", shown(&args.source));
    }
    ensure!(
        !source.cases.is_empty(),
        "found no cases in {}; it needs pairs such as 1.in and 1.out",
        shown(&args.source)
    );

    let folder = workspace.folder_of(name);
    let old = Folder::read(&folder, &workspace.languages)?;
    let existing = Existing::Refuse.unless(args.writing.force);
    let mut import = Import {
        workspace,
        name,
        origin: &opened.path,
        folder: &folder,
        existing,
        changes: Changes::default(),
    };
    let added = import.cases(&source, &old.cases)?;
    import.settings(source.settings.clone(), &old.settings)?;
    import.changes.apply()?;

    source.notes.iter().for_each(console::note);
    let same = source.cases.len() - added;
    let rest = if same > 0 { format!("; {same} already there") } else { String::new() };
    console::print(format!("imported {} into {}{rest}", counted(added, "case"), shown(&folder)))?;
    if let Some(role) = Folder::read(&folder, &workspace.languages)?.settings.missing_program() {
        console::note(format!(
            "the problem needs its own {role}, and none came with it; add one to {}",
            shown(&folder)
        ));
    }
    if workspace.solutions_of(name).is_empty() {
        console::status(format!("next: `harness new {name}` makes its solution"));
    }
    Ok(())
}

struct Import<'a> {
    workspace: &'a Workspace,
    name: &'a str,
    origin: &'a Path,
    folder: &'a Path,
    existing: Existing,
    changes: Changes,
}

impl Import<'_> {
    /// Returns how many are new or changed.
    fn cases(&mut self, source: &Folder, old: &[Case]) -> Result<usize> {
        let old: HashMap<&str, &Case> = old.iter().map(|case| (case.name.as_str(), case)).collect();
        let mut added = 0;
        for (case, name) in source.cases.iter().zip(source.plain_names()) {
            let texts = CaseTexts {
                input: Content::CopyOf(case.input.clone()),
                expected: case.expected.clone().map(Content::CopyOf),
            };
            let old = old.get(name.as_str()).copied();
            added += usize::from(self.changes.write_case(
                self.folder,
                &name,
                old,
                texts,
                self.existing,
            )?);
        }
        Ok(added)
    }

    fn settings(&mut self, mut settings: Settings, old: &Settings) -> Result<()> {
        let checkers = settings.checker.take().map_or_else(Vec::new, |paths| paths.0);
        settings.checker = Some(Paths(self.programs(Role::Checker, &checkers, old.checkers())?))
            .filter(|paths| !paths.0.is_empty());
        let interactor = settings.interactor.take();
        settings.interactor = self
            .programs(Role::Interactor, interactor.as_slice(), old.interactor.as_slice())?
            .pop();

        let path = self.folder.join(PROBLEM_FILE);
        // What a package leaves unset about judging must not linger from an earlier import.
        let governed: &[&str] = if is_package(self.origin) { &JUDGING_KEYS } else { &[] };
        let replace = self.existing == Existing::Replace;
        let (text, conflicts) = merge_into_toml(&path, &settings, governed, replace)?;
        ensure!(
            replace || conflicts.is_empty(),
            "{} sets {} otherwise; pass --force to take the imported values",
            shown(&path),
            conflicts.join(", ")
        );
        if let Some(text) = text {
            self.changes.write(path, Content::text(text), Existing::Replace)?;
        }
        Ok(())
    }

    /// Copies the programs for one role. Returns those that problem.toml has to name.
    fn programs(
        &mut self,
        role: Role,
        sources: &[PathBuf],
        old: &[PathBuf],
    ) -> Result<Vec<PathBuf>> {
        let mut places = Vec::new();
        for (index, source) in sources.iter().enumerate() {
            let is_inside = source.canonicalize().is_ok_and(|real| real.starts_with(self.origin));
            ensure!(
                is_inside,
                "the {role} {} is missing, or outside what is imported",
                shown(source)
            );
            let stem = if index == 0 { role.to_string() } else { format!("{role}-{}", index + 1) };
            let (place, files) = program_files(source, &stem, &self.workspace.languages)?;
            for (from, to) in files {
                self.changes.write(self.folder.join(to), Content::CopyOf(from), self.existing)?;
            }
            places.push(place);
        }

        let found = self.workspace.program(self.name, role)?;
        let is_replaced = |old: &&PathBuf| {
            !sources.is_empty() && !places.iter().any(|place| self.folder.join(place) == **old)
        };
        if let Some(other) = old.iter().chain(&found).find(is_replaced) {
            bail!(
                "`{}` already has the {role} {}; remove it to take the imported one",
                self.name,
                shown(other)
            );
        }
        let is_found_by_name =
            places.iter().all(|place| role.is_named_by(place, &self.workspace.languages));
        Ok(if is_found_by_name { Vec::new() } else { places })
    }
}
