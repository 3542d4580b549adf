//! The operations, shared by the front ends.
//!
//! [`Session`] hands each request to the file in `ops/` that is named after its command. The other
//! files here are what several operations need.

mod anchoring;
mod annotations;
mod claims;
mod context;
mod current;
mod evidence;
mod hash_marks;
mod holds;
mod homes;
mod index;
mod input;
mod last_round;
mod line_counts;
mod locate;
mod markers;
mod ops;
mod origin;
mod overview;
mod placing;
mod pointers;
mod quotes;
mod read_text;
mod reading;
mod related;
mod review_files;
mod same_edits;
mod scopes;
mod session;
mod trend;
mod turns;
mod writing;

pub use anchoring::Target;
pub use context::Caller;
pub use holds::{HeldPlan, Patience, Waiting};
pub use line_counts::CountedLines;
pub use markers::editing::{Applied, Surface};
pub use markers::{Document, MarkerScan, Undo};
pub use ops::act::Action;
pub use ops::annotate::NewAnnotation;
pub use ops::changes::ChangeRow;
pub use ops::check::Check;
pub use ops::diff::{DiffQuery, DiffReport, Since};
pub use ops::hook::{Decision, Event};
pub use ops::import::{Imported, MAX_IMPORT_BYTES};
pub use ops::inbox::InboxEntry;
pub use ops::mark::NewMarker;
pub use ops::next::Direction;
pub use ops::prune::Pruned;
pub use ops::read::{ListedFile, ReadQuery, WantedFile};
pub use ops::read_file::{Drawing, FileView};
pub use ops::read_on::Seen;
pub use ops::revert::HunksAt;
pub use ops::reviewed::ReadPlace;
pub use ops::reviews::ListedReview;
pub use ops::start::NamedBase;
pub use ops::verify::ChangeStop;
pub use ops::view::{Editor, ViewQuery};
pub use origin::Origin;
pub use pointers::Pointer;
pub use reading::{Comparison, Sitting};
pub use session::Session;
pub use turns::Turn;
