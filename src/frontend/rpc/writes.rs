//! The methods that change something. They run one at a time.
//!
//! A marker in a buffer is changed by Neovim, so those methods answer with the lines to set.
//! If the call names no buffer, the file is changed on disk.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use bstr::ByteSlice;
use nvim_rs::Value;
use serde::{Deserialize, Serialize};
use serde_bytes::{ByteBuf, Bytes};

use super::call::{Call, Method, as_path};
use super::codec::encode;
use super::location::Location;
use crate::comments::act::Action;
use crate::comments::anchoring::Target;
use crate::comments::annotate::NewAnnotation;
use crate::comments::mark::NewMarker;
use crate::comments::markers::Undo;
use crate::comments::markers::editing::Applied;
use crate::listing::view::ViewQuery;
use crate::model::{
    Category, CommentId, Error, Filter, HoldId, Kind, Line, LineRange, RelPath, Scope, Score,
    Severity, Side, Sort, Verdict,
};
use crate::reading::mark_places::ReadPlace;
use crate::rounds::start::NamedBase;
use crate::session::Session;
use crate::suggestions::revert::HunksAt;
use crate::summary::Selection;
use crate::tracking;

pub fn method(name: &str) -> Option<Method> {
    Some(match name {
        "annotate" => annotate,
        "score" => score,
        "reviewed" => reviewed,
        "pass" => pass,
        "turn_down" => turn_down,
        "act" => act,
        "apply" => apply,
        "revert" => revert,
        "restore" => |call| encode(call.session()?.restore(None)?),
        "restore_marker" => restore_marker,
        "mark" => mark,
        "clean" => clean,
        "clean_one" => clean_one,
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
        #[serde(default)]
        private: bool,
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
    let params: Params = call.params()?;
    let session = call.session()?;
    let target = match params.about {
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
            quote: Some(call.in_file_encoding(&quote)),
        },
    };
    encode(session.annotate(NewAnnotation {
        target,
        text: params.text,
        category: params.category,
        severity: params.severity,
        is_private: params.private,
    })?)
}

fn score(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        line: Line,
        end_line: Line,
        score: Option<Score>,
    }
    let params: Params = call.params()?;
    let session = call.session()?;
    let range = LineRange::new(params.line, params.end_line);
    encode(session.score(call.path(&session)?, range, params.score)?)
}

fn reviewed(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        reviewed: bool,
        /// In place of the call's own file, which cannot be a link.
        path: Option<RelPath>,
    }
    #[derive(Serialize)]
    struct Answer {
        location: Location,
        done: usize,
        total: usize,
        next: Option<RelPath>,
        notes: Vec<String>,
    }
    let params: Params = call.params()?;
    let session = call.session_as_displayed()?;
    let path = params.path.map_or_else(|| call.path(&session), Ok)?;
    let notes = session.reviewed(&[ReadPlace::Files(Some(path.clone()))], params.reviewed)?;
    let session = call.session()?;
    let progress = session.progress(&path)?;
    encode(Answer {
        location: call.location(&session),
        done: progress.done,
        total: progress.total,
        next: progress.next,
        notes,
    })
}

/// What a stop of `verify` had on screen.
#[derive(Deserialize)]
struct OnScreen {
    id: Option<CommentId>,
    digests: Vec<String>,
}

fn pass(call: &Call) -> Result<Value> {
    let OnScreen { id, digests } = call.params()?;
    encode(call.session()?.pass(id.as_ref(), &digests)?)
}

fn turn_down(call: &Call) -> Result<Value> {
    let OnScreen { id, digests } = call.params()?;
    encode(call.session()?.turn_down(id.as_ref(), &digests)?)
}

fn act(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        id: CommentId,
        kind: Kind,
        action: Action,
    }
    let Params { id, kind, action } = call.params()?;
    let session = call.session()?;
    if kind == Kind::Annotation {
        return encode(session.act_on_annotation(&id, action)?);
    }
    match session.act_on_marker(call.surface(&session)?, &id, action) {
        // Neovim shows no ids, so one would mean nothing to its user.
        Err(error) if matches!(Error::of(&error), Some(Error::UnknownComment(_))) => {
            bail!("that marker has changed or gone since it was shown")
        }
        applied => answer_for(call, &session, applied?),
    }
}

fn apply(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        id: CommentId,
        number: Option<usize>,
    }
    let Params { id, number } = call.params()?;
    let session = call.session_as_displayed()?;
    let applied = session.apply(&id, number, Some(call.surface(&session)?))?;
    answer_for(call, &session, applied.edit)
}

