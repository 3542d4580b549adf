//! The methods that change nothing. They run side by side.

use anyhow::Result;
use nvim_rs::Value;
use serde::{Deserialize, Serialize};
use serde_bytes::{ByteBuf, Bytes};

use super::call::{Call, Location, as_path};
use super::{Method, encode};
use crate::markers::Span;
use crate::model::{
    Comment, Kind, Line, Lines, RelPath, Scope, Scored, Severity, Side, Sort, Status,
};
use crate::review::{Change, Document, Feedback, Since};
use crate::summary::{
    CodeLine, Dashboard, Figures, Group, Listing, Outline, Selection, headline, state,
};

pub fn method(name: &str) -> Option<Method> {
    Some(match name {
        "buffer" => buffer,
        "list" => list,
        "quickfix" => quickfix,
        "show" => show,
        "export" => export,
        "changes" => changes,
        "compare" => compare,
        "reread" => reread,
        _ => return None,
    })
}

/// A comment as the views need it.
#[derive(Serialize)]
struct Shown {
    #[serde(flatten)]
    comment: Comment,
    state: Option<String>,
}

/// Everything that is drawn in one buffer.
fn buffer(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        side: Side,
    }
    #[derive(Serialize)]
    struct Marker<'a> {
        id: &'a str,
        subject: Option<Line>,
        last_line: Line,
        spans: &'a [Span],
    }
    #[derive(Serialize)]
    struct Answer<'a> {
        location: Location,
        comments: Vec<Shown>,
        markers: Vec<Marker<'a>>,
        scores: Vec<Scored>,
        unresolved: usize,
    }
    let (Params { side }, session) = (call.params()?, call.session()?);
    let document = if side == Side::New {
        call.document(&session)?
    } else {
        Document::empty(call.path(&session).ok())
    };
    let Feedback {
        mut comments,
        mut scores,
        ..
    } = session.in_file(&document);
    comments.retain(|comment| comment.side.unwrap_or(Side::New) == side);
    scores.retain(|_| side == Side::New);
    scores.iter_mut().for_each(|scored| scored.quote.clear());
    let markers = document
        .markers
        .iter()
        .zip(&document.comments)
        .map(|(marker, comment)| Marker {
            id: &comment.id,
            subject: marker.subject,
            last_line: marker.last_line,
            spans: &marker.spans,
        });
    encode(Answer {
        location: Location::of(call, &session),
        unresolved: comments
            .iter()
            .filter(|comment| comment.is_unresolved())
            .count(),
        comments: comments.into_iter().map(Shown::from).collect(),
        markers: markers.collect(),
        scores,
    })
}

#[derive(Deserialize)]
struct Query {
    /// `None` picks the review if it has feedback, else the file.
    scope: Option<Scope>,
    #[serde(flatten)]
    selection: Selection,
    sort: Sort,
    #[serde(default)]
    rescan: bool,
}

#[derive(Serialize)]
struct View<C> {
    location: Location,
    scope: Scope,
    groups: Vec<Group>,
    comments: Vec<C>,
    /// How many comments there are before filtering.
    total: usize,
    dashboard: Option<Dashboard>,
    notes: Vec<String>,
}

fn list(call: &Call) -> Result<Value> {
    encode(view(call, Shown::from)?)
}

fn quickfix(call: &Call) -> Result<Value> {
    #[derive(Serialize)]
    struct Entry {
        text: String,
        id: String,
        kind: Kind,
        path: Option<RelPath>,
        line: Option<Line>,
        end_line: Option<Line>,
        column: Option<u32>,
        side: Option<Side>,
        severity: Option<Severity>,
        status: Status,
    }
    encode(view(call, |comment| {
        let text = headline(&comment);
        let Comment {
            id,
            kind,
            path,
            line,
            end_line,
            column,
            side,
            severity,
            status,
            ..
        } = comment;
        Entry {
            text,
            id,
            kind,
            path,
            line,
            end_line,
            column,
            side,
            severity,
            status,
        }
    })?)
}

