//! Finds the comment lines that begin with a head, and the lines that carry their text on.

use std::cell::OnceCell;
use std::ops::Range;

use bstr::ByteSlice;

use super::escape;
use super::head::MarkerHead;
use super::lexer::{Form, LexedComment, Style, is_blank, leading};
use super::marker::KEYWORD;
use super::source::SourceText;
use super::tags::is_tag;

/// One marker or one reply, as it is written. Offsets are those of the whole text.
#[derive(Debug)]
pub struct Piece {
    pub head: MarkerHead,
    /// Where `REVIEW` is.
    pub keyword: usize,
    pub text: String,
    /// Where the text is written: an empty range after the head, if there is none.
    pub written: Range<usize>,
    /// All that belongs to it, with any delimiter that has nothing else beside it.
    pub extent: Range<usize>,
    /// The comment, or the run of line comments, that holds it.
    pub comment: Range<usize>,
    /// Where its first line starts inside the comment: at the gutter, or at `REVIEW` if the
    /// delimiter is on that line.
    pub inner_start: usize,
    pub style: Style,
}

/// Every marker and reply of a text, in order.
pub fn pieces(source: &SourceText) -> Vec<Piece> {
    let mut lines = source
        .lexed
        .comments
        .iter()
        .flat_map(|comment| lines(source, comment))
        .peekable();
    let mut pieces = Vec::new();
    while let Some(first) = lines.next() {
        let Some((keyword, head)) = first.head(source) else {
            continue;
        };
        let mut parts = vec![source.trim(keyword + head.len..first.text.end)];
        let mut last = first.clone();
        let continuation = Continuation::new(source, &first, keyword, &head);
        while let Some(next) = lines.next_if(|next| continuation.takes(&last, next)) {
            parts.push(next.text.clone());
            last = next;
        }
        parts.retain(|part| !part.is_empty());
        pieces.push(Piece::new(source, head, keyword, &parts, &first, &last));
    }
    pieces
}

impl Piece {
    /// `parts` are the ranges of its text, on the lines from `first` to `last`.
    fn new(
        source: &SourceText,
        head: MarkerHead,
        keyword: usize,
        parts: &[Range<usize>],
        first: &CommentLine,
        last: &CommentLine,
    ) -> Piece {
        let head_end = keyword + head.len;
        let written = match (parts.first(), parts.last()) {
            (Some(top), Some(bottom)) => top.start..bottom.end,
            _ => head_end..head_end,
        };
        let text = bstr::join(" ", parts.iter().map(|part| &source.text[part.clone()]));
        let comment = first.comment.range.start..last.comment.range.end;
        let style = first.comment.style;
        let inner_start = if first.is_first() {
            keyword
        } else {
            first.gutter.start
        };
        // A delimiter belongs to the marker if no other text stands between the two.
        let above = &source.text[first.comment.body.start..inner_start];
        let opens = first.is_first() || is_filler(above.iter().rev());
        let closes =
            is_filler(&source.text[written.end..last.comment.body.end]) && last.comment.is_closed();
        let start = if opens { comment.start } else { inner_start };
        let end = if closes { comment.end } else { written.end };
        Piece {
            head,
            keyword,
            text: escape::decode_text(text.to_str_lossy().into_owned(), style),
            written,
            extent: start..end,
            comment,
            inner_start,
            style,
        }
    }

    pub fn head_range(&self) -> Range<usize> {
        self.keyword..self.keyword + self.head.len
    }
}

/// Whether these bytes of a comment say nothing.
pub fn is_filler<'a>(bytes: impl IntoIterator<Item = &'a u8>) -> bool {
    bytes
        .into_iter()
        .all(|byte| byte.is_ascii_whitespace() || b"*!-=".contains(byte))
}

/// One line of a comment.
#[derive(Clone)]
struct CommentLine<'a> {
    comment: &'a LexedComment,
    /// The opening delimiter with its decoration (`///`, `/**`), or on a later line the stars at
    /// its left.
    gutter: Range<usize>,
    text: Range<usize>,
}

fn lines<'a>(
    source: &'a SourceText,
    comment: &'a LexedComment,
) -> impl Iterator<Item = CommentLine<'a>> {
    let Form { open, close, .. } = *comment.style.form;
    let skip = |from: usize, end: usize, skips: &dyn Fn(u8) -> bool| {
        from + leading(&source.text[from..end], skips).len()
    };
    let mut next = comment.body.start;
    source.text[comment.body.clone()]
        .split_str("\n")
        .map(move |line| {
            let start = next;
            let end = start + line.len();
            next = end + 1;
            let gutter = if start == comment.body.start {
                // Haskell's doc comments start with `-- |` or `-- ^`.
                let haddock =
                    open == "--" && (line.starts_with(b" | ") || line.starts_with(b" ^ "));
                let gutter_end = if haddock {
                    start + 2
                } else {
                    skip(start, end, &|byte| decorates(open, byte))
                };
                comment.range.start..gutter_end
            } else {
                let start = skip(start, end, &|byte| source.is_margin(byte));
                start..skip(start, end, &|byte| byte == b'*' && open.ends_with('*'))
            };
            // The end of a banner, `**/` or `--->`, is not text.
            let is_banner = |byte: &&u8| {
                end == comment.body.end
                    && b"*-".contains(byte)
                    && close.as_bytes().first() == Some(byte)
            };
            let backwards = source.text[gutter.end..end].iter().rev();
            let end = end - backwards.take_while(is_banner).count();
            CommentLine {
                comment,
                text: source.trim(gutter.end..end),
                gutter,
            }
        })
}

