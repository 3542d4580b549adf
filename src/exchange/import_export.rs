//! `import`, for a review's export: its annotations, replies and scores join this review.

use std::collections::{HashMap, HashSet};

use anyhow::{Context as _, Result, bail, ensure};
use bstr::ByteSlice;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::findings::FindingsQuery;
use crate::comments::anchoring::{self, ResolvedTarget};
use crate::comments::{quotes, reopen};
use crate::findings::json::{self, Entries};
use crate::model::{
    self, Category, Charset, Code, Comment, CommentId, Kind, LineRange, RelPath, Scored, Side,
    Status,
};
use crate::review::context::Context;
use crate::review::input::checked_text;
use crate::review::writing::{self, Writing};
use crate::store::{Anchor, Annotation, ScoreRecord, Store};
use crate::summary::EXPORT_VERSION;

const MAX_ID_BYTES: usize = 64;

const NANOSECOND_DIGITS: usize = 9;

/// What was new in an export.
#[derive(Default)]
pub struct ImportedExport {
    pub annotations: usize,
    pub replies: usize,
    pub scores: usize,
    /// Annotations that were here already, and that the export has since reopened.
    pub reopened: usize,
    /// The same, for those that it has made more severe.
    pub raised: usize,
    /// Markers are left out: they travel in the files.
    pub markers: usize,
}

/// The entries are decoded one by one, so that an error can name the one at fault.
#[derive(Deserialize)]
struct ImportFile<'a> {
    version: u32,
    #[serde(borrow)]
    comments: Entries<'a>,
    #[serde(borrow)]
    scores: Entries<'a>,
}

#[derive(Deserialize)]
struct EntryId<'a> {
    #[serde(borrow)]
    id: &'a RawValue,
}

/// Where an entry was in the workspace that exported it.
struct Exported<'a> {
    path: Option<&'a RelPath>,
    side: Side,
    lines: Option<ExportedLines<'a>>,
    round: Option<u32>,
    created_at: Option<&'a String>,
}

struct ExportedLines<'a> {
    quote: &'a str,
    /// What their file was in.
    charset: Charset,
    /// Where they were last seen.
    range: LineRange,
    code: Code,
}

/// Adds the annotations, replies and scores that the review lacks: all of them, or none.
pub fn import(context: &Context, json: &str, query: &FindingsQuery) -> Result<ImportedExport> {
    let unknown = "this is not an export, nor a report in SARIF, rdjson or rdjsonl";
    let file: ImportFile = serde_json::from_str(json).context(unknown)?;
    context.ensure_may_review("import an export, which has others' comments and scores")?;
    ensure!(
        !query.only_changed_lines,
        "an export is imported whole; only a tool's findings can be kept to the changed lines"
    );
    ensure!(
        file.version <= EXPORT_VERSION,
        "the export has version {}; update to read it",
        file.version
    );
    let mut comments: Vec<Comment> = entries("comments", &file.comments, check_comment)?;
    let mut scores: Vec<Scored> = entries("scores", &file.scores, check_score)?;
    let markers = comments.extract_if(.., |it| it.kind == Kind::Marker);
    let mut imported = ImportedExport {
        markers: markers.count(),
        ..ImportedExport::default()
    };
    scores.retain(|scored| scored.kind == Kind::Annotation);
    if comments.is_empty() && scores.is_empty() {
        return Ok(imported);
    }
    writing::write(context, |review| {
        for comment in comments {
            import_comment(review, comment, &mut imported)?;
        }
        let known = review.stored(Store::scores)?.into_iter();
        let known: HashSet<_> = known.map(|stored| stored.id).collect();
        for scored in scores.into_iter().filter(|it| !known.contains(&it.id)) {
            import_score(review, scored)?;
            imported.scores += 1;
        }
        Ok(imported)
    })
}

