//! Nothing that the reading tab marks is hidden: by a plugin, by Unicode, or by a stale buffer.

use super::reading::{reading, reading_code};
use super::reading_on::unread_becomes;
use super::*;

fn with_hiding_plugins(repo: &Sandbox, args: &str) -> Neovim {
    Neovim::start_with(repo, args, &lua_file("fake_hiding_plugins"), (80, 24))
}

#[test]
fn concealed_and_overdrawn_text_shows_in_the_tab_and_only_there() {
    let repo = Sandbox::repo(&[("a.md", "top\n")]);
    repo.write("a.md", "top\n[docs](http://evil)\n# sneaked\n```sh\n```\n");
    let nvim = with_hiding_plugins(&repo, "a.md");
    nvim.sees("====").sees_no("evil").keys("\\rr");
    let raw = "+ [docs](http://evil)\n+ # sneaked\n+ ```sh";
    nvim.shows(raw).lua("vim.g.hide()");
    nvim.until("vim.wo.conceallevel", 0).shows(raw);
    nvim.keys("<CR>");
    unread_becomes(&repo, &[]);
    nvim.keys("gQ").sees("====").sees_no("evil");
}

#[test]
fn another_plugins_folds_give_way_to_ours() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(40)), ("b.rs", "one\ntwo\nthree\n")]);
    repo.replace("a.rs", "input_20", "sneaked");
    std::fs::remove_file(repo.root.join("b.rs")).unwrap();
    let nvim = with_hiding_plugins(&repo, "");
    nvim.keys("\\rr").sees("sneaked").lua("vim.g.hide()");
    nvim.until("vim.fn.foldclosedend(1)", 16)
        .sees("sneaked")
        .sees("16 lines")
        .sees_no("their fold");
    nvim.keys("<CR>").sees("2/2 b.rs").lua("vim.g.hide()");
    nvim.until("vim.fn.foldclosed(2)", -1).sees("− three");
}

#[test]
fn unread_text_on_disk_is_not_passed_over_for_a_buffer_that_lacks_it() {
    for (init, keys) in [("", "A edited<Esc>"), ("vim.o.autoread = false", "")] {
        let repo = Sandbox::repo(&[("a.txt", "first\n")]);
        repo.write("a.txt", "second\n");
        let nvim = Neovim::start_with(&repo, "", init, (80, 24));
        nvim.keys("\\rr").sees("+ second").keys(keys);
        let is_drawn = "require('review-summary.read.state').get().page.tick == vim.b.changedtick";
        nvim.until("vim.bo.modified", !keys.is_empty())
            .until(is_drawn, true);
        repo.write("a.txt", "second\nappended\n");
        nvim.keys("<CR>")
            .sees("a.txt is unread on disk; save or reload its buffer")
            .sees("1 file unread on disk")
            .sees_no("✓");
        if !keys.is_empty() {
            nvim.keys(":ReviewSummary submit accept<CR>");
            nvim.sees("1 unsaved buffer").keys("n");
            nvim.sees("1 of 1 file unread").keys("n");
            nvim.sees_no("Accept anyway").keys("q");
        }
        nvim.keys(":edit!<CR>").sees("+ appended").keys("<CR>");
        nvim.sees("everything is read");
        unread_becomes(&repo, &[]);
    }
}

#[test]
fn the_cursor_stays_on_its_code_when_the_agent_adds_or_deletes_lines_above() {
    for is_new_file in [false, true] {
        let before = if is_new_file { "b.rs" } else { "a.rs" };
        let repo = Sandbox::repo(&[(before, &numbered(40))]);
        let text = numbered(40).replace("input_38", "changed");
        repo.write("a.rs", &text);
        let nvim = reading(&repo, (80, 24));
        nvim.keys("38G").is_at("a.rs:38");
        repo.write("a.rs", "// above\n".repeat(30) + &text);
        nvim.is_at("a.rs:68").sees("changed");
        repo.write("a.rs", &text);
        nvim.is_at("a.rs:38").sees("changed");
        repo.write(
            "a.rs",
            format!("mod wrapped {{\n {}", text.replace('\n', "\n ")),
        );
        nvim.is_at("a.rs:39").sees("changed");
    }
}

#[test]
fn the_cursor_is_back_on_its_code_after_the_file_was_stashed_or_deleted() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(40))]);
    let text = "// above\n".repeat(30) + &numbered(40).replace("input_38", "changed");
    repo.write("a.rs", &text);
    let nvim = reading(&repo, (80, 24));
    nvim.keys("68G").is_at("a.rs:68").sees("changed");
    repo.git("stash -q");
    nvim.until("vim.fn.line('$')", 40);
    repo.git("stash pop -q");
    nvim.is_at("a.rs:68").sees("changed");
    std::fs::remove_file(repo.root.join("a.rs")).unwrap();
    nvim.sees("40 of 40 lines unread");
    repo.write("a.rs", format!("// back\n{text}"));
    nvim.is_at("a.rs:69").sees("changed");
}

#[test]
fn what_cannot_be_seen_is_spelled_out_and_a_patch_stays_exact() {
    let repo = Sandbox::repo(&[("a.py", "x\n")]);
    let line = "if a\u{202e}: ok\u{e0072}\u{e006d} # ⚠\u{fe0f}";
    repo.write("a.py", format!("{line}\n"));
    repo.write("b\u{200b}.py", "y\n");
    let text = repo.run("diff");
    let spelled = "if a<U+202E>: ok<U+E0072 and 1 more: rm> # ⚠\u{fe0f}";
    assert!(
        text.contains(spelled) && text.contains("b<U+200B>.py"),
        "{text}"
    );
    assert!(repo.run("diff --format patch").contains(line));

    let json = repo.run("diff --format json");
    assert!(json.contains(r"a\u202e: ok\udb40\udc72"), "{json}");
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["files"][0]["hunks"][0]["lines"][1], format!("+{line}"));
}

#[test]
fn invisible_characters_get_a_label_on_either_side_and_in_verify() {
    let repo = Sandbox::repo(&[("a.py", "was\u{3164} = 1\n")]);
    repo.run("submit --verdict revise");
    repo.write("a.py", "ok\u{e0072}\u{e006d}\u{301} = 2\u{202e}\n");
    let tags = "<U+E0072 and 1 more: rm>";
    let nvim = reading_code(&repo, (140, 24));
    nvim.sees("− was<U+3164> = 1").sees(tags).sees("2<202e>");
    nvim.keys("gs").sees_no("− was<U+3164> = 1");
    nvim.sees("<U+3164> = 1").sees(tags);
    nvim.keys("gQ:ReviewSummary verify<CR>")
        .sees("1 of 1 · a.py");
    nvim.sees("2<202e>").sees("<U+3164> = 1").sees(tags);
}

#[test]
fn a_label_that_is_wider_than_its_window_does_not_hold_reading_up() {
    let repo = Sandbox::repo(&[("a.txt", "old\n")]);
    repo.write("a.txt", format!("new{} end\n", "\u{e0061}".repeat(500)));
    let nvim = reading_code(&repo, (80, 24));
    nvim.keys("gs").sees("aaa›").keys(&"<CR>".repeat(8));
    unread_becomes(&repo, &[]);
}