fn view<C>(call: &Call, present: impl Fn(Comment) -> C) -> Result<View<C>> {
    let (
        Query {
            scope,
            selection,
            sort,
            rescan,
        },
        session,
    ) = (call.params()?, call.session()?);
    let scope = scope.unwrap_or_else(|| {
        if session.has_feedback().unwrap_or(false) {
            Scope::Review
        } else {
            Scope::File
        }
    });
    let arrange = |mut comments: Vec<Comment>, notes, outline: Outline, dashboard| {
        let total = comments.len();
        selection.apply(&mut comments, || session.author());
        let Listing { groups, comments } = Listing::new(comments, sort, outline);
        let comments = comments.into_iter().map(&present).collect();
        View {
            location: Location::of(call, &session),
            scope,
            groups,
            comments,
            total,
            dashboard,
            notes,
        }
    };
    Ok(match scope {
        Scope::File => {
            let (document, problem) = match call.document(&session) {
                Ok(document) => (document, None),
                Err(error) => (
                    Document::empty(call.path(&session).ok()),
                    Some(error.to_string()),
                ),
            };
            let Feedback {
                comments,
                mut notes,
                ..
            } = session.in_file(&document);
            notes.extend(problem.filter(|_| document.path.is_some()));
            arrange(
                comments,
                notes,
                Outline::Sections(&document.sections()),
                None,
            )
        }
        Scope::Workspace => {
            let Feedback {
                comments, notes, ..
            } = session.in_workspace(&call.scan(&session.workspace, rescan), &[]);
            arrange(comments, notes, Outline::Files, None)
        }
        Scope::Review => {
            let (overview, trend) = session.overview_and_trend()?;
            let figures = Figures::of(&overview);
            let dashboard = Dashboard::new(&overview, &figures, &trend);
            arrange(
                overview.comments,
                overview.notes,
                Outline::Checklist(&figures, &overview.files),
                Some(dashboard),
            )
        }
    })
}

fn show(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        id: String,
        kind: Kind,
    }
    #[derive(Serialize)]
    struct Answer {
        comment: Shown,
        was: Option<String>,
        excerpt: Vec<CodeLine>,
    }
    let (Params { id, kind }, session) = (call.params()?, call.session()?);
    let detail = match kind {
        Kind::Marker => session.show_marker(&call.document(&session)?, &id)?,
        Kind::Annotation => session.show_annotation(&id)?,
    };
    encode(Answer {
        comment: detail.comment.into(),
        was: detail.was,
        excerpt: detail.excerpt,
    })
}

fn export(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    #[serde(tag = "format", rename_all = "lowercase")]
    enum Format {
        Json,
        Prompt,
    }
    let session = call.session()?;
    encode(match call.params()? {
        Format::Json => serde_json::to_string_pretty(&session.export(&session.overview()?))? + "\n",
        Format::Prompt => session.prompt()?,
    })
}

fn changes(call: &Call) -> Result<Value> {
    #[derive(Serialize)]
    struct Answer {
        location: Location,
        changes: Vec<Change>,
    }
    let session = call.session()?;
    encode(Answer {
        location: Location::of(call, &session),
        changes: session.changes()?,
    })
}

/// The files to step through, and the earlier text of the call's own.
fn compare(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        since: Since,
    }
    #[derive(Serialize)]
    struct Answer<'a> {
        location: Location,
        files: Vec<RelPath>,
        lines: Vec<&'a Bytes>,
        digest: String,
    }
    let (Params { since }, session) = (call.params()?, call.session()?);
    let location = Location::of(call, &session);
    let (files, before) = session.compare(since, location.path.as_ref())?;
    let before = before.unwrap_or_default();
    encode(Answer {
        location,
        files,
        digest: blake3::hash(&before).to_string(),
        lines: Lines::new(&before)
            .as_slice()
            .iter()
            .map(|line| Bytes::new(line))
            .collect(),
    })
}

/// Files were saved or changed on disk.
fn reread(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        names: Vec<ByteBuf>,
    }
    let (Params { names }, session) = (call.params()?, call.session_on_disk()?);
    for path in names
        .iter()
        .filter_map(|name| session.workspace.file(as_path(name)).ok())
    {
        call.rescan(&session.workspace, &path);
    }
    encode(())
}

impl From<Comment> for Shown {
    fn from(comment: Comment) -> Shown {
        Shown {
            state: state(&comment),
            comment: Comment {
                quote: None,
                ..comment
            },
        }
    }
}
