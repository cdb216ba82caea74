//! Everything that depends on the operating system, and all the unsafe code.
#![allow(unsafe_code)]

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod platform;
mod twin;

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
compile_error!("the harness runs on Linux and macOS; on Windows, use WSL");

pub use platform::{Spawner, adopt_orphans, own_executable, sample, widen_pipe};
pub use twin::fork_twin;

use crate::model::Bytes;
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::Errno;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
};
use rustix::process::{Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};
use std::io::{self, IoSlice, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

/// What a group of living processes has used so far.
#[derive(Default)]
pub struct Sample {
    pub cpu: Duration,
    /// The resident memory of the largest process.
    pub largest: Bytes,
    /// The resident memory of all of them.
    pub combined: Bytes,
    /// Whether any thread is running or waiting for a core.
    pub runnable: bool,
}

pub struct Reaped {
    pub pid: u32,
    pub status: ExitStatus,
    pub cpu: Duration,
    pub peak: Bytes,
}

pub enum Children {
    Reaped(Reaped),
    Alive,
    None,
}

/// Collects one child that has ended. Without `block`, it returns at once.
pub fn reap(pid: Option<u32>, block: bool) -> Children {
    let mut status = 0;
    // SAFETY: rusage is plain integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    let (which, flags) = (pid.map_or(-1, |pid| pid as i32), if block { 0 } else { libc::WNOHANG });
    loop {
        // SAFETY: both pointers are to live locals of the right types.
        return match unsafe { libc::wait4(which, &mut status, flags, &mut usage) } {
            -1 if io::Error::last_os_error().kind() == io::ErrorKind::Interrupted => continue,
            -1 => Children::None,
            0 => Children::Alive,
            pid => {
                let span = |time: libc::timeval| {
                    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
                };
                Children::Reaped(Reaped {
                    pid: pid as u32,
                    status: ExitStatus::from_raw(status),
                    cpu: span(usage.ru_utime) + span(usage.ru_stime),
                    peak: Bytes(usage.ru_maxrss as u64 * platform::MAXRSS_UNIT),
                })
            }
        };
    }
}

/// Every process below this one, parents first.
pub fn descendants() -> Vec<u32> {
    let mut found = platform::children(std::process::id());
    let mut next = 0;
    while let Some(&parent) = found.get(next) {
        found.extend(platform::children(parent));
        next += 1;
    }
    found
}

/// Whether the child has ended. It stays unreaped, so that its id cannot pass to another process.
pub fn has_ended(pid: u32) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let Some(pid) = Pid::from_raw(pid as i32) else { return true };
    !matches!(rustix::process::waitid(WaitId::Pid(pid), options), Ok(None) | Err(Errno::INTR))
}

/// Returns false if the process is gone or not ours to kill.
pub fn kill(pid: u32) -> bool {
    let pid = Pid::from_raw(pid as i32);
    pid.is_some_and(|pid| rustix::process::kill_process(pid, Signal::KILL).is_ok())
}

pub fn kill_group(leader: u32) {
    if let Some(leader) = Pid::from_raw(leader as i32) {
        let _ = rustix::process::kill_process_group(leader, Signal::KILL);
    }
}

/// The largest stack up to `wanted` that this user may have.
pub fn available_stack(wanted: Bytes) -> Bytes {
    let hard = rustix::process::getrlimit(Resource::Stack).maximum;
    Bytes(hard.map_or(wanted.0, |hard| hard.min(wanted.0)))
}

/// Sets the stack size of the programs that this process starts from now on.
pub fn set_stack(size: Bytes) -> io::Result<()> {
    let maximum = rustix::process::getrlimit(Resource::Stack).maximum;
    // macOS takes whole pages only.
    let pages = size.0.min(maximum.unwrap_or(u64::MAX)) & !(rustix::param::page_size() as u64 - 1);
    Ok(rustix::process::setrlimit(Resource::Stack, Rlimit { current: Some(pages), maximum })?)
}

