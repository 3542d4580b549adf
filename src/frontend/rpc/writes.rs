//! The methods that change something. A marker is changed in its buffer, so those answer with the lines to set.

use anyhow::Result;
use bstr::ByteSlice;
use nvim_rs::Value;
use serde::{Deserialize, Serialize};
use serde_bytes::{ByteBuf, Bytes};

use super::call::{Call, Location};
use super::{Method, encode};
use crate::model::{Category, Kind, Line, LineRange, RelPath, Score, Severity, Side, Verdict};
use crate::review::{Action, NewAnnotation, Target};
use crate::tracking;

pub fn method(name: &str) -> Option<Method> {
    Some(match name {
        "annotate" => annotate,
        "score" => score,
        "reviewed" => reviewed,
        "act" => act,
        "restore" => |call| encode(call.session()?.restore(None)?),
        "mark" => mark,
        "clean" => clean,
        "start" => start,
        "submit" => submit,
        _ => return None,
    })
}

fn annotate(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        about: About,
        text: String,
        category: Option<Category>,
        severity: Option<Severity>,
    }
    #[derive(Deserialize)]
    #[serde(tag = "what", rename_all = "lowercase")]
    enum About {
        Review,
        File,
        Lines {
            line: Line,
            end_line: Line,
            side: Side,
            quote: ByteBuf,
        },
    }
    let (
        Params {
            about,
            text,
            category,
            severity,
        },
        session,
    ) = (call.params()?, call.session()?);
    let target = match about {
        About::Review => Target::Review,
        About::File => Target::File(call.path(&session)?),
        About::Lines {
            line,
            end_line,
            side,
            quote,
        } => Target::Lines {
            path: call.path(&session)?,
            range: LineRange::new(line, end_line),
            side,
            quote: Some(quote.into_vec()),
        },
    };
    encode(session.annotate(NewAnnotation {
        target,
        text,
        category,
        severity,
    })?)
}

fn score(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        line: Line,
        end_line: Line,
        score: Option<Score>,
    }
    let (
        Params {
            line,
            end_line,
            score,
        },
        session,
    ) = (call.params()?, call.session()?);
    encode(session.score(call.path(&session)?, LineRange::new(line, end_line), score)?)
}

fn reviewed(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        reviewed: bool,
    }
    #[derive(Serialize)]
    struct Answer {
        location: Location,
        done: usize,
        total: usize,
        /// The first unreviewed file after this one, wrapping round.
        next: Option<RelPath>,
    }
    let (Params { reviewed }, session) = (call.params()?, call.session()?);
    let path = call.path(&session)?;
    session.set_reviewed(&[Some(path.clone())], reviewed)?;
    let files = session.files()?;
    let left = || {
        files
            .iter()
            .filter(|file| !file.reviewed)
            .map(|file| &file.path)
    };
    let next = left()
        .find(|other| **other > path)
        .or_else(|| left().next())
        .cloned();
    encode(Answer {
        location: Location::of(call, &session),
        done: files.len() - left().count(),
        total: files.len(),
        next,
    })
}

fn act(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        id: String,
        kind: Kind,
        action: Action,
    }
    let (Params { id, kind, action }, session) = (call.params()?, call.session()?);
    if kind == Kind::Annotation {
        return encode(session.act_on_annotation(&id, action)?);
    }
    let document = call.document(&session)?;
    // A marker in Latin-1 has one id on disk, where a list found it, and another once Neovim has converted its text.
    let on_disk = call
        .path(&session)
        .and_then(|path| session.document(&path))
        .ok()
        .filter(|file| !file.text.is_utf8());
    let index = on_disk.and_then(|file| file.comments.iter().position(|comment| comment.id == id));
    let id = index
        .and_then(|index| document.comments.get(index))
        .map_or(&id, |comment| &comment.id);
    edit(
        &document.text,
        &session.act_on_marker(&document, id, action)?,
    )
}

fn mark(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        line: Line,
        text: String,
    }
    let (Params { line, text }, session) = (call.params()?, call.session()?);
    let document = call.document(&session)?;
    edit(&document.text, &session.mark(&document, line, &text)?)
}

fn clean(call: &Call) -> Result<Value> {
    let session = call.session()?;
    let document = call.document(&session)?;
    edit(&document.text, &session.cleaned(&document)?)
}

fn start(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        base: Option<String>,
    }
    let Params { base } = call.params()?;
    encode(
        call.session()?
            .start(base.as_deref())?
            .map(|base| base.to_string()),
    )
}

fn submit(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        verdict: Verdict,
        message: Option<String>,
    }
    let Params { verdict, message } = call.params()?;
    encode(
        call.session_on_disk()?
            .submit(verdict, message.as_deref())?
            .round,
    )
}

/// The fewest line changes from `before` to `after`, last first, so that marks and folds elsewhere are left alone.
fn edit(before: &[u8], after: &[u8]) -> Result<Value> {
    #[derive(Serialize)]
    struct Splice<'a> {
        start: usize,
        stop: usize,
        lines: &'a [&'a Bytes],
    }
    #[derive(Serialize)]
    struct Answer<'a> {
        splices: Vec<Splice<'a>>,
    }
    let lines: Vec<_> = after.split_str("\n").map(Bytes::new).collect();
    let hunks = tracking::hunks(before, after).into_iter().rev();
    encode(Answer {
        splices: hunks
            .map(|hunk| Splice {
                start: hunk.old.start,
                stop: hunk.old.end,
                lines: &lines[hunk.new],
            })
            .collect(),
    })
}