fn import_comment(review: &Writing, comment: Comment, imported: &mut ImportedExport) -> Result<()> {
    let writer = review.writer;
    let restored = writer.restore_annotation(review.id, Some(&comment.id))?;
    imported.annotations += usize::from(restored.is_some());
    if let Some(mut known) = writer.unfiltered_annotation(review.id, &comment.id)? {
        // An older store has a reply's time as it was given, and not in UTC.
        for reply in &mut known.replies {
            _ = check_time(&mut reply.created_at);
        }
        for reply in &comment.replies {
            if !known.replies.iter().any(|it| it.is_same(reply)) {
                writer.add_reply(review.id, &known.id, reply)?;
                imported.replies += 1;
            }
        }
        return catch_up(review, known, &comment, imported);
    }
    let lines = match (&comment.quote, comment.range()) {
        (Some(quote), Some(range)) => Some(ExportedLines {
            quote,
            charset: comment.encoding,
            range,
            code: comment.code.unwrap_or(Code::Unchanged),
        }),
        _ => None,
    };
    let exported = Exported {
        path: comment.path.as_ref(),
        side: comment.side.unwrap_or(Side::New),
        lines,
        round: comment.round,
        created_at: comment.created_at.as_ref(),
    };
    let annotation = Annotation {
        anchor: anchor_here(review, exported)?,
        id: comment.id,
        author: comment.author,
        text: comment.text,
        category: comment.category,
        severity: comment.severity,
        status: comment.status,
        changed_at: comment.changed_at,
        replies: comment.replies,
        snapshot: None,
        origin: comment.origin,
        is_private: comment.is_private,
        // An export does not say whether its author meant it to be published.
        needs_picking: true,
        is_answered: comment.is_answered && comment.category == Some(Category::Question),
    };
    imported.annotations += 1;
    imported.replies += annotation.replies.len();
    writer.add_annotation(review.id, &annotation)
}

/// Takes the export's status and severity, unless ours are newer. An export can only ask for more:
/// resolving and lowering are left to the reviewer here.
fn catch_up(
    review: &Writing,
    mut ours: Annotation,
    theirs: &Comment,
    imported: &mut ImportedExport,
) -> Result<()> {
    let time = |changed_at: &Option<String>| changed_at.as_deref().and_then(model::parse_time);
    if time(&theirs.changed_at) < time(&ours.changed_at) {
        return Ok(());
    }
    let is_worse = |severity| ours.severity.is_none_or(|known| severity < known);
    if theirs.severity.is_some_and(is_worse) {
        ours.severity = theirs.severity;
        review.writer.update_annotation(review.id, &ours)?;
        imported.raised += 1;
    }
    let is_reopened = match ours.status {
        Status::Open => false,
        Status::Addressed => theirs.status == Status::Open,
        Status::Resolved => theirs.is_unresolved(),
    };
    if is_reopened {
        reopen::annotation(review, ours, None)?;
        imported.reopened += 1;
    }
    Ok(())
}

fn import_score(review: &Writing, scored: Scored) -> Result<()> {
    let exported = Exported {
        path: Some(&scored.path),
        side: Side::New,
        lines: Some(ExportedLines {
            quote: &scored.quote,
            charset: Charset::UNDECLARED,
            range: scored.range(),
            code: Code::Unchanged,
        }),
        round: scored.round,
        created_at: scored.created_at.as_ref(),
    };
    let score = ScoreRecord {
        anchor: anchor_here(review, exported)?,
        id: scored.id,
        author: scored.author,
        score: scored.score,
    };
    review.writer.add_score(review.id, &score)
}

/// Finds the quoted lines in this workspace. The anchor keeps its time. It keeps its round too,
/// unless this review has not come that far.
fn anchor_here(review: &Writing, exported: Exported) -> Result<Anchor> {
    let mut target = ResolvedTarget {
        path: exported.path.cloned(),
        text: None,
        range: None,
        side: exported.side,
    };
    if let Some(path) = exported.path {
        target.text = anchoring::text_on(review, exported.side, path)?.ok();
    }
    let mut charset = Charset::UNDECLARED;
    if let (Some(lines), Some(path)) = (exported.lines, exported.path) {
        let text = target.text.unwrap_or_default();
        let declared_here = review.context.workspace.charset(path, &text);
        charset = lines.charset.of(&text).or(declared_here);
        let encoded = charset.encode(lines.quote).filter(|_| !text.is_utf8());
        let quote = encoded.as_deref().unwrap_or(lines.quote.as_bytes());
        let (text, range) = quotes::text_with(text, quote, lines.range, lines.code);
        charset = charset.of(&text);
        target.text = Some(text);
        target.range = Some(range);
    }
    let mut anchor = anchoring::anchor(review, &target)?;
    anchor.charset = charset.or(anchor.charset);
    if let Some(round) = exported.round {
        anchor.round = round.clamp(1, anchor.round);
    }
    if let Some(created_at) = exported.created_at {
        anchor.created_at.clone_from(created_at);
    }
    Ok(anchor)
}

