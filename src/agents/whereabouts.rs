//! Which work tree an agent is at work in.
//!
//! An event names only the folder that the agent's shell is in, which may be anywhere. So each
//! session has a link to its work tree, in the user's cache.

use std::fs;
use std::os::unix::fs::symlink;
use std::os::unix::process::parent_id;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result};
use etcetera::BaseStrategy;

use crate::model::{Agent, short_id};
use crate::platform;
use crate::workspace::Workspace;

/// A session may end without saying so. Its link is removed after this long.
const MAX_LINK_AGE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Where a prompt that is given in `folder` starts a turn: there, if that is in a repository.
pub fn of_new_turn(agent: &Agent, folder: &Path) -> Result<Workspace> {
    match holding(folder) {
        Ok(here) if here.vcs().is_some() => Ok(here),
        outside => remembered(agent).map_or(outside, Ok),
    }
}

/// Where the turn is that an event from `folder` is about. A turn stays in its repository.
pub fn of_last_turn(agent: &Agent, folder: &Path) -> Result<Workspace> {
    match (holding(folder), remembered(agent)) {
        (Ok(here), Some(last)) if here.store_folder() == last.store_folder() => Ok(here),
        (_, Some(last)) => Ok(last),
        (here, None) => here,
    }
}

/// Without the link only an event from outside the work tree is lost, so a failure is only logged.
pub fn remember(agent: &Agent, root: &Path) {
    if let Err(error) = link_to(agent, root) {
        tracing::warn!("the agent's work tree was not noted: {error:#}");
    }
}

/// The folder of a server that a client has started. Claude Code takes its own process to another
/// work tree, and leaves its servers behind.
#[derive(Clone)]
pub struct ServerFolder {
    started_in: PathBuf,
    /// The client's process, if that was in the same folder.
    client: Option<u32>,
}

impl ServerFolder {
    pub fn new(started_in: PathBuf) -> ServerFolder {
        let is_here = |client: &u32| platform::folder_of(*client).as_ref() == Some(&started_in);
        let client = Some(parent_id()).filter(is_here);
        ServerFolder { started_in, client }
    }

    /// The workspace that the server began in, or the work tree of it that the client has gone to.
    pub fn workspace(&self) -> Result<Workspace> {
        let first = Workspace::holding(&self.started_in, &self.started_in)?;
        let folder = self.client.and_then(platform::folder_of);
        let moved_to = folder.filter(|folder| *folder != self.started_in);
        Ok(match moved_to.map(|folder| holding(&folder)) {
            Some(Ok(now)) if now.store_folder() == first.store_folder() => now,
            _ => first,
        })
    }
}

fn holding(folder: &Path) -> Result<Workspace> {
    let cannot = || format!("cannot run in {}", folder.display());
    let folder = folder.canonicalize().with_context(cannot)?;
    Workspace::holding(&folder, &folder)
}

fn remembered(agent: &Agent) -> Option<Workspace> {
    holding(&link_of(agent).ok()?).ok()
}

fn link_to(agent: &Agent, root: &Path) -> Result<()> {
    let link = link_of(agent)?;
    if fs::read_link(&link).is_ok_and(|target| target == root) {
        return Ok(());
    }
    let folder = links()?;
    fs::create_dir_all(&folder)?;
    for entry in fs::read_dir(&folder)?.flatten() {
        let age = entry.metadata()?.modified()?.elapsed().unwrap_or_default();
        if age > MAX_LINK_AGE || entry.path() == link {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(symlink(root, link)?)
}

fn link_of(agent: &Agent) -> Result<PathBuf> {
    Ok(links()?.join(short_id(&[&agent.program.to_string(), &agent.session])))
}

fn links() -> Result<PathBuf> {
    let cache = etcetera::choose_base_strategy()?.cache_dir();
    Ok(cache.join("review-summary/sessions"))
}
