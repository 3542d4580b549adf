//! The operations, shared by the three front ends. Each is a method of [`Session`].

mod act;
mod base;
mod changes;
mod check;
mod claims;
mod current;
mod evidence;
mod give;
mod import;
mod markers;
mod placing;
mod quotes;
mod reviewed;
mod rounds;
mod scopes;
mod seen;
mod since;
mod vanishing;
mod wait;

use std::cell::OnceCell;
use std::sync::Arc;

use anyhow::{Result, ensure};

pub use act::{Action, UnknownId};
pub use changes::{Change, Since};
pub use check::Check;
pub use give::{NewAnnotation, Target};
pub use import::{Imported, MAX_IMPORT_BYTES};
pub use markers::{Document, Scan};
pub use scopes::Feedback;

use crate::store::{ReviewId, Store};
use crate::workspace::{Eligible, Workspace};

/// The longest comment, reply or message.
pub const MAX_TEXT_BYTES: usize = 64 << 10;

/// One caller's view of one workspace, for one operation. It sees the store as it was when first read.
pub struct Session {
    pub workspace: Workspace,
    /// In place of git's `user.name`.
    pub author: Option<String>,
    /// To read, in place of the current review.
    pub review: Option<ReviewId>,
    pub eligible: Arc<Eligible>,
    store: OnceCell<Store>,
}

impl Session {
    pub fn new(workspace: Workspace) -> Session {
        Session {
            workspace,
            author: None,
            review: None,
            eligible: Arc::default(),
            store: OnceCell::new(),
        }
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub fn author(&self) -> String {
        let named = |name: &str| {
            Some(name.trim().trim_start_matches('@').to_owned()).filter(|name| !name.is_empty())
        };
        let from_git = || self.workspace.git()?.setting("user.name").and_then(named);
        let from_login = || named(&std::env::var("USER").ok()?);
        self.author
            .as_deref()
            .and_then(named)
            .or_else(from_git)
            .or_else(from_login)
            .unwrap_or("reviewer".into())
    }

    /// The store, if anything was ever stored.
    pub fn store(&self) -> Result<Option<&Store>> {
        if self.store.get().is_none()
            && let Some(store) = Store::open(self.workspace.store_folder())?
        {
            _ = self.store.set(store);
        }
        Ok(self.store.get())
    }

    /// The store, made if need be. Call it only once the input is known to be good.
    pub fn store_for_writing(&self) -> Result<&Store> {
        if let Some(store) = self.store()? {
            return Ok(store);
        }
        let store = Store::create(self.workspace.store_folder())?;
        Ok(self.store.get_or_init(|| store))
    }
}

/// Text that a user gave, as it is stored: trimmed, with `\n` for line ends, not empty and within the limit.
fn checked_text(what: &str, text: &str) -> Result<String> {
    ensure!(
        text.len() <= MAX_TEXT_BYTES,
        "the {what} is over the limit of {} KiB",
        MAX_TEXT_BYTES >> 10
    );
    ensure!(!text.trim().is_empty(), "the {what} is empty");
    Ok(text.trim().replace("\r\n", "\n"))
}

/// An id for an annotation or a score. Random, so that two people's exports can be merged.
fn new_id() -> String {
    format!("{:08x}", fastrand::u32(..))
}
