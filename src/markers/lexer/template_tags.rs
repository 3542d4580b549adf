//! Hooks for the comments and tags of template languages. A tag is kept whole, since a comment
//! inside one is a syntax error.

use bstr::ByteSlice;

use super::context::after_word;
use super::rule::Form;
use super::{Lexer, is_blank, is_word, leading};
use crate::markers::detect::embedded_language;
use crate::markers::marker::KEYWORD;

pub static JINJA_COMMENT: Form = Form::new("{#", "#}");
pub static GO_COMMENT: Form = Form {
    bans: Some("*/"),
    ..Form::new("{{/*", "*/}}")
};
/// Liquid parses the tags inside a comment, so it may hold none.
pub static LIQUID_COMMENT: Form = Form {
    bans: Some("{%"),
    ..Form::new("{% comment %}", "{% endcomment %}")
};
static LIQUID_INLINE_COMMENT: Form = Form::new("{% #", "%}");
pub static HANDLEBARS_COMMENT: Form = Form::new("{{!", "}}");
static HANDLEBARS_LONG_COMMENT: Form = Form {
    bans: Some("}}"),
    ..Form::new("{{!--", "--}}")
};
pub static FREEMARKER_SQUARE_COMMENT: Form = Form::new("[#--", "--]");

/// An opener with no end this near is taken for text. The bound also keeps reading linear.
const LONGEST_TAG: usize = 4096;
/// What may stand just inside a delimiter, to trim the white space outside it.
const TRIM_MARKS: &[u8] = b"-~+";
/// Blocks whose content the engine does not read as a template.
const RAW_BLOCKS: [&[u8]; 5] = [b"raw", b"verbatim", b"schema", b"javascript", b"stylesheet"];

/// `{# … #}` or `{#- … -#}`.
pub fn jinja_comment(lexer: &mut Lexer) -> bool {
    comment_up_to(lexer, 2, "#}", &JINJA_COMMENT)
}

/// In a file that may be no template, `{#` could as well start a selector or a private field.
pub fn plain_jinja_comment(lexer: &mut Lexer) -> bool {
    let inside = &lexer.rest()[2..];
    let is_plain = inside.starts_with_str(KEYWORD)
        || inside
            .first()
            .is_some_and(|&byte| byte == b'-' || byte.is_ascii_whitespace());
    is_plain && jinja_comment(lexer)
}

/// `{{/* … */}}` or `{{- /* … */ -}}`.
pub fn go_comment(lexer: &mut Lexer) -> bool {
    lexer.attempt(|lexer| {
        let start = lexer.at;
        lexer.at += 2;
        lexer.eat_while(|byte| byte == b'-' || is_blank(byte));
        if !lexer.eat("/*") {
            return false;
        }
        let body_start = lexer.at;
        if !lexer.skip_past("*/") {
            return false;
        }
        let body = body_start..lexer.at - 2;
        lexer.eat_while(|byte| byte == b'-' || is_blank(byte));
        if !lexer.eat("}}") {
            return false;
        }
        lexer.push_comment(start, body, &GO_COMMENT);
        true
    })
}

/// `{{! … }}` or `{{!-- … --}}`, each also with a `~` inside either pair of braces.
pub fn handlebars_comment(lexer: &mut Lexer) -> bool {
    lexer.attempt(|lexer| {
        let start = lexer.at;
        lexer.at += 2;
        lexer.eat("~");
        if !lexer.eat("!") {
            return false;
        }
        let is_long = lexer.eat("--");
        let body_start = lexer.at;
        while lexer.skip_past("}}") {
            let inside = &lexer.text[body_start..lexer.at - 2];
            let inside = inside.strip_suffix(b"~").unwrap_or(inside);
            let (body, form) = match inside.strip_suffix(b"--") {
                _ if !is_long => (inside, &HANDLEBARS_COMMENT),
                Some(body) => (body, &HANDLEBARS_LONG_COMMENT),
                None => continue,
            };
            lexer.push_comment(start, body_start..body_start + body.len(), form);
            return true;
        }
        false
    })
}

/// `{{ … }}`.
pub fn double_braces(lexer: &mut Lexer) -> bool {
    tag(lexer, "{{", "}}")
}

/// `{% … %}`, with the rest of its block if that is a comment or raw text.
pub fn statement(lexer: &mut Lexer) -> bool {
    let start = lexer.at;
    let inside = statement_inside(lexer.rest());
    if inside.starts_with(b"#") {
        let open_len = lexer.rest().len() - inside.len() + 1;
        return comment_up_to(lexer, open_len, "%}", &LIQUID_INLINE_COMMENT);
    }
    let name = first_word(inside);
    if !tag(lexer, "{%", "%}") {
        return false;
    }
    if name == b"comment" || RAW_BLOCKS.contains(&name) {
        let body_start = lexer.at;
        let end_name = [b"end", name].concat();
        lexer.attempt(|lexer| {
            while lexer.skip_past("{%") {
                let body_end = lexer.at - 2;
                if first_word(statement_inside(&lexer.text[body_end..])) == end_name
                    && lexer.skip_past("%}")
                {
                    if name == b"comment" {
                        lexer.push_comment(start, body_start..body_end, &LIQUID_COMMENT);
                    }
                    lexer.keep_whole(start);
                    return true;
                }
            }
            false
        });
    }
    true
}

