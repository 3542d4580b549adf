//! Reads one comment or one string, once a rule has said which kind starts here.

use std::ops::Range;

use bstr::ByteSlice;

use super::rule::{Form, Quote};
use super::strings::ocaml_delimiters;
use super::{LexedComment, Lexer, Style};

impl Lexer<'_> {
    /// Reads the comment that opens here. One that is never closed runs to the end.
    pub(super) fn comment(&mut self, form: &'static Form) {
        let start = self.at;
        let body = start + form.open.len();
        if form.is_html() && (self.eat("<!-->") || self.eat("<!--->")) {
            return self.push_comment(start, body..body, form);
        }
        let body_end = if form.is_line() {
            self.line_comment_end(body, form)
        } else {
            self.block_end(body, form)
        };
        self.at = (body_end + form.close.len()).min(self.text.len());
        self.push_comment(start, body..body_end, form);
    }

    /// Records a comment that ends here.
    pub(super) fn push_comment(&mut self, start: usize, body: Range<usize>, form: &'static Form) {
        self.out.comments.push(LexedComment {
            range: start..self.at,
            body,
            style: Style::of(form).inside(self.host),
        });
    }

    fn line_comment_end(&self, body: usize, form: &Form) -> usize {
        // PHP's `?>` ends a line comment. One search for either keeps a long line of them linear.
        if let [host @ "?>"] = *self.host {
            let mut stops =
                memchr::memchr2_iter(b'\n', b'?', &self.text[body..]).map(|offset| body + offset);
            let stop =
                stops.find(|&at| self.text[at] == b'\n' || self.text[at..].starts_with_str(host));
            if let Some(at) = stop.filter(|&at| self.text[at] != b'\n') {
                return at;
            }
        }
        let mut end = self.line_end(body);
        while form.splices && end < self.text.len() && self.text[body..end].ends_with(b"\\") {
            end = self.line_end(self.next_line(end));
        }
        end
    }

    fn block_end(&self, body: usize, form: &Form) -> usize {
        if !form.nests {
            return self.find(body, form.close).unwrap_or(self.text.len());
        }
        let open = form.open.as_bytes();
        let close = form.close.as_bytes();
        let mut at = body;
        let mut depth = 0_usize;
        let next_stop = |text: &[u8]| match form.holds_strings {
            true => text.iter().position(|byte| b"(*\"{".contains(byte)),
            false => memchr::memchr2(open[0], close[0], text),
        };
        while let Some(skipped) = next_stop(&self.text[at..]) {
            at += skipped;
            if let Some(end) = self.literal_in_comment(at, form) {
                at = end;
            } else if self.text[at..].starts_with(close) {
                let Some(outer) = depth.checked_sub(1) else {
                    return at;
                };
                at += close.len();
                depth = outer;
            } else if self.text[at..].starts_with(open) {
                at += open.len();
                depth += 1;
            } else {
                at += 1;
            }
        }
        self.text.len()
    }

    /// The end of the string or operator at `at`, in the comment of a compiler that reads those
    /// even there.
    fn literal_in_comment(&self, at: usize, form: &Form) -> Option<usize> {
        let end = match self.text.split_at(at) {
            _ if !form.holds_strings => return None,
            (_, [b'(', b'*', b')', ..]) => at + 3,
            ([.., b'\''] | [.., b'\'', b'\\'], [b'"', b'\'', ..]) => at + 2,
            (_, [b'"', ..]) => {
                let mut end = at + 1;
                while let Some(&byte) = self.text.get(end).filter(|&&byte| byte != b'"') {
                    end += if byte == b'\\' { 2 } else { 1 };
                }
                end + 1
            }
            (_, rest @ [b'{', ..]) if form.bans == Some("{|") => {
                let (len, close) = ocaml_delimiters(rest)?;
                self.find(at + len, &close)
                    .map_or(self.text.len(), |end| end + close.len())
            }
            _ => return None,
        };
        Some(end.min(self.text.len()))
    }

    /// Reads a string whose opening delimiter is the next `open_len` bytes. A one-line string that
    /// is never closed is taken for a stray quote; any other runs to the end.
    pub(super) fn string(&mut self, open_len: usize, quote: &Quote) -> bool {
        self.attempt(|lexer| {
            let start = lexer.at;
            lexer.at += open_len;
            let is_closed = lexer.string_body(quote);
            lexer.keep_whole(start);
            is_closed || quote.multiline
        })
    }

    pub(super) fn string_body(&mut self, quote: &Quote) -> bool {
        let hole = quote.holes.first().map(|hole| hole.as_bytes()[0]);
        let stops = [quote.escape, hole, (!quote.multiline).then_some(b'\n')]
            .map(|stop| stop.unwrap_or(quote.close[0]));
        while let Some(skipped) = self
            .rest()
            .iter()
            .position(|byte| *byte == quote.close[0] || stops.contains(byte))
        {
            self.at += skipped;
            let byte = self.text[self.at];
            if let Some(hole) = quote.holes.iter().find(|hole| self.sees(hole)) {
                self.at += hole.len();
                // In a string whose code is in bare braces, `{{` is an escaped brace.
                let is_brace = *hole == "{" && self.eat("{");
                if !is_brace && !self.code_until(if hole.ends_with('(') { ")" } else { "}" }) {
                    return false;
                }
            } else if Some(byte) == quote.escape
                && (byte != quote.close[0] || self.peek(1) == Some(byte))
            {
                self.advance(match self.rest() {
                    [_, b'\r', b'\n', ..] => 3,
                    [_, b'{', ..] if hole == Some(b'{') => 1,
                    _ => 2,
                });
            } else if self.eat(quote.close) {
                self.eat_while(|byte| quote.is_greedy && byte == quote.close[0]);
                return true;
            } else if byte == b'\n' && !quote.multiline {
                return false;
            } else {
                self.at += 1;
            }
        }
        self.at = self.text.len();
        false
    }
}
