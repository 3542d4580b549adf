//! Reading the operation log.

use serde::Deserialize;

use super::repository::Jj;

/// How many of the last operations are searched.
const MAX_OPERATIONS: &str = "--limit=500";

#[derive(Deserialize)]
pub struct Operation {
    pub id: String,
    /// In seconds since the epoch.
    time: u64,
    pub description: String,
}

/// Oldest first. A log that cannot be read counts as empty.
pub fn since(jj: &Jj, time: u64) -> Vec<Operation> {
    let fields = [
        "json(self.id())",
        r#"self.time().end().format("%s")"#,
        "json(self.description())",
    ];
    let command = ["op", "log", "--no-graph", MAX_OPERATIONS];
    let mut operations: Vec<Operation> = jj.rows(&command, &fields).unwrap_or_default();
    operations.retain(|it| it.time >= time);
    operations.reverse();
    operations
}
