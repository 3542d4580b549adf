//! `revert`: taking a hunk back, in the editor's buffer.

use std::ops::Range;
use std::rc::Rc;

use anyhow::{Context as _, Result, bail, ensure};
use bstr::ByteSlice;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::comments::markers::Document;
use crate::comments::markers::editing::{self, Surface};
use crate::comments::markers::in_editor::{self, EditMade};
use crate::compare::{self, FileDiff, Hunk};
use crate::model::{Audience, ChangeKind, Line, LineRange, Lines, RelPath, Side};
use crate::reading::{Reading, Tab, since};
use crate::review::context::Context;
use crate::review::request::{Effect, Files, Request};
use crate::review::{current, writing};
use crate::store::RevertedHunk;
use crate::workspace::Buffer;

/// Reverts the hunks on some lines, which are on `side` of the diff from `since` to the work tree.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Revert {
    since: String,
    /// The reading tab, if its diff is meant. That still displays the hunks that were marked in it.
    tab: Option<Tab>,
    side: Side,
    line: Line,
    end_line: Line,
}

#[derive(Serialize, JsonSchema)]
pub struct Reverted {
    #[serde(flatten)]
    edit: EditMade,
    /// Where the hunks were before the edit. For a deletion that is its neighbour, and a file that
    /// had no lines has none.
    line: Option<Line>,
    end_line: Option<Line>,
    /// How many lines were taken out, and how many put back.
    removed: usize,
    restored: usize,
    /// Whether all of an added file went, so that the file is to go too.
    deletes_file: bool,
}

impl Request for Revert {
    const NAME: &'static str = "revert";
    const AUDIENCE: Audience = Audience::Reviewer;
    const EFFECT: Effect = Effect::Writes;
    const FILES: Files = Files::AsDisplayed;
    type Answer = Reverted;

    fn answer(self, context: &Context) -> Result<Reverted> {
        let Surface::Buffer(Some(path), buffer) = in_editor::surface(context)? else {
            bail!("a hunk is reverted in its file's buffer");
        };
        let file = self.diff_of(context, &path)?;
        let file = file.with_context(|| format!("{path} has not changed"))?;
        ensure!(
            file.file.path == path,
            "{path} was renamed to {}",
            file.file.path
        );
        if let Some(why) = file.why_no_hunks() {
            bail!(why);
        }
        let rows = rows_of_hunks(&file, &self).context("there is no hunk here")?;

        // A marker is a comment, so it stays while the code around it goes.
        let code = FileDiff::ignoring_markers(&path, file.old.clone(), file.new.clone());
        let mut hunks: Vec<_> = code.hunks.iter().collect();
        hunks.retain(|hunk| compare::touches(&hunk.new, &rows));
        let (Some(first), Some(last)) = (hunks.first(), hunks.last()) else {
            bail!("only markers have changed here");
        };
        let text = without(&hunks, &code, &buffer);
        ensure!(
            text != *buffer.text || code.new.is_none(),
            "only the line ends or the byte order mark differ here, and those are the buffer's options"
        );
        let document = Document::of_buffer(Some(path.clone()), &buffer);
        ensure!(
            crate::markers::parse(&text, document.language).len() >= document.markers.len(),
            "a marker would go with this hunk; move or delete it first"
        );
        let end = Line::from_row(last.new.end.saturating_sub(1)).max(code.line_of(last));
        remember(context, &code, &hunks)?;
        let had_lines = !code.new_text.is_empty();
        Ok(Reverted {
            deletes_file: file.file.kind == ChangeKind::Added && text.is_empty(),
            edit: EditMade::new(
                context,
                editing::in_buffer(context, document, &buffer, text)?,
            ),
            line: had_lines.then(|| code.line_of(first)),
            end_line: had_lines.then_some(end),
            removed: hunks.iter().map(|hunk| hunk.new.len()).sum(),
            restored: hunks.iter().map(|hunk| hunk.old.len()).sum(),
        })
    }
}

