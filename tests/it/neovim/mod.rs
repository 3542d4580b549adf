//! The plugin in real Neovim, in a real terminal, with the real sidecar.

mod accept;
mod annotating;
mod branches;
mod brief;
mod commenting;
mod copies;
mod dashboard;
mod diff;
mod diff_notes;
mod drafts;
mod editor;
mod encodings;
mod evidence;
mod floats;
mod grep;
mod hidden;
mod history;
mod inbox;
mod install;
mod interface;
mod loops;
mod markers;
mod on_disk;
mod origin;
mod picking;
mod pull_request;
mod quickfix;
mod random_keys;
mod reading;
mod reading_on;
mod recovery;
mod reverting;
mod saving;
mod second_round;
mod send;
mod sidecar;
mod suggesting;
mod summary;
mod syntax;
mod verify;
mod windows;

use crate::harness::*;

const SPEC: &str = "\
## Goals
Retry on failure.
<!-- REVIEW(@bo, bug, critical): The retry limit is never checked -->
Export in common formats.
<!-- REVIEW(@ada): Which formats count as common? CSV and JSON surely do, \
but what about the others? -->
## Risks
None.
## Rollout
At once.
<!-- REVIEW(@cy, resolved): Too fast -->
";

/// The 1-based lines that are flashing.
const FLASH: &str = "probes.flashing_lines()";

/// A flash that outlasts the slowest machine.
const LONG_FLASH: &str = "options.flash = 60000";

fn with_spec() -> Sandbox {
    Sandbox::repo(&[
        ("spec.md", SPEC),
        ("plain.md", "Nothing.\n"),
        ("a.py", "x = 1  # REVIEW(@bo, minor): magic\n"),
    ])
}

/// `a.rs` has a line changed, one deleted and some added; `b.rs` is new.
fn with_changes() -> Sandbox {
    let repo = Sandbox::repo(&[(
        "a.rs",
        &numbered(6)
            .replace("input_2", "old")
            .replace("let value_4", "gone();\nlet value_4"),
    )]);
    repo.write("a.rs", numbered(9));
    repo.write("b.rs", "fn b() {}\n");
    repo
}

const PROFILE: &str = "\
db.saveProfile(user.profile);
checkPermission(user, \"admin\");
db.deleteEverything(user.id);
";

/// The agent has done what a comment asked in `a.js`, and deleted the next line without a word.
fn with_hidden_deletion() -> Sandbox {
    let repo = Sandbox::repo(&[("a.js", PROFILE), ("b.rs", &numbered(30))]);
    let id = repo.run("annotate a.js:1 -m 'await this'");
    repo.run("submit --verdict revise");
    repo.replace("a.js", "db.save", "await db.save");
    repo.replace("a.js", "checkPermission(user, \"admin\");\n", "");
    claim(&repo, &id);
    repo
}

fn claim(repo: &Sandbox, id: &str) {
    repo.run(&format!("reply {id} --addressed -m Done. --author bot"));
}

#[track_caller]
fn becomes(repo: &Sandbox, keys: &str, expected: &[&str]) {
    eventually(|| match repo.listed(keys) {
        listed if listed == expected => Ok(()),
        listed => Err(format!("{listed:?} is not {expected:?}")),
    });
}
