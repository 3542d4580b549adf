//! What the diff pane shows beside a file: its earlier text, and the files to step through.

use anyhow::Result;

use super::in_reading_order;
use super::since::{self, Since};
use crate::compare;
use crate::model::{ChangeKind, NoText, RelPath, Side, Text};
use crate::review::context::Context;

pub struct EarlierText {
    /// The files to step through, in the order of reading.
    pub files: Vec<RelPath>,
    /// The changed links and submodules, which no window can show.
    pub unshown: Vec<RelPath>,
    /// The old text of the file that was asked about. A new file has an empty one.
    pub text: Result<Text, NoText>,
    /// Whether that file is gone from the work tree, although a buffer may still have it.
    pub is_deleted: bool,
    /// What changed in that file that its lines do not show.
    pub note: Option<String>,
    /// Whether that file has both kinds of line end now.
    pub has_mixed_line_ends: bool,
}

/// With no `path`, only the two lists of files are filled in.
pub fn earlier_text(
    context: &Context,
    since: &Since,
    path: Option<&RelPath>,
) -> Result<EarlierText> {
    let diff = since::between(context, since, None)?;
    let paths: Vec<_> = diff.files().iter().map(|file| &file.path).collect();
    let ordered = in_reading_order(since::vcs_of(context)?, &paths)?;
    let paths = ordered.into_iter().map(|(_, path)| path.clone());
    let (files, unshown) = paths.partition(|path| context.workspace.can_open(path));
    let Some(path) = path else {
        return Ok(EarlierText {
            files,
            unshown,
            text: Ok(Text::default()),
            is_deleted: false,
            note: None,
            has_mixed_line_ends: false,
        });
    };

    let text = match diff.text(Side::Old, path)? {
        Err(NoText::Missing | NoText::NotAFile) => Ok(Text::default()),
        text => text,
    };
    let is_deleted = diff.file(path).is_some_and(|file| {
        file.old_path == *path && matches!(file.kind, ChangeKind::Deleted | ChangeKind::Renamed)
    });
    let note = diff.load(path)?.and_then(|file| file.note());
    let now = context.workspace.text(path);
    Ok(EarlierText {
        files,
        unshown,
        text,
        is_deleted,
        note,
        has_mixed_line_ends: now.is_ok_and(|text| compare::line_ends(&text) == Some("mixed")),
    })
}
