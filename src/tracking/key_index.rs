//! Looking up where a line occurs, among hundreds of thousands.

use super::text::Key;

/// The places of each key. It is one sorted list, since a map with a list for each key takes six
/// times the memory.
pub struct KeyIndex(Vec<(Key, usize)>);

impl KeyIndex {
    pub fn new(mut entries: Vec<(Key, usize)>) -> KeyIndex {
        entries.sort_unstable();
        entries.shrink_to_fit();
        KeyIndex(entries)
    }

    /// In ascending order.
    pub fn places(&self, key: Key) -> impl ExactSizeIterator<Item = usize> + Clone {
        let start = self.0.partition_point(|&(other, _)| other < key);
        let end = self.0.partition_point(|&(other, _)| other <= key);
        self.0[start..end].iter().map(|&(_, place)| place)
    }

    /// Each once.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        let same_keys = self.0.chunk_by(|(one, _), (other, _)| one == other);
        same_keys.map(|entries| entries[0].0)
    }
}
