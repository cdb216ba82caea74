//! `harness add`: saves one case.

use crate::cli::AddArgs;
use crate::folder::Role;
use crate::process::{Cancel, Pool};
use crate::programs::{Programs, builder};
use crate::settings::Settings;
use crate::store::{CaseTexts, Changes, Content, Existing};
use crate::stress::Jury;
use crate::task::{BuildOptions, Cleaning, Limits};
use crate::text::{display_path, encoding, escape_control};
use crate::workspace::{Description, Subject, Workspace};
use crate::{console, names};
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
    let subject = Subject::Problem(name.clone());
    let problem = workspace.describe(&subject, Settings::default())?;
    workspace.ensure_plain(name)?;
    let (folder, settings) = (workspace.folder_of(name), &problem.settings);
    let old = problem.cases.iter().find(|case| case.name.eq_ignore_ascii_case(&args.case));

    let (input, mut expected) = read_texts(args)?;
    let asks_reference = expected.is_none()
        && !settings.is_interactive()
        && workspace.jury_program(&subject, &problem.place, Role::Reference)?.is_some();
    if asks_reference {
        expected =
            consult_jury(workspace, args, &problem, &input, &[Role::Validator, Role::Reference])?;
    } else if let Err(doubt) = consult_jury(workspace, args, &problem, &input, &[Role::Validator]) {
        console::note(format!("{doubt:#}"));
    }
    let has_expected = expected.is_some();
    let mut changes = Changes::new(&workspace.root);
    let texts = CaseTexts { input: Content::Bytes(input), expected: expected.map(Content::Bytes) };
    let is_changed =
        changes.write_case(&folder, &args.case, old, texts, Existing::Refuse.unless(force))?;
    changes.apply()?;
    let verb = if is_changed { "saved" } else { "already have" };
    console::print(format!(
        "{verb} the case {} in {}",
        escape_control(&args.case),
        display_path(&folder)
    ))?;
    let needs_expected =
        problem.task().map_or(!settings.is_interactive(), |task| task.grader.needs_expected());
    if !has_expected && needs_expected {
        console::note(format!(
            "no expected text was given and `{name}` has no reference, so only the input is saved; \
             put the answer in {}",
            display_path(folder.join(format!("{}.out", args.case)))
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
        .with_context(|| format!("cannot read {}", display_path(path)))?;
    ensure!(
        text.len() as u64 <= LARGEST,
        "{} holds more than 1 GiB, which is too much for a case",
        display_path(path)
    );
    ensure!(
        !is_pasted || text.split(|&byte| byte == b'\n').all(|line| line.len() < TERMINAL_LINE),
        "the terminal cuts lines of {TERMINAL_LINE} bytes or more; pipe the text in, or give a file"
    );
    Ok(text)
}

/// Asks those of `roles` that the problem has: the validator first, whose rejection is an error,
/// and then the reference, whose answer is returned.
fn consult_jury(
    workspace: &Workspace,
    args: &AddArgs,
    problem: &Description,
    input: &[u8],
    roles: &[Role],
) -> Result<Option<Vec<u8>>> {
    let (subject, settings) = (Subject::Problem(args.name.clone()), &problem.settings);
    let targets =
        Jury::targets(workspace, &subject, &problem.place, roles, BuildOptions::resolve(settings))?;
    let (builder, mut pool) = (builder(workspace), Pool::new(None, Cancel::default()));
    let programs = Programs::build(&builder, &mut pool, targets.values().cloned().collect())?;
    let cleaning = *Cleaning::resolve(settings).of(&args.case);
    let jury = Jury::new(&programs, &targets, Limits::resolve(settings), cleaning)?;
    let runner = pool.runner();
    let input = runner.file_holding("typed", input)?;
    if let Some(objection) = jury.objection(runner, &input)? {
        let can_insist = roles.contains(&Role::Reference);
        let advice = if can_insist { ", or give --expected to save it anyway" } else { "" };
        bail!("the validator rejects this input ({objection}); mend one of the two{advice}");
    }
    let answer = jury.answer(runner, &input).context("nothing was saved")?;
    Ok(answer.map(std::fs::read).transpose()?)
}
