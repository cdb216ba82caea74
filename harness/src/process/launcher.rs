//! The harness's end of a launcher, and of the one program that it is running.

use super::fault::Finished;
use super::os::{self, Wait};
use super::wire::{self, Exit};
use super::{LAUNCHER_ARGUMENT, Limits, Program, cleanup};
use crate::text::{Capture, shown};
use std::ffi::OsString;
use std::io::{self, PipeReader, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

pub struct Launcher {
    process: std::process::Child,
    socket: Arc<UnixStream>,
    pub is_lost: bool,
}

impl Launcher {
    pub fn spawn() -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let mut command = Command::new(os::own_executable()?);
        command.arg0("harness").arg(LAUNCHER_ARGUMENT);
        command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
        // A backtrace adds enough time and memory to a panic to change its verdict.
        command.env_remove("RUST_BACKTRACE");
        let mut registry = cleanup::registry();
        // In a group of its own, it survives a signal to ours and can still clean up.
        let process = command.process_group(0).spawn()?;
        let socket = Arc::new(ours);
        registry.launchers.push((process.id(), Arc::clone(&socket)));
        Ok(Self { process, socket, is_lost: false })
    }

    pub fn start(
        &mut self,
        program: &Program,
        default_folder: &Path,
        limits: Limits,
        stdin: BorrowedFd,
    ) -> io::Result<Child<'_>> {
        let folder = program.folder.as_deref().unwrap_or(default_folder);
        let request = wire::encode_start(program, folder, &limits)?;
        let (stdout, stdout_writer) = io::pipe()?;
        let (stderr, stderr_writer) = io::pipe()?;
        let streams = [stdin, stdout_writer.as_fd(), stderr_writer.as_fd()];
        os::send_streams(&self.socket, &request, streams).map_err(|_| self.lost())?;
        Ok(Child {
            launcher: self,
            executable: program.argv.first().cloned().unwrap_or_default(),
            limits,
            stdout: Some(stdout),
            stderr: Some(stderr),
            written: 0,
            errors: Capture::default(),
            is_running: true,
            exit: None,
        })
    }

    fn lost(&mut self) -> io::Error {
        cleanup::halt_if_signalled();
        self.is_lost = true;
        io::Error::other("the launcher process was killed")
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Write);
        cleanup::registry().launchers.retain(|(pid, _)| *pid != self.process.id());
        let _ = self.process.wait();
    }
}

/// A started program. Dropping it ends the program.
pub struct Child<'a> {
    launcher: &'a mut Launcher,
    executable: OsString,
    limits: Limits,
    stdout: Option<PipeReader>,
    stderr: Option<PipeReader>,
    written: u64,
    errors: Capture,
    is_running: bool,
    exit: Option<Exit>,
}

impl Child<'_> {
    pub fn exit(&self) -> Option<Exit> {
        self.exit
    }

    pub fn stdout(&self) -> Option<Wait<'_>> {
        self.stdout.as_ref().map(|pipe| Wait::Read(pipe.as_fd()))
    }

    pub fn stderr(&self) -> Option<Wait<'_>> {
        self.stderr.as_ref().map(|pipe| Wait::Read(pipe.as_fd()))
    }

    pub fn ending(&self) -> Option<Wait<'_>> {
        self.is_running.then(|| Wait::Read(self.launcher.socket.as_fd()))
    }

    /// Call when [`Self::stdout`] is ready. Output past the limit stops the program.
    pub fn read_stdout(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const FIRST_PIPE_SIZE: u64 = 64 << 10;
        let Some(pipe) = &mut self.stdout else { return Ok(0) };
        let length = pipe.read(buffer)?;
        if self.written < FIRST_PIPE_SIZE && self.written + length as u64 >= FIRST_PIPE_SIZE {
            os::widen_pipe(pipe);
        }
        self.written += length as u64;
        if self.written > self.limits.output.0 {
            self.stop();
            self.receive_exit()?;
            self.stdout = None;
        } else if length == 0 {
            self.stdout = None;
        }
        Ok(length)
    }

    /// Call when [`Self::stderr`] is ready. Returns how much it read.
    pub fn read_stderr(&mut self) -> io::Result<usize> {
        let Some(pipe) = &mut self.stderr else { return Ok(0) };
        let mut buffer = [0; 32 << 10];
        let length = pipe.read(&mut buffer)?;
        self.errors.push(&buffer[..length]);
        if length == 0 {
            self.stderr = None;
        }
        Ok(length)
    }

    /// Waits for the launcher's report, which comes once the program and all below it are gone.
    pub fn receive_exit(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.is_running) {
            let reply =
                wire::read_reply(&self.launcher.socket).map_err(|_| self.launcher.lost())?;
            self.exit = Some(reply.map_err(|error| {
                io::Error::other(format!("cannot start {}: {error}", shown(&self.executable)))
            })?);
        }
        Ok(())
    }

    pub fn stop(&self) {
        self.tell(wire::STOP);
    }

    pub fn forgive_sleep(&self) {
        self.tell(wire::FORGIVE);
    }

    fn tell(&self, request: [u8; 8]) {
        if self.is_running {
            // A lost launcher shows when its report is due.
            let _ = (&*self.launcher.socket).write_all(&request);
        }
    }

    pub fn finish(mut self) -> io::Result<Finished> {
        self.receive_exit()?;
        while os::poll([self.stderr()], Duration::ZERO)? == [true] {
            self.read_stderr()?;
        }
        let exit = self.exit.ok_or_else(|| io::Error::other("the program did not start"))?;
        let stderr = std::mem::take(&mut self.errors);
        Ok(Finished { exit, limits: self.limits, written: self.written, stderr })
    }
}

impl Drop for Child<'_> {
    fn drop(&mut self) {
        self.stop();
        let _ = self.receive_exit();
    }
}
