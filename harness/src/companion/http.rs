//! Just enough of an HTTP server to take one POST from the extension, on loopback only. Every
//! request is bounded in size and time.

use anyhow::{Context, Result};
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

const LARGEST_HEAD: usize = 16 << 10;
const LARGEST_BODY: usize = 16 << 20;
const PATIENCE: Duration = Duration::from_secs(5);
const MOST_CONNECTIONS: usize = 128;

pub struct BadRequest {
    status: &'static str,
    pub reason: String,
}

impl BadRequest {
    fn new(status: &'static str, reason: impl ToString) -> Self {
        Self { status, reason: reason.to_string() }
    }

    pub fn malformed(reason: impl ToString) -> Self {
        Self::new("400 Bad Request", reason)
    }

    pub fn not_saved(reason: impl ToString) -> Self {
        Self::new("500 Internal Server Error", reason)
    }
}

impl From<io::Error> for BadRequest {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => {
                Self::new("408 Request Timeout", "the request stalled")
            }
            _ => Self::malformed("the request broke off"),
        }
    }
}

pub struct Server {
    listeners: Vec<TcpListener>,
    pub port: u16,
}

impl Server {
    /// Browsers differ on whether `localhost` is IPv4 or IPv6, so it takes both where both exist.
    pub fn bind(port: u16) -> Result<Self> {
        let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| {
            format!("cannot listen on port {port}; if another program has it, try --port 10045 or --port 27121")
        })?;
        let port = first.local_addr()?.port();
        let second = TcpListener::bind((Ipv6Addr::LOCALHOST, port)).ok();
        Ok(Self { listeners: [first].into_iter().chain(second).collect(), port })
    }

    /// Serves until the process ends. `refused` hears of every request that was not taken.
    pub fn serve(
        &self,
        take: impl Fn(&[u8]) -> Result<(), BadRequest> + Sync,
        refused: impl Fn(&BadRequest) + Sync,
    ) {
        let open = AtomicUsize::new(0);
        let answer = |stream: TcpStream| {
            let mut connection = Connection { stream, deadline: Instant::now() + PATIENCE };
            let result = connection.receive().and_then(|body| take(&body));
            connection.reply(result.inspect_err(&refused));
            open.fetch_sub(1, Relaxed);
        };
        let (answer, open) = (&answer, &open);
        thread::scope(|scope| {
            for listener in &self.listeners {
                scope.spawn(move || {
                    loop {
                        // Further clients wait in the queue until a slot is free.
                        let accepted =
                            (open.load(Relaxed) < MOST_CONNECTIONS).then(|| listener.accept());
                        let Some(Ok((stream, _))) = accepted else {
                            thread::sleep(Duration::from_millis(20));
                            continue;
                        };
                        open.fetch_add(1, Relaxed);
                        if thread::Builder::new()
                            .spawn_scoped(scope, move || answer(stream))
                            .is_err()
                        {
                            open.fetch_sub(1, Relaxed);
                        }
                    }
                });
            }
        });
    }
}

struct Connection {
    stream: TcpStream,
    /// For the whole request, so that a trickle cannot hold the connection either.
    deadline: Instant,
}

impl Read for Connection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left =
            self.deadline.checked_duration_since(Instant::now()).ok_or(io::ErrorKind::TimedOut)?;
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}

impl Connection {
    fn receive(&mut self) -> Result<Vec<u8>, BadRequest> {
        let (mut head, mut filled) = (vec![0; LARGEST_HEAD], 0);
        loop {
            match self.read(&mut head[filled..])? {
                0 => return Err(BadRequest::malformed("the headers are incomplete or too long")),
                length => filled += length,
            }
            let mut headers = [httparse::EMPTY_HEADER; 64];
            let mut request = httparse::Request::new(&mut headers);
            let httparse::Status::Complete(body_start) =
                request.parse(&head[..filled]).map_err(BadRequest::malformed)?
            else {
                continue;
            };
            let length = admit(&request)?;
            if values(&request, "expect").next().is_some() {
                self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
            }
            let mut body = Vec::new();
            head[body_start..filled].chain(self).take(length as u64).read_to_end(&mut body)?;
            return if body.len() == length {
                Ok(body)
            } else {
                Err(BadRequest::malformed("the body is incomplete"))
            };
        }
    }

    fn reply(mut self, result: Result<(), BadRequest>) {
        let status = result.map_or_else(|bad_request| bad_request.status, |()| "200 OK");
        let reply = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
        let _ = self.stream.write_all(reply.as_bytes());
        let _ = self.stream.shutdown(Shutdown::Write);
        // Closing with unread data would reset the connection, and the client might miss the reply.
        let _ = io::copy(&mut self, &mut io::sink());
    }
}

fn values<'a>(request: &'a httparse::Request, name: &'a str) -> impl Iterator<Item = String> {
    let matching =
        request.headers.iter().filter(move |header| header.name.eq_ignore_ascii_case(name));
    matching.map(|header| String::from_utf8_lossy(header.value).into_owned())
}

/// Returns the length of the body.
fn admit(request: &httparse::Request) -> Result<usize, BadRequest> {
    // Any page can post to localhost, but the browser then names it, and a page cannot lie here.
    const EXTENSIONS: [&str; 3] =
        ["chrome-extension://", "moz-extension://", "safari-web-extension://"];
    if let Some(origin) = values(request, "origin")
        .find(|origin| !EXTENSIONS.iter().any(|scheme| origin.starts_with(scheme)))
    {
        return Err(BadRequest::new(
            "403 Forbidden",
            format!("it came from the web page {origin}, not from the extension"),
        ));
    }
    if request.method != Some("POST") {
        return Err(BadRequest::new("405 Method Not Allowed", "it is not a POST"));
    }
    match values(request, "content-length").next().map(|length| length.trim().parse::<u64>()) {
        None => Err(BadRequest::new("411 Length Required", "it has no Content-Length")),
        Some(Err(_)) => Err(BadRequest::malformed("its Content-Length is not a number")),
        Some(Ok(length)) if length <= LARGEST_BODY as u64 => Ok(length as usize),
        Some(Ok(_)) => Err(BadRequest::new(
            "413 Content Too Large",
            format!("its body is over {} MiB", LARGEST_BODY >> 20),
        )),
    }
}
