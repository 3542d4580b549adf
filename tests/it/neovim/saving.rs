//! After a save, an open summary is brought up to date.

use super::*;

/// Two changed files with a false claim in each, a file that is unchanged, and an ignored one.
fn with_claims() -> Sandbox {
    let files = ["a.py", "b.py", "same.py"].map(|path| (path, "x = 1\n"));
    let repo = Sandbox::repo(&files);
    repo.write(".gitignore", "ignored.py\n");
    repo.commit();
    for path in ["a.py", "b.py"] {
        repo.write(path, "x = 2\n");
        let id = repo.run(&format!("annotate {path}:1 -m why"));
        repo.run(&format!("--author bo reply {id} -m done --addressed"));
    }
    repo
}

#[test]
fn a_first_change_and_a_new_file_join_the_review_and_an_ignored_file_does_not() {
    let repo = with_claims();
    let nvim = Neovim::start_with(&repo, "a.py -c 'ReviewSummary dock review'", "", (160, 50));
    nvim.sees("b.py").keys("<C-w>p");
    for path in ["ignored.py", "same.py", "new.py"] {
        nvim.keys(&format!(
            ":silent e {path}<CR>o# REVIEW: here<Esc>:silent w<CR>"
        ));
    }
    nvim.keys(":silent e a.py<CR>")
        .sees("same.py")
        .sees("new.py");
    nvim.sees_no("ignored.py");
}

#[test]
fn what_changed_unwatched_shows_soon_after_a_save() {
    let repo = with_claims();
    let nvim = Neovim::start_with(&repo, "a.py -c 'ReviewSummary dock review'", "", (120, 40));
    nvim.sees("b.py").keys("<C-w>pox = 3<Esc>").sees("+3 −2");
    repo.write("other/new.py", "# REVIEW: unseen\n");
    nvim.keys(":w<CR>").sees("other/new.py");
}
