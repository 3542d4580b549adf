//! The product's words, as types. No I/O.

mod comment;
mod error;
mod ids;
mod lines;
mod place;
mod score;
mod words;

pub use comment::{Comment, Reply};
pub use error::Error;
pub use ids::{CommentId, CommitId, ReviewId, short_id};
pub use lines::Lines;
pub use place::{Line, LineRange, RelPath};
pub use score::{Score, Scored, average};
pub(crate) use words::words;
pub use words::{
    Category, ChangeKind, Code, Filter, Flag, Kind, ListScope, Scope, Severity, Side, Sort, Status,
    Verdict, parse_word,
};