impl Revert {
    fn diff_of(&self, context: &Context, path: &RelPath) -> Result<Option<Rc<FileDiff>>> {
        let Some(tab) = &self.tab else {
            let diff = since::between(context, &self.since.parse()?, None)?;
            return Ok(diff.load(path)?.map(Rc::new));
        };
        let review = current::open(context)?;
        let reading = Reading::new(&review, &tab.comparison()?, &tab.memory(context))?;
        let mut found = None;
        reading.for_each(&[path], |displayed| found = Some(displayed.diff))?;
        Ok(found)
    }
}

/// The brief says so if one of these hunks comes back.
fn remember(context: &Context, file: &FileDiff, hunks: &[&Hunk]) -> Result<()> {
    let new_lines = Vec::from_iter(file.new_text.lines_with_terminator());
    let path = &file.file.path;
    let reverted = Vec::from_iter(hunks.iter().map(|hunk| RevertedHunk {
        path: path.clone(),
        deleted: bstr::concat(file.removed_lines(hunk)),
        added: new_lines[hunk.new.clone()].concat(),
    }));
    writing::write(context, |review| {
        review.writer.add_revert(review.id, path, &reverted)
    })
}

/// The reviewer has undone the file's last revert, so its hunks are back by their own choice.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ForgetRevert {}

impl Request for ForgetRevert {
    const NAME: &'static str = "forget_revert";
    const EFFECT: Effect = Effect::Writes;
    type Answer = ();

    fn answer(self, context: &Context) -> Result<()> {
        // An accept may have closed the review since, and a write would begin another.
        if current::open(context)?.record.is_none() {
            return Ok(());
        }
        let path = context.file()?;
        writing::write(context, |review| {
            review.writer.remove_last_revert(review.id, &path)
        })
    }
}

/// The new side's rows from the first hunk that is meant to the last.
fn rows_of_hunks(file: &FileDiff, at: &Revert) -> Option<Range<usize>> {
    let rows = LineRange::new(at.line, at.end_line).rows();
    let mut touched = file.hunks.iter().filter(|hunk| match at.side {
        // A deleted file's buffer may still have lines, and the cursor may be on any of them.
        Side::New => file.new.is_none() || compare::touches(&hunk.new, &rows),
        Side::Old => compare::touches(&hunk.old, &rows),
    });
    let first = touched.next()?;
    // One line can lie between two deletions, and then means the one above it.
    let last = touched.next_back().filter(|_| rows.len() > 1);
    Some(first.new.start..last.unwrap_or(first).new.end)
}

/// The buffer's text with each hunk's old lines in place of its new ones.
fn without(hunks: &[&Hunk], file: &FileDiff, buffer: &Buffer) -> Vec<u8> {
    let old = old_lines_for(buffer, file);
    let mut lines: Vec<&[u8]> = Vec::new();
    // The one line of an empty buffer is not in the diff.
    if !file.new_text.is_empty() {
        let text = buffer.text.strip_suffix(b"\n").unwrap_or(&buffer.text);
        lines.extend(text.split_str("\n"));
    }
    for hunk in hunks.iter().rev() {
        let restored = old.iter().take(hunk.old.end).skip(hunk.old.start);
        let rows = hunk.new.start.min(lines.len())..hunk.new.end.min(lines.len());
        lines.splice(rows, restored.map(Vec::as_slice));
    }
    let with_ends = lines.into_iter().flat_map(|line| [line, b"\n"]);
    with_ends.flatten().copied().collect()
}

/// The old lines as the buffer must hold them, so that saving it gives their bytes back.
fn old_lines_for(buffer: &Buffer, file: &FileDiff) -> Vec<Vec<u8>> {
    // Version control may compare in UTF-8 a file that it checks out in another encoding.
    let is_decoded = file.old_text.is_utf8() && file.new_text.is_utf8();
    let ends = Vec::from_iter(file.old_text.lines_with_terminator());
    let mut lines = Vec::new();
    for (line, with_end) in Lines::new(&file.old_text).as_slice().iter().zip(ends) {
        let mut line = if is_decoded {
            line.to_vec()
        } else {
            buffer.layout.decode(line).into_owned()
        };
        // Unless Neovim writes a carriage return after every line, one is part of its line.
        if with_end.ends_with(b"\r\n") && !buffer.layout.crlf {
            line.push(b'\r');
        }
        lines.push(line);
    }
    lines
}
