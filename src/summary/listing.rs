//! Which comments a list shows, in what order and under which headings.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{Figures, FileFigures, FileState};
use crate::markers::Section;
use crate::model::{Category, Comment, Filter, RelPath, Severity, Sort, Status};

#[derive(Clone, Debug, Deserialize)]
pub struct Selection {
    pub filter: Filter,
    pub category: Option<Category>,
    pub severity: Option<Severity>,
}

/// What the headings are when comments are sorted by position.
pub enum Outline<'a> {
    Sections(&'a [Section]),
    Files,
    /// Files, densest first, and then the changed ones without feedback.
    Checklist(&'a Figures, &'a [FileState]),
}

/// Each group in turn takes the next `count` comments.
#[derive(Serialize)]
pub struct Listing {
    pub groups: Vec<Group>,
    pub comments: Vec<Comment>,
}

#[derive(Default, Serialize)]
pub struct Group {
    /// `None` for comments under no heading.
    pub title: Option<String>,
    pub count: usize,
    /// Whether it has a comment that waits for the reviewer, or one on the whole review.
    pub needs_attention: bool,
    pub path: Option<RelPath>,
    pub line: Option<u32>,
    pub figures: Option<FileFigures>,
    pub file: Option<FileState>,
}

impl Selection {
    pub fn all(filter: Filter) -> Selection {
        Selection {
            filter,
            category: None,
            severity: None,
        }
    }

    /// Drops the comments that are not selected. `me` is asked for only if it matters.
    pub fn apply(&self, comments: &mut Vec<Comment>, me: impl FnOnce() -> String) {
        // A marker cannot hold every character of a name, and people type theirs in any case.
        let letters = |name: &str| {
            name.to_lowercase()
                .replace(|c: char| !c.is_alphanumeric(), "")
        };
        let me = (self.filter == Filter::Mine).then(|| letters(&me()));
        comments.retain(|comment| {
            let passes_filter = match self.filter {
                Filter::All => true,
                Filter::Unresolved => comment.is_unresolved(),
                Filter::Addressed => comment.status == Status::Addressed,
                Filter::Mine => comment.author.as_deref().map(letters) == me,
            };
            passes_filter
                && self
                    .category
                    .is_none_or(|category| comment.category == Some(category))
                && self
                    .severity
                    .is_none_or(|severity| comment.severity == Some(severity))
        });
    }
}

impl Listing {
    /// Arranges `comments`, which come by path and then line.
    pub fn new(comments: Vec<Comment>, sort: Sort, outline: Outline) -> Listing {
        let groups = match (sort, outline) {
            (Sort::Line, _) => vec![(Group::default(), comments)],
            (Sort::Author, _) => by_author(comments),
            (Sort::Position, Outline::Sections(sections)) => by_section(comments, sections),
            (Sort::Position, Outline::Files) => {
                by_file(comments).into_iter().map(file_group).collect()
            }
            (Sort::Position, Outline::Checklist(figures, files)) => {
                checklist(comments, figures, files)
            }
        };
        let mut listing = Listing {
            groups: Vec::new(),
            comments: Vec::new(),
        };
        for (group, comments) in groups
            .into_iter()
            .filter(|(group, all)| group.title.is_some() || !all.is_empty())
        {
            listing.groups.push(Group {
                count: comments.len(),
                needs_attention: comments
                    .iter()
                    .any(|comment| group.path.is_none() || comment.needs_attention()),
                ..group
            });
            listing.comments.extend(comments);
        }
        listing
    }
}

type Filled = (Group, Vec<Comment>);

fn by_section(comments: Vec<Comment>, sections: &[Section]) -> Vec<Filled> {
    let heading = |section: &Section| Group {
        title: Some(section.title.clone()),
        line: Some(section.line.number()),
        ..Group::default()
    };
    let headings = [Group::default()]
        .into_iter()
        .chain(sections.iter().map(heading));
    let mut groups: Vec<Filled> = headings.map(|group| (group, Vec::new())).collect();
    for comment in comments {
        groups[sections.partition_point(|section| Some(section.line) <= comment.line)]
            .1
            .push(comment);
    }
    groups
}

fn by_author(comments: Vec<Comment>) -> Vec<Filled> {
    let mut groups = BTreeMap::<_, Filled>::new();
    for comment in comments {
        let title = comment
            .author
            .as_ref()
            .map_or_else(|| "(no author)".into(), |author| format!("@{author}"));
        let (group, comments) = groups
            .entry((comment.author.is_none(), title.to_lowercase()))
            .or_default();
        group.title.get_or_insert(title);
        comments.push(comment);
    }
    groups.into_values().collect()
}

fn by_file(comments: Vec<Comment>) -> BTreeMap<Option<RelPath>, Vec<Comment>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    comments
        .into_iter()
        .for_each(|comment| files.entry(comment.path.clone()).or_default().push(comment));
    files
}

fn file_group((path, comments): (Option<RelPath>, Vec<Comment>)) -> Filled {
    let title = path.as_ref().map_or("(review)", RelPath::as_str).to_owned();
    (
        Group {
            title: Some(title),
            path,
            ..Group::default()
        },
        comments,
    )
}

fn checklist(comments: Vec<Comment>, figures: &Figures, files: &[FileState]) -> Vec<Filled> {
    let mut comments = by_file(comments);
    let mut groups: Vec<_> = comments
        .remove_entry(&None)
        .map(file_group)
        .into_iter()
        .collect();
    let states: BTreeMap<_, _> = files.iter().map(|file| (&file.path, file)).collect();
    let uncounted: Vec<_> = comments.keys().flatten().cloned().collect();

    let with_feedback = figures
        .files
        .iter()
        .map(|figures| (&figures.path, Some(figures)));
    let others = uncounted
        .iter()
        .chain(states.keys().copied())
        .map(|path| (path, None));
    let mut listed = HashSet::new();
    for (path, figures) in with_feedback
        .chain(others)
        .filter(|(path, _)| listed.insert(*path))
    {
        let key = Some(path.clone());
        let own = comments.remove(&key).unwrap_or_default();
        let (group, own) = file_group((key, own));
        groups.push((
            Group {
                figures: figures.cloned(),
                file: states.get(path).copied().cloned(),
                ..group
            },
            own,
        ));
    }
    groups
}
