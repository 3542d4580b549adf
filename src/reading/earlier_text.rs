//! What the diff pane shows beside a file: its earlier text, and the files to step through.

use anyhow::Result;
use bstr::ByteSlice;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::order::{self, Order};
use super::since;
use crate::compare;
use crate::model::{
    Audience, ByteString, ChangeKind, Digest, Lines, NoText, RelPath, Side, Text, without_bom,
};
use crate::review::context::Context;
use crate::review::location::Location;
use crate::review::request::{Files, Request};

/// Outside a file, only the two lists of files are filled in.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetEarlierText {
    since: String,
    /// Only a caller that steps through the files need wait for the order of reading.
    order: Option<Order>,
}

#[derive(Serialize, JsonSchema)]
pub struct EarlierText {
    location: Location,
    /// The files to step through, in the order of reading.
    files: Vec<RelPath>,
    /// The changed links and submodules, which no window can show.
    unshown: Vec<RelPath>,
    /// The old text of the file that the user is in. A new file has an empty one.
    lines: Vec<ByteString>,
    /// Why there are no lines, if they are not at hand.
    missing: Option<String>,
    /// Whether that file is gone from the work tree, although a buffer may still have it.
    is_deleted: bool,
    /// What changed in that file that its lines do not show.
    note: Option<String>,
    /// If not, the lines are in the file's own encoding.
    is_utf8: bool,
    digest: Digest,
}

impl Request for GetEarlierText {
    const NAME: &'static str = "compare";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::WithUnsaved;
    type Answer = EarlierText;

    fn answer(self, context: &Context) -> Result<EarlierText> {
        let diff = since::between(context, &self.since.parse()?, None)?;
        let ordered = order::in_diff(context, &diff, self.order.unwrap_or(Order::Path))?;
        let paths = ordered.into_iter().map(|(_, path)| path.clone());
        let (files, unshown) = paths.partition(|path| context.workspace.can_open(path));
        let mut answer = EarlierText {
            location: Location::of(context),
            files,
            unshown,
            lines: Vec::new(),
            missing: None,
            is_deleted: false,
            note: None,
            is_utf8: true,
            digest: Digest::default(),
        };
        let Ok(path) = &context.file() else {
            return Ok(answer);
        };

        let text = diff.text(Side::Old, path)?.unwrap_or_else(|why| {
            if !matches!(why, NoText::Missing | NoText::NotAFile) {
                answer.missing = Some(format!("the old text {why}"));
            }
            Text::default()
        });
        let now = context.workspace.text(path);
        let lines = lines_of(
            &text,
            now.is_ok_and(|now| compare::line_ends(&now) == Some("mixed")),
        );
        answer.digest = Digest(blake3::hash(&bstr::join("\n", &lines)).to_string());
        answer.lines = lines.into_iter().map(ByteString::from).collect();
        answer.is_utf8 = text.is_utf8();
        answer.note = diff.load(path)?.and_then(|file| file.note());
        answer.is_deleted = diff.file(path).is_some_and(|file| {
            file.old_path == *path && matches!(file.kind, ChangeKind::Deleted | ChangeKind::Renamed)
        });
        Ok(answer)
    }
}

/// Where line ends are mixed, Neovim shows each carriage return, so the old lines keep theirs.
fn lines_of(text: &[u8], has_mixed_line_ends: bool) -> Vec<&[u8]> {
    if !has_mixed_line_ends {
        return Lines::new(text).as_slice().to_vec();
    }
    let lines = without_bom(text).lines_with_terminator();
    lines
        .map(|it| it.strip_suffix(b"\n").unwrap_or(it))
        .collect()
}
