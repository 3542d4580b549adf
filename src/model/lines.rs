use bstr::ByteSlice;

use super::LineRange;

/// A text's lines as an editor shows them: without their line ends or a byte order mark.
pub struct Lines<'a>(Vec<&'a [u8]>);

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Lines(
            text.strip_prefix("\u{feff}".as_bytes())
                .unwrap_or(text)
                .lines()
                .collect(),
        )
    }

    pub fn as_slice(&self) -> &[&'a [u8]] {
        &self.0
    }

    /// At least 1, since an editor shows an empty file as one line.
    pub fn count(&self) -> usize {
        self.0.len().max(1)
    }

    /// The lines of `range` that exist, joined with `\n`.
    pub fn quote(&self, range: LineRange) -> String {
        let lines = self
            .0
            .iter()
            .take(range.rows().end)
            .skip(range.rows().start);
        bstr::join("\n", lines).to_str_lossy().into_owned()
    }
}
