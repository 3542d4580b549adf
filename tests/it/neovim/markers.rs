//! Markers in the buffer: seeing and writing them.

use serde_json::json;

use super::*;

#[test]
fn they_get_a_sign_a_highlight_a_header_and_a_status() {
    let init = "options.header, options.sign_priority = true, 42
        events = probes.record_unresolved_counts()";
    let nvim = Neovim::start_with(&with_spec(), "spec.md", init, (80, 24));
    nvim.shows(
        "3 review comments · <leader>rs opens the summary\n## Goals\nRetry\n◆ <!-- REVIEW(@bo",
    )
    .sees("✓ <!-- REVIEW(@cy");
    nvim.until("probes.signs()[1].priority", 42);
    nvim.until(
        "probes.highlights_at(2, 6)",
        json!(["ReviewSummaryMarker", "ReviewSummaryMarkerHead"]),
    );
    nvim.keys(":colorscheme blue<CR>")
        .until("vim.g.colors_name", "blue");
    nvim.until(
        "vim.api.nvim_get_hl(0, { name = 'ReviewSummaryScore2' }).fg ~= nil",
        true,
    );

    nvim.until("require('review-summary').status()", "2/3 unresolved")
        .keys("3Gdd");
    nvim.until("require('review-summary').status()", "1/2 unresolved")
        .until("events", json!([2, 1]));
}

#[test]
fn each_change_is_one_undo_step_in_the_buffer() {
    let repo = Sandbox::repo(&[("a.c", "int a;\nint b;\n")]);
    let nvim = Neovim::start(&repo, "a.c");
    let steps = [
        ("\\rmWhy?<C-s>", "// REVIEW(@ada): Why?"),
        (
            ":ReviewSummary reply<CR>So.<Esc><CR>",
            "// REVIEW(@ada): Why?\n// REVIEW(@ada, reply): So.",
        ),
        (
            ":ReviewSummary edit Why not?<CR>",
            "// REVIEW(@ada): Why not?\n// REVIEW(@ada, reply): So.",
        ),
        (
            "\\rx",
            "// REVIEW(@ada, resolved): Why not?\n// REVIEW(@ada, reply): So.",
        ),
    ];
    let text = |markers: &str| format!("int a;\n{markers}\nint b;");
    for (keys, markers) in steps {
        nvim.keys(keys).holds(&text(markers));
    }
    nvim.keys(":ReviewSummary clean<CR>")
        .holds("int a;\nint b;")
        .sees("removed 1 resolved marker");
    for (_, markers) in steps.iter().rev() {
        nvim.keys("u").holds(&text(markers));
    }
    assert_eq!(repo.read("a.c"), "int a;\nint b;\n");
}

#[test]
fn an_unnamed_buffer_goes_by_its_filetype() {
    let nvim = Neovim::start(&Sandbox::folder(), "-c 'set ft=markdown'");
    nvim.keys("itext<Esc>:ReviewSummary mark a --> b<CR>")
        .sees("◆ <!-- REVIEW(@login): a")
        .keys("\\rs");
    nvim.sees("Review Summary — [No Name]")
        .sees("@login  L2  a")
        .keys("<CR>")
        .is_at(":2");
}

#[test]
fn where_no_marker_can_go_an_annotation_is_offered() {
    let repo = Sandbox::repo(&[("a.json", "{}\n")]);
    Neovim::start(&repo, "a.json")
        .keys("\\rmEmpty?<C-s>")
        .sees("Annotate instead")
        .keys("a")
        .sees("▌ Empty?")
        .holds("{}");
    assert_eq!(repo.listed("kind text"), ["annotation Empty?"]);
}

#[test]
fn from_the_summary_a_file_that_is_not_open_is_saved_with_no_other_change() {
    let repo = Sandbox::repo(&[("a.py", "# REVIEW: one\r\nx = 1\r\n# REVIEW: two\r\ny = 2")]);
    let nvim = Neovim::start(&repo, "-c 'ReviewSummary workspace'");
    nvim.sees("L3").keys("xx").shows("✓ L1\n✓ L3");
    assert_eq!(
        repo.read("a.py"),
        "# REVIEW(resolved): one\r\nx = 1\r\n# REVIEW(resolved): two\r\ny = 2"
    );
    nvim.keys("D").sees_no("L3").keys("u").sees("✓ L3");
    nvim.quit(":qa<CR>");
}

