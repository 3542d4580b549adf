//! Working through many files with only a few of them in memory.

use super::MAX_FILE_BYTES;

const MAX_BATCH_FILES: usize = 128;
const MAX_BATCH_BYTES: u64 = 4 << 20;

/// Splits `files` into runs that are small enough to read at once. `sizes` has each one's size.
///
/// A file that is too large for any batch gets one to itself.
pub fn batches<T>(files: &[T], sizes: impl IntoIterator<Item = u64>) -> Vec<&[T]> {
    // A file over the limit is never held in memory.
    let in_memory = |size| if size > MAX_FILE_BYTES { 0 } else { size };
    let sizes = sizes.into_iter().map(in_memory);
    batches_within(files, sizes, MAX_BATCH_FILES, MAX_BATCH_BYTES)
}

/// Like `batches`, for any items and any limits.
pub fn batches_within<T>(
    items: &[T],
    sizes: impl Iterator<Item = u64>,
    max_items: usize,
    max_bytes: u64,
) -> Vec<&[T]> {
    let mut batches = Vec::new();
    let mut start = 0;
    let mut bytes = 0;
    for (index, size) in sizes.enumerate() {
        let is_full = index - start == max_items || bytes + size > max_bytes;
        if is_full && index > start {
            batches.push(&items[start..index]);
            start = index;
            bytes = 0;
        }
        bytes += size;
    }
    if start < items.len() {
        batches.push(&items[start..]);
    }
    batches
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lengths(sizes: &[u64]) -> Vec<usize> {
        let batches = batches(sizes, sizes.iter().copied());
        batches.iter().map(|batch| batch.len()).collect()
    }

    #[test]
    fn a_batch_ends_at_either_limit() {
        const MIB: u64 = 1 << 20;
        assert!(lengths(&[]).is_empty());
        assert_eq!(lengths(&[1; 300]), [128, 128, 44]);
        assert_eq!(lengths(&[MIB; 9]), [4, 4, 1]);
        assert_eq!(lengths(&[15 * MIB, 15 * MIB, 1, 1, 15 * MIB]), [1, 1, 2, 1]);
        assert_eq!(lengths(&[1, 99 * MIB, 1]), [3]);
    }
}
