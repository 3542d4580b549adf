//! A file's diff as a patch that `git apply` takes.

use std::io::Write;

use anyhow::Result;

use super::file_diff::FileDiff;
use super::hunks::{self, DiffLine, Sign};
use crate::model::{Codec, Content, FolderListing, Mode, NoText, RelPath, Text, is_binary};
use crate::vcs::Storage;

const CONTEXT: usize = 3;

/// Zlib's default.
const COMPRESSION_LEVEL: u8 = 6;

/// A line of a binary patch states its length with one of the 52 letters.
const BYTES_PER_LINE: usize = 52;

/// One side of a file's patch.
struct PatchSide<'a> {
    path: &'a RelPath,
    /// `None` where there is no file.
    mode: Option<Mode>,
    bytes: Text,
}

/// The inner error says why the file can have no patch.
pub fn patch(diff: &FileDiff, vcs: &dyn Storage) -> Result<Result<Vec<u8>, NoText>> {
    // A patch leads to the work tree, where this file has not changed.
    if diff.file.shown_version().is_some() {
        return Ok(Ok(Vec::new()));
    }
    let old = PatchSide::new(&diff.file.old_path, diff.old.as_ref());
    let new = PatchSide::new(&diff.file.path, diff.new.as_ref());
    let (old, new) = match (old, new) {
        (Ok(old), Ok(new)) => (old, new),
        (Err(why), _) | (_, Err(why)) => return Ok(Err(why)),
    };
    let changes_type = match (old.mode, new.mode) {
        (Some(old), Some(new)) => old != new && !(old.is_file() && new.is_file()),
        _ => false,
    };
    let mut patch = Vec::new();
    let out = &mut patch;
    if changes_type {
        // To git, a file that becomes a link is a deletion and an addition.
        write_file(out, &old, &PatchSide::absent(old.path), diff, vcs)?;
        write_file(out, &PatchSide::absent(new.path), &new, diff, vcs)?;
    } else {
        write_file(out, &old, &new, diff, vcs)?;
    }
    Ok(Ok(patch))
}

impl FileDiff {
    /// After some hunks were dropped, the diff that has only the rest. A file whose lines are not
    /// its bytes, as in UTF-16, cannot be changed in part, and keeps all its changes.
    pub fn as_its_hunks(&self) -> FileDiff {
        let mut new = self.new.clone();
        if let (Some(old), Some(new)) = (&self.old, &mut new)
            && old.bytes.as_ref().is_ok_and(|it| *it == self.old_text)
            && new.bytes.as_ref().is_ok_and(|it| *it == self.new_text)
        {
            let text = hunks::apply_hunks(&self.old_text, &self.new_text, self.hunks.iter());
            *new = Content::new(new.mode, text);
        }
        FileDiff::new(self.file.clone(), self.old.clone(), new)
    }
}

