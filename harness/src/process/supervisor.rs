//! The launcher process: it starts one program at a time, holds it to its limits, and leaves
//! none of its descendants alive.

use super::Limits;
use super::os::{self, Children, Spawner, Wait};
use super::wire::{self, Exit, Request, Status, Stop};
use crate::model::{Bytes, Usage};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};

pub const LAUNCHER_ARGUMENT: &str = "--internal-launcher";
const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);

/// Serves the harness on the socket that is stdin, until the harness goes away.
pub fn serve() -> io::Result<()> {
    os::adopt_orphans()?;
    os::forbid_core_dumps();
    let supervisor = Supervisor {
        harness: io::stdin().as_fd().try_clone_to_owned()?.into(),
        child_ended: signal_socket(&[SIGCHLD])?,
        terminated: signal_socket(&[SIGTERM, SIGINT, SIGHUP])?,
    };
    let mut spawner = Spawner::new()?;
    loop {
        // Any other request is about a program that ended before it arrived.
        if let Request::Start(program, limits, streams) = wire::read_request(&supervisor.harness)? {
            let started = Instant::now();
            let reply =
                match os::set_stack(limits.stack).and_then(|()| spawner.spawn(&program, streams)) {
                    Ok(pid) => Ok(supervisor.supervise(pid, &limits, started)?),
                    Err(error) => Err(error),
                };
            (&supervisor.harness).write_all(&wire::encode_reply(&reply))?;
        }
    }
}

/// A socket that becomes readable when one of these signals arrives.
fn signal_socket(signals: &[i32]) -> io::Result<UnixStream> {
    let (reader, writer) = UnixStream::pair()?;
    for &signal in signals {
        signal_hook::low_level::pipe::register(signal, writer.try_clone()?)?;
    }
    Ok(reader)
}

struct Supervisor {
    harness: UnixStream,
    child_ended: UnixStream,
    terminated: UnixStream,
}

impl Supervisor {
    fn supervise(&self, pid: u32, limits: &Limits, started: Instant) -> io::Result<Exit> {
        let mut meter = Meter::new(started);
        let stop = self.watch(pid, limits, &mut meter);
        let wall = started.elapsed();
        let (status, cpu, peak) = end_all(pid, matches!(stop, Ok(None)));
        let usage = Usage { cpu: cpu.max(meter.cpu), wall, memory: peak.max(meter.peak) };
        Ok(Exit { status, stop: stop?, usage, idle: meter.asleep })
    }

    /// Returns when the program has ended, or has to be ended.
    fn watch(&self, pid: u32, limits: &Limits, meter: &mut Meter) -> io::Result<Option<Stop>> {
        loop {
            let sockets = [&self.child_ended, &self.harness, &self.terminated];
            let waits = sockets.map(|socket| Some(Wait::Read(socket.as_fd())));
            let [child_ended, has_request, terminated] = os::poll(waits, SAMPLE_INTERVAL)?;
            if terminated {
                return Err(io::ErrorKind::Interrupted.into());
            }
            if child_ended {
                let _signals = (&self.child_ended).read(&mut [0; 64])?;
            }
            if os::has_ended(pid) {
                return Ok(None);
            }
            if has_request {
                match wire::read_request(&self.harness)? {
                    Request::Forgive => meter.forgiven = meter.asleep,
                    Request::Stop | Request::Start(..) => return Ok(Some(Stop::Asked)),
                }
            }
            if let Some(stop) = meter.check(limits) {
                return Ok(Some(stop));
            }
        }
    }
}

/// Follows a running program's use of time and memory.
struct Meter {
    sampled: Instant,
    cpu: Duration,
    asleep: Duration,
    /// The part of that which does not count against the wall clock.
    forgiven: Duration,
    peak: Bytes,
    last_combined: Bytes,
}

impl Meter {
    fn new(started: Instant) -> Self {
        let (cpu, asleep, forgiven, peak, last_combined) = Default::default();
        Self { sampled: started, cpu, asleep, forgiven, peak, last_combined }
    }

    fn check(&mut self, limits: &Limits) -> Option<Stop> {
        let interval = self.sampled.elapsed();
        if interval < SAMPLE_INTERVAL {
            return None;
        }
        self.sampled += interval;
        let sample = os::sample(&os::descendants(), limits.memory);
        self.cpu = self.cpu.max(sample.cpu);
        if !sample.runnable {
            self.asleep += interval;
        }
        // Between vfork and exec two processes show the same pages, so a sum must last to count.
        self.peak = self.peak.max(sample.largest).max(sample.combined.min(self.last_combined));
        self.last_combined = sample.combined;

        // A small overrun lets a near miss show its real figure, and endless recursion overflow
        // its stack. The verdict goes by the limit itself.
        if self.peak.0 > limits.memory.0 + limits.memory.0 / 8 + Bytes::mib(8).0 {
            Some(Stop::Memory)
        } else if self.cpu > limits.cpu + limits.cpu / 10 {
            Some(Stop::Cpu)
        } else {
            (self.cpu + self.asleep - self.forgiven > limits.wall).then_some(Stop::Wall)
        }
    }
}

/// Kills and reaps the program and all below it. Returns its status, the CPU time of them all,
/// and the largest peak among them.
fn end_all(leader: u32, leader_has_ended: bool) -> (Status, Duration, Bytes) {
    let kill_descendants = || os::descendants().into_iter().filter(|&pid| os::kill(pid)).count();
    if !leader_has_ended {
        kill_descendants();
    }
    os::kill_group(leader);
    let (mut status, mut cpu, mut peak) = (Status::Signal(libc::SIGKILL), Duration::ZERO, Bytes(0));
    let mut next = os::reap(Some(leader), true);
    loop {
        next = match next {
            Children::Reaped(child) => {
                if child.pid == leader {
                    let signal = child.status.signal().map(Status::Signal);
                    status = child.status.code().map(Status::Code).or(signal).unwrap_or(status);
                }
                cpu += child.cpu;
                peak = peak.max(child.peak);
                os::reap(None, false)
            }
            Children::Alive if kill_descendants() > 0 => os::reap(None, true),
            Children::Alive | Children::None => return (status, cpu, peak),
        };
    }
}
