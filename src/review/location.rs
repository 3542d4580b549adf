//! Where a workspace is, and which of its files Neovim should watch.

use schemars::JsonSchema;
use serde::Serialize;

use super::context::Context;
use crate::model::{ByteString, RelPath};
use crate::store;

#[derive(Serialize, JsonSchema)]
pub struct Location {
    root: ByteString,
    /// A file that is rewritten after each write to the store.
    store_stamp: ByteString,
    /// One of these is rewritten when something else is checked out.
    checkout_files: Vec<ByteString>,
    /// The file that the request was about.
    path: Option<RelPath>,
}

impl Location {
    pub fn of(context: &Context) -> Location {
        let workspace = context.workspace.asked();
        let checkout_files = workspace.vcs().map(|vcs| vcs.checkout_files());
        let checkout_files = checkout_files.unwrap_or_default().into_iter();
        Location {
            root: workspace.root().to_owned().into(),
            store_stamp: store::stamp_file(workspace.store_folder()).into(),
            checkout_files: checkout_files.map(ByteString::from).collect(),
            path: context.file().ok(),
        }
    }
}
