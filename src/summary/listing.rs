//! Which comments a list shows, in what order and under which headings.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Figures, FileFigures, FileState};
use crate::markers::Section;
use crate::model::{Category, Comment, Filter, RelPath, Severity, Sort, Status, comparable_name};

#[derive(Clone, Debug)]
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
pub struct Listing {
    pub groups: Vec<Group>,
    pub comments: Vec<Comment>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Group {
    /// `None` for comments under no heading.
    pub title: Option<String>,
    pub count: usize,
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
        let me = (self.filter == Filter::Mine).then(|| comparable_name(&me()));
        comments.retain(|comment| {
            let passes_filter = match self.filter {
                Filter::All => true,
                Filter::Unresolved => comment.is_unresolved(),
                Filter::Addressed => comment.status == Status::Addressed,
                Filter::Mine => comment.author.as_deref().map(comparable_name) == me,
            };
            let has_category = self.category.is_none() || self.category == comment.category;
            let has_severity = self.severity.is_none() || self.severity == comment.severity;
            passes_filter && has_category && has_severity
        });
    }
}

impl Listing {
    /// Arranges `comments`, which come by path and then line.
    pub fn new(comments: Vec<Comment>, sort: Sort, outline: Outline) -> Listing {
        let groups = match (sort, outline) {
            (Sort::Line, _) => vec![FilledGroup {
                group: Group::default(),
                comments,
            }],
            (Sort::Author, _) => by_author(comments),
            (Sort::Position, Outline::Sections(sections)) => by_section(comments, sections),
            (Sort::Position, Outline::Files) => {
                let files = by_file(comments).into_iter();
                files.map(|(path, own)| file_group(path, own)).collect()
            }
            (Sort::Position, Outline::Checklist(figures, files)) => {
                checklist(comments, figures, files)
            }
        };
        let mut listing = Listing {
            groups: Vec::new(),
            comments: Vec::new(),
        };
        for FilledGroup { group, comments } in groups {
            if group.title.is_none() && comments.is_empty() {
                continue;
            }
            listing.groups.push(Group {
                count: comments.len(),
                ..group
            });
            listing.comments.extend(comments);
        }
        listing
    }
}

#[derive(Default)]
struct FilledGroup {
    group: Group,
    comments: Vec<Comment>,
}

fn by_section(comments: Vec<Comment>, sections: &[Section]) -> Vec<FilledGroup> {
    // The first group is for the comments above any heading.
    let mut groups = vec![FilledGroup::default()];
    for section in sections {
        let mut filled = FilledGroup::default();
        filled.group.title = Some(section.title.clone());
        filled.group.line = Some(section.line.number());
        groups.push(filled);
    }
    for comment in comments {
        let headings_above = sections.partition_point(|it| Some(it.line) <= comment.line);
        groups[headings_above].comments.push(comment);
    }
    groups
}

/// By name, whatever its case. Comments without an author come last.
fn by_author(comments: Vec<Comment>) -> Vec<FilledGroup> {
    let mut groups = BTreeMap::<_, FilledGroup>::new();
    for comment in comments {
        let title = match &comment.author {
            Some(author) => format!("@{author}"),
            None => "(no author)".into(),
        };
        let order = (comment.author.is_none(), title.to_lowercase());
        let filled = groups.entry(order).or_default();
        filled.group.title.get_or_insert(title);
        filled.comments.push(comment);
    }
    groups.into_values().collect()
}

fn by_file(comments: Vec<Comment>) -> BTreeMap<Option<RelPath>, Vec<Comment>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    for comment in comments {
        files.entry(comment.path.clone()).or_default().push(comment);
    }
    files
}

fn file_group(path: Option<RelPath>, comments: Vec<Comment>) -> FilledGroup {
    let group = Group {
        title: Some(path.as_ref().map_or("(review)", RelPath::as_str).into()),
        path,
        ..Group::default()
    };
    FilledGroup { group, comments }
}

fn checklist(comments: Vec<Comment>, figures: &Figures, files: &[FileState]) -> Vec<FilledGroup> {
    let mut comments = by_file(comments);
    let mut groups = Vec::new();
    if let Some(on_the_review) = comments.remove(&None) {
        groups.push(file_group(None, on_the_review));
    }
    let states: BTreeMap<_, _> = files.iter().map(|file| (&file.path, file)).collect();
    let commented: Vec<_> = comments.keys().flatten().cloned().collect();

    // A file whose only comment is a vanished marker has no figures, and is listed all the same.
    let mut in_order = Vec::new();
    in_order.extend(figures.files.iter().map(|it| (&it.path, Some(it))));
    in_order.extend(commented.iter().map(|path| (path, None)));
    in_order.extend(states.keys().map(|&path| (path, None)));

    let mut listed = HashSet::new();
    for (path, figures) in in_order {
        if !listed.insert(path) {
            continue;
        }
        let key = Some(path.clone());
        let own = comments.remove(&key).unwrap_or_default();
        let mut filled = file_group(key, own);
        filled.group.figures = figures.cloned();
        filled.group.file = states.get(path).map(|&state| state.clone());
        groups.push(filled);
    }
    groups
}
