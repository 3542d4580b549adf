//! Markers as comments: those of one text, and those of a whole workspace.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use rayon::prelude::*;

use super::Session;
use crate::markers::{self, Language, Marker, Section};
use crate::model::{Comment, Kind, LineRange, Lines, RelPath, Scored};
use crate::workspace::{Buffer, NoText, Skipped, Text, Workspace};

/// A marker's quote is cut to this, since a minified file is one line.
const MAX_QUOTE_BYTES: usize = 2000;

/// A file's or a buffer's text, with its markers found.
pub struct Document {
    /// `None` for a buffer without a name.
    pub path: Option<RelPath>,
    pub text: Text,
    pub language: &'static Language,
    pub markers: Vec<Marker>,
    /// One for each marker.
    pub comments: Vec<Comment>,
}

impl Document {
    pub fn new(path: Option<RelPath>, filetype: Option<&str>, text: Text) -> Document {
        let language = Language::detect(path.as_ref().map(RelPath::as_str), filetype, &text);
        let markers = markers::parse(&text, language);
        let comments = comments(path.as_ref(), &text, &markers);
        Document {
            path,
            text,
            language,
            markers,
            comments,
        }
    }

    /// For a file whose text is not at hand, which can still have annotations.
    pub fn empty(path: Option<RelPath>) -> Document {
        Document::new(path, None, Text::default())
    }

    pub fn of_buffer(path: Option<RelPath>, buffer: &Buffer) -> Document {
        Document::new(path, buffer.filetype.as_deref(), buffer.text.clone())
    }

    pub(super) fn read(workspace: &Workspace, path: &RelPath) -> Result<Document, NoText> {
        Ok(match workspace.unsaved().get(path) {
            Some(buffer) => Document::of_buffer(Some(path.clone()), buffer),
            None => Document::new(Some(path.clone()), None, Arc::new(workspace.read(path)?)),
        })
    }

    pub fn sections(&self) -> Vec<Section> {
        markers::sections(&self.text, self.language)
    }

    pub fn marker(&self, id: &str) -> Option<(&Marker, &Comment)> {
        self.markers
            .iter()
            .zip(&self.comments)
            .find(|(_, comment)| comment.id == id)
    }

    /// The markers' `score=N`, each on the line that its marker is about.
    pub(super) fn scores(&self) -> impl Iterator<Item = Scored> {
        self.markers
            .iter()
            .zip(&self.comments)
            .filter_map(|(marker, comment)| {
                let line = marker.subject.unwrap_or(marker.line);
                Some(Scored {
                    score: marker.score?,
                    path: self.path.clone()?,
                    id: comment.id.clone(),
                    kind: Kind::Marker,
                    line,
                    end_line: line,
                    author: marker.author.clone(),
                    quote: comment.quote.clone().unwrap_or_default(),
                    round: None,
                    created_at: None,
                })
            })
    }
}

/// The markers on disk. Only files that have some are kept, so it stays small however large the tree.
#[derive(Clone, Default)]
pub struct Scan {
    pub(super) files: BTreeMap<RelPath, Arc<[Comment]>>,
    pub(super) skipped: Skipped,
}

impl Scan {
    /// Reads the files and folders in `under`, or everything if it is empty.
    pub fn new(workspace: &Workspace, under: &[RelPath]) -> Scan {
        let (files, skipped) = workspace.walk(under, markers::may_hold_markers, comments_in);
        Scan {
            files: files.into_iter().collect(),
            skipped,
        }
    }

    /// Reads one file again.
    pub fn update(&mut self, workspace: &Workspace, path: &RelPath) {
        let was_listed = self.files.remove(path).is_some();
        self.skipped.forget(path);
        let is_reached = || was_listed || workspace.reaches(path);
        match workspace.read(path).map(|text| comments_in(path, &text)) {
            Ok(Some(comments)) if is_reached() => _ = self.files.insert(path.clone(), comments),
            Err(why) if is_reached() => self.skipped.note(path, &why),
            _ => {}
        }
    }
}

impl Session {
    pub fn document(&self, path: &RelPath) -> Result<Document> {
        Document::read(&self.workspace, path).map_err(|why| anyhow!("{path} {why}"))
    }

    /// Those of `paths` that are eligible, are not in an `.ignore` file, and have markers.
    pub(super) fn marked(&self, mut paths: Vec<&RelPath>, skipped: &mut Skipped) -> Vec<Document> {
        let (workspace, eligible) = (&self.workspace, &self.eligible);
        workspace.drop_ignored(&mut paths);
        let read = |path| {
            Some((path, Document::read(workspace, path))).filter(|(_, read)| {
                !read
                    .as_ref()
                    .is_ok_and(|document| document.markers.is_empty())
            })
        };
        let read: Vec<_> = paths
            .into_par_iter()
            .filter(|path| eligible.allows(path))
            .filter_map(read)
            .collect();
        read.into_iter()
            .filter_map(|(path, document)| document.inspect_err(|why| skipped.note(path, why)).ok())
            .collect()
    }
}

fn comments_in(path: &RelPath, text: &[u8]) -> Option<Arc<[Comment]>> {
    let markers = markers::parse(text, Language::detect(Some(path.as_str()), None, text));
    (!markers.is_empty()).then(|| comments(Some(path), text, &markers).into())
}

fn comments(path: Option<&RelPath>, text: &[u8], markers: &[Marker]) -> Vec<Comment> {
    if markers.is_empty() {
        return Vec::new();
    }
    let lines = Lines::new(text);
    let quote = |line: LineRange| {
        let line = lines
            .as_slice()
            .get(line.start().row())
            .copied()
            .unwrap_or_default();
        String::from_utf8_lossy(&line[..line.len().min(MAX_QUOTE_BYTES)]).into_owned()
    };
    let ids = markers::ids(path.map_or("", RelPath::as_str), markers);
    let comment = |(marker, id): (&Marker, String)| Comment {
        id,
        kind: Kind::Marker,
        path: path.cloned(),
        line: Some(marker.line),
        end_line: Some(marker.end_line),
        column: Some(marker.column),
        author: marker.author.clone(),
        text: marker.text.clone(),
        category: marker.category,
        severity: marker.severity,
        status: marker.status,
        section: marker.section.clone(),
        code: None,
        side: None,
        quote: marker.subject.map(|line| quote(line.into())),
        round: None,
        created_at: None,
        replies: marker.replies.clone(),
        flag: None,
    };
    markers.iter().zip(ids).map(comment).collect()
}
