//! Builds all the programs that a run needs, each once, and puts them together into judges.

use super::Judge;
use crate::build::{self, BuildError, Builder, Built, Target};
use crate::console::Progress;
use crate::model::{Bytes, Verdict};
use crate::process::{Limits, Pool, Program};
use crate::settings::{Protocol, Settings};
use crate::text::{inert_lines, shown};
use crate::workspace::{Problem, Role, Solution, Workspace};
use anyhow::{Result, anyhow};
use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// Why none of a problem's cases can be judged.
#[derive(Clone, Debug)]
pub struct Blocker {
    pub verdict: Verdict,
    pub message: String,
}

impl Blocker {
    pub fn new(verdict: Verdict, message: impl AsRef<str>) -> Self {
        Self { verdict, message: inert_lines(message.as_ref()) }
    }
}

impl From<anyhow::Error> for Blocker {
    fn from(error: anyhow::Error) -> Self {
        Self::new(Verdict::JudgeError, format!("{error:#}"))
    }
}

/// The limits of every program but the solution.
pub fn jury_limits(settings: &Settings) -> Limits {
    let (time, memory) = (settings.checker_time(), settings.memory().max(Bytes::mib(2048)));
    Limits {
        cpu: time,
        wall: time,
        memory,
        stack: settings.memory().max(Bytes::mib(256)),
        output: Bytes::mib(1024),
    }
}

pub fn solution_target(workspace: &Workspace, source: &Path, settings: &Settings) -> Target {
    Target {
        debug: settings.debug == Some(true),
        manifest: (settings.cargo == Some(true)).then(|| workspace.solutions_manifest()),
        ..Target::new(source, settings)
    }
}

pub struct Programs(HashMap<Target, Result<Built, BuildError>>);

impl Programs {
    /// The checkers and the interactor.
    pub fn jury_targets(settings: &Settings) -> impl Iterator<Item = Target> {
        settings
            .checkers()
            .iter()
            .chain(&settings.interactor)
            .map(|source| Target::new(source, settings))
    }

    pub fn targets(workspace: &Workspace, problem: &Problem) -> Vec<Target> {
        let solution =
            problem.source().map(|source| solution_target(workspace, source, &problem.settings));
        solution.into_iter().chain(Self::jury_targets(&problem.settings)).collect()
    }

    pub fn build(builder: &Builder, pool: &mut Pool, mut targets: Vec<Target>) -> Result<Self> {
        let mut seen = HashSet::new();
        targets.retain(|target| seen.insert(target.clone()));
        let progress = Progress::new("building", targets.len());
        let mut built = HashMap::new();
        pool.in_order(
            targets.len(),
            |runner, index| {
                let result =
                    builder.build(runner, &targets[index], &|message| progress.announce(message));
                progress.advance();
                ControlFlow::Continue(result)
            },
            |index, result| {
                built.insert(targets[index].clone(), result);
                Ok(())
            },
        )?;
        Ok(Self(built))
    }

    pub fn solution(&self, target: &Target) -> Result<&Built, Blocker> {
        self.0[target].as_ref().map_err(|error| match error {
            BuildError::Compile(message) => Blocker::new(Verdict::CompileError, message),
            BuildError::Setup(error) => Blocker::new(Verdict::JudgeError, format!("{error:#}")),
        })
    }

    /// A program other than the solution.
    pub fn helper(&self, role: Role, source: &Path, settings: &Settings) -> Result<Program> {
        match &self.0[&Target::new(source, settings)] {
            Ok(built) => Ok(built.program.clone()),
            Err(BuildError::Compile(said)) => {
                Err(anyhow!("the {role} {} does not compile:\n{said}", shown(source)))
            }
            Err(BuildError::Setup(error)) => Err(anyhow!("the {role} cannot be run: {error:#}")),
        }
    }

    pub fn judge<'a>(
        &self,
        workspace: &Workspace,
        problem: &'a Problem,
    ) -> Result<Judge<'a>, Blocker> {
        let settings = &problem.settings;
        let solution = match problem.solution()? {
            Solution::Command(words) => build::command(words).map_err(Blocker::from),
            Solution::Source(source) => self
                .solution(&solution_target(workspace, source, settings))
                .map(|built| built.program.clone()),
        };
        self.judge_of(solution, settings)
    }

    /// A fault on the jury's side is reported before one in the solution, as its exit code is.
    pub fn judge_of<'a>(
        &self,
        solution: Result<Program, Blocker>,
        settings: &'a Settings,
    ) -> Result<Judge<'a>, Blocker> {
        if let Some(role) = settings.missing_program() {
            let advice =
                format!("put its source beside the cases as `{role}.EXT`, or pass --{role}");
            let missing = match settings.protocol {
                Some(Protocol::Kattis) => format!("{role} (output validator)"),
                _ => role.into(),
            };
            return Err(anyhow!(
                "the problem needs its own {missing}, and there is none; {advice}"
            )
            .into());
        }
        let checker = |source: &PathBuf| self.helper(Role::Checker, source, settings);
        let interactor = |source: &PathBuf| self.helper(Role::Interactor, source, settings);
        Ok(Judge {
            settings,
            checkers: settings.checkers().iter().map(checker).collect::<Result<_>>()?,
            interactor: settings.interactor.as_ref().map(interactor).transpose()?,
            solution: solution?.with_thread_stacks(settings.stack()),
        })
    }
}
