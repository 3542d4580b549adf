//! The vocabulary of the language table: kinds of comment, kinds of string, and hooks for the rest.

use super::Lexer;

/// What to do where the text has `open`.
#[derive(Clone, Copy)]
pub struct Rule {
    pub(super) open: &'static str,
    pub(super) when: Option<fn(&Lexer) -> bool>,
    pub(super) action: RuleAction,
}

#[derive(Clone, Copy)]
pub(super) enum RuleAction {
    Comment(Form),
    Quote(Quote<'static>),
    /// Returns false, having moved nothing, if this is not its construct after all.
    Hook(fn(&mut Lexer) -> bool),
}

/// A kind of comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    pub open: &'static str,
    /// Empty for a comment that ends with its line.
    pub close: &'static str,
    pub nests: bool,
    /// Whether a backslash at the end of the line carries the comment on.
    pub splices: bool,
    /// Whether a string inside it hides its closing delimiter, as in OCaml.
    pub holds_strings: bool,
    /// What it cannot hold, besides its delimiters.
    pub bans: Option<&'static str>,
}

/// A kind of string, from after its opening delimiter.
#[derive(Clone, Copy)]
pub(super) struct Quote<'a> {
    pub close: &'a [u8],
    pub escape: Option<u8>,
    pub multiline: bool,
    /// Whether it ends with the last three of four or more quotes.
    pub is_greedy: bool,
    /// What opens code inside it, such as `${`. The last byte of each is a bracket.
    pub holes: &'static [&'static str],
}

pub const fn line(open: &'static str) -> Rule {
    block(open, "")
}

pub const fn block(open: &'static str, close: &'static str) -> Rule {
    Rule {
        open,
        when: None,
        action: RuleAction::Comment(Form::new(open, close)),
    }
}

pub const fn nested(open: &'static str, close: &'static str) -> Rule {
    Rule {
        open,
        when: None,
        action: RuleAction::Comment(Form {
            nests: true,
            ..Form::new(open, close)
        }),
    }
}

/// A string on one line, with backslash escapes.
pub const fn string(quote: &'static str) -> Rule {
    between(quote, quote)
}

pub const fn between(open: &'static str, close: &'static str) -> Rule {
    let quote = Quote {
        close: close.as_bytes(),
        escape: Some(b'\\'),
        multiline: false,
        is_greedy: false,
        holes: &[],
    };
    Rule {
        open,
        when: None,
        action: RuleAction::Quote(quote),
    }
}

pub const fn hook(open: &'static str, hook: fn(&mut Lexer) -> bool) -> Rule {
    Rule {
        open,
        when: None,
        action: RuleAction::Hook(hook),
    }
}

/// Sets one field of a rule's `Form` or `Quote`. Asking it of the wrong kind of rule fails the
/// build.
macro_rules! setter {
    ($name:ident($($argument:ident: $type:ty)?) sets $variant:ident.$field:ident = $value:expr) => {
        pub const fn $name(mut self $(, $argument: $type)?) -> Rule {
            let RuleAction::$variant(inner) = &mut self.action else {
                panic!("wrong kind of rule")
            };
            inner.$field = $value;
            self
        }
    };
}

impl Rule {
    setter!(spliced() sets Comment.splices = true);
    setter!(banning(sequence: &'static str) sets Comment.bans = Some(sequence));
    setter!(holding_strings() sets Comment.holds_strings = true);
    setter!(greedy() sets Quote.is_greedy = true);
    setter!(multiline() sets Quote.multiline = true);
    setter!(raw() sets Quote.escape = None);
    setter!(escaped_by(byte: u8) sets Quote.escape = Some(byte));
    setter!(holes(holes: &'static [&'static str]) sets Quote.holes = holes);

    pub const fn when(self, condition: fn(&Lexer) -> bool) -> Rule {
        Rule {
            when: Some(condition),
            ..self
        }
    }

    pub fn form(&'static self) -> Option<&'static Form> {
        match &self.action {
            RuleAction::Comment(form) => Some(form),
            _ => None,
        }
    }
}

impl Form {
    pub(super) const fn new(open: &'static str, close: &'static str) -> Form {
        Form {
            open,
            close,
            nests: false,
            splices: false,
            holds_strings: false,
            bans: None,
        }
    }

    pub fn is_line(&self) -> bool {
        self.close.is_empty()
    }

    pub fn is_html(&self) -> bool {
        self.open == "<!--"
    }
}

impl Quote<'_> {
    /// Many lines, and nothing special in them.
    pub(super) fn raw(close: &[u8]) -> Quote<'_> {
        Quote {
            close,
            escape: None,
            multiline: true,
            is_greedy: false,
            holes: &[],
        }
    }

    /// One line, and nothing special in it.
    pub(super) fn raw_line(close: &[u8]) -> Quote<'_> {
        Quote {
            multiline: false,
            ..Quote::raw(close)
        }
    }

    /// Many lines, with backslash escapes.
    pub(super) fn escaped(close: &[u8]) -> Quote<'_> {
        Quote {
            escape: Some(b'\\'),
            ..Quote::raw(close)
        }
    }
}

/// The bytes at which the lexer has to stop and look. It skips all others with one look-up each.
pub struct Triggers([u8; 256]);

impl Triggers {
    const RULE: u8 = 1;
    const BRACKET: u8 = 2;

    pub const fn of(mut rules: &[Rule]) -> Triggers {
        let mut table = [0; 256];
        while let [rule, rest @ ..] = rules {
            table[rule.open.as_bytes()[0] as usize] = Self::RULE;
            rules = rest;
        }
        let mut brackets: &[u8] = b"(){}?";
        while let [bracket, rest @ ..] = brackets {
            table[*bracket as usize] |= Self::BRACKET;
            brackets = rest;
        }
        Triggers(table)
    }

    pub(super) fn find(&self, text: &[u8], brackets_too: bool) -> Option<usize> {
        let mask = if brackets_too {
            Self::RULE | Self::BRACKET
        } else {
            Self::RULE
        };
        text.iter()
            .position(|&byte| self.0[usize::from(byte)] & mask != 0)
    }
}
