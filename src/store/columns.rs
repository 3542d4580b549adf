//! How the model's types sit in columns.

use rusqlite::ToSql;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Role;
use crate::model::{
    Category, CommentId, CommitId, ContentHash, Digest, Ending, HoldId, Line, Mode, PlanId,
    Program, RelPath, ReviewId, Score, Severity, Side, SnapshotId, Status, TriageId, TurnId,
    Verdict,
};

/// Each row is a type, what SQLite holds it as, and the conversions to and from that.
macro_rules! columns {
    ($($type:ty as $stored:ty: $store:expr, $load:expr;)*) => {$(
        impl ToSql for $type {
            fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
                $store(self).to_sql(column)
            }
        }

        impl FromSql for $type {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                $load(<$stored>::column_result(value)?).ok_or(FromSqlError::InvalidType)
            }
        }
    )*};
}

columns! {
    Category as String: ToString::to_string, word;
    Severity as String: ToString::to_string, word;
    Status as String: ToString::to_string, word;
    Side as String: ToString::to_string, word;
    Verdict as String: ToString::to_string, word;
    Role as String: ToString::to_string, word;
    Mode as String: ToString::to_string, word;
    Program as String: ToString::to_string, word;
    Ending as String: ToString::to_string, word;
    HoldId as String: |id: &HoldId| id.0.clone(), |id| Some(HoldId(id));
    CommentId as String: ToString::to_string, |id: String| Some(id.into());
    CommitId as String: ToString::to_string, |id: String| Some(id.into());
    ContentHash as String: |hash: &ContentHash| hash.0.clone(), |hash| Some(ContentHash(hash));
    RelPath as String: ToString::to_string, |path| RelPath::new(path).ok();
    ReviewId as i64: |id: &ReviewId| id.0, |id| Some(ReviewId(id));
    TurnId as i64: |id: &TurnId| id.0, |id| Some(TurnId(id));
    TriageId as i64: |id: &TriageId| id.0, |id| Some(TriageId(id));
    PlanId as i64: |id: &PlanId| id.0, |id| Some(PlanId(id));
    SnapshotId as i64: |id: &SnapshotId| id.0, |id| Some(SnapshotId(id));
    Digest as String: |digest: &Digest| digest.0.clone(), |digest| Some(Digest(digest));
    Line as u32: |line: &Line| line.number(), Line::new;
    Score as u8: |score: &Score| score.get(), |value| Score::try_from(value).ok();
}

fn word<W: std::str::FromStr>(text: String) -> Option<W> {
    text.parse().ok()
}

/// A value kept as JSON text.
pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        let text = serde_json::to_string(&self.0);
        text.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?
            .to_sql(column)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?)
            .map(Json)
            .map_err(FromSqlError::other)
    }
}
