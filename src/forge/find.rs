//! Finding a repository's forge, and a pull request on it.

use anyhow::{Context, Result, ensure};

use super::profile::{FORGES, Profile};
use super::program::Program;
use super::{Address, ForgeError, github};
use crate::vcs::Vcs;

const SETTING: &str = "review-summary.forge";

/// Which pull request to look for.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    Number(u32),
    /// That of the branch that git has checked out.
    OfCheckout,
    /// Jujutsu leaves git with no branch checked out, so a stack is known by its bookmark.
    OfBookmark(&'a str),
}

/// A git remote, as far as its URL tells.
pub(super) struct Remote {
    pub name: String,
    pub host: String,
    /// The first part of its path.
    pub owner: String,
}

/// The forge's own program knows which remote is meant. With no `wanted`, as for a stack that has
/// no bookmark, this only makes the error.
pub fn find(vcs: &dyn Vcs, wanted: Option<Wanted>) -> Result<Address> {
    let remotes = remotes_of(vcs);
    let known = known_forge(vcs.forge_setting(), &remotes)?;
    // GitHub's enterprise hosts can have any name.
    let forge = known.unwrap_or(&github::PROFILE);
    let missing = |which: &str| ForgeError::NoPullRequest(forge, which.into());
    let wanted = wanted.ok_or_else(|| missing("for this stack, which has no bookmark"))?;
    let which = match wanted {
        Wanted::Number(number) => format!("with the number {number}"),
        Wanted::OfCheckout => "for this branch".into(),
        Wanted::OfBookmark(name) => {
            // The program would take this name for a number, and find someone else's pull request.
            let is_number = name.trim_start_matches(['#', '!']).parse::<i64>().is_ok();
            let which = format!("for {name:?}");
            ensure!(!is_number, missing(&which));
            which
        }
    };
    match (forge.find)(&Program::new(forge, vcs), wanted) {
        Ok(url) => url.ok_or_else(|| missing(&which))?.parse(),
        Err(error) if known.is_none() && !remotes.is_empty() => Err(error.context(format!(
            "the remote is taken for GitHub, unless git's setting {SETTING} is `gitlab`"
        ))),
        Err(error) => Err(error),
    }
}

pub(super) fn remotes_of(vcs: &dyn Vcs) -> Vec<Remote> {
    let remotes = vcs.remotes().into_iter();
    Vec::from_iter(remotes.filter_map(|(name, url)| Remote::parse(name, url)))
}

/// The forge that the setting names, else the one that is in the name of the main remote's host.
fn known_forge(setting: Option<&str>, remotes: &[Remote]) -> Result<Option<&'static Profile>> {
    let mut forges = FORGES.into_iter();
    if let Some(name) = setting {
        let forge = forges.find(|forge| forge.name.eq_ignore_ascii_case(name));
        let complaint = || format!("git's setting {SETTING} is {name:?}, not github or gitlab");
        return forge.with_context(complaint).map(Some);
    }
    let named = |name| remotes.iter().find(|remote| remote.name == name);
    let Some(main) = named("upstream").or(named("origin")).or(remotes.first()) else {
        return Ok(None);
    };
    Ok(forges.find(|forge| main.host.contains(&forge.name.to_lowercase())))
}

impl Remote {
    /// From `SCHEME://[USER@]HOST/PATH` or `[USER@]HOST:PATH`. `None` for a local folder.
    fn parse(name: &str, url: &str) -> Option<Remote> {
        let (authority, path) = match url.split_once("://") {
            Some((_, rest)) => rest.split_once('/')?,
            None => url.split_once(':')?,
        };
        Some(Remote {
            name: name.into(),
            host: authority.rsplit('@').next()?.to_lowercase(),
            owner: path.trim_start_matches('/').split('/').next()?.into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(setting: Option<&str>, remotes: &[(&str, &str)], expected: Option<&str>) {
        let remotes = remotes.iter();
        let remotes = Vec::from_iter(remotes.filter_map(|(name, url)| Remote::parse(name, url)));
        let forge = known_forge(setting, &remotes).unwrap();
        assert_eq!(forge.map(|forge| forge.name), expected);
    }

    #[test]
    fn the_setting_decides_and_then_the_host_of_the_main_remote() {
        let github = ("origin", "https://gitlab:secret@github.com/gitlab/notes");
        let gitlab = "git@GitLab.example.com:acme/team/notes.git";
        let unknown = ("origin", "ssh://git@code.example.com:22/acme/notes");
        check(None, &[("mirror", gitlab), github], Some("GitHub"));
        check(None, &[github, ("upstream", gitlab)], Some("GitLab"));
        check(None, &[("only", gitlab)], Some("GitLab"));
        check(None, &[unknown], None);
        check(None, &[("origin", "../gitlab/notes")], None);
        check(Some("gitlab"), &[unknown], Some("GitLab"));
        assert!(known_forge(Some("gitea"), &[]).is_err());
    }
}
