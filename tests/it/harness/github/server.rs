//! Just enough HTTP for `gh`, and the ways in which a request can fail.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Mutex, Weak};
use std::time::Instant;

use serde_json::{Value, json};

use super::state::{Request, State};
use super::{TOKEN, api};

pub enum Fault {
    /// A 403 that asks for this many seconds. Nothing takes effect.
    RateLimit(u32),
    /// A 200 whose error says that the points are used up, until a time that has come.
    PointsUsedUp,
    /// A 502. A mutation takes effect all the same.
    BadGateway,
    /// It takes effect, and is never answered.
    Stall {
        arrived: Sender<()>,
        until: Receiver<()>,
    },
}

struct Response {
    status: u16,
    header: String,
    body: Value,
}

pub fn start(listener: UnixListener, state: Weak<Mutex<State>>) {
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let Some(state) = state.upgrade() else { return };
            if let Some(Response {
                status,
                header,
                body,
            }) = answer(&stream, &state)
            {
                let head = "Content-Type: application/json\r\nConnection: close";
                _ = write!(
                    stream,
                    "HTTP/1.1 {status} Status\r\n{header}{head}\r\n\r\n{body}"
                );
            }
        }
    });
}

fn answer(stream: &UnixStream, state: &Mutex<State>) -> Option<Response> {
    let (target, is_logged_in, input) = read_request(stream)?;
    let query = input["query"].as_str().unwrap_or("query Files");
    let mut words = query
        .split(|c: char| !c.is_alphanumeric())
        .filter(|it| !it.is_empty());
    let (is_change, operation) = (words.next()? == "mutation", words.next()?);
    let refusal = |status, header: &str, message: &str| {
        let (header, body) = (header.into(), json!({ "message": message }));
        Some(Response {
            status,
            header,
            body,
        })
    };
    if !is_logged_in {
        return refusal(401, "", "Bad credentials");
    }

    let mut state = state.lock().unwrap();
    state.requests.push(Request {
        operation: operation.into(),
        is_change,
        at: Instant::now(),
    });
    let fault = state.faults.iter().position(|(name, _)| name == operation);
    let fault = fault.map(|index| state.faults.remove(index).1);
    if let Some(Fault::RateLimit(seconds)) = fault {
        let header = format!("Retry-After: {seconds}\r\n");
        return refusal(403, &header, "You have exceeded a secondary rate limit");
    }
    if let Some(Fault::PointsUsedUp) = fault {
        let error = json!({ "type": "RATE_LIMITED", "message": "API rate limit exceeded" });
        return Some(Response {
            status: 200,
            header: "X-Ratelimit-Remaining: 0\r\nX-Ratelimit-Reset: 1\r\n".into(),
            body: json!({ "errors": [error] }),
        });
    }
    let (header, body) = match target.strip_prefix("/repos/acme/notes/pulls/12/files") {
        Some(parameters) => api::files(&state, parameters),
        None => (
            String::new(),
            api::graphql(&mut state, operation, query, &input["variables"]),
        ),
    };
    drop(state);
    match fault {
        Some(Fault::BadGateway) => refusal(502, "", "Bad Gateway"),
        Some(Fault::Stall { arrived, until }) => {
            _ = arrived.send(());
            _ = until.recv();
            None
        }
        _ => Some(Response {
            status: 200,
            header,
            body,
        }),
    }
}

/// Its target, whether it has the token, and its JSON.
fn read_request(stream: &UnixStream) -> Option<(String, bool, Value)> {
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
    let target = head.first()?.split(' ').nth(1)?.to_owned();
    let is_logged_in = header("Authorization: token ") == Some(TOKEN);
    Some((
        target,
        is_logged_in,
        serde_json::from_slice(&body).unwrap_or_default(),
    ))
}

fn read_chunk(reader: &mut impl BufRead, body: &mut Vec<u8>) -> Option<u64> {
    let size = reader.by_ref().lines().next()?.ok()?;
    let size = u64::from_str_radix(&size, 16).ok()?;
    reader.by_ref().take(size).read_to_end(body).ok()?;
    reader.read_line(&mut String::new()).ok()?;
    Some(size)
}
