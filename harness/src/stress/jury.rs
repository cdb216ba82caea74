//! The programs that make a case: the generator, the validator and the reference.

use super::Origin;
use crate::build::{Builder, Target};
use crate::compare::Rules;
use crate::judge::{Programs, jury_limits, open_for_program};
use crate::process::{Fault, Finished, Limits, Pool, Program, Runner, Status};
use crate::settings::Settings;
use crate::text::inert;
use crate::workspace::{Role, Workspace};
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};

pub struct Jury {
    programs: Vec<(Role, Program)>,
    limits: Limits,
    rules: Rules,
}

impl Jury {
    /// Builds those of `roles` that the problem has, together with `others`.
    pub fn build(
        workspace: &Workspace,
        builder: &Builder,
        pool: &mut Pool,
        problem: &str,
        settings: &Settings,
        roles: &[Role],
        mut others: Vec<Target>,
    ) -> Result<(Self, Programs)> {
        let mut sources = Vec::new();
        for &role in roles {
            sources.extend(workspace.program(problem, role)?.map(|source| (role, source)));
        }
        others.extend(sources.iter().map(|(_, source)| Target::new(source, settings)));
        let built = Programs::build(builder, pool, others)?;
        let program =
            |(role, source): &(Role, PathBuf)| Ok((*role, built.helper(*role, source, settings)?));
        let programs = sources.iter().map(program).collect::<Result<_>>()?;
        let rules = settings.rules_for("").unwrap_or_default();
        Ok((Self { programs, limits: jury_limits(settings), rules }, built))
    }

    fn program(&self, wanted: Role) -> Option<&Program> {
        self.programs.iter().find(|(role, _)| *role == wanted).map(|(_, program)| program)
    }

    pub fn has_validator(&self) -> bool {
        self.program(Role::Validator).is_some()
    }

    /// Returns a scratch file that holds the input.
    pub fn generate(&self, runner: &mut Runner, origin: Origin) -> Result<PathBuf> {
        let generator = self.program(Role::Generator).context("there is no generator")?;
        let generator = generator.with_args([origin.seed.to_string(), origin.size.to_string()]);
        let (path, mut file) = runner.fresh_file("generated")?;
        let finished = runner
            .run_into(&generator, self.limits, None, &mut file)
            .context("cannot run the generator")?;
        if let Some(complaint) = complaint(&finished) {
            bail!("the generator failed as `{origin}`: {complaint}");
        }
        self.cleaned(runner, &path)
    }

    /// An input as the solution will see it, so that the others see the same.
    pub fn cleaned(&self, runner: &mut Runner, input: &Path) -> Result<PathBuf> {
        Ok(open_for_program(runner, input, "cleaned", self.rules)?.0)
    }

    /// Why the validator rejects the input, if there is a validator and it does.
    pub fn objection(&self, runner: &mut Runner, input: &Path) -> Result<Option<String>> {
        let Some(validator) = self.program(Role::Validator) else { return Ok(None) };
        let (finished, _) =
            runner.run(validator, self.limits, Some(input)).context("cannot run the validator")?;
        match finished.fault() {
            None | Some(Fault::Status(Status::Code(42))) => Ok(None),
            Some(Fault::Status(_)) => Ok(complaint(&finished)),
            Some(fault) => bail!("the validator failed: {}", finished.describe(fault)),
        }
    }

    /// A scratch file that holds the reference's output, if there is a reference.
    pub fn answer(&self, runner: &mut Runner, input: &Path) -> Result<Option<PathBuf>> {
        let Some(reference) = self.program(Role::Reference) else { return Ok(None) };
        let (path, mut file) = runner.fresh_file("reference-output")?;
        let finished = runner
            .run_into(reference, self.limits, Some(input), &mut file)
            .context("cannot run the reference")?;
        if let Some(complaint) = complaint(&finished) {
            bail!("the reference failed: {complaint}");
        }
        Ok(Some(path))
    }
}

/// What went wrong, with the program's last line on stderr if that adds to it.
fn complaint(finished: &Finished) -> Option<String> {
    let complaint = finished.complaint()?;
    let stderr = finished.stderr.bytes();
    let last = stderr.trim_ascii().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let adds_nothing = last.is_empty() || complaint.contains(": ");
    Some(if adds_nothing {
        complaint
    } else {
        format!("{complaint}: {}", inert(&last[..last.len().min(300)]))
    })
}
