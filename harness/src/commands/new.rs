//! `harness new`: a solution from a template, and its folder of cases.

use crate::cli::NewArgs;
use crate::console;
use crate::text::shown;
use crate::workspace::{Changes, Existing, Workspace};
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
            shown(old)
        );
        ensure!(args.writing.force, "{} already exists; pass --force to replace it", shown(old));
    }
    let folder = workspace.folder_of(name);
    let mut changes = Changes::default();
    changes.write(path.clone(), content, Existing::Refuse.unless(args.writing.force))?;
    changes.make_folder(folder.clone());
    changes.apply()?;
    console::print(format!("made {}; its cases go in {}", shown(path), shown(folder)))
}
