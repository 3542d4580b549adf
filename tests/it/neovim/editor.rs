//! What is typed in the editor is never lost, and is saved only when the user says so.

use super::*;

#[test]
fn a_draft_outlasts_a_killed_neovim() {
    let repo = with_changes();
    let nvim = Neovim::start(&repo, "a.rs");
    let pid = nvim.eval("vim.fn.getpid()").to_string();
    // <C-r> waits for another key, and until then Neovim runs nothing that is scheduled.
    nvim.keys("\\ra<CR><CR>Precious<CR>text\x12").sees("text");
    let folder = repo.home.join(".local/state/nvim/review-summary/drafts");
    eventually(|| {
        let files = std::fs::read_dir(&folder).into_iter().flatten().flatten();
        let texts: Vec<_> = files
            .filter(|file| file.path().extension().is_some_and(|it| it == "json"))
            .flat_map(|file| std::fs::read(file.path()))
            .flat_map(|bytes| serde_json::from_slice::<serde_json::Value>(&bytes))
            .map(|draft| draft["lines"].clone())
            .collect();
        (texts == [serde_json::json!(["Precious", "text"])])
            .then_some(())
            .ok_or(format!("{texts:?}"))
    });
    let killed = repo.program("sh").args(["-c", "kill -9 $0", &pid]).status();
    assert!(killed.unwrap().success());
    Neovim::start(&repo, "a.rs")
        .keys("\\ra<CR><CR>")
        .holds("Precious\ntext");
}

#[test]
fn the_text_is_kept_however_the_editor_is_left() {
    let repo = with_changes();
    let nvim = Neovim::start(&repo, "a.rs");
    let mut text = String::new();
    for keys in [
        ":q<CR>",
        ":q!<CR>",
        ":bd<CR>",
        ":bw<CR>",
        ":bunload<CR>",
        ":e!<CR>:q<CR>",
        "<C-w>T",
        "<C-w>Jq",
        ":e! a.rs<CR>",
    ] {
        println!("{keys}");
        text.push('x');
        nvim.keys("\\rm")
            .sees("Marker under")
            .keys("x")
            .holds(&text);
        nvim.keys("<Esc>")
            .keys(keys)
            .until("probes.windows()", ["a.rs"]);
        // The next turn must not take this editor, still on the screen, for its own.
        nvim.sees_no("Marker under");
    }
    nvim.keys("\\rm<Esc>:e!<CR>Ay<Esc>q\\rm")
        .holds(&format!("{text}y"));
}

#[test]
fn a_marker_is_written_though_its_buffer_was_wiped_out_meanwhile() {
    let repo = with_changes();
    let nvim = Neovim::start(&repo, "a.rs b.rs");
    nvim.keys("3G\\rmPrecious<Esc>:split<CR>:bw a.rs<CR>:w<CR>");
    becomes(&repo, "path line text", &["a.rs 4 Precious"]);
    nvim.sees_no("Marker under");
}

#[test]
fn an_autosave_does_not_save_it_and_every_way_to_write_does() {
    let repo = with_changes();
    let nvim = Neovim::start_with(&repo, "a.rs", &lua_file("common_autocommands"), (80, 24));
    let ways = [":w<CR>", ":wq<CR>", ":x<CR>", ":update<CR>", "ZZ"];
    for (index, keys) in ways.iter().enumerate() {
        nvim.keys("\\ra<CR><CR>Halff<Esc>x").holds("Half");
        nvim.lua("vim.cmd('doautocmd FocusLost'); vim.cmd('silent! wall')");
        nvim.keys("A and half<Esc>").keys(keys);
        becomes(&repo, "text", &vec!["Half and half"; index + 1]);
        nvim.until("probes.windows()", ["a.rs"]);
    }
}

#[test]
fn no_window_covers_the_lines_that_are_commented_on() {
    let repo = Sandbox::repo(&[("b.rs", "")]);
    repo.write("a.rs", numbered(19));
    let nvim = super::reading::reading(&repo, (80, 24));
    let tall = "more<CR>".repeat(14);
    for (keys, first, last) in [
        ("3Gga", 3, 3),
        ("12Gga", 12, 12),
        ("18Gga", 18, 18),
        ("7GVkkga", 5, 7),
        ("14GVjjga", 14, 16),
    ] {
        nvim.keys(keys).sees("<C-s>").keys(&format!("{tall}ending"));
        nvim.sees("ending");
        for line in first..=last {
            nvim.sees(&format!("let value_{line} = compute_{line}(input_{line});"));
        }
        nvim.keys("<Esc>ggdGq").sees_no("<C-s>");
    }
    nvim.keys("2GgA")
        .sees("Suggest for L2")
        .sees("compute_2(input_2);");
}

#[test]
fn the_question_after_a_revert_is_beside_the_line_once_its_folds_have_gone() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(14))]);
    repo.replace("a.rs", "input_9", "other");
    let nvim = super::reading::reading(&repo, (80, 24));
    nvim.is_at("a.rs:9").keys("gX").sees("Tell the agent");
    nvim.sees("let value_1 = ")
        .sees("let value_9 = compute_9(input_9);");
}
