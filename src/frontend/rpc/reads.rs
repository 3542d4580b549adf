//! The methods that change nothing in the review. They run side by side.
//!
//! `lua/review-summary/types.lua` describes the answers.

use anyhow::{Context, Result};
use bstr::ByteSlice;
use nvim_rs::Value;
use serde::{Deserialize, Serialize};
use serde_bytes::{ByteBuf, Bytes};

use super::call::{Call, Method, as_path};
use super::codec::encode;
use super::location::Location;
use crate::comments::markers::Document;
use crate::listing::next::Direction;
use crate::listing::view::ViewQuery;
use crate::markers::Span;
use crate::model::{
    Category, Comment, CommentId, Kind, Line, Lines, RelPath, Scope, Score, Severity, Side, Status,
};
use crate::reading::since::Since;
use crate::session::Session;
use crate::summary::{Dashboard, Excerpt, Export, Group, Part, brief, headline, parts, state};
use crate::verify::changes::ChangeRow;
use crate::verify::stops::ChangeStop;
use crate::workspace::write_atomically;

pub fn method(name: &str) -> Option<Method> {
    Some(match name {
        "begin" => begin,
        "buffer" => buffer,
        "comments_at" => comments_at,
        "standing" => |call| encode(call.session()?.standing()?),
        "comments" => |call| view(call, call.session_for_script()?, |comment| comment),
        "list" => list,
        "quickfix" => |call| view(call, call.session()?, QuickfixEntry::from),
        "next" => next,
        "show" => show,
        "verify" => verify,
        "show_change" => show_change,
        "shortfalls" => |call| encode(call.session_on_disk()?.shortfalls()?),
        "default_tags" => default_tags,
        "export" => export,
        "changes" => changes,
        "compare" => compare,
        "reread" => reread,
        _ => return None,
    })
}

/// A comment as the views need it.
#[derive(Serialize)]
pub struct Shown {
    #[serde(flatten)]
    comment: Comment,
    state: Option<String>,
    is_removed: bool,
    /// These two only if it has a suggestion.
    parts: Option<Vec<Part>>,
    brief: Option<String>,
}

#[derive(Serialize)]
struct QuickfixEntry {
    id: CommentId,
    text: String,
    path: Option<RelPath>,
    line: Option<Line>,
    end_line: Option<Line>,
    column: Option<u32>,
    severity: Option<Severity>,
}

/// Answers with the `origin` that the call which saves a comment is to pass.
fn begin(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        /// Given if the comment is about the text of the call's file.
        side: Option<Side>,
    }
    let Params { side } = call.params()?;
    let session = call.session_as_displayed()?;
    encode(session.begin(call.path(&session).ok().zip(side))?)
}

/// Everything that is drawn in one buffer.
fn buffer(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        side: Side,
    }
    #[derive(Serialize)]
    struct MarkerSpans<'a> {
        id: &'a CommentId,
        spans: &'a [Span],
    }
    #[derive(Serialize)]
    struct ScoredLines {
        line: Line,
        end_line: Line,
        score: Score,
    }
    #[derive(Serialize)]
    struct Answer<'a> {
        location: Location,
        comments: Vec<Shown>,
        markers: Vec<MarkerSpans<'a>>,
        scores: Vec<ScoredLines>,
        unresolved: usize,
    }
    let Params { side } = call.params()?;
    let session = call.session()?;
    let document = call.document_on(side, &session)?;
    let feedback = session.on_display(&document, side)?;
    let markers = document.pairs().map(|(marker, comment)| MarkerSpans {
        id: &comment.id,
        spans: &marker.spans,
    });
    let scores = feedback.scores.iter().map(|scored| ScoredLines {
        line: scored.line,
        end_line: scored.end_line,
        score: scored.score,
    });
    let unresolved = feedback.comments.iter().filter(|it| it.is_unresolved());
    encode(Answer {
        location: call.location(&session),
        unresolved: unresolved.count(),
        comments: feedback.comments.into_iter().map(Shown::from).collect(),
        markers: markers.collect(),
        scores: scores.collect(),
    })
}

fn comments_at(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        side: Side,
        line: Line,
        giving: Option<Status>,
    }
    let Params { side, line, giving } = call.params()?;
    let session = call.session()?;
    let document = call.document_on(side, &session)?;
    let comments = session.comments_at(&document, (side, line), giving)?;
    encode(Vec::from_iter(comments.into_iter().map(Shown::from)))
}

/// What the summary shows.
fn list(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        #[serde(default)]
        is_after_save: bool,
    }
    let Params { is_after_save } = call.params()?;
    view(call, call.session_for_view(is_after_save)?, Shown::from)
}

fn view<C: Serialize>(call: &Call, session: Session, present: fn(Comment) -> C) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        #[serde(flatten)]
        query: ViewQuery,
        #[serde(default)]
        rescan: bool,
    }
    #[derive(Serialize)]
    struct Answer<C> {
        location: Location,
        scope: Scope,
        groups: Vec<Group>,
        comments: Vec<C>,
        total: usize,
        dashboard: Option<Dashboard>,
        notes: Vec<String>,
    }
    let Params { query, rescan } = call.params()?;
    let view = session.view(&query, &call.editor(&session, rescan))?;
    encode(Answer {
        location: call.location(&session),
        scope: view.scope,
        groups: view.listing.groups,
        comments: view.listing.comments.into_iter().map(present).collect(),
        total: view.total,
        dashboard: view.dashboard,
        notes: view.notes,
    })
}

