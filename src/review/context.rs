//! What every request is given: the workspace, the store, and who is asking.

use std::cell::OnceCell;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::editor::{Editor, FileCopy};
use super::memory::Memory;
use super::origin::Origin;
use super::request::Allowed;
use crate::model::{Actor, Audience, CommitId, Error, ReviewId};
use crate::store::{Store, WriteRecord};
use crate::vcs::Vcs;
use crate::workspace::Workspace;

/// Who is asking, and about which review.
#[derive(Clone, Default)]
pub struct Caller {
    pub actor: Actor,
    /// The caller is an agent that is answering the reviewer's question, and may write nothing.
    pub is_under_question: bool,
    /// In place of git's `user.name`.
    pub author: Option<String>,
    /// Decides which annotations, and which of their texts, every read of the store gives.
    pub audience: Audience,
    /// A review to read in place of the current one. It cannot be written to.
    pub review: Option<ReviewId>,
    /// The commit that new feedback is about. Its branch's review is used in place of the current.
    pub at: Option<String>,
    /// The text that the user is looking at, in place of its file's.
    pub copy: Option<FileCopy>,
    /// The checkout and the text on which the user began to type the feedback that is being saved.
    pub origin: Option<Origin>,
}

/// It lives for one request, and sees the store as it was when first read.
pub struct Context {
    pub workspace: Workspace,
    pub caller: Caller,
    /// The commit that `caller.at` names.
    pub at: Option<CommitId>,
    /// Only a request from Neovim has one.
    pub editor: Option<Editor>,
    pub memory: Memory,
    /// The name of the request that is being answered, and who may make it.
    pub(super) request: (&'static str, Allowed),
    /// Tells the user that a forge's rate limit asks for a wait.
    pub on_wait: fn(Duration),
    store: OnceCell<Store>,
    /// Used only in a plan's copy.
    repository_store: OnceCell<Store>,
}

impl Context {
    pub fn new(workspace: Workspace, caller: Caller) -> Context {
        Context {
            workspace,
            caller,
            at: None,
            memory: Memory::default(),
            request: ("", Allowed::Anyone),
            on_wait: |wait| tracing::info!("waiting {} s for a rate limit", wait.as_secs()),
            editor: None,
            store: OnceCell::new(),
            repository_store: OnceCell::new(),
        }
    }

    /// A copy that has not read the store yet.
    pub fn fresh(&self) -> Context {
        Context {
            at: self.at.clone(),
            editor: self.editor.clone(),
            memory: self.memory.clone(),
            request: self.request,
            on_wait: self.on_wait,
            ..Context::new(self.workspace.clone(), self.caller.clone())
        }
    }

    /// Fails outside a repository, with an error that ends in `consequence`.
    pub fn require_vcs(&self, consequence: &'static str) -> Result<&dyn Vcs> {
        let vcs = self.workspace.vcs();
        Ok(vcs.ok_or(Error::NoRepository { consequence })?)
    }

    /// The store, if anything was ever stored.
    pub fn store(&self) -> Result<Option<&Store>> {
        self.open_once(&self.store, self.workspace.store_folder())
    }

    /// The store that knows which agents wait. It is `store`, except in a plan's copy.
    pub fn repository_store(&self) -> Result<Option<&Store>> {
        match self.workspace.plan() {
            Some(plan) => self.open_once(&self.repository_store, &plan.repository_store),
            None => self.store(),
        }
    }

    /// The store, made if need be. Call it only once the input is known to be good.
    pub fn store_for_writing(&self) -> Result<&Store> {
        if let Some(store) = self.store()? {
            return Ok(store);
        }
        let store = Store::create(self.workspace.store_folder())?;
        Ok(self.store.get_or_init(|| self.for_caller(store)))
    }

    /// Forgets the store and the repository as they were read, to see what others have done since.
    pub fn look_again(&mut self) {
        self.store.take();
        self.workspace.look_again();
    }

    fn open_once<'a>(&self, cell: &'a OnceCell<Store>, folder: &Path) -> Result<Option<&'a Store>> {
        if cell.get().is_none()
            && let Some(store) = Store::open(folder)?
        {
            // A store that is read-only keeps the hashes, which still tell what is unchanged.
            _ = store.finish_migration(|path| self.workspace.content(path)?.bytes.ok());
            _ = cell.set(self.for_caller(store));
        }
        Ok(cell.get())
    }

    fn for_caller(&self, store: Store) -> Store {
        let (action, allowed) = self.request;
        store.seen_by(self.caller.audience).recording(WriteRecord {
            actor: self.actor_name(),
            action,
            is_reserved: allowed != Allowed::Anyone,
            ..WriteRecord::default()
        })
    }
}
