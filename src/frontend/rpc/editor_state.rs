//! What Lua says of the editor with every request, and the context that follows from it.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use serde::Deserialize;

use super::buffers::{BufferId, Buffers};
use crate::model::{Actor, Audience, ByteString, Charset};
use crate::review::context::{Caller, Context};
use crate::review::editor::{Editor, FileCopy};
use crate::review::memory::{Memory, lock};
use crate::review::origin::Origin;
use crate::review::other_checkouts;
use crate::workspace::{Buffer, Eligible, Layout, Workspace, resolve};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EditorState {
    cwd: ByteString,
    /// The file or buffer that the request is about. Its workspace is the request's.
    at: Source,
    /// The commit that is on display in place of the work tree.
    revision: Option<String>,
    /// Another plugin's buffer, which has the text of `at` in some revision.
    copy: Option<Source>,
    unsaved: Vec<Source>,
    /// The name and the encoding of each loaded file that is not in UTF-8.
    encodings: Vec<(ByteString, Charset)>,
    author: Option<String>,
    globs: Globs,
    origin: Option<Origin>,
    commentstring: Option<String>,
}

#[derive(Deserialize)]
struct Source {
    /// Absolute. It may be a folder.
    name: Option<ByteString>,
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

impl EditorState {
    pub fn into_context(self, buffers: &Buffers, memory: Memory) -> Result<Context> {
        let workspace = self.workspace(buffers, &memory)?;
        let editor = Editor {
            name: self.at.name.as_ref().map(|name| name.as_path().into()),
            buffer: self.at.buffer(buffers),
            layout: self.copy.as_ref().unwrap_or(&self.at).layout.clone(),
            commentstring: self.commentstring.clone(),
        };
        let caller = Caller {
            actor: Actor::Reviewer,
            is_under_question: false,
            audience: Audience::Reviewer,
            copy: self.copy(&workspace, buffers)?,
            author: self.author,
            origin: self.origin,
            at: self.revision,
            review: None,
        };
        let mut context = Context::new(workspace, caller);
        (context.editor, context.memory) = (Some(editor), memory);
        other_checkouts::enter(context)
    }

    fn workspace(&self, buffers: &Buffers, memory: &Memory) -> Result<Workspace> {
        let cwd = self.cwd.as_path();
        let name = self.at.name.as_ref().map(|name| resolve(name.as_path()));
        let folder = match &name {
            Some(name) if name.is_dir() => name,
            Some(name) => name.parent().unwrap_or(cwd),
            None => cwd,
        };
        let mut workspace = Workspace::holding(folder, cwd)?;
        for (name, charset) in &self.encodings {
            if let Ok(path) = workspace.file(name.as_path()) {
                workspace.declare_charset(path, *charset);
            }
        }
        workspace.eligible = self.globs.compiled(memory)?;
        for source in &self.unsaved {
            if let Some(name) = &source.name
                && let Ok(path) = workspace.file(name.as_path())
                && let Some(buffer) = source.buffer(buffers)
            {
                workspace.add_unsaved(path, buffer);
            }
        }
        Ok(workspace)
    }

    fn copy(&self, workspace: &Workspace, buffers: &Buffers) -> Result<Option<FileCopy>> {
        let (Some(source), Some(name)) = (&self.copy, &self.at.name) else {
            return Ok(None);
        };
        // While a comment is typed, its plugin may refill the buffer or wipe it out.
        let begun_on = self.origin.as_ref().and_then(Origin::text);
        let displayed = || {
            let buffer = source.buffer(buffers)?;
            Some(buffer.layout.encode(&buffer.text).into_owned().into())
        };
        Ok(Some(FileCopy {
            path: workspace.file(name.as_path())?,
            text: begun_on.or_else(displayed).unwrap_or_default(),
        }))
    }
}

impl Source {
    fn buffer(&self, buffers: &Buffers) -> Option<Buffer> {
        Some(Buffer {
            text: buffers.get(self.buffer?)?,
            filetype: self.filetype.clone(),
            layout: self.layout.clone().unwrap_or_default(),
            is_locked: self.is_locked,
        })
    }
}

impl Globs {
    /// The globs are compiled again only when the options change.
    fn compiled(&self, memory: &Memory) -> Result<Arc<Eligible>> {
        let last = memory.get::<Mutex<(Globs, Arc<Eligible>)>>();
        let (globs, eligible) = &mut *lock(&last);
        if globs != self {
            *eligible = Arc::new(Eligible::new(&self.include, &self.exclude)?);
            *globs = self.clone();
        }
        Ok(eligible.clone())
    }
}
