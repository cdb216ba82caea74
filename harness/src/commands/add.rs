//! `harness add`: saves one case.

use super::builder;
use crate::cli::AddArgs;
use crate::console;
use crate::process::{Cancel, Pool};
use crate::settings::Settings;
use crate::stress::Jury;
use crate::text::{encoding, inert, shown};
use crate::workspace::{CaseTexts, Changes, Content, Existing, Role, Workspace, names};
use anyhow::{Context, Result, bail, ensure};
use std::io::{self, IsTerminal, Read};
use std::path::Path;

/// More than any judge's test; it stops an endless pipe.
const LARGEST: u64 = 1 << 30;
/// Linux drops the rest of a longer typed line without a sign.
const TERMINAL_LINE: usize = 4095;

pub fn run(workspace: &Workspace, args: &AddArgs) -> Result<()> {
    let (name, force) = (&args.name, args.writing.force);
    names::check_problem(name)?;
    names::check_case(&args.case)?;
    workspace.ensure_has(name)?;
    let folder = workspace.folder_of(name);
    let read = workspace.read_folders(std::slice::from_ref(&folder))?;
    workspace.ensure_plain(name)?;
    let old = read.cases.iter().find(|case| case.name.eq_ignore_ascii_case(&args.case));

    let (input, mut expected) = read_texts(args)?;
    if expected.is_none() {
        expected = ask_reference(workspace, args, &read.settings, &input)?;
    }
    let has_expected = expected.is_some();
    let mut changes = Changes::default();
    let texts = CaseTexts { input: Content::Bytes(input), expected: expected.map(Content::Bytes) };
    let is_changed =
        changes.write_case(&folder, &args.case, old, texts, Existing::Refuse.unless(force))?;
    changes.apply()?;
    let verb = if is_changed { "saved" } else { "already have" };
    console::print(format!("{verb} the case {} in {}", inert(&args.case), shown(&folder)))?;
    if !has_expected && !read.settings.is_interactive() && !read.settings.checks_without_expected()
    {
        console::note(format!(
            "no expected text was given and `{name}` has no reference, so only the input is saved; \
             put the answer in {}",
            shown(folder.join(format!("{}.out", args.case)))
        ));
    }
    Ok(())
}

fn read_texts(args: &AddArgs) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    let stdin = Path::new("-");
    let is_terminal = io::stdin().is_terminal();
    let input = args.input.as_deref().unwrap_or(stdin);
    ensure!(
        is_terminal || input != stdin || args.expected.as_deref() != Some(stdin),
        "one pipe cannot carry both the input and the expected output; give a file for one of them"
    );
    let input = read(input, "the input")?;
    let expected = match &args.expected {
        Some(path) => Some(read(path, "the expected output")?),
        None if args.input.is_none() && is_terminal => {
            Some(read(stdin, "the expected output, or nothing to use the reference")?)
                .filter(|text| !text.trim_ascii().is_empty())
        }
        None => None,
    };
    Ok((input, expected))
}

fn read(path: &Path, what: &str) -> Result<Vec<u8>> {
    let is_stdin = path == Path::new("-");
    let is_pasted = is_stdin && io::stdin().is_terminal();
    if is_pasted {
        console::status(format!("paste {what}, then press Ctrl-D on an empty line:"));
    }
    let source: Box<dyn Read> =
        if is_stdin { Box::new(io::stdin()) } else { Box::new(encoding::open(path)?) };
    let mut text = Vec::new();
    source
        .take(LARGEST + 1)
        .read_to_end(&mut text)
        .with_context(|| format!("cannot read {}", shown(path)))?;
    ensure!(
        text.len() as u64 <= LARGEST,
        "{} holds more than 1 GiB, which is too much for a case",
        shown(path)
    );
    ensure!(
        !is_pasted || text.split(|&byte| byte == b'\n').all(|line| line.len() < TERMINAL_LINE),
        "the terminal cuts lines of {TERMINAL_LINE} bytes or more; pipe the text in, or give a file"
    );
    Ok(text)
}

/// The reference's answer, if there is a reference. It is only asked about a valid input.
fn ask_reference(
    workspace: &Workspace,
    args: &AddArgs,
    settings: &Settings,
    input: &[u8],
) -> Result<Option<Vec<u8>>> {
    if settings.is_interactive() || workspace.program(&args.name, Role::Reference)?.is_none() {
        return Ok(None);
    }
    let (builder, mut pool) = (builder(workspace), Pool::new(None, Cancel::default()));
    let roles = [Role::Reference, Role::Validator];
    let (jury, _) =
        Jury::build(workspace, &builder, &mut pool, &args.name, settings, &roles, Vec::new())?;
    let runner = pool.runner();
    let typed = runner.file_holding("typed", input)?;
    let input = jury.cleaned(runner, &typed)?;
    if let Some(objection) = jury.objection(runner, &input)? {
        bail!(
            "the validator rejects this input ({objection}); mend one of the two, or give --expected to save it anyway"
        );
    }
    let answer = jury.answer(runner, &input).context("nothing was saved")?;
    Ok(answer.map(std::fs::read).transpose()?)
}
