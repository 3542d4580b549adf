//! The results for the texts that were parsed last.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Language, Syntax, Unparsed};

/// A result takes some tens of times the memory of its text.
const MAX_TEXT_BYTES: usize = 4 << 20;
const MAX_TEXTS: usize = 1024;

type Parsed = Result<Arc<Syntax>, Unparsed>;

struct Entry {
    key: (Language, blake3::Hash),
    text_bytes: usize,
    parsed: Arc<OnceLock<Parsed>>,
}

/// The entry that was used last comes first.
static RECENT: Mutex<VecDeque<Entry>> = Mutex::new(VecDeque::new());

/// Threads that ask for the same text wait for one parse. Other texts are parsed meanwhile.
pub fn get_or_parse(language: Language, text: &[u8], parse: impl FnOnce() -> Parsed) -> Parsed {
    let key = (language, blake3::hash(text));
    let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    let index = recent.iter().position(|entry| entry.key == key);
    let known = index.and_then(|index| recent.remove(index));
    let entry = known.unwrap_or_else(|| Entry {
        key,
        text_bytes: text.len(),
        parsed: Arc::default(),
    });
    let parsed = entry.parsed.clone();
    recent.push_front(entry);

    let mut total = 0;
    let fitting = recent.iter().take(MAX_TEXTS).take_while(|entry| {
        total += entry.text_bytes;
        total <= MAX_TEXT_BYTES
    });
    let kept = fitting.count();
    recent.truncate(kept);
    drop(recent);

    parsed.get_or_init(parse).clone()
}
