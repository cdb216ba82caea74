//! Linux: `/proc` describes the processes, and a subreaper inherits every orphan.

mod spawn;

pub use spawn::Spawner;

use super::Sample;
use crate::model::Bytes;
use rustix::net::RecvFlags;
use std::fs;
use std::io;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const MAXRSS_UNIT: u64 = 1024;
pub const RECEIVE_FLAGS: RecvFlags = RecvFlags::CMSG_CLOEXEC;

/// This path still works after a rebuild has replaced the file.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Makes this process the parent of any descendant whose own parent ends.
pub fn adopt_orphans() -> io::Result<()> {
    Ok(rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?)
}

/// A larger pipe means fewer switches between writer and reader. It may be refused.
pub fn widen_pipe(pipe: impl AsFd) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

pub fn children(parent: u32) -> Vec<u32> {
    if !Path::new("/proc/thread-self/children").exists() {
        // Some kernels are built without these lists.
        let is_child = |pid: &u32| Stat::read(*pid).is_some_and(|stat| stat.parent == parent);
        return numbered("/proc").filter(is_child).collect();
    }
    let mut children = Vec::new();
    for thread in numbered(format!("/proc/{parent}/task")) {
        let list = fs::read_to_string(format!("/proc/{parent}/task/{thread}/children"));
        children.extend(list.unwrap_or_default().split(' ').flat_map(str::parse::<u32>));
    }
    children
}

fn numbered(folder: impl AsRef<Path>) -> impl Iterator<Item = u32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

struct Stat {
    runnable: bool,
    parent: u32,
    /// Its own CPU time and that of the children it has reaped.
    ticks: u64,
    threads: u64,
    resident_pages: u64,
}

impl Stat {
    fn read(id: u32) -> Option<Self> {
        let text = fs::read(format!("/proc/{id}/stat")).ok()?;
        // The program's name comes first, in parentheses, and may hold anything.
        let after_name = str::from_utf8(text.rsplit(|&byte| byte == b')').next()?).ok()?;
        let fields: Vec<&str> = after_name.split_ascii_whitespace().collect();
        let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
        Some(Self {
            runnable: *fields.first()? == "R",
            parent: number(1)? as u32,
            ticks: (11..15).map(number).sum::<Option<u64>>()?,
            threads: number(17)?,
            resident_pages: number(21)?,
        })
    }
}

pub fn sample(pids: &[u32], memory_limit: Bytes) -> Sample {
    let mut sample = Sample::default();
    for (pid, stat) in pids.iter().filter_map(|&pid| Some((pid, Stat::read(pid)?))) {
        let resident = Bytes(stat.resident_pages * rustix::param::page_size() as u64);
        let ticks_per_second = rustix::param::clock_ticks_per_second();
        sample.cpu += Duration::from_millis(stat.ticks * 1000 / ticks_per_second);
        sample.largest = sample.largest.max(resident);
        sample.combined.0 += resident.0;
        sample.runnable = sample.runnable
            || stat.runnable
            || (stat.threads > 1
                && numbered(format!("/proc/{pid}/task"))
                    .filter_map(Stat::read)
                    .any(|t| t.runnable));
    }
    // The plain sum counts shared pages twice. The true one is slow, so it waits until it matters.
    let matters = pids.len() > 1 && sample.combined > memory_limit;
    let shares = pids.iter().filter(|_| matters).filter_map(|&pid| proportional_size(pid));
    sample.combined = sample.largest.max(Bytes(shares.sum()));
    sample
}

fn proportional_size(pid: u32) -> Option<u64> {
    let text = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
    let kib = text.lines().find_map(|line| line.strip_prefix("Pss:")?.strip_suffix("kB"))?;
    Some(kib.trim().parse::<u64>().ok()? << 10)
}
