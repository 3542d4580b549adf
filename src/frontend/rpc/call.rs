//! What every method is given: its parameters, and the session that they imply.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use nvim_rs::Value;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::buffers::{BufferId, Buffers};
use super::decode;
use super::triage_job::TriageJob;
use crate::model::RelPath;
use crate::review::{Document, Scan, Session};
use crate::workspace::{Buffer, Eligible, Layout, Workspace, resolve};

/// What outlasts a call. All of it can be rebuilt.
#[derive(Default)]
pub struct Shared {
    /// By workspace root.
    scans: Mutex<HashMap<PathBuf, Arc<Scan>>>,
    eligible: Mutex<(Globs, Arc<Eligible>)>,
    triage: Mutex<TriageJob>,
}

pub struct Call {
    params: Value,
    context: CallContext,
    buffers: Buffers,
    shared: Arc<Shared>,
}

/// The parameters that Lua adds to every call.
#[derive(Deserialize)]
struct CallContext {
    cwd: ByteBuf,
    /// The file or buffer that the call is about. Its workspace is the call's.
    at: Source,
    unsaved: Vec<Source>,
    author: Option<String>,
    globs: Globs,
}

#[derive(Deserialize)]
struct Source {
    /// Absolute. It may be a folder.
    name: Option<ByteBuf>,
    buffer: Option<BufferId>,
    filetype: Option<String>,
    layout: Option<Layout>,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
struct Globs {
    include: Vec<String>,
    exclude: Vec<String>,
}

impl Call {
    pub fn new(params: Value, buffers: Buffers, shared: Arc<Shared>) -> Result<Call> {
        Ok(Call {
            context: decode(&params)?,
            params,
            buffers,
            shared,
        })
    }

    /// The method's own parameters.
    pub fn params<T: DeserializeOwned>(&self) -> Result<T> {
        decode(&self.params)
    }

    pub fn session(&self) -> Result<Session> {
        let mut session = self.session_on_disk()?;
        for source in &self.context.unsaved {
            let path = source
                .name()
                .and_then(|name| session.workspace.file(name).ok());
            if let Some((path, buffer)) = path.zip(self.buffer(source)) {
                session.workspace.add_unsaved(path, buffer);
            }
        }
        Ok(session)
    }

    /// A session that sees what the agent sees.
    pub fn session_on_disk(&self) -> Result<Session> {
        let cwd = as_path(&self.context.cwd);
        let name = self.context.at.name().map(resolve);
        let folder = name.as_deref().and_then(|name| {
            if name.is_dir() {
                Some(name)
            } else {
                name.parent()
            }
        });
        let mut session = Session::new(Workspace::holding(folder.unwrap_or(cwd), cwd)?);
        session.author.clone_from(&self.context.author);

        let (mut cached, globs) = (lock(&self.shared.eligible), &self.context.globs);
        if cached.0 != *globs {
            *cached = (
                globs.clone(),
                Arc::new(Eligible::new(&globs.include, &globs.exclude)?),
            );
        }
        session.eligible = cached.1.clone();
        Ok(session)
    }

    pub fn path(&self, session: &Session) -> Result<RelPath> {
        session.workspace.file(
            self.context
                .at
                .name()
                .context("this buffer has no file; save it first")?,
        )
    }

    /// The text that the call is about: the buffer's as it is shown, else the file's.
    pub fn document(&self, session: &Session) -> Result<Document> {
        match self.buffer(&self.context.at) {
            Some(buffer) => Ok(Document::of_buffer(self.path(session).ok(), &buffer)),
            None => session.document(&self.path(session)?),
        }
    }

    /// The workspace's markers on disk, from the last scan unless a `fresh` one is wanted.
    pub fn scan(&self, workspace: &Workspace, fresh: bool) -> Arc<Scan> {
        // Holding the lock keeps a save that lands during the scan from being overwritten by it.
        let mut scans = lock(&self.shared.scans);
        if fresh {
            scans.remove(workspace.root());
        }
        scans
            .entry(workspace.root().into())
            .or_insert_with(|| Arc::new(Scan::new(workspace, &[])))
            .clone()
    }

    /// Reads one file again, if its workspace has been scanned.
    pub fn rescan(&self, workspace: &Workspace, path: &RelPath) {
        if let Some(scan) = lock(&self.shared.scans).get_mut(workspace.root()) {
            Arc::make_mut(scan).update(workspace, path);
        }
    }

    /// The triage's latest piece of work.
    pub fn job(&self) -> MutexGuard<'_, TriageJob> {
        lock(&self.shared.triage)
    }

    fn buffer(&self, source: &Source) -> Option<Buffer> {
        let text = self.buffers.get(source.buffer?)?;
        Some(Buffer {
            text,
            filetype: source.filetype.clone(),
            layout: source.layout.unwrap_or_default(),
        })
    }
}

/// Where a call's workspace is, and what to watch for changes to it.
#[derive(Serialize)]
pub struct Location {
    root: ByteBuf,
    store_folder: ByteBuf,
    git_folder: Option<ByteBuf>,
    pub path: Option<RelPath>,
}

impl Location {
    pub fn of(call: &Call, session: &Session) -> Location {
        let bytes = |path: &Path| ByteBuf::from(path.as_os_str().as_bytes());
        let workspace = &session.workspace;
        Location {
            root: bytes(workspace.root()),
            store_folder: bytes(workspace.store_folder()),
            git_folder: workspace.git().map(|git| bytes(git.folder())),
            path: call.path(session).ok(),
        }
    }
}

impl Source {
    fn name(&self) -> Option<&Path> {
        self.name.as_ref().map(|name| as_path(name))
    }
}

pub fn as_path(bytes: &[u8]) -> &Path {
    OsStr::from_bytes(bytes).as_ref()
}

/// These hold only caches, which a panic leaves usable.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