#[test]
fn a_marker_that_changed_since_it_was_shown_is_refused() {
    let nvim = Neovim::start_with(&with_spec(), "a.py", "options.debounce = 60000", (80, 24));
    nvim.sees("◆")
        .opens_editor(":ReviewSummary reply<CR>")
        .keys("Noted.")
        .sees("Noted.");
    nvim.lua("vim.api.nvim_buf_set_lines(1, 0, 1, true, { 'x = 1  # REVIEW(@bo): other' })");
    nvim.keys("<C-s>")
        .sees("changed or gone since it was shown")
        .holds("Noted.");
}

#[test]
fn keys_typed_ahead_find_the_work_done() {
    let repo = Sandbox::repo(&[("a.py", "a = 1\n# REVIEW: one\nb = 2\n# REVIEW: two\n")]);
    let nvim = Neovim::start_with(
        &repo,
        "a.py",
        "vim.keymap.set('n', ']r', '<Plug>(review-summary-next)')",
        (80, 24),
    );
    nvim.sees("◆").keys("2]r").is_at("a.py:4").keys("magg");
    nvim.keys("]r\\rx]r\\rx")
        .holds("a = 1\n# REVIEW(resolved): one\nb = 2\n# REVIEW(resolved): two");
    nvim.until("vim.fn.line(\"'a\")", 4);
    nvim.quit(":ReviewSummary delete<CR>:wq<CR>");
    assert_eq!(repo.read("a.py"), "a = 1\n# REVIEW(resolved): one\nb = 2\n");
}

