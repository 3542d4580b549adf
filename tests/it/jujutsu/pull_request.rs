//! A stack's pull request, which `gh` and `glab` cannot find by themselves.

use super::*;
use crate::pull_request::with_forge;

/// On the commit that was pushed as `feature`.
fn with_bookmark(layout: Layout, kind: ForgeKind) -> (Sandbox, Forge) {
    let (mut repo, forge) = with_forge(kind);
    if layout == Layout::Apart {
        let url = repo.git("remote get-url origin");
        repo.jj("git clone --no-colocate -b main -b feature ../origin.git ../clone");
        repo = repo.at("../clone");
        repo.jj("bookmark track feature@origin");
        repo.jj(&format!("git remote set-url origin {url}"));
    } else {
        repo.jj("git init --colocate");
    }
    if layout == Layout::Added {
        repo.jj("workspace add ../second");
        repo = repo.at("../second");
    }
    repo.jj("edit feature");
    (repo, forge)
}

#[test]
fn it_is_found_by_the_stacks_bookmark() {
    for layout in LAYOUTS {
        let (repo, github) = with_bookmark(layout, ForgeKind::GitHub);
        github.state().comment("bo", "a.rs:5", "Why?");
        let pulled = repo.output("pr pull");
        assert!(pulled.stderr.is_empty(), "{layout:?}: {pulled:?}");
        assert_eq!(repo.listed("path line text"), ["a.rs 5 Why?"]);

        repo.run("annotate b.rs:1 -m Rename");
        repo.run("pr push --yes");
        let published = github.state().published();
        assert!(published.ends_with("b.rs RIGHT 1-1\n  ada: Rename\n"));
    }
}

#[test]
fn one_from_a_fork_is_found_whichever_remote_the_fork_is() {
    for (fork, upstream) in [("origin", "upstream"), ("mine", "origin")] {
        let (repo, github) = with_bookmark(Layout::Added, ForgeKind::GitHub);
        github.state().fork_owner = Some("ada");
        repo.jj("git remote remove origin");
        for (name, owner) in [(fork, "ada"), (upstream, "acme")] {
            repo.jj(&format!(
                "git remote add {name} http://github.localhost/{owner}/notes.git"
            ));
        }
        assert_eq!(repo.run("pr pull"), "Pulled acme/notes#12: nothing new.");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_merge_request_is_found_where_git_sees_no_repository() {
    without_network(|| {
        let (repo, _gitlab) = with_bookmark(Layout::Apart, ForgeKind::GitLab);
        assert_eq!(
            repo.run("pr pull"),
            "Pulled acme/team/notes!12: nothing new."
        );
    });
}

#[test]
fn a_stack_without_its_bookmark_needs_the_number() {
    let (repo, _github) = with_bookmark(Layout::Added, ForgeKind::GitHub);
    repo.jj("new main");
    repo.refuses("pr pull", "for this stack, which has no bookmark");
    repo.jj("bookmark create other -r @");
    repo.refuses("pr pull", "no pull request for \"other\"");
    repo.jj("bookmark rename other 12");
    repo.refuses("pr pull", "no pull request for \"12\"");
    assert_eq!(repo.run("pr pull 12"), "Pulled acme/notes#12: nothing new.");
}