fn next(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        query: ViewQuery,
        side: Side,
        line: u32,
        direction: Direction,
    }
    #[derive(Serialize)]
    struct Answer {
        location: Location,
        comment: Option<Shown>,
    }
    let params: Params = call.params()?;
    let session = call.session()?;
    let editor = call.editor(&session, false);
    let from = (params.side, params.line);
    let comment = session.next(&params.query, &editor, from, params.direction)?;
    encode(Answer {
        location: call.location(&session),
        comment: comment.map(Shown::from),
    })
}

fn show(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        id: CommentId,
        kind: Kind,
    }
    #[derive(Serialize)]
    struct Answer {
        location: Location,
        comment: Shown,
        was: Option<String>,
        excerpts: Vec<Excerpt>,
        note: Option<String>,
        digests: Vec<String>,
    }
    let Params { id, kind } = call.params()?;
    let session = call.session()?;
    let shown = match kind {
        Kind::Marker => {
            // A marker that went with its file can still be shown.
            let gone = |_| Document::empty(call.path(&session).ok());
            session.show_marker(&call.document(&session).unwrap_or_else(gone), &id)?
        }
        Kind::Annotation => session.show_annotation(&id)?,
    };
    encode(Answer {
        location: call.location(&session),
        comment: shown.detail.comment.into(),
        was: shown.detail.was,
        excerpts: shown.detail.excerpts,
        note: shown.detail.note,
        digests: shown.digests,
    })
}

fn verify(call: &Call) -> Result<Value> {
    #[derive(Serialize)]
    struct Answer {
        location: Location,
        round: u32,
        answers: Vec<Shown>,
        changes: Vec<ChangeStop>,
    }
    let session = call.session()?;
    let stops = session.verify()?;
    encode(Answer {
        location: call.location(&session),
        round: stops.round,
        answers: stops.answers.into_iter().map(Shown::from).collect(),
        changes: stops.changes,
    })
}

fn show_change(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        path: RelPath,
        digest: String,
    }
    let Params { path, digest } = call.params()?;
    encode(call.session()?.show_change(&path, &digest)?)
}

fn default_tags(_: &Call) -> Result<Value> {
    #[derive(Default, Serialize)]
    struct Answer {
        category: Category,
        severity: Severity,
    }
    encode(Answer::default())
}

/// Answers with the text, unless it is written to `file`.
fn export(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum ExportFormat {
        Json,
        Prompt,
    }
    #[derive(Deserialize)]
    struct Params {
        format: ExportFormat,
        file: Option<ByteBuf>,
    }
    let Params { format, file } = call.params()?;
    let session = call.session_for_export()?;
    let text = match format {
        ExportFormat::Json => {
            serde_json::to_string_pretty(&Export::new(&session.overview()?))? + "\n"
        }
        ExportFormat::Prompt => session.prompt(None)?,
    };
    let Some(file) = file else {
        return encode(text);
    };
    let file = as_path(&file);
    write_atomically(file, text.as_bytes(), None)
        .with_context(|| format!("cannot write {}", file.display()))?;
    encode(())
}

fn changes(call: &Call) -> Result<Value> {
    #[derive(Serialize)]
    struct Answer {
        location: Location,
        changes: Vec<ChangeRow>,
    }
    let session = call.session()?;
    encode(Answer {
        location: call.location(&session),
        changes: session.changes()?,
    })
}

/// The files to step through, and the earlier text of the call's own.
fn compare(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        since: String,
    }
    #[derive(Serialize)]
    struct Answer<'a> {
        location: Location,
        files: Vec<RelPath>,
        unshown: Vec<RelPath>,
        lines: Vec<&'a Bytes>,
        /// Why there are no lines, if they are not at hand.
        missing: Option<String>,
        is_deleted: bool,
        note: Option<String>,
        is_utf8: bool,
        digest: String,
    }
    let Params { since } = call.params()?;
    let session = call.session()?;
    let location = call.location(&session);
    let earlier = session.earlier_text(&since.parse::<Since>()?, location.path.as_ref())?;
    let missing = earlier.text.as_ref().err();
    let missing = missing.map(|why| format!("the old text {why}"));
    let text = earlier.text.unwrap_or_default();
    // Where line ends are mixed, Neovim shows each carriage return, so the old lines keep theirs.
    let lines = if earlier.has_mixed_line_ends {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
        Vec::from_iter(
            text.lines_with_terminator()
                .map(|it| it.strip_suffix(b"\n").unwrap_or(it)),
        )
    } else {
        Lines::new(&text).as_slice().to_vec()
    };
    let digest = blake3::hash(&bstr::join("\n", &lines)).to_string();
    encode(Answer {
        location,
        files: earlier.files,
        unshown: earlier.unshown,
        lines: lines.into_iter().map(Bytes::new).collect(),
        missing,
        is_deleted: earlier.is_deleted,
        note: earlier.note,
        is_utf8: text.is_utf8(),
        digest,
    })
}

/// Files were saved or changed on disk.
fn reread(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        names: Vec<ByteBuf>,
    }
    let Params { names } = call.params()?;
    let workspace = call.workspace()?;
    for name in &names {
        if let Ok(path) = workspace.file(as_path(name)) {
            call.rescan(&workspace, &path);
        }
    }
    encode(())
}

impl From<Comment> for Shown {
    fn from(comment: Comment) -> Shown {
        let parts = parts(&comment);
        Shown {
            brief: parts.is_some().then(|| brief(&comment).into()),
            parts,
            state: state(&comment),
            is_removed: comment.is_removed,
            // No view shows it, and it can be long.
            comment: Comment {
                quote: None,
                ..comment
            },
        }
    }
}

impl From<Comment> for QuickfixEntry {
    fn from(comment: Comment) -> QuickfixEntry {
        QuickfixEntry {
            text: headline(&comment),
            id: comment.id,
            path: comment.path,
            line: comment.line,
            end_line: comment.end_line,
            column: comment.column,
            severity: comment.severity,
        }
    }
}
