//! Feedback in other plugins' revision buffers. Each plugin is played by a buffer with its name.

use serde_json::json;

use super::*;

/// On `feature`, a commit puts `first` above the base's lines and deletes `gone`. The work tree
/// then puts `second` above that.
fn with_three_texts() -> Sandbox {
    let repo = Sandbox::repo(&[("src/a b.rs", &(numbered(5) + "gone();\n"))]);
    repo.git("switch -qc feature");
    repo.write("src/a b.rs", format!("first();\n{}", numbered(5)));
    repo.commit();
    repo.write(
        "src/a b.rs",
        format!("second();\nfirst();\n{}", numbered(5)),
    );
    repo
}

fn commit_id(repo: &Sandbox, revision: &str) -> String {
    repo.git(&format!("rev-parse {revision}")).trim().into()
}

/// Opens git's `object` at the left, in a buffer with that name.
fn show<'a>(nvim: &'a Neovim, name: &str, object: &str) -> &'a Neovim {
    nvim.script("revision_buffer", json!([name, object]));
    nvim
}

fn diffview_name(repo: &Sandbox, revision: &str, path: &str) -> String {
    let revision = match revision {
        ":0:" => revision.to_owned(),
        _ => commit_id(repo, revision)[..11].to_owned(),
    };
    format!("diffview://{}/.git/{revision}/{path}", repo.root.display())
}

#[test]
fn each_plugins_buffer_takes_a_comment_and_shows_it_at_its_own_line() {
    let repo = with_three_texts();
    let (root, head) = (repo.root.display(), commit_id(&repo, "HEAD"));
    let names = [
        diffview_name(&repo, "HEAD", "src/a b.rs"),
        format!("fugitive://{root}/.git//{head}/src/a%20b.rs"),
        format!("codediff:///{root}///{head}/src/a b.rs"),
        format!("gitsigns://{root}/.git//HEAD:src/a b.rs"),
        format!("neogit://{head}/src/a b.rs"),
        "mine://HEAD/src/a b.rs".to_owned(),
    ];
    let nvim = Neovim::start_with(&repo, "", &lua_file("own_adapter"), (140, 40));
    for (index, name) in names.iter().enumerate() {
        show(&nvim, name, "HEAD:src/a b.rs")
            .keys(&format!("3G\\rcnote {index}<C-s>"))
            .shows(&format!("compute_2(input_2);\n▌\n▌ note {index}"))
            .keys(":ReviewSummary reply seen<CR>")
            .sees("↳");
        assert_eq!(repo.listed("path line side"), ["src/a b.rs 4 new"]);
        nvim.keys(":ReviewSummary delete<CR>").sees_no("▌ note");
        nvim.lua("vim.cmd.bwipeout()");
    }
}

#[test]
fn the_base_is_the_old_side_and_so_is_an_index_with_its_text() {
    let repo = with_three_texts();
    repo.git("reset -q main");
    repo.run("annotate 'src/a b.rs:4' -m 'on the new side'");
    for revision in ["main", ":0:"] {
        let nvim = Neovim::start(&repo, "");
        let name = diffview_name(&repo, revision, "src/a b.rs");
        show(&nvim, &name, "main:src/a b.rs")
            .keys("6G\\rckeep this<C-s>")
            .shows("gone();\n▌\n▌ keep this")
            .sees_no("on the new side");
        assert_eq!(repo.listed("line side"), ["4 new", "6 old"]);
        nvim.keys("\\r3").sees("but not scored");
        nvim.keys(":ReviewSummary suggest<CR>")
            .sees("not the base's");
        nvim.keys(":ReviewSummary delete<CR>").sees_no("keep this");
    }
}

#[test]
fn the_index_goes_by_its_text_even_if_its_buffer_goes_meanwhile() {
    let repo = with_three_texts();
    repo.git("add .");
    repo.replace("src/a b.rs", "second();\nfirst();\n", "");
    let nvim = Neovim::start(&repo, "");
    let name = diffview_name(&repo, ":0:", "src/a b.rs");
    show(&nvim, &name, ":0:src/a b.rs");
    let buffer = nvim.eval("vim.fn.bufnr()");
    nvim.keys("5G\\rcstaged")
        .sees("Comment on L5")
        .sees("staged");
    nvim.lua(&format!("vim.cmd('bwipeout {buffer}')"));
    nvim.keys("<C-s>");
    becomes(&repo, "line side code", &["3 new unchanged"]);
}

