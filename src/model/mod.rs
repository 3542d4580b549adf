//! The product's words, as types. No I/O.

mod actor;
mod audience;
mod batches;
mod byte_string;
mod charset;
mod checkout;
mod codec;
mod comment;
mod content;
mod error;
mod folder_listing;
mod ids;
mod invisible;
mod lines;
mod memo;
mod place;
mod score;
mod shebang;
mod suggestion;
mod time;
mod turn;
mod words;

pub use actor::{Actor, Intervention};
pub use audience::{Audience, CommentOrigin, OriginKind, Trust, WITHHELD_TEXT, is_withheld};
pub use batches::{batches, batches_within};
pub use byte_string::ByteString;
pub use charset::{BOM, Charset, is_surely_utf8, same_length_utf8, without_bom};
pub use checkout::{Base, Checkout};
pub use codec::Codec;
pub use comment::{Comment, Reach, Reply, comparable_name, is_same_name, sort_by_place};
pub use content::{Content, ContentHash, MAX_FILE_BYTES, Mode, NoText, Text, as_text, is_binary};
pub use error::Error;
pub use folder_listing::FolderListing;
pub use ids::{
    ChangeId, CommentId, CommitId, Digest, ItemId, PlanId, ReviewId, SnapshotId, ThemeId, TriageId,
    TurnId, short_id,
};
pub use invisible::{InvisibleRun, invisible_runs, replace_invisible, spelled_out};
pub use lines::Lines;
pub use memo::{Fingerprint, Memo};
pub use place::{Line, LineRange, RelPath, is_repository_folder};
pub use score::{Score, Scored, average};
pub use shebang::interpreter;
pub use suggestion::{backticks_around, suggestion_block};
pub use time::{exactly_now, is_older, now, parse_time, timestamp};
pub use turn::{Agent, Ending, HoldId, Party, Program};
pub(crate) use words::words;
pub use words::{
    Category, ChangeKind, Code, Filter, Flag, Kind, ListScope, Scope, Severity, Side, Sort, Status,
    Verdict, parse_word,
};
