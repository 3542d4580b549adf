//! Where the functions of a well-formatted file are, by matching braces or, in Python, by `def`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// By extension, what a line that starts a function looks like.
static STARTS: LazyLock<Vec<(&str, Regex)>> = LazyLock::new(|| {
    let starts = [
        (
            ".java",
            r"^\s*(public|protected|private|static) [^=;]*\w\([^;]*$",
        ),
        (".rs", r"^\s*(pub\S* )?(const |async |unsafe )*fn \w+[^;]*$"),
        (".go", r"^func "),
        (
            ".js",
            r"^\s*(export )?(async )?function\b|^[\w.]+ = function\b",
        ),
        (".py", r"^\s*(async )?def "),
    ];
    starts
        .map(|(end, start)| (end, Regex::new(start).unwrap()))
        .into()
});

/// Strings, characters and comments, whose braces do not count.
static NOT_CODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)"(\\.|[^"\\])*"|'(\\.|[^'\\])'|//[^\n]*|/\*.*?\*/"#).unwrap()
});

pub fn can_find_in(path: &str) -> bool {
    STARTS.iter().any(|(end, _)| path.ends_with(end))
}

/// The rows of each outermost function, in order.
pub fn find(path: &str, text: &str) -> Vec<Range<usize>> {
    let (_, start) = STARTS.iter().find(|(end, _)| path.ends_with(end)).unwrap();
    let is_python = path.ends_with(".py");
    let line_ends = |found: &regex::Captures| "\n".repeat(found[0].matches('\n').count());
    let code = if is_python {
        text.into()
    } else {
        NOT_CODE.replace_all(text, line_ends)
    };
    let lines: Vec<_> = code.lines().collect();

    let mut functions = Vec::new();
    let mut row = 0;
    while row < lines.len() {
        let height = match start.is_match(lines[row]) {
            true if is_python => Some(indented_height(&lines[row..])),
            true => braced_height(&lines[row..]),
            false => None,
        };
        functions.extend(height.map(|height| row..row + height));
        row += height.unwrap_or(1);
    }
    functions
}

fn braced_height(lines: &[&str]) -> Option<usize> {
    let (mut opened, mut closed) = (0, 0);
    for (row, line) in lines.iter().enumerate() {
        opened += line.matches('{').count();
        closed += line.matches('}').count();
        if opened == 0 && line.contains(';') {
            return None;
        }
        if opened > 0 && opened <= closed {
            return Some(row + 1);
        }
    }
    None
}

fn indented_height(lines: &[&str]) -> usize {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_filled = |line: &&str| !line.trim().is_empty();
    let is_inside = |line: &&str| indent(line) > indent(lines[0]) || line.trim().starts_with(')');
    let body = lines[1..]
        .iter()
        .take_while(|line| !is_filled(line) || is_inside(line));
    let body: Vec<_> = body.copied().collect();
    body.iter().rposition(is_filled).map_or(1, |last| last + 2)
}
