//! Right after a save, the summary is brought up to date from what git said before.

use serde_json::{Value, json};

use super::*;

/// Two changed files with a false claim in each, a file that is unchanged, and an ignored one.
fn with_claims() -> Sandbox {
    let files = ["a.py", "b.py", "same.py"].map(|path| (path, "x = 1\n"));
    let repo = Sandbox::repo(&files);
    repo.write(".git/info/exclude", "ignored.py\n");
    for path in ["a.py", "b.py"] {
        repo.write(path, "x = 2\n");
        let id = repo.run(&format!("annotate {path}:1 -m why"));
        repo.run(&format!("--author bo reply {id} -m done --addressed"));
    }
    repo
}

/// Checks that the quick answer is the fresh one, and returns how often git ran for it.
fn git_runs_after_saving(files: Value) -> Value {
    let repo = with_claims();
    let nvim = Neovim::start(&repo, "");
    nvim.lua("vim.env.GIT_TRACE = vim.fn.tempname()");
    nvim.script("list_after_save", json!([files]));
    nvim.until("vim.g.listings ~= nil", true);
    let listings = nvim.eval("vim.g.listings");
    assert_ne!(listings[0], listings[1]);
    assert_eq!(listings[1], listings[2]);
    nvim.eval("vim.g.git_runs")
}

#[test]
fn saving_a_changed_file_starts_no_git() {
    assert_eq!(git_runs_after_saving(json!({ "a.py": ["x = 3"] })), 0);
    assert_eq!(git_runs_after_saving(json!({ "a.py": ["x = 1"] })), 0);
}

#[test]
fn a_first_change_and_a_new_file_join_the_review_and_an_ignored_file_does_not() {
    let marked = json!(["x = 1", "# REVIEW: here"]);
    git_runs_after_saving(json!({ "same.py": marked, "new.py": marked, "ignored.py": marked }));
}

#[test]
fn what_changed_unwatched_shows_soon_after_a_save() {
    let repo = with_claims();
    let nvim = Neovim::start_with(&repo, "a.py -c 'ReviewSummary dock review'", "", (120, 40));
    nvim.sees("b.py").keys("<C-w>pox = 3<Esc>").sees("+3 −2");
    repo.write("other/new.py", "# REVIEW: unseen\n");
    nvim.keys(":w<CR>").sees("other/new.py");
}
