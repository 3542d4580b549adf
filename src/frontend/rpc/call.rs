//! What every method is given: its parameters, and the session that they imply.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use nvim_rs::Value;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;

use super::buffers::{BufferId, Buffers};
use super::codec::decode;
use super::location::Location;
use super::reading::OpenSitting;
use super::triage_job::TriageJob;
use crate::comments::copies::FileCopy;
use crate::comments::markers::editing::Surface;
use crate::comments::markers::{Document, MarkerScan};
use crate::listing::view::Editor;
use crate::model::{Audience, RelPath, Side};
use crate::reading::line_counts::CountedLines;
use crate::review::context::Caller;
use crate::review::last_results::LastResults;
use crate::review::origin::Origin;
use crate::session::Session;
use crate::workspace::{Buffer, Eligible, LastLook, Layout, Workspace, resolve};

pub type Method = fn(&Call) -> Result<Value>;

/// What outlasts a call. All of it can be rebuilt.
#[derive(Default)]
pub struct Shared {
    /// By workspace root.
    scans: Mutex<HashMap<PathBuf, Arc<MarkerScan>>>,
    /// From the latest request for a view.
    last_look: Mutex<Option<(PathBuf, Arc<LastLook>)>>,
    eligible: Mutex<(Globs, Arc<Eligible>)>,
    counted_lines: Arc<CountedLines>,
    last_results: Arc<LastResults>,
    triage: Mutex<TriageJob>,
    sitting: Mutex<OpenSitting>,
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
    /// The commit that is on display in place of the work tree.
    revision: Option<String>,
    /// Another plugin's buffer, which has the text of `at` in some revision.
    copy: Option<Source>,
    unsaved: Vec<Source>,
    author: Option<String>,
    globs: Globs,
    origin: Option<Origin>,
    commentstring: Option<String>,
}

#[derive(Deserialize)]
struct Source {
    /// Absolute. It may be a folder.
    name: Option<ByteBuf>,
    buffer: Option<BufferId>,
    filetype: Option<String>,
    layout: Option<Layout>,
    #[serde(default)]
    is_locked: bool,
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

    /// A session in which unsaved buffers win over their files.
    pub fn session(&self) -> Result<Session> {
        self.session_in(self.workspace_with_unsaved()?, Audience::Reviewer)
    }

    /// The same, for a view. Right after a save it asks version control nothing.
    pub fn session_for_view(&self, is_after_save: bool) -> Result<Session> {
        let mut workspace = self.workspace_with_unsaved()?;
        match self.last_look(&workspace).filter(|_| is_after_save) {
            Some(look) => workspace.recall(look),
            None => {
                let root = workspace.root().to_owned();
                *lock(&self.shared.last_look) = workspace.remember().map(|look| (root, look));
            }
        }
        self.session_in(workspace, Audience::Reviewer)
    }

    /// The same, for what is about to leave Neovim.
    pub fn session_for_export(&self) -> Result<Session> {
        self.session_in(self.workspace_with_unsaved()?, Audience::Agent)
    }

    /// The same, for the user's own code. That may hand what it gets to an agent.
    pub fn session_for_script(&self) -> Result<Session> {
        self.session_in(self.workspace_with_unsaved()?, Audience::WithPrivate)
    }

    /// A session that sees what the agent sees.
    pub fn session_on_disk(&self) -> Result<Session> {
        self.session_in(self.workspace()?, Audience::Agent)
    }

    /// A session that sees the call's buffer as the user does, even if its file is newer.
    pub fn session_as_displayed(&self) -> Result<Session> {
        let mut workspace = self.workspace_with_unsaved()?;
        if let Some((path, buffer)) = self.file_buffer(&workspace, &self.context.at) {
            workspace.add_displayed(path, buffer);
        }
        self.session_in(workspace, Audience::Reviewer)
    }

    /// The call's workspace, as it is on disk.
    pub fn workspace(&self) -> Result<Workspace> {
        let cwd = as_path(&self.context.cwd);
        let name = self.context.at.name().map(resolve);
        let folder = match &name {
            Some(name) if name.is_dir() => name,
            Some(name) => name.parent().unwrap_or(cwd),
            None => cwd,
        };
        Workspace::holding(folder, cwd)
    }

    pub fn location(&self, session: &Session) -> Location {
        Location::new(session.workspace(), self.path(session).ok())
    }

    /// What a view needs of Neovim. With `rescan`, the markers on disk are read afresh.
    pub fn editor<'a>(&'a self, session: &'a Session, rescan: bool) -> impl Editor + 'a {
        CallEditor {
            call: self,
            session,
            rescan,
        }
    }

    pub fn path(&self, session: &Session) -> Result<RelPath> {
        let name = self.context.at.name();
        let name = name.context("this buffer has no file; save it first")?;
        session.workspace().file(name)
    }

    /// Lines of the call's buffer as its file has them, since Neovim holds them in UTF-8.
    pub fn in_file_encoding(&self, lines: &[u8]) -> Vec<u8> {
        // Where line ends are mixed, Neovim leaves the carriage returns in the lines.
        let lines = lines
            .strip_suffix(b"\r")
            .unwrap_or(lines)
            .replace("\r\n", "\n");
        let displayed = self.context.copy.as_ref().unwrap_or(&self.context.at);
        match &displayed.layout {
            Some(layout) => layout.encode(&lines).into_owned(),
            None => lines,
        }
    }

