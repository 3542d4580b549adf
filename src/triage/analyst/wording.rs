//! The lists of `wording.txt` as patterns, and text in the form that they are written for.

use std::sync::{LazyLock, OnceLock};

use regex::{Regex, RegexBuilder};

/// Text in lower case, with one spelling for each negation and " . " between its clauses.
pub struct Plain(String);

/// One of the lists. It is compiled when it is first used.
pub struct Wording {
    name: &'static str,
    pattern: OnceLock<Regex>,
}

impl Plain {
    pub fn new(text: &str) -> Plain {
        let mut spaced = String::with_capacity(text.len());
        for letter in text.chars().flat_map(char::to_lowercase) {
            match letter {
                '\'' | '’' | '`' | '´' => {}
                '.' | ',' | ';' | ':' | '!' | '?' | '…' | '\n' | '\t' => spaced.push_str(" . "),
                _ if letter.is_alphanumeric() => spaced.push(letter),
                _ => spaced.push(' '),
            }
        }
        let mut words: Vec<&str> = Vec::new();
        for word in spaced.split_whitespace() {
            let verb = words.last().copied().unwrap_or_default();
            let negation = match word {
                "not" | "nt" => with_not(verb),
                // Some exports turn an apostrophe into a space.
                "t" if verb == "can" => Some("cant"),
                "t" if verb == "won" => Some("wont"),
                "t" => verb.strip_suffix('n').and_then(with_not),
                _ => None,
            };
            if negation.is_some() {
                words.pop();
            }
            words.push(negation.unwrap_or(respelled(word)));
        }
        Plain(words.join(" "))
    }

    pub fn has(&self, wording: &Wording) -> bool {
        wording.pattern().is_match(&self.0)
    }

    /// What is left when every match is taken out.
    pub fn without(&self, wording: &Wording) -> Plain {
        Plain(wording.pattern().replace_all(&self.0, ".").into_owned())
    }

    /// What follows the first match.
    pub fn after(&self, wording: &Wording) -> Option<Plain> {
        let found = wording.pattern().find(&self.0)?;
        Some(Plain(self.0[found.end()..].to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn respelled(word: &str) -> &str {
    match word {
        "cannot" | "cnt" => "cant",
        "dnt" => "dont",
        "dosent" | "doesent" | "dosnt" | "dsnt" => "doesnt",
        "nvr" => "never",
        _ => word,
    }
}

fn with_not(verb: &str) -> Option<&'static str> {
    Some(match verb {
        "are" => "arent",
        "can" => "cant",
        "could" => "couldnt",
        "did" => "didnt",
        "do" => "dont",
        "does" => "doesnt",
        "has" => "hasnt",
        "have" => "havent",
        "is" => "isnt",
        "was" => "wasnt",
        "will" => "wont",
        "would" => "wouldnt",
        _ => return None,
    })
}

impl Wording {
    pub const fn named(name: &'static str) -> Wording {
        Wording {
            name,
            pattern: OnceLock::new(),
        }
    }

    fn pattern(&self) -> &Regex {
        self.pattern.get_or_init(|| {
            let (_, list) = LISTS
                .iter()
                .find(|(name, _)| *name == self.name)
                .expect("wording.txt has the list");
            // ASCII classes keep the match on the fast engine whatever the text holds.
            let list = list.replace(r"\w", "[a-z0-9]");
            RegexBuilder::new(&format!(r"(?-u:\b){list}(?-u:\b)"))
                .dfa_size_limit(16 << 20)
                .build()
                .expect("wording.txt has valid patterns")
        })
    }
}

/// Each list's name and its pattern, with the lists that it names filled in.
static LISTS: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let mut lists: Vec<(String, String)> = Vec::new();
    for section in include_str!("wording.txt").split("\n\n") {
        let mut lines = section.lines().filter(|line| !line.starts_with('#'));
        let Some(heading) = lines.next() else {
            continue;
        };
        let mut pattern = format!("(?:{})", lines.collect::<Vec<_>>().join("|"));
        for (name, earlier) in &lists {
            pattern = pattern.replace(&format!("{{{name}}}"), earlier);
        }
        lists.push((heading.trim_matches(['[', ']']).to_owned(), pattern));
    }
    lists
});
