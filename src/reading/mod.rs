//! What the reading tab displays: a comparison's files, and which of their lines are unread.

pub mod comments;
pub mod commits;
pub mod covered;
pub mod diff;
mod displayed;
pub mod earlier_text;
pub mod file_list;
pub mod file_view;
pub mod line_counts;
pub mod mark_places;
pub mod mark_shown;
mod open_tab;
pub mod order;
pub mod plan_changes;
mod read_rows;
pub mod read_text;
pub mod since;

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use anyhow::Result;

pub use self::displayed::Displayed;
pub use self::open_tab::{Tab, TabMemory};
pub use self::read_rows::ReadRows;
use self::since::Since;
use crate::comments::markers::remarks;
use crate::compare::mechanical::Mechanical;
use crate::compare::per_file::map_files;
use crate::compare::{Diff, Exempt, FileDiff, Revision, Snapshot, Sources};
use crate::model::{ChangeKind, RelPath, Side, batches};
use crate::review::current::Review;

/// The two ends of what is read.
#[derive(Clone)]
pub struct Comparison {
    pub since: Since,
    /// A commit, in place of the work tree.
    pub until: Option<String>,
}

/// A comparison, beside what is unread.
pub struct Reading<'a> {
    sources: Sources<'a>,
    memory: TabMemory,
    exempt: Exempt<'a>,
    pub read_text: Snapshot,
    unread: Diff<'a>,
    /// `None` if the comparison is what is unread.
    other: Option<Diff<'a>>,
}

impl Comparison {
    pub fn is_unread(&self) -> bool {
        self.since == Since::Read && self.until.is_none()
    }
}

