//! Where feedback is: a path in the workspace, and lines in that file.

use std::ffi::OsStr;
use std::fmt;
use std::num::NonZeroU32;
use std::ops::Range;
use std::path::{Component, Path};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A 1-based line number. A 0-based row is a plain `usize`, so one cannot be passed for the other.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[schemars(inline, description = "")]
pub struct Line(NonZeroU32);

impl Line {
    pub const FIRST: Line = Line(NonZeroU32::MIN);

    pub fn new(number: u32) -> Option<Line> {
        NonZeroU32::new(number).map(Line)
    }

    pub fn from_row(row: usize) -> Line {
        Line(NonZeroU32::MIN.saturating_add(u32::try_from(row).unwrap_or(u32::MAX)))
    }

    pub fn row(self) -> usize {
        self.0.get() as usize - 1
    }

    pub fn number(self) -> u32 {
        self.0.get()
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One or more lines, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LineRange {
    start: Line,
    end: Line,
}

impl LineRange {
    /// The lines between two ends, given in either order.
    pub fn new(a: Line, b: Line) -> LineRange {
        LineRange {
            start: a.min(b),
            end: a.max(b),
        }
    }

    pub fn start(self) -> Line {
        self.start
    }

    pub fn end(self) -> Line {
        self.end
    }

    pub fn rows(self) -> Range<usize> {
        self.start.row()..self.end.row() + 1
    }

    pub fn contains(self, other: LineRange) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// With `lines` more at either end. The end may lie past a text's last line.
    pub fn widened(self, lines: usize) -> LineRange {
        LineRange::new(
            Line::from_row(self.start.row().saturating_sub(lines)),
            Line::from_row(self.end.row() + lines),
        )
    }

    pub fn overlaps(self, other: LineRange) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}

impl From<Line> for LineRange {
    fn from(line: Line) -> LineRange {
        LineRange {
            start: line,
            end: line,
        }
    }
}

impl FromStr for LineRange {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<LineRange> {
        let line = |part: &str| {
            part.parse()
                .map(Line)
                .ok()
                .with_context(|| format!("{part:?} is not a line number; lines start at 1"))
        };
        let (start, end) = text.split_once('-').unwrap_or((text, text));
        let (start, end) = (line(start)?, line(end)?);
        ensure!(start <= end, "the range {text} ends before it starts");
        Ok(LineRange { start, end })
    }
}

impl fmt::Display for LineRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.start == self.end {
            self.start.fmt(f)
        } else {
            write!(f, "{}-{}", self.start, self.end)
        }
    }
}

/// A path below the workspace root, with `/` between its parts. It cannot name `..` or `.git`.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[schemars(inline, description = "")]
#[serde(try_from = "String")]
pub struct RelPath(String);

impl RelPath {
    pub fn new(path: impl AsRef<Path>) -> Result<RelPath> {
        let path = path.as_ref();
        let mut parts = Vec::new();
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::Normal(name) if is_repository_folder(name) => {
                    bail!("{} is inside {}", path.display(), name.display())
                }
                Component::Normal(name) => parts.push(
                    name.to_str()
                        .with_context(|| format!("the name {} is not UTF-8", path.display()))?,
                ),
                _ => bail!("{} is outside the workspace", path.display()),
            }
        }
        ensure!(
            !parts.is_empty(),
            "a file is needed here, not the whole workspace"
        );
        Ok(RelPath(parts.join("/")))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether this is `other`, or lies in the folder `other`.
    pub fn is_within(&self, other: &RelPath) -> bool {
        Path::new(&self.0).starts_with(other)
    }

    /// The folders that it lies in, innermost first, without the root.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        let above = Path::new(&self.0).ancestors().skip(1);
        above.filter(|folder| *folder != Path::new(""))
    }

    pub fn extension(&self) -> Option<&str> {
        Some(self.file_name().rsplit_once('.')?.1)
    }

    pub fn file_name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or(&self.0)
    }
}

/// Whether a folder of this name is version control's own.
pub fn is_repository_folder(name: &OsStr) -> bool {
    name.eq_ignore_ascii_case(".git") || name.eq_ignore_ascii_case(".jj")
}

impl TryFrom<String> for RelPath {
    type Error = anyhow::Error;

    fn try_from(path: String) -> Result<RelPath> {
        RelPath::new(path)
    }
}

impl AsRef<Path> for RelPath {
    fn as_ref(&self) -> &Path {
        Path::new(&self.0)
    }
}

impl fmt::Display for RelPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
