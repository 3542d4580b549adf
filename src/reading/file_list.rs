//! `read`: the files of a comparison, as the reading tab lists them.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::file_view::{self, FileView};
use super::order::{self, FileGroup, Guide, Order};
use super::since::Since;
use super::{Comparison, Displayed, Reading, Tab, comments};
use crate::compare::Hunk;
use crate::model::{Audience, ChangeKind, Comment, Digest, RelPath};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::last_round;
use crate::review::location::Location;
use crate::review::request::{Files, Request};
use crate::store::Store;

/// Only the folders of this many files are listed, so a new file in another goes unnoticed.
const MAX_FILES_FOR_FOLDERS: usize = 20_000;

/// Which file to give in full, with the list.
enum WantedFile {
    Exactly(Option<RelPath>),
    /// This file if it has unread lines, else the first file that has, else the first of all.
    ToStartAt(Option<RelPath>),
}

#[derive(Serialize, JsonSchema)]
pub struct FileList {
    location: Location,
    /// What it is compared with, such as `since round 1`.
    pub label: String,
    /// In the order of reading.
    pub files: Vec<ListedFile>,
    /// Given even while the tab lists the files in another order.
    guide: Option<Guide>,
    /// How many files have unread changes that this comparison lacks.
    pub unread_elsewhere: usize,
    pub warnings: Vec<String>,
    rounds_ended: u32,
    /// Whether no line of the review has been read yet.
    is_untouched: bool,
    /// It changes when a run ends or coverage is imported, which outdates the brief.
    runs_version: Option<String>,
    /// The fields of the file that was asked for are the answer's own.
    #[serde(flatten)]
    #[schemars(skip)]
    pub wanted: Option<FileView>,
}

#[derive(Serialize, JsonSchema)]
pub struct ListedFile {
    pub path: RelPath,
    kind: ChangeKind,
    group: FileGroup,
    /// The title of its chapter, if the tab follows a guide.
    chapter: Option<String>,
    added: usize,
    deleted: usize,
    /// How many of those lines are unread.
    unread: usize,
    /// Whether something is unread that is in no hunk.
    has_unread_note: bool,
    is_read: bool,
    /// How many lines are hidden, since only their whitespace changed.
    whitespace: usize,
    comments: usize,
    unresolved: usize,
    digest: Digest,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListFiles {
    tab: Tab,
    /// The file to give in full. It need not be the one that the user is in, which cannot be a link.
    path: Option<RelPath>,
    /// Another file is given if that one is read already.
    #[serde(default)]
    is_starting: bool,
}

impl Request for ListFiles {
    const NAME: &'static str = "read";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::AsDisplayed;
    type Answer = FileList;

    fn answer(self, context: &Context) -> Result<FileList> {
        let (tab, comparison) = (&self.tab, self.tab.comparison()?);
        let path = context.file_or(self.path).ok();
        let wanted = if self.is_starting {
            WantedFile::ToStartAt(path)
        } else {
            WantedFile::Exactly(path)
        };
        let review = current::open(context)?;
        let reading = Reading::new(&review, &comparison, &tab.memory(context))?;
        let mut ordered = order::unguided_in_tab(context, tab, &reading)?;
        let guide = order::follow_guide(&review, tab.order, &mut ordered)?;
        let followed = guide.as_ref().filter(|_| tab.order == Order::Reading);
        let groups: HashMap<_, _> = ordered.iter().map(|&(group, path)| (path, group)).collect();
        let paths: Vec<_> = ordered.iter().map(|&(_, path)| path).collect();
        let comments = comments::comments_in(&review, &paths)?;

        let mut files = Vec::new();
        // The files that have no unread change beyond what this comparison displays.
        let mut accounted_for = BTreeSet::new();
        let mut chosen: Option<(u8, Displayed)> = None;
        reading.for_each(&paths, |displayed| {
            let path = &displayed.diff.file.path;
            let own = comments.get(path).map_or(&[][..], Vec::as_slice);
            let mut file = listed(&displayed, groups[path], own, tab);
            file.chapter = followed.map(|guide| guide.title_for(path));
            if displayed.unread.is_none() || (displayed.count_left_out() == 0 && !file.is_read) {
                accounted_for.insert(path.clone());
            }
            let rank = wanted.rank(&file);
            if rank > chosen.as_ref().map_or(0, |(best, _)| *best) {
                chosen = Some((rank, displayed));
            }
            files.push(file);
        })?;

        let view = |(_, displayed)| file_view::view(&review, &reading, tab, &displayed, &comments);
        let runs_version = |store: &Store| store.last_run_or_import(&context.workspace.worktree());
        Ok(FileList {
            location: Location::of(context),
            label: label(&review, &comparison)?,
            files,
            guide,
            unread_elsewhere: reading.count_unread_files(|path| accounted_for.contains(path))?,
            warnings: reading.notes().to_vec(),
            rounds_ended: review.rounds_ended(),
            is_untouched: reading.read_text.files.is_empty(),
            runs_version: context.store()?.map(runs_version).transpose()?,
            wanted: chosen.map(view).transpose()?,
        })
    }
}

/// The folders in which an agent may write a file, nearest the top first.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListFolders {}

impl Request for ListFolders {
    const NAME: &'static str = "folders";
    type Answer = Vec<String>;

