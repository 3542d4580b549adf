//! What the tools that have been tried really mean, since tools stray from their formats.

use super::region::Unit;

#[derive(Clone, Copy)]
pub enum Format {
    Sarif,
    Rdjson,
}

#[derive(Clone, Copy)]
pub struct Dialect {
    /// What its columns count.
    pub unit: Unit,
    pub fix_text: FixText,
}

/// What the text of a fix stands in for.
#[derive(Clone, Copy, Debug)]
pub enum FixText {
    /// The fix's region, as both formats say.
    Region,
    /// The whole lines that the region is on.
    WholeLines,
    /// The tool has not been tried, so it may mean either.
    Unknown,
}

impl Dialect {
    pub fn of(tool: &str, format: Format) -> Dialect {
        // An edition may follow the name, as in `Semgrep OSS`.
        let name = tool.split(' ').next().unwrap_or_default().to_lowercase();
        let (unit, fix_text) = match (name.as_str(), format) {
            ("ruff" | "biome", _) => (Unit::Character, FixText::Region),
            ("eslint", Format::Rdjson) => (Unit::Byte, FixText::Region),
            ("eslint", Format::Sarif) => (Unit::Utf16, FixText::Region),
            ("semgrep", Format::Sarif) => (Unit::Byte, FixText::WholeLines),
            _ => (Unit::Unknown, FixText::Unknown),
        };
        Dialect { unit, fix_text }
    }
}
