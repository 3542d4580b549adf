//! The markers as the last round or turn saw them. Their present state is only ever in the files.

use std::collections::HashMap;

use anyhow::Result;
use rusqlite::params;

use super::{Store, Writer};
use crate::model::{
    Category, CommentId, ContentHash, Line, LineRange, RelPath, Reply, ReviewId, Severity,
    SnapshotId, Status,
};

#[derive(Clone)]
pub struct SeenMarker {
    pub id: CommentId,
    pub path: RelPath,
    /// Its file when it was first seen or last reopened. Format 1 left the markers out of it.
    pub blob: ContentHash,
    /// The lines of `blob` that it was about. `None` too if it was first seen addressed, because
    /// `blob` then has the fix already.
    pub subject: Option<LineRange>,
    /// The changeset at the same time. `None` if it was first seen addressed.
    pub snapshot: Option<SnapshotId>,
    pub author: Option<String>,
    pub text: String,
    pub category: Option<Category>,
    pub severity: Option<Severity>,
    pub status: Status,
    pub section: Option<String>,
    pub heading: Option<String>,
    pub quote: Option<String>,
    pub replies: Vec<Reply>,
    /// False until a round has ended with it.
    pub is_submitted: bool,
}

impl Store {
    /// By digest, whether the reviewer has seen each marker or reply that is on record.
    pub fn remarks(&self) -> Result<HashMap<String, bool>> {
        let sql = "SELECT digest, is_seen FROM remarks";
        let rows: Vec<(String, bool)> = self.rows(sql, [], |row| row.try_into())?;
        Ok(rows.into_iter().collect())
    }

    /// In the order that they were stored in.
    pub fn seen_markers(&self, review: ReviewId) -> Result<Vec<SeenMarker>> {
        let mut replies = HashMap::<CommentId, Vec<Reply>>::new();
        let sql = "SELECT marker, author, text FROM marker_replies WHERE review = ? ORDER BY id";
        for (marker, author, text) in self.rows(sql, [review], |row| row.try_into())? {
            let reply = Reply::to_marker(author, text);
            replies.entry(marker).or_default().push(reply);
        }
        let sql = "SELECT id, path, blob, subject, subject_end, snapshot, author, text, category,
                          severity, status, section, heading, quote, is_submitted
                   FROM markers WHERE review = ? ORDER BY rowid";
        self.rows(sql, [review], |row| {
            let id = row.get(0)?;
            let (first, last): (Option<Line>, Option<Line>) = (row.get(3)?, row.get(4)?);
            Ok(SeenMarker {
                replies: replies.remove(&id).unwrap_or_default(),
                id,
                path: row.get(1)?,
                blob: row.get(2)?,
                subject: first.zip(last).map(|(a, b)| LineRange::new(a, b)),
                snapshot: row.get(5)?,
                author: row.get(6)?,
                text: row.get(7)?,
                category: row.get(8)?,
                severity: row.get(9)?,
                status: row.get(10)?,
                section: row.get(11)?,
                heading: row.get(12)?,
                quote: row.get(13)?,
                is_submitted: row.get(14)?,
            })
        })
    }
}

impl Writer<'_> {
    /// A remark that was once seen stays so.
    pub fn add_remark(&self, digest: &str, is_seen: bool) -> Result<()> {
        let sql = "INSERT INTO remarks VALUES (?1, ?2)
                   ON CONFLICT DO UPDATE SET is_seen = is_seen OR ?2";
        self.run(sql, (digest, is_seen))?;
        Ok(())
    }

    /// Replaces all of a review's seen markers.
    pub fn set_seen_markers(&self, review: ReviewId, markers: &[SeenMarker]) -> Result<()> {
        self.run_and_tidy("DELETE FROM markers WHERE review = ?", [review])?;
        for marker in markers {
            self.put_seen_marker(review, marker)?;
        }
        Ok(())
    }

    fn put_seen_marker(&self, review: ReviewId, marker: &SeenMarker) -> Result<()> {
        self.run(
            "INSERT OR REPLACE INTO markers (review, id, path, blob, subject, subject_end, snapshot,
             author, text, category, severity, status, section, heading, quote, is_submitted)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                review,
                marker.id,
                marker.path,
                marker.blob,
                marker.subject.map(LineRange::start),
                marker.subject.map(LineRange::end),
                marker.snapshot,
                marker.author,
                marker.text,
                marker.category,
                marker.severity,
                marker.status,
                marker.section,
                marker.heading,
                marker.quote,
                marker.is_submitted
            ],
        )?;
        for reply in &marker.replies {
            self.run(
                "INSERT INTO marker_replies (review, marker, author, text) VALUES (?, ?, ?, ?)",
                params![review, marker.id, reply.author, reply.text],
            )?;
        }
        Ok(())
    }
}