/// Dumping the core of a crashed solution takes seconds and leaves a file.
pub fn forbid_core_dumps() {
    let none = Rlimit { current: Some(0), maximum: Some(0) };
    let _ = rustix::process::setrlimit(Resource::Core, none);
}

pub fn is_ignored(signal: i32) -> bool {
    // SAFETY: zero is a valid sigaction, and with no new action the call only reads the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

pub fn free_space(folder: &Path) -> Option<Bytes> {
    // A file system with no fixed size reports none of it as free.
    let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    Some(Bytes(disk.f_bavail.saturating_mul(disk.f_frsize)))
}

/// Renames a file, but never over another.
pub fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    match renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE) {
        // Some network file systems lack the flag.
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) if to.symlink_metadata().is_err() => {
            std::fs::rename(from, to)
        }
        result => Ok(result?),
    }
}

pub fn set_nonblocking(fd: impl AsFd) -> io::Result<()> {
    Ok(rustix::io::ioctl_fionbio(fd, true)?)
}

#[derive(Clone, Copy)]
pub enum Wait<'a> {
    Read(BorrowedFd<'a>),
    Write(BorrowedFd<'a>),
}

/// Waits until one of these can proceed, the time is up or a signal arrives, and says which can.
pub fn poll<const N: usize>(waits: [Option<Wait>; N], timeout: Duration) -> io::Result<[bool; N]> {
    let request = |wait: &Wait<'_>| match *wait {
        Wait::Read(_) => PollFlags::IN,
        Wait::Write(_) => PollFlags::OUT,
    };
    let mut fds = Vec::with_capacity(N);
    for wait @ (Wait::Read(fd) | Wait::Write(fd)) in waits.iter().flatten() {
        fds.push(PollFd::new(fd, request(wait)));
    }
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    match rustix::event::poll(&mut fds, Some(&timeout)) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut ready = fds.iter().map(|fd| !fd.revents().is_empty());
    Ok(waits.map(|wait| wait.is_some() && ready.next() == Some(true)))
}

/// Sends a message with a program's three standard streams attached.
pub fn send_streams(
    mut socket: &UnixStream,
    message: &[u8],
    streams: [BorrowedFd; 3],
) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    attached.push(SendAncillaryMessage::ScmRights(&streams));
    let sent = rustix::io::retry_on_intr(|| {
        rustix::net::sendmsg(socket, &[IoSlice::new(message)], &mut attached, SendFlags::empty())
    })?;
    socket.write_all(&message[sent..])
}

/// Reads some bytes, and the streams that were attached to them.
pub fn receive_streams(socket: impl AsFd, bytes: &mut [u8]) -> io::Result<(usize, Vec<OwnedFd>)> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let bytes = &mut [IoSliceMut::new(bytes)];
    let received = rustix::net::recvmsg(socket, bytes, &mut attached, platform::RECEIVE_FLAGS)?;
    let mut streams = Vec::new();
    for message in attached.drain() {
        if let RecvAncillaryMessage::ScmRights(fds) = message {
            streams.extend(fds);
        }
    }
    if platform::RECEIVE_FLAGS.is_empty() {
        for stream in &streams {
            rustix::io::fcntl_setfd(stream, rustix::io::FdFlags::CLOEXEC)?;
        }
    }
    Ok((received.bytes, streams))
}

pub fn describe_signal(signal: i32) -> String {
    let name = signal_hook::low_level::signal_name(signal);
    let meaning = match signal {
        libc::SIGSEGV => "segmentation fault",
        libc::SIGABRT => "aborted",
        libc::SIGFPE => "arithmetic error, such as a division by zero",
        libc::SIGBUS => "bus error",
        libc::SIGILL => "illegal instruction",
        libc::SIGTRAP => "trap",
        libc::SIGKILL => "killed from outside",
        libc::SIGPIPE => "broken pipe",
        _ => "terminated",
    };
    match name {
        Some(name) => format!("signal {name} ({meaning})"),
        None => format!("signal {signal} ({meaning})"),
    }
}
