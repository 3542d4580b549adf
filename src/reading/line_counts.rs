//! The changed files with their line counts, for a dashboard.

use std::collections::{BTreeMap, HashMap};
use std::mem;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use rayon::prelude::*;

use super::read_text::{self, ReadText};
use crate::comments::markers::remarks;
use crate::compare::{ChangedFile, Exempt, FileDiff, KnownRemarks, Revision, Snapshot};
use crate::markers::may_hold_markers;
use crate::model::{ChangeKind, CommitId, Content, ContentHash, Mode, RelPath, batches};
use crate::review::current::Review;
use crate::review::memory::lock;
use crate::summary::{FileState, LineCounts};

/// The counts of the last request. An open summary is refreshed at every edit and every comment,
/// and with these only the files that have changed since are compared again.
#[derive(Default)]
struct CountedLines(Mutex<(Basis, HashMap<RelPath, Counted>)>);

/// What all the counts depend on, beside their own files.
#[derive(Clone, Default, PartialEq)]
struct Basis {
    commit: Option<CommitId>,
    /// The files in which the base differs from its commit.
    differing: Vec<RelPath>,
    remarks: Arc<KnownRemarks>,
}

/// One file against the base.
struct Counted {
    /// What was compared. `None` if a side was not at hand, or if no request will follow.
    compared: Option<(RelPath, Identity)>,
    added: usize,
    deleted: usize,
    /// The unread lines while nothing is marked as reviewed. `None` if only exempt markers differ.
    unread: Option<usize>,
}

/// Tells one state of a work tree's file from another. `None` if the file was deleted.
type Identity = Option<(Mode, Option<ContentHash>)>;

/// What [`read_text::file_states`] gives, with the counts. A file is compared with the base, and
/// with its read text too only if it has changed since some of it was marked as reviewed.
pub fn file_states(review: &Review) -> Result<Vec<FileState>> {
    let read = read_text::load(review)?;
    let changeset = review.changeset()?;
    let base = review.base_files()?;
    let seen = remarks::seen(review.context)?;
    let basis = Basis {
        commit: base.base.clone(),
        differing: base.files.keys().cloned().collect(),
        remarks: seen.known.clone(),
    };
    let exempt = Exempt::Seen(seen);
    let counted = against_base(review, basis.clone(), &exempt)?;
    let mut states = BTreeMap::new();
    for file in changeset.files() {
        let counts = &counted[&file.path];
        let mut state = reviewed_state(file, counts.added, counts.deleted);
        if is_all_unread(&read, base, file) {
            set_unread(&mut state, counts.unread);
        }
        states.insert(file.path.clone(), state);
    }
    let cache = review.context.memory.get::<CountedLines>();
    cache.swap(basis, counted);

    // The rest of what is unread is in files that were partly read, or were changed back.
    let mut others = Vec::from_iter(read.diff.files());
    others.retain(|file| {
        let changed = changeset.file(&file.path);
        !changed.is_some_and(|changed| is_all_unread(&read, base, changed))
    });
    for file in read.diff.load_each(&others) {
        let file = file?;
        // A file that is not in the changeset was changed back, so it adds and deletes nothing.
        let changed_back = reviewed_state(&file.file, 0, 0);
        if let Some(unread) = unread_lines(file, &exempt) {
            let changed = changeset.file(&changed_back.path);
            let path = changed.map_or(&changed_back.path, |it| &it.path).clone();
            set_unread(states.entry(path).or_insert(changed_back), Some(unread));
        }
    }
    Ok(states.into_values().collect())
}

/// Each file of the changeset, from the last request's counts where those still hold.
fn against_base(
    review: &Review,
    basis: Basis,
    exempt: &Exempt,
) -> Result<HashMap<RelPath, Counted>> {
    let changeset = review.changeset()?;
    let cache = review.context.memory.get::<CountedLines>();
    let mut earlier = cache.swap(basis, HashMap::new());
    let mut counted = HashMap::with_capacity(changeset.files().len());
    let mut to_check = Vec::from_iter(changeset.files());
    to_check.retain(|file| earlier.contains_key(&file.path));

    // Hashing a file is cheaper than comparing it, and tells whether its counts still hold.
    let paths = Vec::from_iter(to_check.iter().map(|file| &file.path));
    for batch in batches(&to_check, review.context.workspace.sizes(&paths)) {
        let paths = Vec::from_iter(batch.iter().map(|file| &file.path));
        let contents = Revision::WorkTree.contents(&review.sources, &paths)?;
        let identities: Vec<_> = contents.par_iter().map(identity).collect();
        for (file, now) in batch.iter().zip(identities) {
            let now = Some((file.old_path.clone(), now));
            let entry = earlier.remove_entry(&file.path);
            counted.extend(entry.filter(|(_, then)| then.compared == now));
        }
    }

    let mut unknown = Vec::from_iter(changeset.files());
    unknown.retain(|file| !counted.contains_key(&file.path));
    for file in changeset.load_each(&unknown) {
        let file = file?;
        let is_at_hand = file.old.iter().chain(&file.new).all(|it| it.bytes.is_ok());
        let may_be_reused = is_at_hand && review.context.editor.is_some();
        let path = file.file.path.clone();
        let counts = Counted {
            compared: may_be_reused.then(|| (file.file.old_path.clone(), identity(&file.new))),
            added: file.added(),
            deleted: file.deleted(),
            unread: unread_lines(file, exempt),
        };
        counted.insert(path, counts);
    }
    Ok(counted)
}

impl CountedLines {
    /// Keeps `counts`, and gives back those that it had, if they had the same basis.
    fn swap(&self, basis: Basis, counts: HashMap<RelPath, Counted>) -> HashMap<RelPath, Counted> {
        let mut kept = lock(&self.0);
        let (earlier_basis, earlier) = mem::replace(&mut *kept, (basis, counts));
        if earlier_basis == kept.0 {
            earlier
        } else {
            HashMap::new()
        }
    }
}

fn identity(content: &Option<Content>) -> Identity {
    content.as_ref().map(|it| (it.mode, it.hash()))
}

/// Whether its read text is the base's, so that its diff from either is the same.
fn is_all_unread(read: &ReadText, base: &Snapshot, file: &ChangedFile) -> bool {
    let may_differ = |path| read.snapshot.files.contains_key(path) || base.files.contains_key(path);
    let is_same =
        |unread: &ChangedFile| unread.path == file.path && unread.old_path == file.old_path;
    !may_differ(&file.path)
        && !may_differ(&file.old_path)
        && read.diff.file(&file.path).is_some_and(is_same)
}

/// `None` if only exempt markers differ. A file with no lines, such as an image, is unread with 0.
fn unread_lines(mut file: FileDiff, exempt: &Exempt) -> Option<usize> {
    let kind = file.file.kind;
    if may_hold_markers(&file.old_text) || may_hold_markers(&file.new_text) {
        file = FileDiff::ignoring(exempt, &file.file.path, file.old, file.new);
    }
    match (&file.old, &file.new) {
        (Some(old), Some(new)) if kind == ChangeKind::Modified && old.is_same(new) => None,
        _ => Some(file.added() + file.deleted()),
    }
}

fn reviewed_state(file: &ChangedFile, added: usize, deleted: usize) -> FileState {
    FileState {
        path: file.path.clone(),
        change: file.kind,
        reviewed: true,
        lines: Some(LineCounts {
            added,
            deleted,
            unread: 0,
        }),
    }
}

fn set_unread(state: &mut FileState, unread: Option<usize>) {
    if let (Some(unread), Some(lines)) = (unread, &mut state.lines) {
        state.reviewed = false;
        lines.unread += unread;
    }
}
