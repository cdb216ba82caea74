//! Relays between a solution and an interactor, keeping the end of what they said.
//!
//! Neither side sees the end of its input until the other's exit is known, so the order in which
//! they failed does not depend on scheduling.

use super::launcher::Child;
use super::os::{self, Wait};
use super::pool::Task;
use super::{Finished, Status};
use std::collections::VecDeque;
use std::io::{self, PipeWriter, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

const BUFFER: usize = 64 << 10;
/// How long the end of input is held back from one side while the other's part is unclear: it has
/// closed its output but lives on, or it has failed and the listener may be about to fail too.
const GRACE: Duration = Duration::from_millis(300);
/// How long an interactor may go on after the solution has failed.
const WIND_DOWN: Duration = Duration::from_secs(1);
/// A lively conversation may last this many times the solution's wall-clock limit.
const LIVELY_FACTOR: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Solution,
    Interactor,
}

/// The last things said, in order.
#[derive(Debug, Default)]
pub struct Transcript {
    pub turns: VecDeque<(Side, Vec<u8>)>,
    pub is_cut: bool,
}

impl Transcript {
    const TURNS: usize = 32;
    const TURN_BYTES: usize = 4 << 10;

    fn record(&mut self, side: Side, bytes: &[u8]) {
        if self.turns.back().is_none_or(|(last, _)| *last != side) {
            self.turns.push_back((side, Vec::new()));
        }
        if self.turns.len() > Self::TURNS {
            self.turns.pop_front();
            self.is_cut = true;
        }
        if let Some((_, turn)) = self.turns.back_mut() {
            turn.extend_from_slice(bytes);
            self.is_cut |= turn.len() > Self::TURN_BYTES;
            turn.drain(..turn.len().saturating_sub(Self::TURN_BYTES));
        }
    }
}

pub struct Conversation {
    pub solution: Finished,
    pub interactor: Finished,
    /// The interactor ended without having been told that the solution's output was over.
    pub interactor_ended_unprompted: bool,
    pub transcript: Transcript,
}

pub(super) struct Speaker<'a> {
    child: Child<'a>,
    stdin: Option<PipeWriter>,
    /// What the other side said that this one has not taken yet.
    unread: Vec<u8>,
    silent_since: Option<Instant>,
    ended_at: Option<Instant>,
    was_sent_end: bool,
}

impl<'a> Speaker<'a> {
    pub fn new(child: Child<'a>, stdin: PipeWriter) -> io::Result<Self> {
        os::set_nonblocking(&stdin)?;
        let (unread, silent_since, ended_at) = Default::default();
        Ok(Self { child, stdin: Some(stdin), unread, silent_since, ended_at, was_sent_end: false })
    }

    fn waits<'s>(&'s self, listener: &Speaker) -> [Option<Wait<'s>>; 4] {
        let stdin = self.stdin.as_ref().filter(|_| !self.unread.is_empty());
        [
            self.child.stdout().filter(|_| listener.unread.len() < BUFFER),
            self.child.stderr(),
            self.child.ending(),
            stdin.map(|pipe| Wait::Write(pipe.as_fd())),
        ]
    }

    /// Handles whatever is ready, and returns what this side said.
    fn step<'b>(&mut self, ready: &[bool], buffer: &'b mut [u8]) -> io::Result<&'b [u8]> {
        let length = if ready[0] { self.child.read_stdout(buffer)? } else { 0 };
        if ready[1] {
            self.child.read_stderr()?;
        }
        if ready[2] {
            self.child.receive_exit()?;
        }
        if self.child.stdout().is_none() {
            self.silent_since.get_or_insert_with(Instant::now);
        }
        if self.child.exit().is_some() {
            self.ended_at.get_or_insert_with(Instant::now);
        }
        Ok(&buffer[..length])
    }

    /// What a side no longer reads is dropped, which spares the writer a broken pipe.
    fn hear(&mut self, said: &[u8]) {
        self.unread.extend_from_slice(said);
        let Some(stdin) = &mut self.stdin else { return self.unread.clear() };
        if self.unread.is_empty() {
            return;
        }
        match stdin.write(&self.unread) {
            Ok(length) => drop(self.unread.drain(..length)),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(_) => (self.stdin, self.unread) = (None, Vec::new()),
        }
    }

    fn has_failed(&self, accepting_code: i32) -> bool {
        self.child.exit().is_some_and(|exit| exit.status != Status::Code(accepting_code))
    }

    fn send_end_if_due(&mut self, other: &Speaker, accepting_code: i32) {
        let ended_well = other.ended_at.is_some() && !other.has_failed(accepting_code);
        let is_due = other.silent_since.is_some_and(|since| ended_well || since.elapsed() > GRACE);
        if is_due && self.unread.is_empty() && self.ended_at.is_none() {
            self.was_sent_end |= self.stdin.take().is_some();
        }
    }
}

pub(super) fn relay(
    [mut solution, mut interactor]: [Speaker; 2],
    accepting_code: i32,
    wall_limit: Duration,
    task: &Task,
) -> io::Result<Conversation> {
    let mut transcript = Transcript::default();
    let mut buffer = vec![0; BUFFER];
    let started = Instant::now();
    let mut forgiven = started;
    loop {
        task.ensure_wanted()?;
        let is_over = solution.ended_at.is_some() && interactor.ended_at.is_some();
        let halves = [solution.waits(&interactor), interactor.waits(&solution)];
        let waits: [_; 8] = std::array::from_fn(|index| halves[index / 4][index % 4]);
        let ready = os::poll(waits, if is_over { Duration::ZERO } else { Task::CHECK_INTERVAL })?;
        if is_over && !ready.contains(&true) {
            break;
        }

        let mut is_lively = false;
        for (side, ready) in [Side::Solution, Side::Interactor].into_iter().zip(ready.chunks(4)) {
            let (speaker, listener) = match side {
                Side::Solution => (&mut solution, &mut interactor),
                Side::Interactor => (&mut interactor, &mut solution),
            };
            let said = speaker.step(ready, &mut buffer)?;
            listener.hear(said);
            if !said.is_empty() {
                transcript.record(side, said);
                is_lively = true;
            }
        }
        // Each side sleeps through the other's turns, which is no fault of its own.
        if is_lively
            && forgiven.elapsed() > Task::CHECK_INTERVAL
            && started.elapsed() < wall_limit * LIVELY_FACTOR
        {
            solution.child.forgive_sleep();
            interactor.child.forgive_sleep();
            forgiven = Instant::now();
        }

        interactor.send_end_if_due(&solution, 0);
        solution.send_end_if_due(&interactor, accepting_code);
        if interactor.has_failed(accepting_code) && !interactor.was_sent_end {
            solution.child.stop();
        }
        if solution.has_failed(0) && solution.ended_at.is_some_and(|at| at.elapsed() > WIND_DOWN) {
            interactor.was_sent_end |= interactor.ended_at.is_none();
            interactor.child.stop();
        }
    }
    Ok(Conversation {
        interactor_ended_unprompted: !interactor.was_sent_end,
        solution: solution.child.finish()?,
        interactor: interactor.child.finish()?,
        transcript,
    })
}
