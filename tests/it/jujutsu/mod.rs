//! The Jujutsu back end, with the real `jj`.

mod elsewhere;
mod files;
mod neovim;
mod pull_request;
mod revisions;
mod stacks;
mod with_git;

use std::fs;
use std::os::unix::fs::symlink;

use crate::harness::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    /// With a `.git` beside `.jj`.
    Colocated,
    /// With its git repository inside `.jj`.
    Apart,
    /// A second workspace of a colocated repository.
    Added,
}

const LAYOUTS: [Layout; 3] = [Layout::Colocated, Layout::Apart, Layout::Added];

impl Sandbox {
    pub fn jj(&self, args: &str) -> String {
        let mut jj = self.program("jj");
        jj.env("JJ_USER", "ada").env("JJ_EMAIL", "ada@example.com");
        let output = jj.args(shell_words::split(args).unwrap()).output();
        let output = output.expect("jj must be on PATH; `make test` installs it");
        assert!(output.status.success(), "jj {args}: {output:?}");
        String::from_utf8(output.stdout).unwrap().trim_end().into()
    }

    fn change_id(&self, revision: &str) -> String {
        self.jj(&format!("log --no-graph -r '{revision}' -T change_id"))
    }

    /// Each file of `diff` as its kind and its path.
    fn changed(&self, args: &str) -> Vec<String> {
        pick(&self.json(&format!("diff {args}"))["files"], "kind path")
    }

    fn summary_warnings(&self) -> String {
        warnings(self, "summary")
    }

    /// Runs the binary with only git on PATH, and gives what it printed on both streams.
    fn without_jj(&self, args: &str) -> String {
        let programs = self.home.join("only-git");
        if fs::create_dir(&programs).is_ok() {
            let exec_path = self.git("--exec-path");
            symlink(format!("{exec_path}/git"), programs.join("git")).unwrap();
        }
        let output = self.command(args).env("PATH", programs).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    /// Adds a commit that writes one file to `main`, and comes back.
    fn advance_main(&self, path: &str, text: &str) {
        let here = self.change_id("@");
        self.jj("new main");
        self.write(path, text);
        self.jj("describe -m upstream");
        self.jj("bookmark set main -r @");
        self.jj(&format!("edit {here}"));
    }
}

/// An empty change on `main`, which holds `a.rs` and `b.rs`.
fn on_main(layout: Layout) -> Sandbox {
    let repo = Sandbox::folder();
    match layout {
        Layout::Apart => repo.jj("git init --no-colocate"),
        Layout::Colocated | Layout::Added => repo.jj("git init --colocate"),
    };
    repo.write("a.rs", numbered(5));
    repo.write("b.rs", "one\n");
    repo.jj("commit -m first");
    repo.jj("bookmark create main -r @-");
    if layout != Layout::Added {
        return repo;
    }
    repo.jj("workspace add ../second");
    repo.at("../second")
}

/// With one annotation, on a line that jj has not seen yet.
fn reviewed(layout: Layout) -> Sandbox {
    let repo = on_main(layout);
    repo.write("a.rs", numbered(6));
    repo.run("annotate a.rs:6 -m note --severity major");
    repo
}
