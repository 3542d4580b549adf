//! Carrying work over to a new base.

use bstr::ByteSlice;

use super::diff::hunks;
use super::text::BOM;

/// `work`, which was based on `old_base`, with the changes from there to `new_base` that do not collide with its own.
pub fn rebased(work: &[u8], old_base: &[u8], new_base: &[u8]) -> Vec<u8> {
    let [work_lines, base_lines] = [work, new_base].map(|text| {
        text.strip_prefix(BOM)
            .unwrap_or(text)
            .lines_with_terminator()
            .collect::<Vec<_>>()
    });
    let mut own = hunks(old_base, work).into_iter().peekable();
    let mut merged: Vec<&[u8]> = Vec::new();
    let mut copied = 0;
    // Where the last of work's own hunks that we have passed ends, in the old base and in work.
    let mut passed = (0, 0);
    for theirs in hunks(old_base, new_base) {
        while let Some(hunk) =
            own.next_if(|hunk| hunk.old.end <= theirs.old.start && hunk.old != theirs.old)
        {
            passed = (hunk.old.end, hunk.new.end);
        }
        if own
            .peek()
            .is_some_and(|hunk| hunk.old.start < theirs.old.end || hunk.old == theirs.old)
        {
            continue;
        }
        let start = theirs.old.start - passed.0 + passed.1;
        merged.extend(&work_lines[copied..start]);
        merged.extend(&base_lines[theirs.new]);
        copied = start + theirs.old.len();
    }
    merged.extend(&work_lines[copied..]);

    let mut text = if work.starts_with(BOM) {
        BOM.to_vec()
    } else {
        Vec::new()
    };
    for (row, line) in merged.iter().enumerate() {
        text.extend_from_slice(line);
        if row + 1 < merged.len() && !line.ends_with(b"\n") {
            text.push(b'\n');
        }
    }
    text
}