impl<'a> PatchSide<'a> {
    fn new(path: &'a RelPath, content: Option<&Content>) -> Result<PatchSide<'a>, NoText> {
        let Some(content) = content else {
            return Ok(PatchSide::absent(path));
        };
        let bytes = match content.mode {
            Mode::Folder => return Err(NoText::NotAFile),
            Mode::Submodule => {
                let commit = FolderListing::of(content).title;
                format!("Subproject commit {commit}\n").into_bytes().into()
            }
            _ => content.bytes.clone()?,
        };
        let mode = Some(content.mode);
        Ok(PatchSide { path, mode, bytes })
    }

    fn absent(path: &'a RelPath) -> PatchSide<'a> {
        PatchSide {
            path,
            mode: None,
            bytes: Text::default(),
        }
    }

    fn is_binary(&self) -> bool {
        is_binary(&self.bytes) || Codec::of_bom(&self.bytes).is_some()
    }

    /// The file's name on a `---` or `+++` line. As in git, a tab follows a name that has spaces.
    fn label(&self, prefix: &str) -> String {
        let name = quoted(prefix, self.path);
        match self.mode {
            None => "/dev/null".into(),
            Some(_) if name.contains(' ') => name + "\t",
            Some(_) => name,
        }
    }
}

fn write_file(
    out: &mut Vec<u8>,
    old: &PatchSide,
    new: &PatchSide,
    diff: &FileDiff,
    vcs: &dyn Storage,
) -> Result<()> {
    if old.mode == new.mode && old.path == new.path && old.bytes == new.bytes {
        return Ok(());
    }
    write_header(out, old, new)?;
    if old.bytes == new.bytes {
        return Ok(());
    }
    if old.is_binary() || new.is_binary() {
        return write_binary(out, old, new, vcs);
    }
    writeln!(out, "--- {}\n+++ {}", old.label("a/"), new.label("b/"))?;
    // A link and a submodule have no lines in a diff, but do in a patch.
    let hunks = if diff.old_text == old.bytes && diff.new_text == new.bytes {
        diff.hunks.clone()
    } else {
        hunks::exact_hunks(&old.bytes, &new.bytes)
    };
    for passage in hunks::passages(&old.bytes, &new.bytes, &hunks, CONTEXT) {
        write_passage(out, &passage)?;
    }
    Ok(())
}

fn write_header(out: &mut Vec<u8>, old: &PatchSide, new: &PatchSide) -> Result<()> {
    let (from, to) = (quoted("a/", old.path), quoted("b/", new.path));
    writeln!(out, "diff --git {from} {to}")?;
    match (old.mode.map(octal), new.mode.map(octal)) {
        (None, Some(mode)) => writeln!(out, "new file mode {mode}")?,
        (Some(mode), None) => writeln!(out, "deleted file mode {mode}")?,
        (Some(old), Some(new)) if old != new => writeln!(out, "old mode {old}\nnew mode {new}")?,
        // Git takes a patch that states no mode to be about a regular file.
        (Some(mode), _) if !old.mode.is_some_and(Mode::is_file) => {
            writeln!(out, "index 0000000..0000000 {mode}")?;
        }
        _ => {}
    }
    if old.path != new.path {
        writeln!(out, "rename from {}", quoted("", old.path))?;
        writeln!(out, "rename to {}", quoted("", new.path))?;
    }
    Ok(())
}

fn write_passage(out: &mut Vec<u8>, passage: &[DiffLine]) -> Result<()> {
    let span = |first_row: usize, left_out: Sign| {
        let count = passage.iter().filter(|line| line.sign != left_out).count();
        match count {
            // A side with no lines is numbered by the line before it.
            0 => format!("{first_row},0"),
            1 => format!("{}", first_row + 1),
            _ => format!("{},{count}", first_row + 1),
        }
    };
    let old = span(passage[0].old_row, Sign::Added);
    let new = span(passage[0].new_row, Sign::Removed);
    writeln!(out, "@@ -{old} +{new} @@")?;
    for line in passage {
        out.push(line.sign.symbol() as u8);
        out.extend_from_slice(line.bytes);
        if !line.bytes.ends_with(b"\n") {
            out.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
    Ok(())
}

/// Git checks both ids, and takes the new bytes deflated and in base 85.
fn write_binary(
    out: &mut Vec<u8>,
    old: &PatchSide,
    new: &PatchSide,
    vcs: &dyn Storage,
) -> Result<()> {
    let id = |side: &PatchSide| {
        let id = vcs.object_id(&side.bytes)?;
        // An absent file's id is all zeros, and as long as any other in this repository.
        anyhow::Ok(side.mode.map_or("0".repeat(id.len()), |_| id))
    };
    writeln!(out, "index {}..{}\nGIT binary patch", id(old)?, id(new)?)?;
    // The second half lets the patch be applied in reverse.
    for bytes in [&new.bytes, &old.bytes] {
        writeln!(out, "literal {}", bytes.len())?;
        let deflated = miniz_oxide::deflate::compress_to_vec_zlib(bytes, COMPRESSION_LEVEL);
        for line in deflated.chunks(BYTES_PER_LINE) {
            write_base85_line(out, line);
        }
        writeln!(out)?;
    }
    Ok(())
}

/// A letter for the length, and then five digits for every four bytes.
fn write_base85_line(out: &mut Vec<u8>, bytes: &[u8]) {
    const LENGTHS: &[u8; BYTES_PER_LINE] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    const DIGITS: &[u8; 85] =
        b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
    out.push(LENGTHS[bytes.len() - 1]);
    for group in bytes.chunks(4) {
        let mut padded = [0; 4];
        padded[..group.len()].copy_from_slice(group);
        let value = u32::from_be_bytes(padded);
        for power in (0..5).rev() {
            out.push(DIGITS[(value / 85_u32.pow(power) % 85) as usize]);
        }
    }
    out.push(b'\n');
}

fn octal(mode: Mode) -> &'static str {
    match mode {
        Mode::File => "100644",
        Mode::Executable => "100755",
        Mode::Link => "120000",
        Mode::Submodule => "160000",
        Mode::Folder => "040000",
    }
}

/// A name as git writes it: in quotes, with C's escapes, if it could be misread without.
fn quoted(prefix: &str, path: &RelPath) -> String {
    let name = format!("{prefix}{path}");
    let needs_escape = |c: char| c.is_ascii_control() || c == '"' || c == '\\';
    if !name.contains(needs_escape) && name.trim() == name {
        return name;
    }
    let mut quoted = String::from('"');
    for c in name.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            _ if needs_escape(c) => quoted += &format!("\\{:03o}", c as u32),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}
