//! Markup, and the languages embedded in it: scripts, styles, Vue's and Svelte's braces, and PHP.

use bstr::ByteSlice;

use super::rule::Quote;
use super::{Language, Lexer, is_word, javascript};
use crate::markers::detect::embedded_language;

/// What must not appear in a script or style element, which may also be part of a PHP page.
const RAW_TEXT_ENDS: &[&str] = &["</", "<?"];

pub fn xml_tag(lexer: &mut Lexer) -> bool {
    tag(lexer, None).is_some()
}

pub fn element(lexer: &mut Lexer) -> bool {
    tag_and_content(lexer, None)
}

/// An element of Svelte or Astro, whose attributes may hold code in braces.
pub fn component(lexer: &mut Lexer) -> bool {
    tag_and_content(lexer, Some(embedded_language("tsx")))
}

/// Vue's `{{ code }}`, or Svelte's `{code}`.
pub fn expression(lexer: &mut Lexer) -> bool {
    // The slash of `{/if}` starts no regular expression.
    if lexer.sees("{/") && lexer.peek(2).is_some_and(is_word) {
        return false;
    }
    let start = lexer.at;
    let language = embedded_language("tsx");
    let is_closed = lexer.attempt(|lexer| lexer.embed(language, &[], javascript::braces));
    lexer.keep_whole(start);
    is_closed
}

/// Astro's TypeScript between `---` lines, at the top of the file.
pub fn front_matter(lexer: &mut Lexer) -> bool {
    if !lexer.behind().is_empty() {
        return false;
    }
    let Some(end) = lexer.find(lexer.at + 3, "\n---") else {
        return false;
    };
    lexer.at += 3;
    lexer.embed_up_to(end + 1, embedded_language("typescript"), &[]);
    true
}

/// PHP runs before the page is parsed, and ignores its HTML. So the PHP is read first, and then the
/// page with the PHP masked out.
pub fn php(lexer: &mut Lexer) {
    let mut page = lexer.text.to_vec();
    let html = embedded_language("html");
    lexer.zone_everywhere(html.style().map(|style| style.inside(&["<?"])));
    while lexer.skip_past("<?") {
        let start = lexer.at - 2;
        if lexer.eat("xml") {
            continue;
        }
        if !lexer.embed(lexer.language, &["?>"], |lexer| lexer.code_until("?>")) {
            lexer.leave_zone_open();
        }
        page[start..lexer.at].fill(b'_');
    }

    let mut outer = Lexer::new(&page, html);
    outer.host = &["<?"];
    outer.code();
    let all = &mut lexer.out;
    all.unbroken.append(&mut outer.out.unbroken);
    all.zones.append(&mut outer.out.zones);
    all.comments.append(&mut outer.out.comments);
    all.put_comments_in_order();
}

#[derive(Default)]
struct Tag<'a> {
    name: &'a [u8],
    /// The value of `lang` or `type`.
    kind: &'a [u8],
    has_content: bool,
}

fn tag_and_content(lexer: &mut Lexer, in_braces: Option<&'static Language>) -> bool {
    let Some(tag) = tag(lexer, in_braces) else {
        return false;
    };
    content(lexer, &tag);
    true
}

/// Reads the tag that starts here. `in_braces` is the language of `{code}` among its attributes.
fn tag<'a>(lexer: &mut Lexer<'a>, in_braces: Option<&'static Language>) -> Option<Tag<'a>> {
    let first = lexer.peek(1)?;
    if !first.is_ascii_alphabetic() && first != b'/' && first != b'?' {
        return None;
    }
    let start = lexer.at;
    lexer.at += 1;
    let is_name = |byte: u8| !byte.is_ascii_whitespace() && !b"<>={".contains(&byte);
    let mut tag = Tag {
        name: lexer.eat_while(is_name),
        ..Tag::default()
    };
    let mut attribute: &[u8] = b"";
    loop {
        lexer.eat_while(|byte| byte.is_ascii_whitespace());
        match (lexer.peek(0), in_braces) {
            (None | Some(b'<'), _) => break,
            (Some(b'>'), _) => {
                tag.has_content = !lexer.behind().ends_with(b"/");
                lexer.at += 1;
                break;
            }
            (Some(b'{'), Some(language)) => _ = lexer.embed(language, &[], javascript::braces),
            (Some(b'{'), None) => lexer.at += 1,
            (Some(b'='), _) => {
                lexer.at += 1;
                let value = value(lexer, in_braces);
                if attribute == b"lang" || (attribute == b"type" && tag.kind.is_empty()) {
                    tag.kind = value;
                }
            }
            _ => attribute = lexer.eat_while(is_name),
        }
    }
    lexer.keep_whole(start);
    Some(tag)
}

fn value<'a>(lexer: &mut Lexer<'a>, in_braces: Option<&'static Language>) -> &'a [u8] {
    lexer.eat_while(|byte| byte.is_ascii_whitespace());
    let Some(quote @ (b'"' | b'\'')) = lexer.peek(0) else {
        return lexer.eat_while(|byte| !byte.is_ascii_whitespace() && !b"<>{".contains(&byte));
    };
    let start = lexer.at + 1;
    let close = [quote];
    let with_code = |lexer: &mut Lexer| {
        lexer.at = start;
        lexer.string_body(&Quote {
            holes: &["{"],
            ..Quote::raw(&close)
        })
    };
    let is_read = in_braces
        .is_some_and(|language| lexer.attempt(|lexer| lexer.embed(language, &[], with_code)));
    if !is_read {
        lexer.string(1, &Quote::raw(&close));
    }
    lexer.text.get(start..lexer.at - 1).unwrap_or_default()
}

/// Reads what is inside an element that holds no markup.
fn content(lexer: &mut Lexer, tag: &Tag) {
    let is = |name: &str| {
        tag.name == name.as_bytes() || tag.name == name.to_ascii_uppercase().as_bytes()
    };
    let has = |words: &[&str]| words.iter().any(|word| tag.kind.contains_str(word));
    // The first letter rules out most elements at once. `None` is text that has no comments.
    let language = match tag.name.first() {
        Some(b's' | b'S' | b't' | b'T') if tag.has_content => match tag.kind {
            b"scss" | b"sass" | b"less" | b"stylus" if is("style") => Some("scss"),
            _ if is("style") => Some("css"),
            _ if is("textarea") || is("title") => None,
            _ if !is("script") || has(&["html", "template"]) => return,
            _ if has(&["json", "importmap"]) => None,
            b"ts" | b"typescript" => Some("typescript"),
            _ => Some("javascript"),
        },
        _ => return,
    };
    let is_end = |&at: &usize| {
        lexer.rest()[at + 2..]
            .get(..tag.name.len())
            .is_some_and(|name| name.eq_ignore_ascii_case(tag.name))
    };
    let end = lexer
        .rest()
        .find_iter("</")
        .find(is_end)
        .map_or(lexer.text.len(), |len| lexer.at + len);
    if let Some(language) = language {
        lexer.embed_up_to(end, embedded_language(language), RAW_TEXT_ENDS);
    } else {
        let start = std::mem::replace(&mut lexer.at, end);
        lexer.keep_whole(start);
    }
}
