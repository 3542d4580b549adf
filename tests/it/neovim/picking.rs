//! `comments()`, `pick` and the source for trouble.nvim, with stand-ins for the other plugins.

use serde_json::{Value, json};

use super::*;

fn with_comments() -> Sandbox {
    let repo = Sandbox::repo(&[("a.rs", &numbered(9)), ("spec.md", SPEC)]);
    repo.run("annotate a.rs:4 -m 'Unbounded\nand slow' --severity major");
    repo
}

/// What the callback of `comments` is given, as an array.
fn comments(nvim: &Neovim, query: &str) -> Value {
    nvim.lua(&format!(
        "given = nil
         require('review-summary').comments({query}, function(comments, info)
           given = {{ comments or false, info }}
         end)"
    ));
    nvim.until("given ~= nil", true).eval("given")
}

#[test]
fn comments_are_those_of_the_json() {
    let repo = with_comments();
    let nvim = Neovim::start(&repo, "spec.md");
    let mut listed = repo.json("list");
    for comment in listed.as_array_mut().unwrap() {
        let fields = comment.as_object_mut().unwrap();
        fields.retain(|_, value| !value.is_null());
    }
    let given = comments(&nvim, "{}");
    assert_eq!(given[0], listed);
    assert_eq!(given[1]["root"], json!(repo.root));

    let given = comments(&nvim, "{ scope = 'file', filter = 'unresolved' }");
    assert_eq!(pick(&given[0], "author"), ["bo", "ada"]);
    let given = comments(&nvim, "{ severity = 'Major' }");
    assert_eq!(pick(&given[0], "path line"), ["a.rs 4"]);
    for (query, word) in [("{ scop = 'file' }", "scop"), ("{ scope = 'all' }", "all")] {
        let given = comments(&nvim, query);
        assert_eq!(given[0], false);
        assert!(given[1]["error"].as_str().unwrap().contains(word));
    }
}

#[test]
fn each_picker_lists_previews_and_jumps_and_none_is_loaded_before() {
    let repo = with_comments();
    for name in ["snacks", "telescope", "fzf-lua", "mini.pick", "select"] {
        let nvim = Neovim::start(&repo, "spec.md");
        nvim.script("fake_pickers", json!([[name]]));
        nvim.sees("◆").until("picker.loaded", json!([]));
        nvim.keys(":ReviewSummary pick workspace<CR>")
            .until("picker.name", name)
            .until("#picker.labels", 4)
            .until("picker.labels[1]:match('a.rs:4 .*Unbounded') ~= nil", true);
        nvim.lua("picker.preview(1)");
        nvim.sees("and slow").sees("compute_4(input_4)");
        nvim.lua("picker.choose(1)");
        nvim.until("vim.fn.bufname()", "a.rs")
            .until("vim.fn.line('.')", 4);
    }
}

#[test]
fn the_option_chooses_among_pickers() {
    let repo = with_comments();
    let nvim = Neovim::start_with(&repo, "a.rs", "options.picker = 'fzf-lua'", (80, 24));
    nvim.keys(":ReviewSummary pick<CR>")
        .sees("fzf-lua is not installed");
    nvim.script("fake_pickers", json!([["snacks", "fzf-lua"]]));
    nvim.keys(":ReviewSummary pick<CR>")
        .until("picker.name", "fzf-lua")
        .until("picker.loaded", json!(["fzf-lua"]));
}

#[test]
fn trouble_lists_the_comments_and_follows_them() {
    let repo = with_comments();
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.script("fake_trouble", json!([]));
    nvim.until("vim.g.trouble_rows", json!(["a.rs:4"]));
    repo.run("annotate a.rs:7 -m more");
    nvim.until("vim.g.trouble_rows", json!(["a.rs:4", "a.rs:7"]));
}

#[test]
fn trouble_goes_to_comments_that_are_not_in_the_work_tree() {
    let repo = with_changes();
    repo.run("annotate a.rs:4 --old -m needed");
    repo.run("annotate -m overall");
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.keys(":ReviewSummary review<CR>")
        .sees("overall")
        .keys("q");
    nvim.script("fake_trouble", json!([]));
    nvim.until("#(vim.g.trouble_rows or {})", 2);
    nvim.keys(":Choose needed<CR>")
        .until("vim.api.nvim_get_current_line()", "gone();")
        .until("vim.wo.diff", false);
    nvim.keys(":Choose overall<CR>")
        .until("vim.fn.win_gettype()", "popup")
        .until("vim.fn.search('overall', 'n') > 0", true);
}