    /// Where the call's markers are edited: in its buffer if it names one, else on disk.
    pub fn surface(&self, session: &Session) -> Result<Surface> {
        Ok(match self.buffer(&self.context.at) {
            Some(buffer) => Surface::Buffer(self.path(session).ok(), buffer),
            None => Surface::File(self.path(session)?),
        })
    }

    /// The text that the call is about: the buffer's as it is shown, else the file's.
    pub fn document(&self, session: &Session) -> Result<Document> {
        match self.buffer(&self.context.at) {
            Some(buffer) => Ok(Document::of_buffer(self.path(session).ok(), &buffer)),
            None => Document::open(session.workspace(), &self.path(session)?),
        }
    }

    /// The text whose markers are drawn. The base's pane and a copy have none of the work tree's.
    pub fn document_on(&self, side: Side, session: &Session) -> Result<Document> {
        match (side, &self.context.copy) {
            (Side::New, None) => self.document(session),
            _ => Ok(Document::empty(self.path(session).ok())),
        }
    }

    /// Brings what is kept of a workspace up to date with one file.
    pub fn rescan(&self, workspace: &Workspace, path: &RelPath) {
        if let Some(look) = self.last_look(workspace) {
            look.note_written(path.clone());
        }
        if let Some(scan) = lock(&self.shared.scans).get_mut(workspace.root()) {
            Arc::make_mut(scan).update(workspace, path);
        }
    }

    /// The triage's latest piece of work.
    pub fn job(&self) -> MutexGuard<'_, TriageJob> {
        lock(&self.shared.triage)
    }

    /// What the reading tab remembers.
    pub fn sitting(&self) -> MutexGuard<'_, OpenSitting> {
        lock(&self.shared.sitting)
    }

    fn last_look(&self, workspace: &Workspace) -> Option<Arc<LastLook>> {
        let (root, look) = lock(&self.shared.last_look).clone()?;
        (root == workspace.root()).then_some(look)
    }

    fn session_in(&self, workspace: Workspace, audience: Audience) -> Result<Session> {
        let globs = &self.context.globs;
        let mut compiled = lock(&self.shared.eligible);
        if compiled.0 != *globs {
            let eligible = Eligible::new(&globs.include, &globs.exclude)?;
            *compiled = (globs.clone(), Arc::new(eligible));
        }
        let caller = Caller {
            author: self.context.author.clone(),
            audience,
            eligible: compiled.1.clone(),
            counted_lines: self.shared.counted_lines.clone(),
            last_results: self.shared.last_results.clone(),
            origin: self.context.origin.clone(),
            commentstring: self.context.commentstring.clone(),
            at: self.context.revision.clone(),
            copy: self.copy(&workspace)?,
            edits_utf16: true,
            ..Caller::default()
        };
        Session::open(workspace, caller)
    }

    fn copy(&self, workspace: &Workspace) -> Result<Option<FileCopy>> {
        let (Some(source), Some(name)) = (&self.context.copy, self.context.at.name()) else {
            return Ok(None);
        };
        // While a comment is typed, its plugin may refill the buffer or wipe it out.
        let begun_on = self.context.origin.as_ref().and_then(Origin::text);
        let displayed = || {
            let buffer = self.buffer(source)?;
            Some(buffer.layout.encode(&buffer.text).into_owned().into())
        };
        Ok(Some(FileCopy {
            path: workspace.file(name)?,
            text: begun_on.or_else(displayed).unwrap_or_default(),
        }))
    }

    fn workspace_with_unsaved(&self) -> Result<Workspace> {
        let mut workspace = self.workspace()?;
        for source in &self.context.unsaved {
            if let Some((path, buffer)) = self.file_buffer(&workspace, source) {
                workspace.add_unsaved(path, buffer);
            }
        }
        Ok(workspace)
    }

    /// `None` unless the source is a buffer of one of the workspace's files.
    fn file_buffer(&self, workspace: &Workspace, source: &Source) -> Option<(RelPath, Buffer)> {
        let path = workspace.file(source.name()?).ok()?;
        Some((path, self.buffer(source)?))
    }

    fn buffer(&self, source: &Source) -> Option<Buffer> {
        let text = self.buffers.get(source.buffer?)?;
        Some(Buffer {
            text,
            filetype: source.filetype.clone(),
            layout: source.layout.clone().unwrap_or_default(),
            is_locked: source.is_locked,
        })
    }
}

struct CallEditor<'a> {
    call: &'a Call,
    session: &'a Session,
    rescan: bool,
}

impl Editor for CallEditor<'_> {
    fn path(&self) -> Option<RelPath> {
        self.call.path(self.session).ok()
    }

    fn document(&self) -> Result<Document> {
        self.call.document(self.session)
    }

    fn scan(&self) -> Arc<MarkerScan> {
        let workspace = self.session.workspace();
        // Holding the lock keeps a save that lands during the scan from being overwritten by it.
        let mut scans = lock(&self.call.shared.scans);
        if self.rescan {
            scans.remove(workspace.root());
        }
        let scan = scans.entry(workspace.root().into());
        scan.or_insert_with(|| Arc::new(MarkerScan::new(workspace, &[])))
            .clone()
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
