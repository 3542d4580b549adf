//! Words for the changes that hunks cannot show, so that none is hidden.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use crate::model::{BOM, ChangeKind, Content, FolderListing, Mode, NoText, Text};

/// A folder's note names no more files than this.
const MAX_NAMED_FILES: usize = 3;

/// Empty where the hunks say it all. A side is `None` if the file is not there.
pub fn describe(old: Option<&Content>, new: Option<&Content>, kind: ChangeKind) -> Vec<String> {
    let mut notes = Vec::new();
    let is_special = |side: Option<&Content>| side.is_some_and(|content| !content.mode.is_file());
    if is_special(old) || is_special(new) {
        notes.push(of_special(old, new));
    } else {
        notes.extend(of_mode(old, new));
    }
    match (old, new) {
        (Some(old), Some(new)) if old.is_same(new) => notes.push(of_same(kind).into()),
        // Only the mode changed, which is noted above.
        (Some(old), Some(new)) if old.hash().is_some() && old.hash() == new.hash() => {}
        _ => {
            let file = |content: &&Content| content.mode.is_file();
            notes.extend(of_files(old.filter(file), new.filter(file)));
        }
    }
    notes
}

/// Why a file is listed although its two sides are the same.
fn of_same(kind: ChangeKind) -> &'static str {
    match kind {
        ChangeKind::Renamed => "only renamed",
        // An added file has an old side only when its markers were copied there, to exempt them.
        ChangeKind::Added => "new file with only markers",
        _ => "nothing changed that a commit would record",
    }
}

/// For a link, a submodule or a folder on either side.
fn of_special(old: Option<&Content>, new: Option<&Content>) -> String {
    let what = match (old.map(special_name), new.map(special_name)) {
        (Some(old), Some(new)) if old == new => new,
        (Some(old), Some(new)) => format!("{old} became {new}"),
        (Some(old), None) => format!("deleted {old}"),
        (None, new) => format!("new {}", new.unwrap_or_default()),
    };
    let (old_files, new_files) = (listed_files(old), listed_files(new));
    let differing = old_files.symmetric_difference(&new_files);
    let mut names = BTreeSet::from_iter(differing.map(|(name, _)| name.as_str()));
    // A row that stands for a single file lists that file with no name.
    names.remove("");
    let named = Vec::from_iter(names.iter().copied().take(MAX_NAMED_FILES)).join(", ");
    match names.len().saturating_sub(MAX_NAMED_FILES) {
        _ if names.is_empty() || new.is_none() => what,
        0 => format!("{what}, with changes to {named}"),
        more => format!("{what}, with changes to {named} and {more} more"),
    }
}

fn special_name(content: &Content) -> String {
    let bytes = content.bytes.clone().unwrap_or_default();
    match content.mode {
        Mode::Link => format!("link to {}", bytes.as_bstr()),
        Mode::Submodule => format!("submodule at {:.7}", FolderListing::of(content).title),
        Mode::Folder => FolderListing::of(content).title,
        Mode::File | Mode::Executable => "file".into(),
    }
}

fn listed_files(side: Option<&Content>) -> BTreeSet<(String, String)> {
    let folder = side.filter(|it| matches!(it.mode, Mode::Submodule | Mode::Folder));
    let files = folder.map(|it| FolderListing::of(it).files);
    files.into_iter().flatten().collect()
}

fn of_mode(old: Option<&Content>, new: Option<&Content>) -> Option<String> {
    let note = match (old.map(|old| old.mode), new?.mode) {
        (Some(Mode::File), Mode::Executable) => "mode changed to executable",
        (Some(Mode::Executable), Mode::File) => "mode changed to not executable",
        (None, Mode::Executable) => "mode is executable",
        _ => return None,
    };
    Some(note.into())
}

fn of_files(old: Option<&Content>, new: Option<&Content>) -> Vec<String> {
    let (old_text, new_text) = (old.map(Content::text), new.map(Content::text));
    let note = match (&old_text, &new_text) {
        (None, None) => return Vec::new(),
        (_, Some(Err(NoText::Binary))) | (Some(Err(NoText::Binary)), None) => "binary file".into(),
        (_, Some(Err(why))) => format!("the new text {why}"),
        (Some(Err(why)), _) => format!("the old text {why}"),
        (None, Some(Ok(text))) if text.is_empty() => "new empty file".into(),
        (Some(Ok(text)), None) if text.is_empty() => "empty file deleted".into(),
        (None, Some(Ok(text))) if lacks_last_line_end(text) => {
            "no line end on the last line".into()
        }
        (Some(Ok(old)), Some(Ok(new))) => return of_invisible(old, new),
        _ => return Vec::new(),
    };
    vec![note]
}

/// What makes lines differ although they look the same.
fn of_invisible(old: &Text, new: &Text) -> Vec<String> {
    let mut notes = Vec::new();
    if old == new {
        notes.push("only the encoding changed".into());
    }
    if let (Some(old), Some(new)) = (line_ends(old), line_ends(new))
        && old != new
    {
        notes.push(format!("line ends changed from {old} to {new}"));
    }
    match (old.starts_with(BOM), new.starts_with(BOM)) {
        (false, true) => notes.push("byte order mark added".into()),
        (true, false) => notes.push("byte order mark removed".into()),
        _ => {}
    }
    match (lacks_last_line_end(old), lacks_last_line_end(new)) {
        (false, true) => notes.push("no line end on the last line".into()),
        (true, false) if !new.is_empty() => notes.push("line end added to the last line".into()),
        _ => {}
    }
    notes
}

/// `None` for a text with no line end at all.
pub fn line_ends(text: &[u8]) -> Option<&'static str> {
    let all = memchr::memchr_iter(b'\n', text).count();
    if all == 0 {
        return None;
    }
    match text.find_iter("\r\n").count() {
        0 => Some("LF"),
        crlf if crlf == all => Some("CRLF"),
        _ => Some("mixed"),
    }
}

fn lacks_last_line_end(text: &[u8]) -> bool {
    text.last().is_some_and(|&byte| byte != b'\n')
}
