//! Which markers and replies are no change. An agent can write one too, with any text in it.

use std::collections::HashMap;
use std::sync::Arc;

use crate::markers::Remark;
use crate::model::{RelPath, Status, is_same_name};
use crate::workspace::Workspace;

#[derive(Clone)]
pub enum Exempt<'a> {
    /// For asking what was done to the code.
    All,
    /// For asking what is unread.
    Seen(SeenRemarks<'a>),
}

/// The markers and the replies that the reviewer wrote or has seen.
#[derive(Clone)]
pub struct SeenRemarks<'a> {
    pub known: Arc<KnownRemarks>,
    /// The reviewer goes by this name, or by the one that version control has for its user.
    pub reviewer: Option<&'a str>,
    pub workspace: &'a Workspace,
}

#[derive(Default, PartialEq)]
pub struct KnownRemarks {
    /// By [`remark_key`]. False for a remark that appeared during an agent's turn.
    pub is_seen: HashMap<String, bool>,
    /// Any other remark is then taken for the agent's.
    pub is_agent_at_work: bool,
    /// A verdict has asked for changes, and no hook says when the agent is done with them.
    pub may_agent_be_at_work: bool,
}

impl SeenRemarks<'_> {
    /// Those of one file's `remarks` that count as seen.
    ///
    /// A marker can be typed in any editor, which records nothing. So while no agent is thought to
    /// work, one that looks like the reviewer's is taken for that. In case it is not, the inbox
    /// waits for the reviewer, and an accept quotes it.
    pub fn among(&self, path: &RelPath, mut remarks: Vec<Remark>) -> Vec<Remark> {
        let may_be_typed = !remarks.is_empty()
            && !self.known.is_agent_at_work
            && !self.known.may_agent_be_at_work
            && !instructs_agents(path)
            && self.lists_markers_of(path);
        remarks.retain(
            |remark| match self.known.is_seen.get(&remark_key(path, remark)) {
                Some(&is_seen) => is_seen,
                None => may_be_typed && self.looks_like_reviewers(remark),
            },
        );
        remarks
    }

    /// Whether a remark is known to have appeared during an agent's turn.
    pub fn is_agents(&self, path: &RelPath, remark: &Remark) -> bool {
        let is_seen = self.known.is_seen.get(&remark_key(path, remark));
        is_seen.map_or(self.known.is_agent_at_work, |is_seen| !is_seen)
    }

    pub fn looks_like_reviewers(&self, remark: &Remark) -> bool {
        let is_reviewer = |author: &str| {
            let names = [self.reviewer.map(String::from), self.workspace.user_name()];
            names.iter().flatten().any(|it| is_same_name(it, author))
        };
        remark.status != Status::Resolved && remark.author.as_deref().is_none_or(is_reviewer)
    }

    fn lists_markers_of(&self, path: &RelPath) -> bool {
        let mut paths = vec![path];
        self.workspace.drop_ignored(&mut paths);
        !paths.is_empty() && self.workspace.eligible.allows(path)
    }
}

/// What a remark is recorded by. Words that were seen may move to another file, but not to one in
/// which they would instruct an agent.
pub fn remark_key(path: &RelPath, remark: &Remark) -> String {
    match instructs_agents(path) {
        true => format!("{} {path}", remark.digest),
        false => remark.digest.clone(),
    }
}

/// Whether agents take the file's text as instructions. A marker there acts like code.
fn instructs_agents(path: &RelPath) -> bool {
    const NAMES: &[&str] = &[
        "AGENTS.md",
        "AGENTS.override.md",
        "CLAUDE.md",
        "CLAUDE.local.md",
        "GEMINI.md",
        "SKILL.md",
        "copilot-instructions.md",
        ".agents",
        ".claude",
        ".clinerules",
        ".codex",
        ".cursor",
        ".cursorrules",
        ".gemini",
        ".opencode",
        ".windsurf",
        ".windsurfrules",
    ];
    let mut names = path.as_str().split('/');
    names.any(|name| NAMES.contains(&name) || name.ends_with(".instructions.md"))
}