    fn answer(self, context: &Context) -> Result<Vec<String>> {
        let mut folders = BTreeSet::new();
        for path in context.workspace.paths().take(MAX_FILES_FOR_FOLDERS) {
            for folder in path.folders() {
                folders.insert((folder.iter().count(), folder.display().to_string()));
            }
        }
        Ok(folders.into_iter().map(|(_, folder)| folder).collect())
    }
}

impl WantedFile {
    /// The first file with the highest rank is taken, and none with a rank of 0.
    fn rank(&self, file: &ListedFile) -> u8 {
        match self {
            WantedFile::Exactly(path) => u8::from(path.as_ref() == Some(&file.path)),
            WantedFile::ToStartAt(path) => {
                let is_named = path.as_ref() == Some(&file.path);
                match (file.is_read, is_named) {
                    (false, true) => 4,
                    (false, false) => 3,
                    (true, true) => 2,
                    (true, false) => 1,
                }
            }
        }
    }
}

impl Tab {
    /// The hunks to show, and those that are hidden.
    pub fn hunks(&self, displayed: &Displayed) -> (Vec<Hunk>, Vec<Hunk>) {
        if !self.hides_whitespace {
            return (displayed.diff.hunks.clone(), Vec::new());
        }
        let (mut shown, mut hidden) = (Vec::new(), Vec::new());
        for part in displayed.diff.split_at_whitespace() {
            if part.is_whitespace {
                hidden.push(part.hunk);
            } else {
                shown.push(part.hunk);
            }
        }
        (shown, hidden)
    }
}

fn listed(displayed: &Displayed, group: FileGroup, comments: &[Comment], tab: &Tab) -> ListedFile {
    let (shown, hidden) = tab.hunks(displayed);
    let unread = displayed.count_unread(&shown);
    ListedFile {
        path: displayed.diff.file.path.clone(),
        kind: displayed.diff.file.kind,
        group,
        chapter: None,
        added: shown.iter().map(|hunk| hunk.new.len()).sum(),
        deleted: shown.iter().map(|hunk| hunk.old.len()).sum(),
        unread,
        has_unread_note: displayed.has_unread_note(),
        is_read: unread + displayed.count_unread(&hidden) == 0 && !displayed.has_unread_note(),
        whitespace: hidden.iter().map(|hunk| hunk.new.len()).sum(),
        comments: comments.len(),
        unresolved: comments.iter().filter(|it| it.is_unresolved()).count(),
        digest: displayed.digest(),
    }
}

fn label(review: &Review, comparison: &Comparison) -> Result<String> {
    let from = match &comparison.since {
        Since::Read => "last read".into(),
        Since::Base => base_name(review)?,
        Since::Round => {
            let round = last_round::review_with_last_round(review.context)?.rounds_ended();
            format!("round {round}")
        }
        Since::Turn(Some(id)) => return Ok(format!("turn {id}")),
        Since::Turn(None) => return Ok("the last turn".into()),
        Since::Commit(name) => name.clone(),
    };
    Ok(match &comparison.until {
        Some(until) => format!("{from}..{until}"),
        None => format!("since {from}"),
    })
}

fn base_name(review: &Review) -> Result<String> {
    let name = review.base()?.and_then(|base| base.name.clone());
    Ok(name.unwrap_or_else(|| "the base".into()))
}
