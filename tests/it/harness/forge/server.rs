//! Just enough HTTP for `gh` and `glab`, and the ways in which a request can fail.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::{Value, json};

use super::state::{Logged, State};
use super::{ForgeKind, TOKEN};

pub enum Fault {
    /// A refusal that asks for this many seconds. Nothing takes effect.
    RateLimit(u32),
    /// A 200 whose error says that the points are used up, until a time that has come.
    PointsUsedUp,
    /// A 200 whose error says that the query ran out of time.
    QueryTimedOut,
    /// A 502. A change takes effect all the same.
    BadGateway,
    /// It takes effect, and is never answered.
    Stall {
        arrived: Sender<()>,
        until: Receiver<()>,
    },
}

pub struct Request {
    pub method: String,
    /// The path and the query.
    pub target: String,
    /// `Null` unless the request says that it is JSON.
    pub input: Value,
    is_logged_in: bool,
}

pub struct Response {
    pub status: u16,
    /// Each ends in CRLF.
    pub headers: String,
    pub body: String,
}

/// One forge's side of the server.
pub struct Api {
    /// A name for what a request does, and whether that is a change.
    pub operation_of: fn(&Request) -> (String, bool),
    pub answer: fn(&mut State, &str, &Request) -> Response,
}

impl Response {
    pub fn json(status: u16, body: Value) -> Response {
        Response {
            status,
            headers: "Content-Type: application/json\r\n".into(),
            body: body.to_string(),
        }
    }

    pub fn refusal(status: u16, message: &str) -> Response {
        Response::json(status, json!({ "message": message }))
    }

    pub fn with_header(mut self, name: &str, value: &str) -> Response {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }
}

/// Serves each connection that `accept` gives, for as long as the test holds the state.
pub fn start<S: Read + Write>(
    accept: impl Fn() -> io::Result<S> + Send + 'static,
    api: Api,
    state: &Arc<Mutex<State>>,
) {
    let state = Arc::downgrade(state);
    std::thread::spawn(move || {
        while let (Ok(mut stream), Some(state)) = (accept(), state.upgrade()) {
            let request = read_request(&mut stream);
            let Some(response) = request.and_then(|it| answer(&it, &api, &state)) else {
                continue;
            };
            let Response {
                status,
                headers,
                body,
            } = response;
            let head = format!("HTTP/1.1 {status} Status\r\n{headers}Connection: close");
            _ = write!(stream, "{head}\r\n\r\n{body}");
        }
    });
}

fn answer(request: &Request, api: &Api, state: &Mutex<State>) -> Option<Response> {
    if !request.is_logged_in {
        return Some(Response::refusal(401, "Bad credentials"));
    }
    let (operation, is_change) = (api.operation_of)(request);
    let mut state = state.lock().unwrap();
    state.requests.push(Logged {
        operation: operation.clone(),
        is_change,
        at: Instant::now(),
    });
    let fault = state.faults.iter().position(|(name, _)| *name == operation);
    let fault = fault.map(|index| state.faults.remove(index).1);
    if let Some(refusal) = fault.as_ref().and_then(|it| refusal_for(it, state.kind)) {
        return Some(refusal);
    }
    let response = (api.answer)(&mut state, &operation, request);
    drop(state);
    match fault {
        Some(Fault::BadGateway) => Some(Response::refusal(502, "Bad Gateway")),
        Some(Fault::Stall { arrived, until }) => {
            _ = arrived.send(());
            _ = until.recv();
            None
        }
        _ => Some(response),
    }
}

/// The answer to a fault under which nothing takes effect.
fn refusal_for(fault: &Fault, kind: ForgeKind) -> Option<Response> {
    let in_graphql = |error| Response::json(200, json!({ "data": null, "errors": [error] }));
    Some(match fault {
        Fault::RateLimit(seconds) => match kind {
            ForgeKind::GitHub => Response::refusal(403, "You have exceeded a secondary rate limit"),
            ForgeKind::GitLab => Response::refusal(429, "Retry later"),
        }
        .with_header("Retry-After", &seconds.to_string()),
        Fault::PointsUsedUp => {
            in_graphql(json!({ "type": "RATE_LIMITED", "message": "API rate limit exceeded" }))
                .with_header("X-Ratelimit-Remaining", "0")
                .with_header("X-Ratelimit-Reset", "1")
        }
        Fault::QueryTimedOut => {
            in_graphql(json!({ "message": "Something went wrong while executing your query." }))
        }
        Fault::BadGateway | Fault::Stall { .. } => return None,
    })
}

fn read_request(stream: &mut impl Read) -> Option<Request> {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let header = |name| head.iter().find_map(|line| line.strip_prefix(name));
    let mut body = Vec::new();
    if let Some(length) = header("Content-Length: ") {
        reader
            .take(length.parse().ok()?)
            .read_to_end(&mut body)
            .ok()?;
    } else if header("Transfer-Encoding: ").is_some() {
        while read_chunk(&mut reader, &mut body)? > 0 {}
    }
    if header("Content-Type: application/json").is_none() {
        body.clear();
    }
    let mut words = head.first()?.split(' ');
    let token = header("Authorization: token ").or(header("Private-Token: "));
    Some(Request {
        method: words.next()?.into(),
        target: words.next()?.into(),
        input: serde_json::from_slice(&body).unwrap_or_default(),
        is_logged_in: token == Some(TOKEN),
    })
}

fn read_chunk(reader: &mut impl BufRead, body: &mut Vec<u8>) -> Option<u64> {
    let size = reader.by_ref().lines().next()?.ok()?;
    let size = u64::from_str_radix(&size, 16).ok()?;
    reader.by_ref().take(size).read_to_end(body).ok()?;
    reader.read_line(&mut String::new()).ok()?;
    Some(size)
}