/// Whether `byte` right after `open` is part of a doc comment's or a banner's delimiter.
fn decorates(open: &str, byte: u8) -> bool {
    match open.bytes().last() {
        Some(b'#') => b"#!':".contains(&byte),
        Some(last @ (b'/' | b'*')) => [last, b'!', b'<'].contains(&byte),
        Some(last) => last.is_ascii_punctuation() && [last, b'!', b'|'].contains(&byte),
        None => false,
    }
}

impl CommentLine<'_> {
    fn is_first(&self) -> bool {
        self.gutter.start == self.comment.range.start
    }

    /// Whether its text touches its leader, as a directive's does: `//go:embed`, `#SBATCH`.
    fn is_unspaced(&self) -> bool {
        self.is_first() && self.text.start == self.gutter.end
    }

    /// The head that this line starts with, and where.
    fn head(&self, source: &SourceText) -> Option<(usize, MarkerHead)> {
        let mut text = &source.text[self.text.clone()];
        if !text.starts_with(KEYWORD.as_bytes()) {
            text = self.commented_out(text)?;
        }
        Some((self.text.end - text.len(), MarkerHead::parse(text)?))
    }

    /// The text after a second leader, as in `// // REVIEW: x`, where code with a marker in it was
    /// commented out. In a doc comment the same text is an example, and gives `None`.
    fn commented_out<'t>(&self, text: &'t [u8]) -> Option<&'t [u8]> {
        let form = self.comment.style.form;
        let is_plain = self.gutter.len() == if self.is_first() { form.open.len() } else { 0 };
        let leader = if form.open.ends_with('*') {
            "//"
        } else {
            form.open
        };
        let rest = text.strip_prefix(leader.as_bytes()).filter(|_| is_plain)?;
        Some(rest.trim_ascii_start())
    }
}

/// Which of the lines below a marker carry on its text.
struct Continuation<'a> {
    source: &'a SourceText<'a>,
    first: &'a CommentLine<'a>,
    keyword: usize,
    is_named: bool,
    /// Whether a line comment below counts only if it starts in the same column.
    must_align: bool,
    /// Measured once, and only when needed, since the line may be very long.
    columns: OnceCell<MarkerColumns>,
}

/// Where a marker's leader and its `REVIEW` are on the screen.
#[derive(Clone, Copy)]
struct MarkerColumns {
    leader: usize,
    keyword: usize,
}

impl<'a> Continuation<'a> {
    fn new(
        source: &'a SourceText,
        first: &'a CommentLine,
        keyword: usize,
        head: &MarkerHead,
    ) -> Continuation<'a> {
        let is_named = head.is_named();
        let must_align = is_named || !source.begins_row(first.gutter.start);
        Continuation {
            source,
            first,
            keyword,
            is_named,
            must_align,
            columns: OnceCell::new(),
        }
    }

    /// Whether `next` carries on the marker's text, which so far ends with `last`.
    fn takes(&self, last: &CommentLine, next: &CommentLine) -> bool {
        let source = self.source;
        let comment = self.first.comment;
        let is_same_comment = !next.is_first();
        if next.head(source).is_some() {
            return false;
        }
        if comment.style.form.is_html() && comment.is_closed() {
            return is_same_comment;
        }
        let text = &source.text[next.text.clone()];
        let is_directive = next.is_unspaced() && !self.first.is_unspaced();
        (is_same_comment || self.is_next_line_comment(last, next))
            && !is_divider(text)
            && !is_tag(text)
            && !is_directive
            && (!self.is_named || source.width_before(next.text.start) > self.columns().keyword)
    }

    fn is_next_line_comment(&self, last: &CommentLine, next: &CommentLine) -> bool {
        let source = self.source;
        self.first.comment.style.form.is_line()
            && source.row(next.gutter.start) == source.row(last.gutter.start) + 1
            && source.text[next.gutter.clone()] == source.text[self.first.gutter.clone()]
            && source.begins_row(next.gutter.start)
            && (!self.must_align || source.width_before(next.gutter.start) == self.columns().leader)
    }

    fn columns(&self) -> MarkerColumns {
        *self.columns.get_or_init(|| MarkerColumns {
            leader: self.source.width_before(self.first.gutter.start),
            keyword: self.source.width_before(self.keyword),
        })
    }
}

/// An empty line, or one such as `-----`.
fn is_divider(text: &[u8]) -> bool {
    text.iter()
        .all(|&byte| is_blank(byte) || b"-=*#/_~".contains(&byte))
}
