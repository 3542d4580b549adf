//! One file's or buffer's markers.

use std::borrow::Cow;

use anyhow::{Result, anyhow};

use crate::markers::{self, Language, Marker, Remark, Section};
use crate::model::{Charset, Comment, CommentId, Kind, Lines, NoText, RelPath, Scored, Text};
use crate::review::context::Context;
use crate::review::current::Review;
use crate::workspace::{Buffer, Skipped, Workspace};

/// A marker's quote is cut to this, since a minified file is one line.
const MAX_QUOTE_BYTES: usize = 2000;

/// A file's or a buffer's text, with its markers found.
pub struct Document {
    /// `None` for a buffer without a name.
    pub path: Option<RelPath>,
    /// In UTF-8. Markers are read and edited in this.
    pub text: Text,
    /// The same lines in the file's own encoding, in which they are compared with other versions.
    pub stored: Text,
    pub charset: Charset,
    pub language: &'static Language,
    pub markers: Vec<Marker>,
    /// One for each marker.
    pub comments: Vec<Comment>,
}

impl Document {
    pub fn new(path: Option<RelPath>, charset: Charset, stored: Text) -> Document {
        let charset = charset.of(&stored);
        let text = match charset.decode(&stored) {
            Cow::Borrowed(_) => stored.clone(),
            Cow::Owned(decoded) => decoded.into_bytes().into(),
        };
        Document::parse(path, None, text, stored, charset)
    }

    /// A file's text, in the encoding that is declared for it.
    pub fn of_file(workspace: &Workspace, path: &RelPath, stored: Text) -> Document {
        let charset = workspace.charset(path, &stored);
        Document::new(Some(path.clone()), charset, stored)
    }

    pub fn of_buffer(path: Option<RelPath>, buffer: &Buffer) -> Document {
        let stored = match buffer.layout.encode(&buffer.text) {
            Cow::Borrowed(_) => buffer.text.clone(),
            Cow::Owned(encoded) => encoded.into(),
        };
        let charset = buffer.layout.charset().of(&stored);
        Document::parse(
            path,
            buffer.filetype.as_deref(),
            buffer.text.clone(),
            stored,
            charset,
        )
    }

    fn parse(
        path: Option<RelPath>,
        filetype: Option<&str>,
        text: Text,
        stored: Text,
        charset: Charset,
    ) -> Document {
        let name = path.as_ref().map(RelPath::as_str);
        let language = Language::detect(name, filetype, &text);
        let markers = markers::parse(&text, language);
        // Ids come from the file's own bytes, so they do not depend on how those were decoded.
        let undecoded = (text != stored).then(|| markers::parse(&stored, language));
        let undecoded = undecoded.filter(|found| found.len() == markers.len());
        let ids = markers::ids(name.unwrap_or(""), undecoded.as_ref().unwrap_or(&markers));
        let comments = as_comments(path.as_ref(), &text, charset, &markers, ids);
        Document {
            path,
            text,
            stored,
            charset,
            language,
            markers,
            comments,
        }
    }

    /// For a file whose text is not at hand, which can still have annotations.
    pub fn empty(path: Option<RelPath>) -> Document {
        Document::new(path, Charset::UNDECLARED, Text::default())
    }

    /// A file's unsaved buffer, else the file.
    pub fn open(workspace: &Workspace, path: &RelPath) -> Result<Document> {
        Document::read(workspace, path).map_err(|why| anyhow!("{path} {why}"))
    }

    pub fn read(workspace: &Workspace, path: &RelPath) -> Result<Document, NoText> {
        Ok(match workspace.unsaved().get(path) {
            Some(buffer) => Document::of_buffer(Some(path.clone()), buffer),
            None => Document::of_file(workspace, path, workspace.read(path)?),
        })
    }

    /// What to call it in a message.
    pub fn name(&self) -> &str {
        self.path.as_ref().map_or("this buffer", RelPath::as_str)
    }

    pub fn sections(&self) -> Vec<Section> {
        markers::sections(&self.text, self.language)
    }

