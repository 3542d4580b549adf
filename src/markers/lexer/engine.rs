//! The loop that applies a language's rules.

use std::mem::replace;

use super::heredoc::Heredoc;
use super::rule::{Form, RuleAction};
use super::{Language, Lexed, Style, Zone, bom_len};

/// How deeply code may nest in strings, templates and JSX. Past this it is read as their text,
/// which bounds the stack.
const DEEPEST: usize = 64;

/// Wrong guesses may rewind this many bytes for each byte of the text, and `SPARE_FUEL` more.
const FUEL_PER_BYTE: usize = 8;
const SPARE_FUEL: usize = 1 << 20;

pub struct Lexer<'a> {
    /// The text up to the end of what is being read: a script element's code cannot see past
    /// `</script>`.
    pub(super) text: &'a [u8],
    pub(super) at: usize,
    pub(super) language: &'static Language,
    /// What would end the construct that the code is in; see `Style::host`.
    pub(super) host: &'static [&'static str],
    pub(super) out: Lexed,
    /// Here-documents whose bodies start on the next line.
    pub(super) heredocs: Vec<Heredoc<'a>>,
    /// Where the code being read starts.
    pub(super) floor: usize,
    depth: usize,
    /// How many more bytes may be read twice.
    fuel: usize,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a [u8], language: &'static Language) -> Lexer<'a> {
        let at = bom_len(text);
        let fuel = FUEL_PER_BYTE * text.len() + SPARE_FUEL;
        Lexer {
            text,
            at,
            language,
            host: &[],
            out: Lexed::default(),
            heredocs: Vec::new(),
            floor: at,
            depth: 0,
            fuel,
        }
    }

    /// Reads code to the end of the text.
    pub fn code(&mut self) {
        while let Some(skipped) = self.language.triggers.find(self.rest(), false) {
            self.at += skipped;
            self.step();
        }
        self.at = self.text.len();
    }

    /// Reads code up to and past `close`, which is `)`, `}` or `?>`. False if the text ends first.
    pub(super) fn code_until(&mut self, close: &str) -> bool {
        if self.depth == DEEPEST {
            return true;
        }
        let open = match close {
            ")" => Some(b'('),
            "}" => Some(b'{'),
            _ => None,
        };
        let mut unclosed = 0_usize;
        self.depth += 1;
        let is_closed = loop {
            let Some(skipped) = self.language.triggers.find(self.rest(), true) else {
                self.at = self.text.len();
                break false;
            };
            self.at += skipped;
            if self.eat(close) {
                let Some(fewer) = unclosed.checked_sub(1) else {
                    break true;
                };
                unclosed = fewer;
            } else {
                let start = self.at;
                let opens = self.peek(0) == open;
                self.step();
                // If a rule took more than the bracket, it also took its partner.
                if opens && self.at == start + 1 {
                    unclosed += 1;
                }
            }
        };
        self.depth -= 1;
        is_closed
    }

    /// Applies the last rule that fits here, or moves on by a byte.
    pub(super) fn step(&mut self) {
        let start = self.at;
        let byte = self.text[start];
        for rule in self.language.rules.iter().rev() {
            if rule.open.as_bytes()[0] != byte
                || !self.sees(rule.open)
                || rule.when.is_some_and(|holds| !holds(self))
            {
                continue;
            }
            let fits = match &rule.action {
                RuleAction::Comment(form) => {
                    self.comment(form);
                    true
                }
                RuleAction::Quote(quote) => self.string(rule.open.len(), quote),
                RuleAction::Hook(hook) => hook(self),
            };
            if fits || self.at != start {
                return;
            }
        }
        self.at += 1;
    }

    /// Runs `guess`, and undoes it if it returns false. Once the fuel is spent a wrong guess is
    /// kept, so that lexing stays linear.
    pub(super) fn attempt(&mut self, guess: impl FnOnce(&mut Self) -> bool) -> bool {
        let start = self.at;
        let comments = self.out.comments.len();
        let unbroken = self.out.unbroken.len();
        let zones = self.out.zones.len();
        let heredocs = self.heredocs.len();
        if guess(self) {
            return true;
        }
        let Some(fuel) = self.fuel.checked_sub(self.at - start) else {
            return true;
        };
        self.at = start;
        self.fuel = fuel;
        self.out.comments.truncate(comments);
        self.out.unbroken.truncate(unbroken);
        self.out.zones.truncate(zones);
        self.heredocs.truncate(heredocs);
        false
    }

    /// Runs `read` with the rules of another language, and notes that comments are written its way
    /// there.
    pub(super) fn embed<T>(
        &mut self,
        language: &'static Language,
        host: &'static [&'static str],
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer_language = replace(&mut self.language, language);
        let outer_host = replace(&mut self.host, host);
        let outer_floor = replace(&mut self.floor, self.at);
        let result = read(self);
        self.zone(self.floor, language.style().map(|style| style.form));
        self.language = outer_language;
        self.host = outer_host;
        self.floor = outer_floor;
        result
    }

    /// Reads the text up to `end` as code of another language.
    pub(super) fn embed_up_to(
        &mut self,
        end: usize,
        language: &'static Language,
        host: &'static [&'static str],
    ) {
        self.up_to(end, |lexer| lexer.embed(language, host, Lexer::code));
        self.heredocs.clear();
        if end == self.text.len() {
            self.leave_zone_open();
        }
    }

    /// Runs `read` as if the text stopped at `end`.
    pub(super) fn up_to<T>(&mut self, end: usize, read: impl FnOnce(&mut Self) -> T) -> T {
        let whole = self.text;
        self.text = &whole[..end];
        let result = read(self);
        self.text = whole;
        result
    }

    /// The last zone was never closed, so a line added at the end of the text is in it too.
    pub(super) fn leave_zone_open(&mut self) {
        if let Some(zone) = self.out.zones.last_mut() {
            zone.range.end = usize::MAX;
        }
    }

    /// Notes that from `start` to here, comments are written in `form`.
    pub(super) fn zone(&mut self, start: usize, form: Option<&'static Form>) {
        let style = form.map(|form| Style::of(form).inside(self.host));
        self.out.zones.push(Zone {
            range: start..self.at,
            style,
        });
    }

    /// Notes how comments are written in the whole text. With `None`, none can be.
    pub(super) fn zone_everywhere(&mut self, style: Option<Style>) {
        self.out.zones.push(Zone {
            range: 0..usize::MAX,
            style,
        });
    }

    /// Notes that no line may be put between `start` and here.
    pub(super) fn keep_whole(&mut self, start: usize) {
        if self.text[start..self.at].contains(&b'\n') {
            self.out.unbroken.push(start..self.at);
        }
    }

    /// Whether this code is inside a string.
    pub(super) fn is_nested(&self) -> bool {
        self.depth > 0
    }
}