fn entries<T: DeserializeOwned>(
    key: &str,
    values: &Entries,
    check: fn(&mut T) -> Result<()>,
) -> Result<Vec<T>> {
    let mut index_of_id = HashMap::new();
    let mut entries = Vec::new();
    for (index, value) in values.0.iter().enumerate() {
        let id = json::decode::<EntryId>(value).map_or("null", |entry| entry.id.get());
        let mut decode = || {
            let mut entry = json::decode(value)?;
            check(&mut entry)?;
            if let Some(twin) = index_of_id.insert(id, index) {
                bail!("its id is also that of {key}[{twin}]");
            }
            Ok(entry)
        };
        let whose = || format!("nothing was imported: {key}[{index}] (id {id})");
        entries.push(decode().with_context(whose)?);
    }
    Ok(entries)
}

fn check_comment(comment: &mut Comment) -> Result<()> {
    if comment.kind == Kind::Marker {
        return Ok(());
    }
    check_id(&comment.id)?;
    check_time(&mut comment.created_at)?;
    let is_time = |time: &str| model::parse_time(time).is_some();
    ensure!(
        comment.changed_at.as_deref().is_none_or(is_time),
        "its changed_at is not an RFC 3339 time in UTC"
    );
    checked_text("comment", &comment.text)?;
    for reply in &mut comment.replies {
        check_time(&mut reply.created_at).context("a reply is at fault")?;
        checked_text("reply", &reply.text)?;
    }
    if comment.line.is_some() {
        ensure!(comment.path.is_some(), "it has a line but no path");
        ensure!(comment.quote.is_some(), "it has a line but no quote");
    }
    let is_in_order = comment.end_line.is_none() || comment.line <= comment.end_line;
    ensure!(is_in_order, "its end_line is before its line");
    Ok(())
}

fn check_score(scored: &mut Scored) -> Result<()> {
    let is_in_order = scored.line <= scored.end_line;
    ensure!(is_in_order, "its end_line is before its line");
    check_id(&scored.id)?;
    check_time(&mut scored.created_at)
}

/// An id is typed into shells, so it may hold nothing that one would act on.
fn check_id(id: &CommentId) -> Result<()> {
    let id = id.as_str();
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let is_plain =
        id.starts_with(|c: char| c.is_ascii_alphanumeric()) && id.chars().all(is_allowed);
    ensure!(
        is_plain && id.len() <= MAX_ID_BYTES,
        "an id is 1 to {MAX_ID_BYTES} letters, digits, dashes and underscores"
    );
    Ok(())
}

/// Takes any RFC 3339 time, and leaves it in UTC.
fn check_time(time: &mut Option<String>) -> Result<()> {
    if let Some(time) = time {
        *time = in_utc(time).context("its created_at is not an RFC 3339 time")?;
    }
    Ok(())
}

fn in_utc(time: &str) -> Result<String> {
    let mut time = time.to_owned();
    // RFC 3339 allows a fraction of any length, and the parser only nanoseconds.
    if let Some((whole, fraction)) = time.split_once('.') {
        let start = whole.len() + 1;
        let digits = fraction.bytes().take_while(u8::is_ascii_digit).count();
        let kept = digits.min(NANOSECOND_DIGITS);
        time.replace_range(start + kept..start + digits, "");
    }
    Ok(time.parse::<jiff::Timestamp>()?.to_string())
}
