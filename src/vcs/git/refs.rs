//! The refs that most operations ask about, read with one start of git.

use anyhow::Result;

use super::repository::Git;
use crate::model::CommitId;

/// Of the remotes' branches, which can be very many, only those with these names are read.
const NAMES_ON_REMOTES: [&str; 3] = ["HEAD", "main", "master"];

/// `%09` is a tab, which no ref's name can hold.
const FORMAT: &str = "%(refname)%09%(objectname)%09%(symref)%09%(upstream)%09%(HEAD)";

#[derive(Clone)]
pub struct Refs(Vec<Ref>);

#[derive(Clone)]
pub struct Ref {
    /// In full, as `refs/heads/main`.
    pub name: String,
    pub commit: CommitId,
    /// The ref that it stands for, if it is symbolic.
    pub target: Option<String>,
    /// The ref that it tracks, which may not exist.
    pub upstream: Option<String>,
    pub is_checked_out: bool,
}

impl Refs {
    pub fn read(git: &Git) -> Result<Refs> {
        let on_remotes = NAMES_ON_REMOTES.map(|name| format!("refs/remotes/*/{name}"));
        let mut patterns = vec!["refs/heads"];
        patterns.extend(on_remotes.iter().map(String::as_str));
        let lines = git.refs(FORMAT, &patterns)?;
        Ok(Refs(lines.iter().filter_map(|it| parse(it)).collect()))
    }

    /// The local branches, each with its short name.
    pub fn branches(&self) -> impl Iterator<Item = (&str, &Ref)> {
        let all = self.0.iter();
        all.filter_map(|it| Some((it.name.strip_prefix("refs/heads/")?, it)))
    }

    pub fn branch(&self, name: &str) -> Option<&Ref> {
        let (_, branch) = self.branches().find(|(own, _)| *own == name)?;
        Some(branch)
    }

    /// `name` is `HEAD`, a ref's full name, or the id of a commit that a ref is at.
    pub fn commit_of(&self, name: &str) -> Option<&CommitId> {
        let is_named = |it: &&Ref| {
            it.name == name || it.commit.as_str() == name || (it.is_checked_out && name == "HEAD")
        };
        Some(&self.0.iter().find(is_named)?.commit)
    }

    /// The default branches that remotes declare, as `origin/main`.
    pub fn declared_defaults(&self) -> impl Iterator<Item = &str> {
        let heads = self.0.iter().filter(|it| it.name.ends_with("/HEAD"));
        heads.filter_map(|head| head.target.as_ref()?.strip_prefix("refs/remotes/"))
    }

    /// Those of `names` that exist. Git is asked again only about one that was not read.
    pub fn existing(&self, git: &Git, names: &[String]) -> Result<Vec<String>> {
        let mut found: Vec<_> = if names.iter().all(|name| would_be_read(name)) {
            self.0.iter().map(|it| it.name.clone()).collect()
        } else {
            let patterns: Vec<_> = names.iter().map(String::as_str).collect();
            git.refs("%(refname)", &patterns)?
        };
        // A pattern also matches the refs below it, such as `main/old`.
        found.retain(|name| names.contains(name));
        Ok(found)
    }
}

fn would_be_read(name: &str) -> bool {
    let on_remote = name.strip_prefix("refs/remotes/");
    match on_remote.and_then(|rest| rest.split_once('/')) {
        Some((_remote, branch)) => NAMES_ON_REMOTES.contains(&branch),
        None => name.starts_with("refs/heads/"),
    }
}

fn parse(line: &str) -> Option<Ref> {
    let [name, commit, target, upstream, mark] = Vec::from_iter(line.split('\t'))[..] else {
        return None;
    };
    let unless_empty = |field: &str| (!field.is_empty()).then(|| field.to_owned());
    Some(Ref {
        name: name.into(),
        commit: commit.to_owned().into(),
        target: unless_empty(target),
        upstream: unless_empty(upstream),
        is_checked_out: mark == "*",
    })
}