    /// Each marker, and the comment that it is.
    pub fn pairs(&self) -> impl Iterator<Item = (&Marker, &Comment)> {
        self.markers.iter().zip(&self.comments)
    }

    pub fn marker(&self, id: &CommentId) -> Option<(&Marker, &Comment)> {
        self.pairs().find(|(_, comment)| comment.id == *id)
    }

    /// The id that a marker has once its words are edited, which gives the document `text`.
    pub fn id_after_edit(&self, id: &CommentId, text: &[u8]) -> Option<CommentId> {
        let index = self.comments.iter().position(|it| it.id == *id)?;
        let name = self.path.as_ref().map_or("", RelPath::as_str);
        let ids = markers::ids(name, &markers::parse(text, self.language));
        ids.into_iter().nth(index)
    }

    /// Of the stored text, since that is what a diff compares.
    pub fn remarks(&self) -> Vec<Remark> {
        markers::remarks(&self.stored, self.language)
    }

    /// The stored text with its markers taken out, and every other line where it was.
    pub fn without_markers(&self) -> Vec<u8> {
        markers::blank(&self.stored, self.language)
    }

    /// The markers' `score=N`, each on the lines that its marker is about.
    pub fn scores(&self) -> impl Iterator<Item = Scored> {
        self.pairs().filter_map(|(marker, comment)| {
            let lines = marker.subject.unwrap_or(marker.line.into());
            Some(Scored {
                score: marker.score?,
                path: self.path.clone()?,
                id: comment.id.clone(),
                kind: Kind::Marker,
                line: lines.start(),
                end_line: lines.end(),
                author: marker.author.clone(),
                quote: comment.quote.clone().unwrap_or_default(),
                round: None,
                created_at: None,
            })
        })
    }
}

/// The changeset's files that have markers.
pub fn changed_documents(review: &Review) -> Result<Vec<Document>> {
    let paths = review.changeset()?.files().iter().map(|file| &file.path);
    let skipped = &mut Skipped::default();
    Ok(documents_with_markers(
        review.context,
        paths.collect(),
        skipped,
    ))
}

/// Those of `paths` that are eligible, are not in an `.ignore` file, and have markers.
pub fn documents_with_markers(
    context: &Context,
    mut paths: Vec<&RelPath>,
    skipped: &mut Skipped,
) -> Vec<Document> {
    let workspace = &context.workspace;
    workspace.drop_ignored(&mut paths);
    paths.retain(|path| context.workspace.eligible.allows(path));
    // A file without markers is dropped at once, so that memory stays small.
    let read = |path| {
        let outcome = Document::read(workspace, path);
        let has_none = outcome.as_ref().is_ok_and(|it| it.markers.is_empty());
        (!has_none).then_some((path, outcome))
    };
    let mut documents = Vec::new();
    for (path, outcome) in workspace.read_each(&paths, read).into_iter().flatten() {
        match outcome {
            Ok(document) => documents.push(document),
            Err(why) => skipped.note(path, &why),
        }
    }
    documents
}

fn as_comments(
    path: Option<&RelPath>,
    text: &[u8],
    encoding: Charset,
    markers: &[Marker],
    ids: Vec<CommentId>,
) -> Vec<Comment> {
    if markers.is_empty() {
        return Vec::new();
    }
    let lines = Lines::new(text);
    let quote = |subject| {
        let whole = lines.quote(subject);
        let fits = |(at, c): &(usize, char)| at + c.len_utf8() <= MAX_QUOTE_BYTES;
        String::from_iter(whole.char_indices().take_while(fits).map(|(_, c)| c))
    };
    let comment = |(marker, id): (&Marker, CommentId)| Comment {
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
        heading: marker.heading.clone(),
        code: None,
        side: None,
        quote: marker.subject.filter(|_| marker.is_subject_sure).map(quote),
        round: None,
        created_at: None,
        changed_at: None,
        encoding,
        replies: marker.replies.clone(),
        flag: None,
        origin: None,
        is_private: false,
        is_answered: false,
        interventions: Vec::new(),
        reach: None,
        is_removed: false,
    };
    markers.iter().zip(ids).map(comment).collect()
}