#[test]
fn feedback_is_drawn_once_a_buffer_is_filled_and_next_stays_in_it() {
    let repo = with_three_texts();
    repo.run("annotate 'src/a b.rs:1' -m 'only in the work tree'");
    repo.run("annotate 'src/a b.rs:4' -m upper");
    repo.run("annotate 'src/a b.rs:6' -m lower");
    let nvim = Neovim::start(&repo, "");
    let name = diffview_name(&repo, "HEAD", "src/a b.rs");
    nvim.script("revision_buffer", json!([name, "HEAD:src/a b.rs", 300]));
    nvim.shows("compute_2(input_2);\n▌\n▌ upper")
        .sees("lower")
        .sees_no("only in the work tree");
    for line in [3, 5, 3] {
        nvim.keys(":ReviewSummary next<CR>")
            .until("vim.fn.line('.')", line);
    }
    nvim.until("vim.fn.bufname()", name);

    // The second score replaces the first, although the work tree has that line elsewhere.
    nvim.keys("2G\\r1").sees("●").keys("\\r5");
    eventually(
        || match pick(&repo.json("summary")["scores"], "line score") {
            scores if scores == ["3 5"] => Ok(()),
            scores => Err(format!("{scores:?}")),
        },
    );
}

#[test]
fn a_renamed_file_and_a_linked_work_tree_are_found() {
    let repo = with_three_texts();
    repo.git("worktree add -q -b other ../other main");
    let other = repo.at("../other");
    other.git("mv 'src/a b.rs' b.rs");
    let (root, base) = (repo.root.display(), commit_id(&repo, "main"));
    let name = format!("fugitive://{root}/.git/worktrees/other//{base}/src/a b.rs");
    let nvim = Neovim::start(&repo, "");
    show(&nvim, &name, "main:src/a b.rs")
        .keys("6G\\rcmoved<C-s>")
        .sees("▌ moved");
    assert_eq!(other.listed("path line side"), ["b.rs 6 old"]);
    assert_eq!(repo.listed("id"), [""; 0]);
}

#[test]
fn a_main_that_has_moved_on_gets_only_the_comments_on_its_own_text() {
    let repo = with_three_texts();
    repo.commit();
    repo.git("switch -q main");
    repo.write("upstream.rs", "newer();\n");
    repo.commit();
    repo.git("switch -q feature");
    let nvim = Neovim::start(&repo, "");
    let name = diffview_name(&repo, "main", "src/a b.rs");
    show(&nvim, &name, "main:src/a b.rs")
        .keys("6G\\rcours<C-s>")
        .sees("▌ ours");
    let name = diffview_name(&repo, "main", "upstream.rs");
    show(&nvim, &name, "main:upstream.rs")
        .keys("\\rctheirs<C-s>")
        .sees("saved in the review of main");
    assert_eq!(repo.listed("text side"), ["ours old"]);
}

#[test]
fn reviewed_stays_in_diffview_and_marks_the_text_at_the_right() {
    let repo = with_three_texts();
    repo.write("z.rs", "last();\n");
    let nvim = Neovim::start_with(&repo, "'src/a b.rs'", &lua_file("fake_diffview"), (140, 40));
    let name = diffview_name(&repo, "main", "src/a b.rs");
    show(&nvim, &name, "main:src/a b.rs").keys("\\rv");
    nvim.sees("from before the change");
    nvim.lua("vim.cmd('windo diffthis') vim.cmd('wincmd h')");
    nvim.keys("\\rv")
        .sees("1/2 files reviewed")
        .until("vim.g.diffview_file", "z.rs")
        .until("vim.fn.tabpagenr('$')", 1);
    assert_eq!(repo.diff_lines("--since read"), ["+last();"]);
}

#[test]
fn reviewed_on_a_commits_text_leaves_later_edits_unread() {
    let repo = with_three_texts();
    let nvim = Neovim::start(&repo, "");
    let name = diffview_name(&repo, "HEAD", "src/a b.rs");
    show(&nvim, &name, "HEAD:src/a b.rs")
        .keys("\\rv")
        .sees("0/1 files reviewed")
        .until("vim.fn.bufname()", name);
    assert_eq!(repo.diff_lines("--since read"), ["+second();"]);
}

#[test]
fn a_commit_older_than_the_base_cannot_become_the_read_text() {
    let repo = with_three_texts();
    repo.write("src/a b.rs", "rewritten();\n");
    repo.commit();
    repo.run("start --base HEAD");
    repo.write("src/a b.rs", "rewritten();\nadded();\n");
    let nvim = Neovim::start_with(&repo, "", "", (140, 40));
    let name = diffview_name(&repo, "main", "src/a b.rs");
    show(&nvim, &name, "main:src/a b.rs")
        .keys("\\rv")
        .sees("from before the change");
    assert_eq!(repo.diff_lines("--since read"), ["+added();"]);
}

#[test]
fn a_panel_is_no_file_and_a_broken_adapter_is_named() {
    let repo = with_three_texts();
    let init =
        "options.adapters = { function(name) return name:find('^bad:') and { path = 1 } end }";
    for name in ["diffview:///panels/0/DiffviewFilePanel", "diffview://null"] {
        let nvim = Neovim::start(&repo, "");
        show(&nvim, name, "HEAD:src/a b.rs")
            .keys("\\rc")
            .sees("this buffer is not a file");
    }
    let nvim = Neovim::start_with(&repo, "", init, (140, 40));
    show(&nvim, "bad://x", "HEAD:src/a b.rs").sees("an adapter failed");
}