fn revert(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        since: String,
        side: Side,
        line: Line,
        end_line: Line,
    }
    #[derive(Serialize)]
    struct Answer {
        #[serde(flatten)]
        edit: Value,
        line: Option<Line>,
        end_line: Option<Line>,
        removed: usize,
        restored: usize,
    }
    let params: Params = call.params()?;
    let at = HunksAt {
        since: params.since.parse()?,
        side: params.side,
        lines: LineRange::new(params.line, params.end_line),
    };
    let session = call.session_as_displayed()?;
    let reverted = session.revert(call.surface(&session)?, &at)?;
    encode(Answer {
        edit: answer_for(call, &session, reverted.edit)?,
        line: reverted.lines.map(LineRange::start),
        end_line: reverted.lines.map(LineRange::end),
        removed: reverted.removed,
        restored: reverted.restored,
    })
}

fn restore_marker(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        undo: Undo,
    }
    let Params { undo } = call.params()?;
    let session = call.session_on_disk()?;
    session.restore_marker(&undo)?;
    call.rescan(session.workspace(), &undo.path);
    encode(())
}

fn mark(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        line: Line,
        end_line: Line,
        quote: ByteBuf,
        text: String,
    }
    let params: Params = call.params()?;
    let session = call.session()?;
    let marker = NewMarker {
        lines: LineRange::new(params.line, params.end_line),
        quote: call.in_file_encoding(&params.quote),
        text: params.text,
    };
    let applied = session.mark(call.surface(&session)?, &marker)?;
    answer_for(call, &session, applied)
}

/// Cleans the scope's files on disk, and answers with those that Neovim has and must clean itself.
fn clean(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        scope: Scope,
        /// The names of the files that Neovim would rather edit itself.
        loaded: Vec<ByteBuf>,
    }
    #[derive(Serialize)]
    struct LeftFile {
        path: Option<RelPath>,
    }
    #[derive(Serialize)]
    struct Answer {
        location: Location,
        count: usize,
        left: Vec<LeftFile>,
    }
    let Params { scope, loaded } = call.params()?;
    let session = call.session()?;
    let workspace = session.workspace();
    let loaded = loaded.iter().map(|name| workspace.file(as_path(name)));
    let loaded: BTreeSet<_> = loaded.flatten().collect();
    let query = ViewQuery {
        scope: Some(scope),
        selection: Selection::all(Filter::All),
        sort: Sort::Line,
        counts_lines: false,
    };
    let view = session.view(&query, &call.editor(&session, true))?;
    let cleaned = session.clean(&view.listing.comments, |path| loaded.contains(path))?;
    let left = cleaned.left_for_editor.into_iter();
    encode(Answer {
        location: call.location(&session),
        count: cleaned.count,
        left: left.map(|path| LeftFile { path }).collect(),
    })
}

fn clean_one(call: &Call) -> Result<Value> {
    let session = call.session()?;
    answer_for(call, &session, session.clean_one(call.surface(&session)?)?)
}

fn start(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        base: Option<String>,
        follow: bool,
    }
    let Params { base, follow } = call.params()?;
    let named = base.map(|revision| NamedBase { revision, follow });
    let base = call.session()?.start(named)?;
    encode(base.map(|base| base.to_string()))
}

fn submit(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        verdict: Verdict,
        message: Option<String>,
        to: Option<HoldId>,
    }
    let Params {
        verdict,
        message,
        to,
    } = call.params()?;
    encode(
        call.session_on_disk()?
            .submit(verdict, message.as_deref(), to.as_ref())?,
    )
}

fn answer_for(call: &Call, session: &Session, applied: Applied) -> Result<Value> {
    #[derive(Serialize)]
    struct Answer {
        undo: Option<Undo>,
    }
    match applied {
        Applied::InBuffer { before, after } => splices(&before, &after),
        Applied::OnDisk(undo) => {
            call.rescan(session.workspace(), &call.path(session)?);
            encode(Answer { undo })
        }
    }
}

/// The fewest line changes from `before` to `after`, so that marks and folds elsewhere are left
/// alone. The last comes first, so that making one does not shift the others.
fn splices(before: &[u8], after: &[u8]) -> Result<Value> {
    #[derive(Serialize)]
    struct LinesToSet<'a> {
        start: usize,
        stop: usize,
        lines: &'a [&'a Bytes],
    }
    #[derive(Serialize)]
    struct Answer<'a> {
        splices: Vec<LinesToSet<'a>>,
    }
    let lines: Vec<_> = after.split_str("\n").map(Bytes::new).collect();
    let hunks = tracking::hunks(before, after).into_iter().rev();
    let splices = hunks.map(|hunk| LinesToSet {
        start: hunk.old.start,
        stop: hunk.old.end,
        lines: &lines[hunk.new],
    });
    encode(Answer {
        splices: splices.collect(),
    })
}
