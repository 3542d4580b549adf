//! No line becomes read because the history around it changed.

mod landing;
mod merging;
mod model;
mod rebasing;
mod squashing;

use crate::harness::*;

/// A clone that holds `a.py`, and a colleague's clone of the same origin.
fn clones() -> (Sandbox, Sandbox) {
    let first = Sandbox::repo(&[("a.py", &lines("a", 12))]);
    first.git("config --global core.editor true");
    first.git("clone -q --bare . ../origin");
    first.git("clone -q ../origin ../ours");
    first.git("clone -q ../origin ../theirs");
    (first.at("../ours"), first.at("../theirs"))
}

/// A text such as `a1()`, `a2()` and so on, each on a line.
fn lines(name: &str, count: usize) -> String {
    (1..=count).map(|it| format!("{name}{it}()\n")).collect()
}

impl Sandbox {
    fn unread(&self) -> Vec<String> {
        self.diff_lines("--since read")
    }

    /// Runs git once for each of the steps, which are parted by semicolons.
    fn gits(&self, steps: &str) {
        steps.split("; ").for_each(|step| _ = self.git(step));
    }

    /// Runs a program that may fail, and says whether it succeeded.
    fn attempt(&self, command: &str) -> bool {
        let words = shell_words::split(command).unwrap();
        let output = self.program(&words[0]).args(&words[1..]).output();
        output.unwrap().status.success()
    }

    /// As a colleague, replaces some text of `a.py` on the origin's `main`.
    fn publish(&self, from: &str, to: &str) {
        self.git("pull -q --no-rebase");
        self.replace("a.py", from, to);
        self.commit();
        self.git("push -q");
    }
}