/// `<% … %>`, `<%= … %>` and the like, whose code is in the language of this name.
pub fn percent_code(lexer: &mut Lexer, language: &str) -> bool {
    // `<%%` is an escaped `<%`.
    if lexer.eat("<%%") {
        return true;
    }
    // A directive, such as JSP's `<%@ page %>`, is no code.
    if lexer.sees("<%@") {
        return tag(lexer, "<%", "%>");
    }
    lexer.attempt(|lexer| {
        lexer.at += 2;
        lexer.eat_while(|byte| b"=-_!:".contains(&byte));
        let start = lexer.at;
        if !lexer.skip_past("%>") {
            return false;
        }
        let end = lexer.at;
        let code = lexer.text[start..end - 2].trim_end_with(|char| "-_".contains(char));
        lexer.at = start;
        lexer.embed_up_to(start + code.len(), embedded_language(language), &["%>"]);
        lexer.at = end;
        true
    })
}

/// HEEx's `{code}`. A brace with a space after it is more likely that of a script or a style.
pub fn heex_expression(lexer: &mut Lexer) -> bool {
    if lexer
        .peek(1)
        .is_some_and(|byte| !byte.is_ascii_whitespace())
    {
        keep_brackets_whole(lexer, b'{', b'}');
    }
    false
}

/// `<?php … ?>` in a Blade template.
pub fn php_code(lexer: &mut Lexer) -> bool {
    let php = embedded_language("php");
    let is_closed = lexer.embed(php, &["?>"], |lexer| lexer.code_until("?>"));
    if !is_closed {
        lexer.leave_zone_open();
    }
    true
}

/// Blade's `@name(…)`, `@php … @endphp` or `@verbatim … @endverbatim`.
pub fn blade_directive(lexer: &mut Lexer) -> bool {
    if after_word(lexer) {
        return false;
    }
    let start = lexer.at;
    lexer.at += 1;
    let name = lexer.eat_while(is_word);
    lexer.eat_while(is_blank);
    if lexer.sees("(") {
        keep_brackets_whole(lexer, b'(', b')');
    } else if name == b"php" {
        let end = lexer.find(lexer.at, "@endphp").unwrap_or(lexer.text.len());
        lexer.embed_up_to(end, embedded_language("php"), &["?>", "@endphp"]);
    } else if name == b"verbatim" {
        lexer.skip_past("@endverbatim");
        lexer.keep_whole(start);
    }
    true
}

/// Reads a tag from `open` to `close`, unless another one opens first.
pub fn tag(lexer: &mut Lexer, open: &str, close: &str) -> bool {
    let start = lexer.at;
    let near = &lexer.rest()[open.len()..lexer.rest().len().min(LONGEST_TAG)];
    let near = &near[..near.find(open).unwrap_or(near.len())];
    let Some(len) = near.find(close) else {
        return false;
    };
    lexer.at += open.len() + len + close.len();
    lexer.keep_whole(start);
    true
}

/// Notes that no line may be put between the bracket here and its partner. It moves nothing.
pub(super) fn keep_brackets_whole(lexer: &mut Lexer, open: u8, close: u8) {
    let near = &lexer.rest()[..lexer.rest().len().min(LONGEST_TAG)];
    let mut depth = 0_usize;
    for len in memchr::memchr2_iter(open, close, near) {
        if near[len] == open {
            depth += 1;
        } else if depth > 1 {
            depth -= 1;
        } else {
            if near[..len].contains(&b'\n') {
                lexer.out.unbroken.push(lexer.at..lexer.at + len);
            }
            return;
        }
    }
}

/// Reads a comment that ends with `close`. A trim mark inside either delimiter is not its text.
fn comment_up_to(lexer: &mut Lexer, open_len: usize, close: &str, form: &'static Form) -> bool {
    lexer.attempt(|lexer| {
        let start = lexer.at;
        lexer.at += open_len;
        if lexer.peek(0).is_some_and(|byte| TRIM_MARKS.contains(&byte)) {
            lexer.at += 1;
        }
        let body_start = lexer.at;
        if !lexer.skip_past(close) {
            return false;
        }
        let mut body = body_start..lexer.at - close.len();
        if lexer.text[body.clone()]
            .last()
            .is_some_and(|byte| TRIM_MARKS.contains(byte))
        {
            body.end -= 1;
        }
        lexer.push_comment(start, body, form);
        true
    })
}

/// What follows the `{%` that starts `text`, less any trim mark and white space.
fn statement_inside(text: &[u8]) -> &[u8] {
    match &text[2..] {
        [mark, rest @ ..] if TRIM_MARKS.contains(mark) => rest.trim_ascii_start(),
        rest => rest.trim_ascii_start(),
    }
}

fn first_word(text: &[u8]) -> &[u8] {
    leading(text, is_word)
}
