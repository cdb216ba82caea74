//! A copy of this process, made without the milliseconds that starting the executable again takes.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixStream;

/// Runs `main` in a copy of this process, set up as a launcher is: in a group of its own, with a
/// socket as its stdin and no other stream. Returns the copy's id and the socket's other end.
///
/// It must be called before any thread is started.
pub fn fork_twin(unset: &str, main: fn() -> io::Result<()>) -> io::Result<(u32, UnixStream)> {
    let (ours, theirs) = UnixStream::pair()?;
    let null = File::options().write(true).open("/dev/null")?;
    // SAFETY: there is one thread, so the copy inherits no lock that another holds.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        0 => {
            drop(ours);
            for (from, to) in [(theirs.as_fd(), 0), (null.as_fd(), 1), (null.as_fd(), 2)] {
                // SAFETY: the source is open, and the standard streams stay open.
                unsafe { libc::dup2(from.as_raw_fd(), to) };
            }
            // SAFETY: no other thread can be reading the environment.
            unsafe { std::env::remove_var(unset) };
            let result =
                rustix::process::setpgid(None, None).map_err(Into::into).and_then(|()| main());
            // SAFETY: the copy owns nothing that needs flushing or removing.
            unsafe { libc::_exit(result.is_err().into()) }
        }
        pid => Ok((pid as u32, ours)),
    }
}
