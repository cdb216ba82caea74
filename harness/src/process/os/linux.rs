//! Linux: `/proc` describes the processes, and a subreaper inherits every orphan.

use super::Sample;
use crate::model::Bytes;
use rustix::net::RecvFlags;
use std::fs;
use std::io::{self, Write};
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

/// Makes this process's resident size, and its recorded peak, about 1 MiB.
///
/// Most of it is code that never runs: a page fault maps the 64 KiB around it, as far as the
/// mapping goes. So this cuts the mappings into short ones, and lets go of all their pages.
pub fn slim_down() -> io::Result<()> {
    let piece = 2 * rustix::param::page_size();
    let mut peak = fs::File::options().write(true).open("/proc/self/clear_refs")?;
    let mappings = reloadable_mappings()?;
    for &(start, end) in &mappings {
        for at in (start..end).step_by(2 * piece) {
            // SAFETY: this only marks pages for core dumps; neighbours that differ do not merge.
            unsafe { libc::madvise(at as *mut _, piece.min(end - at), libc::MADV_DONTDUMP) };
        }
    }
    for &(start, end) in &mappings {
        // SAFETY: every page is an unchanged one of a file, so the same bytes come back on use.
        unsafe { libc::madvise(start as *mut _, end - start, libc::MADV_DONTNEED) };
    }
    peak.write_all(b"5")
}

/// The address ranges that map a file read-only and hold no page of this process's own.
fn reloadable_mappings() -> io::Result<Vec<(usize, usize)>> {
    let (mut found, mut current) = (Vec::new(), None);
    for line in String::from_utf8_lossy(&fs::read("/proc/self/smaps")?).lines() {
        match line.split_ascii_whitespace().collect::<Vec<_>>()[..] {
            [range, "r--p" | "r-xp", _, _, inode, ..] if inode != "0" => {
                let address = |hex| usize::from_str_radix(hex, 16).ok();
                current = range.split_once('-').and_then(|(a, b)| address(a).zip(address(b)));
            }
            ["Anonymous:", kib, _] => found.extend(current.take().filter(|_| kib == "0")),
            _ => {}
        }
    }
    Ok(found)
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
