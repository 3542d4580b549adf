//! Template languages, whose comments and tags are laid over a page of other text.
//!
//! A template engine runs before anything parses its output, so its comments count everywhere, even
//! in a script or an attribute. The text is therefore read twice: first by the template's rules,
//! then as the page, with the template's comments and code masked out.

use bstr::ByteSlice;

use super::context::{after_space, before_marker, line_start, plainly_a_comment};
use super::rule::{Rule, block, hook, line};
use super::template_tags::{self as tags, JINJA_COMMENT};
use super::{Language, Lexer, Style, Zone, lex};
use crate::markers::detect::embedded_language;

/// The output of a template that may make anything: HTML, a script or a configuration file.
static ANY_PAGE: Language = Language::new("any page", "", ANY_PAGE_RULES);
const ANY_PAGE_RULES: &[Rule] = &[
    block("<!--", "-->").banning("--!>"),
    line("#").when(|lexer| line_start(lexer) || (after_space(lexer) && before_marker(lexer))),
    line("//").when(plainly_a_comment),
    line("--").when(before_marker),
    line(";").when(before_marker),
    block("/*", "*/").when(before_marker),
];

/// The templates that are commonly named `.html`: those of Django, Jinja, Liquid and Go.
static IN_HTML: Language = Language::new("templates in html", "", IN_HTML_RULES);
const IN_HTML_RULES: &[Rule] = &[
    hook("{{", tags::double_braces),
    hook("{{", tags::go_comment),
    hook("{%", tags::statement),
    hook("{#", tags::plain_jinja_comment),
];

/// Tags that only Django and Jinja have. Liquid looks alike, but would print a `{# #}`.
const JINJA_TAGS: [&str; 5] = [
    "{% extends ",
    "{% load ",
    "{% macro ",
    "{% url ",
    "{% csrf_token",
];

const BRACES: &[&str] = &["{{", "{%", "{#"];

/// Jinja, Twig, Nunjucks and Go's templates.
pub fn with_braces(lexer: &mut Lexer) {
    read(lexer, &ANY_PAGE, BRACES);
}

/// Liquid and Handlebars.
pub fn html_with_braces(lexer: &mut Lexer) {
    keep_front_matter_whole(lexer);
    read(lexer, embedded_language("html"), BRACES);
}

/// A new marker is a comment of YAML, which is safe whatever the engine is, and if there is none.
pub fn yaml_with_braces(lexer: &mut Lexer) {
    let yaml = embedded_language("yaml");
    read_page_by(lexer, yaml, yaml.read, BRACES);
    lexer.zone_everywhere(yaml.style().map(|style| Style {
        template: BRACES,
        ..style
    }));
}

/// ERB, EJS and EEx.
pub fn with_percent_tags(lexer: &mut Lexer) {
    read(lexer, &ANY_PAGE, &["<%"]);
}

/// HEEx, JSP and ASP.NET.
pub fn html_with_percent_tags(lexer: &mut Lexer) {
    read(lexer, embedded_language("html"), &["<%"]);
}

pub fn blade(lexer: &mut Lexer) {
    read(lexer, embedded_language("html"), &["{{", "{!!", "<?"]);
}

pub fn velocity(lexer: &mut Lexer) {
    read(lexer, &ANY_PAGE, &["${"]);
}

/// Fluent's translations are named `.ftl` too. No comment is written in what looks like those.
pub fn freemarker(lexer: &mut Lexer) {
    read(lexer, &ANY_PAGE, &["${", "<#", "<@"]);
    if has_any(lexer, &["[#"]) && !has_any(lexer, &["<#"]) {
        lexer.zone_everywhere(Some(Style::of(&tags::FREEMARKER_SQUARE_COMMENT)));
    } else if has_any(lexer, &[" = "]) && !has_any(lexer, &["<#", "${", "</"]) {
        lexer.zone_everywhere(None);
    }
}

/// Helm's and Terraform's templates are named `.tpl` too, and would print Smarty's comment.
pub fn smarty(lexer: &mut Lexer) {
    read(lexer, &ANY_PAGE, &["{$"]);
    if has_any(lexer, &["{$", "{*"]) {
        return;
    }
    if has_any(lexer, &["{{ ", "{{- ", "{{.", "{{/*"]) && lexer.text.contains_str("}}") {
        lexer.zone_everywhere(Some(Style::of(&tags::GO_COMMENT)));
    } else if has_any(lexer, &["${"]) {
        lexer.zone_everywhere(None);
    }
}

