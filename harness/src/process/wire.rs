//! The messages between the harness and a launcher. Both ends are the same executable.

use super::{Limits, Program, os};
use crate::model::{Bytes, Usage};
use std::ffi::OsStr;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Code(i32),
    Signal(i32),
}

/// Why the launcher killed a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Cpu = 1,
    Wall,
    Memory,
    Asked,
}

#[derive(Clone, Copy, Debug)]
pub struct Exit {
    pub status: Status,
    pub stop: Option<Stop>,
    pub usage: Usage,
    /// How much of the wall time no thread had anything to do.
    pub idle: Duration,
}

pub enum Request {
    Start(Program, Limits, [OwnedFd; 3]),
    Stop,
    /// The program is in a live conversation, so its time asleep so far is forgiven.
    Forgive,
}

// A request is one word: one of these two, or the length of a start request's body.
pub const STOP: [u8; 8] = 0u64.to_ne_bytes();
pub const FORGIVE: [u8; 8] = 1u64.to_ne_bytes();
const START_WORDS: usize = 6;

fn pack(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_ne_bytes()).collect()
}

fn unpack<const N: usize>(bytes: &[u8]) -> [u64; N] {
    std::array::from_fn(|index| u64::from_ne_bytes(bytes.as_chunks().0[index]))
}

fn micros(time: Duration) -> u64 {
    time.as_micros() as u64
}

/// Some numbers, then the folder, arguments and environment, each ended by a zero byte.
pub fn encode_start(program: &Program, folder: &Path, limits: &Limits) -> io::Result<Vec<u8>> {
    let Limits { cpu, wall, memory, stack, output } = *limits;
    let arguments = program.argv.len() as u64;
    let mut body = pack(&[micros(cpu), micros(wall), memory.0, stack.0, output.0, arguments]);
    let env = program.env.iter().flat_map(|(name, value)| [name, value]);
    let texts = program.argv.iter().chain(env).map(|text| text.as_os_str());
    for text in [folder.as_os_str()].into_iter().chain(texts) {
        if text.as_bytes().contains(&0) {
            return Err(io::Error::other(format!("the argument {text:?} holds a zero byte")));
        }
        body.extend(text.as_bytes().iter().chain(&[0]));
    }
    Ok([pack(&[body.len() as u64]), body].concat())
}

pub fn read_request(mut socket: &UnixStream) -> io::Result<Request> {
    let mut header = [0; 8];
    let (length, streams) = os::receive_streams(socket, &mut header)?;
    socket.read_exact(&mut header[length..])?;
    match header {
        STOP => return Ok(Request::Stop),
        FORGIVE => return Ok(Request::Forgive),
        _ => {}
    }
    let streams = streams.try_into().map_err(|_| io::Error::other("streams are missing"))?;
    let mut body = vec![0; u64::from_ne_bytes(header) as usize];
    socket.read_exact(&mut body)?;
    let [cpu, wall, memory, stack, output, arguments] = unpack::<START_WORDS>(&body);
    let limits = Limits {
        cpu: Duration::from_micros(cpu),
        wall: Duration::from_micros(wall),
        memory: Bytes(memory),
        stack: Bytes(stack),
        output: Bytes(output),
    };
    let texts = body[8 * START_WORDS..body.len() - 1].split(|&byte| byte == 0);
    let mut texts = texts.map(|text| OsStr::from_bytes(text).to_owned());
    let program = Program {
        folder: texts.next().map(Into::into),
        argv: texts.by_ref().take(arguments as usize).collect(),
        env: std::iter::from_fn(|| texts.next().zip(texts.next())).collect(),
    };
    Ok(Request::Start(program, limits, streams))
}

const NOT_STARTED: u64 = 0;
const EXITED: u64 = 1;
const SIGNALLED: u64 = 2;

pub fn encode_reply(reply: &io::Result<Exit>) -> Vec<u8> {
    match reply {
        Err(error) => {
            pack(&[NOT_STARTED, error.raw_os_error().unwrap_or(libc::EINVAL) as u64, 0, 0, 0, 0, 0])
        }
        Ok(Exit { status, stop, usage, idle }) => {
            let (kind, value) = match *status {
                Status::Code(code) => (EXITED, code),
                Status::Signal(signal) => (SIGNALLED, signal),
            };
            let stop = stop.map_or(0, |stop| stop as u64);
            let [cpu, wall, idle] = [usage.cpu, usage.wall, *idle].map(micros);
            pack(&[kind, value as u64, stop, cpu, wall, idle, usage.memory.0])
        }
    }
}

/// The outer error is a lost launcher; the inner one, a program that could not start.
pub fn read_reply(mut socket: &UnixStream) -> io::Result<io::Result<Exit>> {
    let mut bytes = [0; 7 * 8];
    socket.read_exact(&mut bytes)?;
    let [kind, value, stop, cpu, wall, idle, memory] = unpack(&bytes);
    let status = match kind {
        NOT_STARTED => return Ok(Err(io::Error::from_raw_os_error(value as i32))),
        EXITED => Status::Code(value as i32),
        _ => Status::Signal(value as i32),
    };
    let stops = [Stop::Cpu, Stop::Wall, Stop::Memory, Stop::Asked];
    let stop = stops.into_iter().find(|&known| known as u64 == stop);
    let [cpu, wall, idle] = [cpu, wall, idle].map(Duration::from_micros);
    Ok(Ok(Exit { status, stop, idle, usage: Usage { cpu, wall, memory: Bytes(memory) } }))
}
