//! What is being typed keeps its place and its review.

use super::*;

/// On `work`, with a change to `a.rs`. In `main` that file has quite other lines.
fn on_a_branch() -> Sandbox {
    let repo = Sandbox::repo(&[("a.rs", "other();\n")]);
    repo.git("switch -qc work");
    repo.write("a.rs", numbered(12));
    repo.commit();
    repo
}

/// Types `keys`, which open the editor, and then some text.
fn begin(repo: &Sandbox, keys: &str) -> Neovim {
    let nvim = Neovim::start_with(repo, "+10 a.rs", "", (140, 24));
    nvim.opens_editor(keys).keys("Why?").sees("Why?");
    nvim
}

#[test]
fn a_marker_follows_its_line_while_the_file_is_rewritten() {
    let repo = on_a_branch();
    // Only what is around it tells the line from the others.
    let text = "a();\n}\nb();\n}\nc();\n}\nd();\n}\ne();\n}\nf();\n}\n";
    repo.write("a.rs", text);
    let nvim = begin(&repo, "\\rm");
    let text = format!("x();\n}}\ny();\n}}\n{text}");
    repo.write("a.rs", &text);
    nvim.keys("<C-s>")
        .holds(&text.replace("f();", "// REVIEW(@ada): Why?\nf();"));
}

#[test]
fn a_marker_whose_line_was_deleted_can_become_an_annotation() {
    let repo = on_a_branch();
    let nvim = begin(&repo, "\\rm");
    repo.write("a.rs", numbered(5));
    nvim.keys("<C-s>").sees("line 10 was deleted").keys("a");
    becomes(&repo, "text code", &["Why? deleted"]);
}

#[test]
fn an_annotation_goes_to_the_review_that_it_was_begun_in_even_after_a_crash() {
    for is_stored in [false, true] {
        let repo = on_a_branch();
        if is_stored {
            repo.run("start");
        }
        let nvim = begin(&repo, "\\ra<CR><CR>");
        nvim.keys("<Esc>")
            .script("refresh_and_wait", serde_json::json!([]));
        nvim.until("vim.g.refresh_outcome", "succeeded");
        let sidecar = nvim.sidecar().unwrap();
        repo.git("switch -q main");
        nvim.lua(&format!("vim.uv.kill({sidecar}, 'sigkill')"));
        eventually(|| {
            nvim.sidecar()
                .filter(|it| *it != sidecar)
                .ok_or("no new sidecar".into())
        });
        nvim.quit("<C-s>:qa<CR>");
        assert!(repo.listed("text").is_empty());
        repo.git("switch -q work");
        assert_eq!(repo.listed("line code text"), ["10 unchanged Why?"]);
        assert!(repo.run("diff --format stat").contains("a.rs"));
    }
}

#[test]
fn a_reply_goes_to_its_annotation_on_the_branch_that_was_left() {
    let repo = on_a_branch();
    let id = repo.run("annotate a.rs:10 -m note");
    let nvim = begin(&repo, ":ReviewSummary reply<CR>");
    repo.git("switch -q main");
    nvim.quit("<C-s>:qa<CR>");
    repo.git("switch -q work");
    assert!(repo.run(&format!("show {id}")).contains("Why?"));
}

#[test]
fn a_marker_and_a_submit_wait_for_their_branch() {
    for keys in ["\\rm", ":ReviewSummary submit<CR>"] {
        let repo = on_a_branch();
        let nvim = Neovim::start_with(&repo, "+10 a.rs", "", (140, 24));
        nvim.lua("answered = probes.record_answers()");
        nvim.keys(keys);
        if keys.contains("submit") {
            nvim.sees("Verdict on round").keys("r");
        }
        nvim.sees("<C-s>").until("answered.begin", true);
        nvim.keys("Why?").sees("Why?");
        repo.git("switch -q main");
        nvim.keys("<C-s>")
            .sees("begun on the branch work")
            .holds("Why?");
        assert_eq!(repo.read("a.rs"), "other();\n");
        assert!(!repo.store().exists());
    }
}