/// An `.html` file may be a template. It gets HTML comments unless its text shows which kind.
pub fn html(lexer: &mut Lexer) {
    let page = lexer.language;
    keep_front_matter_whole(lexer);
    lexer.language = &IN_HTML;
    let mut scripts_and_styles = read(lexer, page, BRACES);
    lexer.language = page;

    let mut forms = lexer.out.comments.iter().map(|comment| comment.style.form);
    let style = match forms.find(|form| BRACES.iter().any(|open| form.open.starts_with(open))) {
        Some(form) => Some(Style::of(form)),
        None if has_any(lexer, &JINJA_TAGS) => Some(Style::of(&JINJA_COMMENT)),
        None => page.style().map(|style| Style {
            template: BRACES,
            ..style
        }),
    };
    lexer.zone_everywhere(style);
    lexer.out.zones.append(&mut scripts_and_styles);
}

/// Elixir's `~H"""`, which holds HEEx.
pub fn heex_sigil(lexer: &mut Lexer) -> bool {
    const QUOTES: &str = "\"\"\"";
    let start = lexer.at + "~H".len() + QUOTES.len();
    let Some(end) = lexer.find(start, QUOTES) else {
        return false;
    };
    let heex = embedded_language("heex");
    let inner = lex(&lexer.text[start..end], heex);
    let shift =
        |range: std::ops::Range<usize>| start + range.start..start + range.end.min(end - start);
    let in_sigil = |style: Style| Style {
        host: &[QUOTES],
        ..style
    };

    lexer.out.zones.push(Zone {
        range: start..end,
        style: heex.style().map(in_sigil),
    });
    for zone in inner.zones {
        // A comment in a tag's code could end the tag or the sigil, so none is written there.
        lexer.out.unbroken.push(shift(zone.range));
    }
    for mut comment in inner.comments {
        comment.range = shift(comment.range);
        comment.body = shift(comment.body);
        comment.style = in_sigil(comment.style);
        lexer.out.comments.push(comment);
    }
    lexer
        .out
        .unbroken
        .extend(inner.unbroken.into_iter().map(shift));
    lexer.at = end + QUOTES.len();
    true
}

/// Reads a template and its page. The engine would run `openers` even in a comment of the page, so
/// no such comment may hold one. Gives the zones of the page, such as its scripts.
fn read(lexer: &mut Lexer, page: &'static Language, openers: &'static [&'static str]) -> Vec<Zone> {
    read_page_by(lexer, page, |lexer| lexer.code(), openers)
}

/// The same, for a page that rules alone cannot describe.
fn read_page_by(
    lexer: &mut Lexer,
    page: &'static Language,
    read_page: fn(&mut Lexer),
    openers: &'static [&'static str],
) -> Vec<Zone> {
    lexer.code();

    let mut masked = lexer.text.to_vec();
    for zone in &lexer.out.zones {
        let end = zone.range.end.min(lexer.text.len());
        mask(&mut masked[zone.range.start..end], b'_');
    }
    for comment in &lexer.out.comments {
        mask(&mut masked[comment.range.clone()], b' ');
    }
    let mut page_lexer = Lexer::new(&masked, page);
    read_page(&mut page_lexer);

    let mut found = page_lexer.out;
    for comment in &mut found.comments {
        comment.style.template = openers;
    }
    for style in found.zones.iter_mut().flat_map(|zone| &mut zone.style) {
        style.template = openers;
    }
    lexer.out.unbroken.append(&mut found.unbroken);
    lexer.out.comments.append(&mut found.comments);
    lexer.out.put_comments_in_order();
    found.zones
}

/// Line ends stay, so that a line comment of the page ends where it did.
fn mask(text: &mut [u8], with: u8) {
    for byte in text {
        if !b"\r\n".contains(byte) {
            *byte = with;
        }
    }
}

fn has_any(lexer: &Lexer, signs: &[&str]) -> bool {
    signs.iter().any(|sign| lexer.text.contains_str(sign))
}

/// Site generators read YAML between `---` lines at the top of a page.
fn keep_front_matter_whole(lexer: &mut Lexer) {
    if (lexer.sees("---\n") || lexer.sees("---\r\n"))
        && let Some(end) = lexer.find(lexer.at, "\n---")
    {
        lexer.out.unbroken.push(lexer.at..end + 1);
    }
}
