//! The harness's end of a launcher, and of the one program that it is running.

use super::fault::Finished;
use super::os::{self, Wait};
use super::supervisor::{LAUNCHER_ARGUMENT, serve};
use super::wire::{self, Exit};
use super::{Limits, Program, cleanup};
use crate::text::{Capture, shown};
use std::ffi::OsString;
use std::io::{self, PipeReader, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A backtrace adds enough time and memory to a panic to change its verdict.
const UNSET: &str = "RUST_BACKTRACE";

static HEAD_START: Mutex<Option<Launcher>> = Mutex::new(None);

/// While it lives, the first worker finds a launcher waiting. Make it before any thread.
pub struct HeadStart(());

impl HeadStart {
    pub fn new() -> Self {
        // If this fails, the launcher is started in the usual way, which reports the cause.
        let forked = os::fork_twin(UNSET, serve).ok();
        *HEAD_START.lock().expect("no holder panics") =
            forked.map(|(pid, socket)| Launcher::register(&mut cleanup::registry(), pid, socket));
        Self(())
    }

    fn take() -> Option<Launcher> {
        HEAD_START.lock().expect("no holder panics").take()
    }
}

impl Drop for HeadStart {
    fn drop(&mut self) {
        Self::take();
    }
}

pub struct Launcher {
    pid: u32,
    socket: Arc<UnixStream>,
    pub is_lost: bool,
}

impl Launcher {
    pub fn spawn() -> io::Result<Self> {
        if let Some(waiting) = HeadStart::take() {
            return Ok(waiting);
        }
        let (ours, theirs) = UnixStream::pair()?;
        let mut command = Command::new(os::own_executable()?);
        command.arg0("harness").arg(LAUNCHER_ARGUMENT).env_remove(UNSET);
        command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
        let mut registry = cleanup::registry();
        // In a group of its own, it survives a signal to ours and can still clean up.
        let pid = command.process_group(0).spawn()?.id();
        Ok(Self::register(&mut registry, pid, ours))
    }

    fn register(registry: &mut cleanup::Registry, pid: u32, socket: UnixStream) -> Self {
        let socket = Arc::new(socket);
        registry.launchers.push((pid, Arc::clone(&socket)));
        Self { pid, socket, is_lost: false }
    }

    /// Tells the launcher to end, without waiting for it.
    pub fn dismiss(&self) {
        let _ = self.socket.shutdown(Shutdown::Write);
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
        self.dismiss();
        cleanup::registry().launchers.retain(|(pid, _)| *pid != self.pid);
        os::reap(Some(self.pid), true);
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