impl<'a> Reading<'a> {
    pub fn new(
        review: &Review<'a>,
        comparison: &Comparison,
        memory: &TabMemory,
    ) -> Result<Reading<'a>> {
        since::vcs_of(review.context)?;
        let other = if comparison.is_unread() {
            None
        } else {
            let until = comparison.until.as_deref();
            Some(since::in_review(review, &comparison.since, until)?.with_later_markers()?)
        };
        let read_text = read_text::load(review)?;
        let exempt = remarks::exempt(review.context)?;
        Ok(Reading {
            sources: review.sources.clone(),
            memory: memory.clone(),
            read_text: read_text.snapshot,
            unread: read_text.diff.ignoring_when_loaded(exempt.clone()),
            exempt,
            other,
        })
    }

    /// The files that may be displayed, by path.
    pub fn paths(&self) -> Vec<&RelPath> {
        let mut paths = BTreeSet::from_iter(self.diff().files().iter().map(|file| &file.path));
        if self.other.is_none() {
            paths.extend(self.memory.marked_paths(&self.read_text));
        }
        paths.into_iter().collect()
    }

    /// How many files have anything unread, apart from those that `is_displayed`.
    pub fn count_unread_files(&self, is_displayed: impl Fn(&RelPath) -> bool) -> Result<usize> {
        let mut files: Vec<_> = self.unread.files().iter().collect();
        files.retain(|file| !is_displayed(&file.path));
        let mut count = 0;
        for file in self.unread.load_each(&files) {
            count += usize::from(differs(&file?));
        }
        Ok(count)
    }

    /// Whether a file is displayed as added. It stays so when some of it is marked.
    pub fn is_added(&self, path: &RelPath) -> bool {
        let marked = self.memory.file_before_marking(path);
        let file = marked
            .filter(|_| self.other.is_none())
            .or(self.diff().file(path));
        file.is_some_and(|file| file.kind == ChangeKind::Added)
    }

    pub fn new_side(&self) -> &Revision {
        self.diff().revision(Side::New)
    }

    pub fn ends_at_work_tree(&self) -> bool {
        matches!(self.new_side(), Revision::WorkTree)
    }

    /// What the list of files may have missed.
    pub fn notes(&self) -> &[String] {
        self.diff().notes()
    }

    /// Visits each of `paths` that has anything to display.
    pub fn for_each(&self, paths: &[&RelPath], mut visit: impl FnMut(Displayed)) -> Result<()> {
        self.for_each_choice(paths, |choices| {
            // A hunk that was marked stays on display, unless that would hide an unread line.
            let complete = choices.iter().position(|it| it.count_left_out() == 0);
            if let Some(displayed) = choices.into_iter().nth(complete.unwrap_or(0)) {
                visit(displayed);
            }
        })
    }

    /// Like `for_each`, with what `work` makes of each file. That runs in parallel.
    pub fn for_each_with<T: Send>(
        &self,
        paths: &[&RelPath],
        work: impl Fn(&FileDiff) -> T + Sync,
        mut visit: impl FnMut(&Displayed, T),
    ) -> Result<()> {
        for batch in batches(paths, self.sources.workspace.sizes(paths)) {
            let mut files = Vec::new();
            self.for_each(batch, |displayed| files.push(displayed))?;
            let diffs = Vec::from_iter(files.iter().map(|it| &*it.diff));
            for (displayed, result) in files.iter().zip(map_files(&diffs, &work)) {
                visit(displayed, result);
            }
        }
        Ok(())
    }

    /// The mechanical edits among the lines on display.
    pub fn mechanical(&self) -> Result<Mechanical> {
        let marked = match &self.other {
            Some(_) => HashMap::new(),
            None => self.as_before_marking(&self.paths())?,
        };
        let mut marked = Vec::from_iter(marked.values().map(Rc::as_ref));
        marked.sort_by_key(|it| &it.file.path);
        Mechanical::among(&marked, Some(self.diff()))
    }

    /// Visits each way in which each of `paths` may be on display, the preferred one first.
    pub fn for_each_choice(
        &self,
        paths: &[&RelPath],
        mut visit: impl FnMut(Vec<Displayed>),
    ) -> Result<()> {
        for batch in batches(paths, self.sources.workspace.sizes(paths)) {
            let mut unread = self.load_unread(batch)?;
            unread.retain(|_, file| differs(file));
            let mut preferred = match &self.other {
                Some(other) => load(other, batch)?,
                None => self.as_before_marking(batch)?,
            };
            for &path in batch {
                let unread = unread.remove(path);
                let mut diffs = Vec::from_iter(preferred.remove(path));
                if self.other.is_none() {
                    diffs.extend(unread.clone());
                }
                let known = self.memory.read_rows(path);
                let displayed = |diff| Displayed::new(diff, unread.clone(), known);
                visit(diffs.into_iter().map(displayed).collect());
            }
        }
        Ok(())
    }

    /// The comparison's own diff.
    fn diff(&self) -> &Diff<'a> {
        self.other.as_ref().unwrap_or(&self.unread)
    }

    /// By the paths on display. A commit may have a file under a name that it has since lost.
    fn load_unread(&self, paths: &[&RelPath]) -> Result<HashMap<RelPath, Rc<FileDiff>>> {
        if self.ends_at_work_tree() {
            return load(&self.unread, paths);
        }
        let name_now = |path| self.unread.file(path).map(|file| &file.path);
        let names: Vec<_> = paths.iter().filter_map(|path| name_now(path)).collect();
        let loaded = load(&self.unread, &names)?;
        let pair = |&path: &&RelPath| {
            let file = loaded.get(&self.unread.file(path)?.path)?;
            Some((path.clone(), file.clone()))
        };
        Ok(paths.iter().filter_map(pair).collect())
    }

    /// Each file that was marked in this memory, against its read text from before that.
    fn as_before_marking(&self, paths: &[&RelPath]) -> Result<HashMap<RelPath, Rc<FileDiff>>> {
        let marked: BTreeSet<_> = self.memory.marked_paths(&self.read_text).collect();
        let mut paths = paths.to_vec();
        paths.retain(|path| marked.contains(path));
        let contents = Revision::WorkTree.contents(&self.sources, &paths)?;
        let mut diffs = HashMap::new();
        for (path, now) in paths.into_iter().zip(contents) {
            if let Some(diff) = self.memory.as_before_marking(path, now, &self.exempt) {
                diffs.insert(path.clone(), Rc::new(diff));
            }
        }
        Ok(diffs)
    }
}

fn load(diff: &Diff, paths: &[&RelPath]) -> Result<HashMap<RelPath, Rc<FileDiff>>> {
    let file = |path: &&RelPath| diff.file(path).filter(|file| file.path == **path);
    let files: Vec<_> = paths.iter().filter_map(file).collect();
    let mut loaded = HashMap::new();
    for file in diff.load_each(&files) {
        let file = file?;
        loaded.insert(file.file.path.clone(), Rc::new(file));
    }
    Ok(loaded)
}

/// False for a file in which only exempt markers changed.
fn differs(diff: &FileDiff) -> bool {
    !diff.hunks.is_empty() || diff.has_change_beside_hunks()
}
