//! `harness new`: a solution from a template, and its folder of cases.

use crate::cli::NewArgs;
use crate::console;
use crate::store::{Changes, Existing};
use crate::text::display_path;
use crate::workspace::Workspace;
use anyhow::{Result, ensure};

pub fn run(workspace: &Workspace, args: &NewArgs) -> Result<()> {
    let name = &args.name;
    workspace.check_new_name(name)?;
    let (path, content) =
        workspace.new_solution(name, workspace.language(args.language.as_deref())?)?;
    for old in workspace.solutions_of(name) {
        ensure!(
            *old == path,
            "`{name}` already has the solution {}; rename or remove it first",
            display_path(old)
        );
        ensure!(
            args.writing.force,
            "{} already exists; pass --force to replace it",
            display_path(old)
        );
    }
    let folder = workspace.folder_of(name);
    let mut changes = Changes::new(&workspace.root);
    changes.write(path.clone(), content, Existing::Refuse.unless(args.writing.force))?;
    changes.make_folder(folder.clone());
    changes.apply()?;
    console::print(format!("made {}; its cases go in {}", display_path(path), display_path(folder)))
}