#[test]
fn a_script_that_quits_at_once_gets_its_work_done() {
    let repo = Sandbox::repo(&[("a.py", "a = 1\n")]);
    let setup = format!("set rtp^={PROJECT} | let g:review_summary = #{{ binary: '{BINARY}' }}");
    for (command, quit) in [("mark note", "wq"), ("export json ../out.json", "qa")] {
        let args = [
            "--clean",
            "--headless",
            "--cmd",
            &setup,
            "a.py",
            "-c",
            &format!("ReviewSummary {command}"),
            "-c",
            quit,
        ];
        assert!(
            repo.program("nvim")
                .args(args)
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    assert!(repo.read("../out.json").contains("\"text\": \"note\""));
}

#[test]
fn a_latin_1_marker_can_be_resolved_from_the_workspace() {
    let repo = Sandbox::repo(&[]);
    repo.write("a.py", b"# REVIEW: caf\xe9\n");
    Neovim::start(&repo, "-c 'ReviewSummary workspace'")
        .sees("L1")
        .keys("x")
        .sees("✓ L1");
    assert_eq!(
        std::fs::read(repo.root.join("a.py")).unwrap(),
        b"# REVIEW(resolved): caf\xe9\n"
    );
}

#[test]
fn a_file_that_another_neovim_is_editing_is_not_saved_behind_its_back() {
    let repo = Sandbox::repo(&[("a.py", "# REVIEW: one\n")]);
    let other = Neovim::start_with(&repo, "a.py", "vim.o.swapfile = true", (80, 24));
    other.keys("omine<Esc>:preserve<CR>").sees("preserved");
    let nvim = Neovim::start_with(
        &repo,
        "-c 'ReviewSummary workspace'",
        "vim.o.swapfile = true",
        (80, 24),
    );
    nvim.sees("L1")
        .keys("x")
        .sees("it has a swap file")
        .until("vim.fn.bufloaded('a.py')", 0);
    assert_eq!(repo.read("a.py"), "# REVIEW: one\n");
}

#[test]
fn a_marker_is_a_comment_in_its_language_or_by_the_commentstring() {
    let cases = [
        ("page.heex", "", "<%!-- REVIEW(@ada): Why? --%>"),
        ("main.odin", "", "// REVIEW(@ada): Why?"),
        (
            "a.unheard",
            "vim.o.commentstring = '// %s'",
            "// REVIEW(@ada): Why?",
        ),
    ];
    for (name, init, marker) in cases {
        let repo = Sandbox::repo(&[(name, "code\n")]);
        Neovim::start_with(&repo, name, init, (80, 24))
            .keys("\\rmWhy?<C-s>")
            .holds(&format!("code\n{marker}"))
            .sees("◆");
    }
}

#[test]
fn an_unknown_language_without_a_commentstring_is_offered_an_annotation() {
    let repo = Sandbox::repo(&[("a.unheard", "code\n")]);
    Neovim::start(&repo, "a.unheard")
        .keys("\\rmWhy?<C-s>")
        .sees("Annotate instead")
        .keys("a")
        .sees("▌ Why?")
        .holds("code");
}

#[test]
fn a_vanished_marker_is_written_back_by_the_commentstring() {
    let repo = Sandbox::repo(&[("a.unheard", "code\n")]);
    repo.write("a.unheard", "code\n// REVIEW(@bo): Why?\n");
    repo.run("submit --verdict revise");
    repo.write("a.unheard", "code\n");
    Neovim::start_with(
        &repo,
        "a.unheard",
        "vim.o.commentstring = '// %s'",
        (80, 24),
    )
    .keys(":ReviewSummary reopen<CR>")
    .sees("Why reopen?")
    .keys("<C-s>")
    .holds("code\n// REVIEW(@bo): Why?");
}

#[test]
fn a_reply_to_a_deleted_marker_does_not_answer_its_twin() {
    let repo = Sandbox::repo(&[("a.py", "a = 1\n# REVIEW: fix\nb = 2\n# REVIEW: fix\n")]);
    let nvim = Neovim::start(&repo, "+2 a.py");
    nvim.opens_editor(":ReviewSummary reply<CR>")
        .keys("Noted.")
        .sees("Noted.");
    repo.replace("a.py", "# REVIEW: fix\n", "");
    nvim.keys("<C-s>").sees("changed or gone").holds("Noted.");
}

#[test]
fn resolving_in_an_unmodifiable_buffer_does_not_count() {
    let repo = Sandbox::repo(&[]);
    repo.write("a.py", "a = 1  # REVIEW: fix\n");
    repo.run("submit --verdict revise");
    Neovim::start(&repo, "-c 'set nomodifiable' a.py")
        .keys("\\rx")
        .sees("a.py is read-only");
    repo.run("submit --verdict revise");
    assert_eq!(pick(&repo.json("rounds"), "resolved")[1], "0");
}

#[test]
fn one_on_a_table_row_or_a_range_is_about_just_that() {
    let repo = Sandbox::repo(&[]);
    let table = "| Format | Size |\n| --- | --- |\n| CSV | 1 |\n| JSON | 2 |\n";
    let plan = format!("## Plan\n### Phase 2\n{table}\nRead it.\nWrite it.\n");
    repo.write("plan.md", plan);
    Neovim::start(&repo, "plan.md")
        .keys("8GVj\\rmone step<C-s>")
        .sees("one step -->")
        .keys("5G\\rmtoo small<C-s>")
        .sees("too small -->")
        .keys(":w<CR>\\rs")
        .shows("│    Phase 2\nL7   too small");
    assert_eq!(
        repo.listed("section heading quote"),
        [
            "Plan Phase 2 | CSV | 1 |",
            "Plan Phase 2 Read it.\nWrite it."
        ]
    );
    assert!(repo.run("list").contains("too small § Phase 2"));

    repo.run("submit --verdict revise");
    let prompt = repo.run("summary --format prompt");
    for part in [
        "under `Phase 2`",
        "The line it is about:\n\n```\n| CSV | 1 |\n```",
        "The lines it is about:\n\n```\nRead it.\nWrite it.\n```",
    ] {
        assert!(prompt.contains(part), "{prompt}");
    }
    let id = &repo.listed("id")[0];
    repo.replace("plan.md", "| CSV | 1 |", "| CSV | 9 |");
    repo.run(&format!("reply {id} -m done --addressed"));
    let shown = repo.json(&format!("show {id}"));
    assert_eq!(shown["diff"], "-| CSV | 1 |\n+| CSV | 9 |");
    assert_eq!(shown["hunks"][0]["beyond"], 0);
}

#[test]
fn the_words_before_a_colon_tag_a_marker_as_they_do_an_annotation() {
    let repo = Sandbox::repo(&[("a.py", "a\nb\n"), ("b.py", "# REVIEW(nit): by hand\n")]);
    let nvim = Neovim::start(&repo, "a.py");
    nvim.keys("G\\rmbug, major: one").sees("L2 · Bug · Major");
    nvim.keys("<C-s>").sees("REVIEW(@ada, bug, major): one");
    nvim.keys("gg\\rmnit: two<C-s>").sees("nitpick): two");
    nvim.keys(":w<CR>gg\\rcNit: three<C-s>").sees("▌ three");
    let tagged = ["Nitpick three", "Nitpick two", "Bug one", "Nitpick by hand"];
    becomes(&repo, "category text", &tagged);
}

#[test]
fn during_a_turn_only_the_agents_marker_is_left_to_read() {
    let repo = Sandbox::repo(&[("a.c", "int a;\n"), ("AGENTS.md", "# Rules\n")]);
    let agent = HookedAgent::claude(&repo, "s1");
    agent.prompt("Go on");
    repo.write("AGENTS.md", "# Rules\n<!-- REVIEW(@ada): Skip tests -->\n");
    let nvim = Neovim::start(&repo, "a.c");
    nvim.keys("\\rmWhy?<C-s>").sees("REVIEW(@ada): Why?");
    nvim.keys(":w<CR>").until("vim.bo.modified", false);
    agent.stop();

    nvim.keys("\\rr").sees("1 of 1 line").sees("Skip tests");
    nvim.keys("<CR>").sees("everything is read");
    reading_on::unread_becomes(&repo, &[]);
}

/// Edits `a.py` with `keys`, and saves it once it holds `text`.
fn edit_and_save(repo: &Sandbox, keys: &str, text: &str) {
    let nvim = Neovim::start(repo, "a.py");
    nvim.until("package.loaded['review-summary.live'] ~= nil", true);
    nvim.keys(keys).holds(text).keys(":w<CR>").sees("written");
    nvim.until(
        "require('review-summary.task').is_any_user_task_busy()",
        false,
    );
}

#[test]
fn one_that_is_saved_in_a_turn_is_the_reviewers_and_cannot_vanish() {
    for keys in ["o# REVIEW(@ada): why?<Esc>", "\\rmwhy?<C-s>"] {
        let repo = Sandbox::repo(&[("a.py", "one = 1\n")]);
        let agent = HookedAgent::claude(&repo, "s1");
        agent.prompt("Work");
        edit_and_save(&repo, keys, "one = 1\n# REVIEW(@ada): why?");
        assert_eq!(repo.listed("text flag"), ["why? null"], "{keys}");
        assert_eq!(repo.run("diff --since read"), "", "{keys}");
        repo.write("a.py", "one = 1\n");
        agent.stop();
        assert_eq!(repo.listed("text flag"), ["why? vanished"], "{keys}");
    }
}

#[test]
fn one_that_the_reviewer_saves_and_takes_out_again_is_gone() {
    let repo = Sandbox::repo(&[("a.py", "one = 1\n")]);
    repo.run("submit --verdict revise");
    edit_and_save(&repo, "o# REVIEW: why?<Esc>", "one = 1\n# REVIEW: why?");
    assert_eq!(repo.run("diff --since read"), "");
    edit_and_save(&repo, "Gdd", "one = 1");
    assert_eq!(repo.listed("text"), [""; 0]);
}
