//! `harness init`: makes a workspace, keeping whatever files are there.

use crate::console;
use crate::text::shown;
use crate::workspace::{Changes, Existing, Workspace};
use anyhow::Result;
use std::path::{Path, absolute};

pub fn run(root: Option<&Path>, force: bool) -> Result<()> {
    let root = absolute(root.unwrap_or(Path::new(".")))?;
    let mut changes = Changes::default();
    let mut lines = Vec::new();
    for (path, content) in Workspace::skeleton(&root) {
        let is_written = changes.write(path.clone(), content, Existing::Keep.unless(force))?;
        if !path.ends_with(".gitkeep") {
            lines.push(format!("{} {}", if is_written { "made" } else { "kept" }, shown(path)));
        }
    }
    changes.apply()?;
    console::print(lines.join("\n"))?;
    console::status("next: `harness listen` for the browser extension, or `harness new NAME`");
    Ok(())
}
