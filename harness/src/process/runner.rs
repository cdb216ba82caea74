//! One worker's means to run programs: its launchers and its scratch folder.

use super::conversation::{self, Conversation};
use super::launcher::Launcher;
use super::pool::Task;
use super::running::Running;
use super::{Finished, Limits, Program, TempDir};
use crate::text::{Capture, encoding, shown};
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

/// Everything in it is made on first use, so an idle worker costs nothing.
pub struct Runner {
    pub(super) task: Task,
    scratch: Option<TempDir>,
    /// A conversation needs the second.
    launchers: [Option<Launcher>; 2],
}

impl Runner {
    pub(super) fn new(task: Task) -> Self {
        Self { task, launchers: [None, None], scratch: None }
    }

    /// Lets the launchers end while the scratch folders are being removed.
    pub(super) fn dismiss(&self) {
        self.launchers.iter().flatten().for_each(Launcher::dismiss);
    }

    fn scratch(&mut self) -> Result<&Path> {
        if self.scratch.is_none() {
            self.scratch = Some(TempDir::new()?);
        }
        Ok(self.scratch.as_ref().expect("it was just made").path())
    }

    /// A scratch path at which nothing exists. It is this worker's until it asks for the name again.
    pub fn fresh_path(&mut self, name: &str) -> Result<PathBuf> {
        let path = self.scratch()?.join(name);
        match fs::remove_file(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
            _ => Ok(path),
        }
    }

    pub fn fresh_file(&mut self, name: &str) -> Result<(PathBuf, File)> {
        let path = self.fresh_path(name)?;
        let file = File::create(&path).with_context(|| format!("cannot write {}", shown(&path)))?;
        Ok((path, file))
    }

    pub fn file_holding(&mut self, name: &str, content: &[u8]) -> Result<PathBuf> {
        let (path, mut file) = self.fresh_file(name)?;
        file.write_all(content).with_context(|| format!("cannot write {}", shown(&path)))?;
        Ok(path)
    }

    /// An empty scratch folder.
    pub fn fresh_folder(&mut self, name: &str) -> Result<PathBuf> {
        let path = self.scratch()?.join(name);
        if !fs::read_dir(&path).is_ok_and(|mut entries| entries.next().is_none()) {
            let _ = fs::remove_dir_all(&path);
            fs::create_dir(&path).with_context(|| format!("cannot make {}", shown(&path)))?;
        }
        Ok(path)
    }

    /// Where the program runs. No file that one run leaves behind reaches the next.
    fn folder_for(&mut self, program: &Program, name: &str) -> Result<PathBuf> {
        program.folder.clone().map_or_else(|| self.fresh_folder(name), Ok)
    }

    pub fn start(
        &mut self,
        program: &Program,
        limits: Limits,
        stdin: &File,
    ) -> Result<Running<'_>> {
        let folder = self.folder_for(program, "work")?;
        let child =
            ready(&mut self.launchers[0])?.start(program, &folder, limits, stdin.as_fd())?;
        Ok(Running::new(child, &self.task))
    }

    /// Runs a program to its end, with its stdout copied to `stdout`.
    pub fn run_into(
        &mut self,
        program: &Program,
        limits: Limits,
        stdin: Option<&Path>,
        stdout: &mut impl Write,
    ) -> Result<Finished> {
        let stdin = encoding::open(stdin.unwrap_or(Path::new("/dev/null")))?;
        let mut running = self.start(program, limits, &stdin)?;
        io::copy(&mut running, stdout)?;
        Ok(running.finish()?)
    }

    /// Runs a program to its end, and keeps both ends of its stdout.
    pub fn run(
        &mut self,
        program: &Program,
        limits: Limits,
        stdin: Option<&Path>,
    ) -> Result<(Finished, Capture)> {
        let mut stdout = Capture::default();
        Ok((self.run_into(program, limits, stdin, &mut stdout)?, stdout))
    }

    /// Runs two programs, each reading what the other writes. If the interactor ends with a status
    /// other than `accepting_code`, the solution is stopped.
    pub fn converse(
        &mut self,
        solution: (&Program, Limits),
        interactor: (&Program, Limits),
        accepting_code: i32,
    ) -> Result<Conversation> {
        let folders =
            [self.folder_for(solution.0, "work")?, self.folder_for(interactor.0, "jury")?];
        let mut speakers = Vec::new();
        for ((slot, (program, limits)), folder) in
            self.launchers.iter_mut().zip([solution, interactor]).zip(&folders)
        {
            let (stdin, stdin_writer) = io::pipe()?;
            let child = ready(slot)?.start(program, folder, limits, stdin.as_fd())?;
            speakers.push(conversation::Speaker::new(child, stdin_writer)?);
        }
        let Ok(speakers) = speakers.try_into() else { unreachable!("there are two launchers") };
        Ok(conversation::relay(speakers, accepting_code, solution.1.wall, &self.task)?)
    }
}

fn ready(slot: &mut Option<Launcher>) -> Result<&mut Launcher> {
    let launcher = match slot.take() {
        Some(launcher) if !launcher.is_lost => launcher,
        _ => Launcher::spawn().context("cannot start a launcher process")?,
    };
    Ok(slot.insert(launcher))
}
