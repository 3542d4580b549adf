//! Keeping every result small enough for an agent to take in, and giving it the rest on request.
//!
//! This works on a result's JSON, so a field that is added to a result is bounded too.

use std::marker::PhantomData;

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

/// About 8,000 tokens.
pub const MAX_RESULT_BYTES: usize = 30_000;

/// The limits that are tried in turn, until a result fits. Any result fits the last.
const LIMITS: [Limit; 7] = [
    Limit::new(10_000, 200),
    Limit::new(5000, 100),
    Limit::new(2000, 50),
    Limit::new(1000, 20),
    Limit::new(500, 5),
    Limit::new(200, 2),
    Limit::new(100, 1),
];

/// What a piece of a value may take of a result. The other values are cut to make room for it.
const MAX_PIECE_BYTES: usize = 20_000;

/// A `T` of at most `MAX_RESULT_BYTES`.
#[derive(Serialize, JsonSchema)]
#[schemars(bound = "T: JsonSchema", description = "")]
pub struct Bounded<T> {
    #[serde(flatten)]
    #[schemars(with = "T")]
    fields: Map<String, Value>,
    /// Set if something did not fit. It says what, and how to get it.
    #[serde(skip_serializing_if = "Option::is_none")]
    left_out: Option<String>,
    /// What `key` and `offset` asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    piece: Option<Piece>,
    #[serde(skip)]
    shape: PhantomData<T>,
}

#[derive(Serialize, JsonSchema)]
struct Piece {
    /// Part of the key's value: of a text itself, and of anything else its JSON.
    text: String,
    /// The `offset` of the next piece, or null after the last.
    next_offset: Option<usize>,
}

/// How to get what a result leaves out.
pub enum Rest {
    /// With `show_comment`.
    InShowComment,
    /// With `get_brief`.
    InBrief,
    /// From the same tool, one key at a time. If a key is given, this call is such a request.
    ByKey {
        key: Option<String>,
        offset: Option<usize>,
    },
}

#[derive(Clone, Copy)]
struct Limit {
    /// Of each text.
    chars: usize,
    /// Of each list.
    items: usize,
}

impl<T: Serialize> Bounded<T> {
    pub fn new(result: T, rest: &Rest) -> Result<Bounded<T>> {
        let whole: Map<_, _> = serde_json::from_value(serde_json::to_value(result)?)?;
        let mut bounded = Bounded {
            fields: whole.clone(),
            left_out: None,
            piece: rest.piece_of(&whole)?,
            shape: PhantomData,
        };
        for limit in LIMITS {
            if json_bytes(&bounded) <= MAX_RESULT_BYTES {
                break;
            }
            bounded.fields = whole.clone();
            let mut shortened = Vec::new();
            for (key, value) in &mut bounded.fields {
                limit.apply(key, value);
                if *value != whole[key] {
                    shortened.push(format!("`{key}`"));
                }
            }
            let keys = shortened.join(", ");
            bounded.left_out = Some(format!("Shortened to fit: {keys}. {}", rest.advice()));
        }
        Ok(bounded)
    }
}

impl Rest {
    fn advice(&self) -> &'static str {
        match self {
            Rest::InShowComment => "Call show_comment for a comment in full.",
            Rest::InBrief => "Call get_brief for the chapter of every file.",
            Rest::ByKey { .. } => {
                "To get one whole, call this tool again with its name as `key` and read `piece`. \
                 While `piece.next_offset` is not null, pass it as `offset`."
            }
        }
    }

    fn piece_of(&self, fields: &Map<String, Value>) -> Result<Option<Piece>> {
        let Rest::ByKey { key, offset } = self else {
            return Ok(None);
        };
        let Some(key) = key else {
            ensure!(offset.is_none(), "`offset` needs a `key`");
            return Ok(None);
        };
        let value = fields.get(key).with_context(|| {
            let keys: Vec<_> = fields.keys().map(String::as_str).collect();
            format!("`key` must be one of: {}", keys.join(", "))
        })?;
        let whole = match value {
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        let start = offset.unwrap_or(0);
        let rest = whole.get(start..);
        let mut text = rest.context("`offset` is not where a piece starts; start again from 0")?;
        // Escapes can make a text several times as long in JSON.
        let mut chars = MAX_PIECE_BYTES;
        loop {
            text = first_chars(text, chars);
            if json_bytes(&text) <= MAX_PIECE_BYTES {
                break;
            }
            chars = chars * 3 / 4;
        }
        let end = start + text.len();
        Ok(Some(Piece {
            text: text.into(),
            next_offset: (end < whole.len()).then_some(end),
        }))
    }
}

impl Limit {
    const fn new(chars: usize, items: usize) -> Limit {
        Limit { chars, items }
    }

    /// Shortens every text and list in `value`, which is that of `key`.
    fn apply(self, key: &str, value: &mut Value) {
        match value {
            Value::String(text) => cut(text, self.chars, "…"),
            Value::Array(items) => {
                // In a conversation, what was said last matters most.
                if key == "replies" {
                    items.drain(..items.len().saturating_sub(self.items));
                }
                items.truncate(self.items);
                for item in items {
                    self.apply(key, item);
                }
            }
            Value::Object(fields) => {
                for (key, value) in fields {
                    self.apply(key, value);
                }
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }
}

/// If `text` has more than `chars` characters, puts `ending` in place of the others.
pub fn cut(text: &mut String, chars: usize, ending: &str) {
    let end = first_chars(text, chars).len();
    if end < text.len() {
        text.replace_range(end.., ending);
    }
}

pub fn json_bytes(value: &impl Serialize) -> usize {
    let json = serde_json::to_string(value).expect("every key is a string");
    json.len()
}

fn first_chars(text: &str, chars: usize) -> &str {
    match text.char_indices().nth(chars) {
        Some((end, _)) => &text[..end],
        None => text,
    }
}
