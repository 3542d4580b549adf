//! What a reading tab remembers while it is open. Losing it loses no mark.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::order::Order;
use super::{Comparison, ReadRows, differs};
use crate::compare::{ChangedFile, Exempt, FileDiff, Revision, Snapshot, Sources};
use crate::model::{ChangeKind, CommitId, Content, ContentHash, RelPath};
use crate::review::context::Context;
use crate::review::memory::lock;

/// No more marks than this can be taken back, since each holds a file's earlier read text.
const MAX_STEPS: usize = 100;

/// What every request of the reading tab says.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "TabQuery")]
pub struct Tab {
    /// Each tab has a higher number than the one before it.
    number: u64,
    since: String,
    /// A commit, in place of the work tree.
    until: Option<String>,
    #[serde(default)]
    pub hides_whitespace: bool,
    #[serde(default)]
    pub order: Order,
}

/// By work tree, the newest tab's number, and what that tab remembers.
#[derive(Default)]
struct OpenTabs(Mutex<BTreeMap<PathBuf, (u64, TabMemory)>>);

impl Tab {
    pub fn comparison(&self) -> Result<Comparison> {
        Ok(Comparison {
            since: self.since.parse()?,
            until: self.until.clone(),
        })
    }

    /// Tells this tab, with this comparison, from every other.
    pub fn identity(&self) -> String {
        format!("{} {} {:?}", self.number, self.since, self.until)
    }

    /// No other request of the tab runs until `work` is done.
    pub fn with_memory<T>(&self, context: &Context, work: impl FnOnce(&mut TabMemory) -> T) -> T {
        let open = context.memory.get::<OpenTabs>();
        let mut open = lock(&open.0);
        let (number, memory) = open.entry(context.workspace.root().into()).or_default();
        if self.number > *number {
            (*number, *memory) = (self.number, TabMemory::default());
        }
        work(memory)
    }

    pub fn memory(&self, context: &Context) -> TabMemory {
        self.with_memory(context, |memory| memory.clone())
    }
}

#[derive(Clone, Default)]
pub struct TabMemory {
    /// The base that all of this stands on. It lapses when the base moves.
    base: Option<CommitId>,
    /// Each marked file with its read text from before, so that a marked hunk stays on display.
    marked: BTreeMap<RelPath, Marked>,
    read_rows: RowsByFile,
    steps: Vec<Step>,
}

#[derive(Clone)]
struct Marked {
    file: ChangedFile,
    old: Option<Content>,
    /// Its new side, if that is a committed or staged version and not the work tree's.
    version: Option<Option<Content>>,
}

/// For each file that is partly read, the displayed lines that were marked.
type RowsByFile = BTreeMap<RelPath, Arc<ReadRows>>;

/// The read text's entries and the marked lines from before one mark.
#[derive(Clone)]
struct Step {
    entries: Vec<(RelPath, Entry)>,
    undone: BTreeMap<RelPath, ContentHash>,
    read_rows: RowsByFile,
}

#[derive(Clone)]
enum Entry {
    AsInBase,
    /// `None` is a file that was read as deleted.
    Own(Option<Content>),
}

impl TabMemory {
    pub fn marked_paths(&self, read_text: &Snapshot) -> impl Iterator<Item = &RelPath> {
        let is_current = self.base == read_text.base;
        self.marked.keys().filter(move |_| is_current)
    }

    pub fn file_before_marking(&self, path: &RelPath) -> Option<&ChangedFile> {
        Some(&self.marked.get(path)?.file)
    }

    /// A marked file's diff as it would be without the marks, unless it has since come or gone.
    pub fn as_before_marking(
        &self,
        path: &RelPath,
        now: Option<Content>,
        exempt: &Exempt,
    ) -> Option<FileDiff> {
        let Marked { file, old, version } = self.marked.get(path)?;
        let now = version.clone().unwrap_or(now);
        if now.is_none() != (file.kind == ChangeKind::Deleted) {
            return None;
        }
        let mut diff = FileDiff::ignoring(exempt, path, old.clone(), now);
        diff.file = file.clone();
        differs(&diff).then_some(diff)
    }

    /// Forgets whatever stood on another base than the read text's.
    pub fn follow_base(&mut self, read_text: &Snapshot) {
        if self.base != read_text.base {
            *self = TabMemory::default();
            self.base.clone_from(&read_text.base);
        }
    }

    pub fn read_rows(&self, path: &RelPath) -> Option<&ReadRows> {
        self.read_rows.get(path).map(Arc::as_ref)
    }

    pub fn set_read_rows(&mut self, path: RelPath, rows: ReadRows) {
        self.read_rows.insert(path, Arc::new(rows));
    }

    pub fn keep_on_display(&mut self, diff: &FileDiff) {
        let before = Marked {
            file: diff.file.clone(),
            old: diff.old.clone(),
            version: diff.file.shown_version().map(|_| diff.new.clone()),
        };
        self.marked.insert(diff.file.path.clone(), before);
    }

    /// Records the entries of `paths`, which are about to change.
    pub fn add_step(
        &mut self,
        sources: &Sources,
        read_text: &Snapshot,
        paths: &[&RelPath],
    ) -> Result<()> {
        let has_entry = |path: &&RelPath| read_text.files.contains_key(*path);
        let (own, in_base): (Vec<&RelPath>, Vec<_>) = paths.iter().copied().partition(has_entry);
        // The store drops a text that no snapshot has, so the step holds the bytes themselves.
        let contents = Revision::Snapshot(read_text.clone()).contents(sources, &own)?;
        let mut entries = Vec::new();
        for (path, content) in own.into_iter().zip(contents) {
            entries.push((path.clone(), Entry::Own(content)));
        }
        for path in in_base {
            entries.push((path.clone(), Entry::AsInBase));
        }
        if self.steps.len() == MAX_STEPS {
            self.steps.remove(0);
        }
        self.steps.push(Step {
            entries,
            undone: read_text.undone.clone(),
            read_rows: self.read_rows.clone(),
        });
        Ok(())
    }

    /// Puts back what the last mark changed. False if there is none.
    pub fn take_back(&mut self, read_text: &mut Snapshot) -> bool {
        let Some(step) = self.steps.pop() else {
            return false;
        };
        self.read_rows = step.read_rows;
        read_text.undone = step.undone;
        for (path, entry) in step.entries {
            match entry {
                Entry::AsInBase => _ = read_text.files.remove(&path),
                Entry::Own(content) => read_text.set(&path, content.as_ref()),
            }
        }
        true
    }
}
