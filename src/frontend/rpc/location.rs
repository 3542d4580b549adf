//! Where a workspace is, and which of its files Neovim should watch.

use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde_bytes::ByteBuf;

use crate::model::RelPath;
use crate::store;
use crate::workspace::Workspace;

#[derive(Serialize)]
pub struct Location {
    root: ByteBuf,
    /// It is rewritten after each write to the store.
    store_stamp: ByteBuf,
    /// One of these is rewritten when something else is checked out.
    checkout_files: Vec<ByteBuf>,
    /// The file that the call was about.
    pub path: Option<RelPath>,
}

impl Location {
    pub fn new(workspace: &Workspace, path: Option<RelPath>) -> Location {
        let workspace = workspace.asked();
        let bytes = |path: &Path| ByteBuf::from(path.as_os_str().as_bytes());
        let checkout_files = workspace.vcs().map(|vcs| vcs.checkout_files());
        Location {
            root: bytes(workspace.root()),
            store_stamp: bytes(&store::stamp_file(workspace.store_folder())),
            checkout_files: checkout_files
                .iter()
                .flatten()
                .map(|it| bytes(it))
                .collect(),
            path,
        }
    }
}

/// Prints where a store for `folder` is or could come to be, each followed by a NUL.
///
/// The plugin asks this of a process that ends at once, so that it need not keep a sidecar running
/// for someone who is reviewing nothing.
pub fn print_store_folders(folder: &Path) -> Result<()> {
    let mut out = io::stdout();
    for store in Workspace::possible_store_folders(folder)? {
        out.write_all(store.as_os_str().as_bytes())?;
        out.write_all(b"\0")?;
    }
    Ok(out.flush()?)
}
