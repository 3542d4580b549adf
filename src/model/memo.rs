//! The results that were asked for last, each under a hash of all that it was made from.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// What an entry weighs beside its own weight, so that light ones are bounded too.
const ENTRY_WEIGHT: usize = 256;

/// A hash that no two values share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint([u8; blake3::OUT_LEN]);

pub struct Memo<T> {
    max_weight: usize,
    entries: Mutex<Entries<T>>,
}

struct Entries<T> {
    by_key: FxHashMap<Fingerprint, Entry<T>>,
    by_last_use: BTreeMap<u64, Fingerprint>,
    uses: u64,
    weight: usize,
}

struct Entry<T> {
    last_use: u64,
    weight: usize,
    result: Arc<OnceLock<T>>,
}

impl<T: Clone> Memo<T> {
    pub const fn new(max_weight: usize) -> Memo<T> {
        Memo {
            max_weight,
            entries: Mutex::new(Entries {
                by_key: FxHashMap::with_hasher(FxBuildHasher),
                by_last_use: BTreeMap::new(),
                uses: 0,
                weight: 0,
            }),
        }
    }

    /// Threads that ask for the same key wait for one result, while others are made meanwhile. So
    /// `make` must not wait for rayon, which could give its thread a job that asks for this key.
    pub fn get_or_make(&self, key: Fingerprint, weight: usize, make: impl FnOnce() -> T) -> T {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let result = entries.use_or_add(key, weight + ENTRY_WEIGHT);
        while entries.weight > self.max_weight {
            entries.drop_oldest();
        }
        drop(entries);
        result.get_or_init(make).clone()
    }
}

impl<T> Entries<T> {
    fn use_or_add(&mut self, key: Fingerprint, weight: usize) -> Arc<OnceLock<T>> {
        self.uses += 1;
        let entry = self.by_key.entry(key).or_insert_with(|| {
            self.weight += weight;
            Entry {
                last_use: self.uses,
                weight,
                result: Arc::default(),
            }
        });
        self.by_last_use.remove(&entry.last_use);
        entry.last_use = self.uses;
        self.by_last_use.insert(entry.last_use, key);
        entry.result.clone()
    }

    fn drop_oldest(&mut self) {
        let oldest = self.by_last_use.pop_first();
        let dropped = oldest.and_then(|(_, key)| self.by_key.remove(&key));
        self.weight -= dropped.expect("the weight is that of the entries").weight;
    }
}

impl Fingerprint {
    pub fn of(value: impl Hash) -> Fingerprint {
        struct Blake3(blake3::Hasher);
        impl Hasher for Blake3 {
            fn write(&mut self, bytes: &[u8]) {
                self.0.update(bytes);
            }
            fn finish(&self) -> u64 {
                unreachable!("the whole hash is taken")
            }
        }
        let mut hasher = Blake3(blake3::Hasher::new());
        value.hash(&mut hasher);
        Fingerprint(hasher.0.finalize().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_used_longest_ago_goes_first() {
        let memo = Memo::new(2 * (1000 + ENTRY_WEIGHT));
        let mut made = String::new();
        for key in "abacab".chars() {
            memo.get_or_make(Fingerprint::of(key), 1000, || made.push(key));
        }
        assert_eq!(made, "abcb");
    }
}
