//! What differs from what. Every view of a change comes from here, so all show the same hunks.
//!
//! A question about a change is a choice of two [`Revision`]s. Their [`Diff`] lists the files, and
//! loading one gives a [`FileDiff`] with its texts and hunks.

mod common;
mod copied_work;
mod diff;
mod exempt;
mod file_diff;
mod gone_lines;
mod hunks;
mod later_markers;
mod later_names;
mod markers;
pub mod mechanical;
mod merge;
mod note;
mod patch;
pub mod per_file;
mod rebase;
mod renames;
mod revision;
mod row_map;
mod secrets;
mod snapshot;
mod snapshot_budget;
mod sources;
mod undone;
mod whitespace;
mod words;

pub use common::common_changes;
pub use diff::Diff;
pub use exempt::{Exempt, KnownRemarks, SeenRemarks, remark_key};
pub use file_diff::{ChangedFile, FileDiff};
pub use hunks::{DiffLine, Sign, exact_hunks, rows_in_new, rows_in_old, touches};
pub use later_names::later_names;
pub use note::line_ends;
pub use patch::patch;
pub use rebase::{Conflicts, apply, rebase};
pub use revision::Revision;
pub use row_map::RowMap;
pub use snapshot::{Snapshot, SnapshotFile};
pub use snapshot_budget::{Budget, by_worth, take_snapshot};
pub use sources::Sources;
pub use words::changed_words;

pub use crate::tracking::Hunk;
