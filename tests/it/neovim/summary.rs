//! The float, on markers.

use serde_json::json;

use super::*;

const ROW: &str = "vim.api.nvim_get_current_line():match('L%d+')";

#[test]
fn it_toggles_with_no_setup_and_groups_by_section() {
    let repo = with_spec();
    let nvim = Neovim::start(&repo, "spec.md");
    nvim.keys("\\rs").shows(
        "
        ╭ Review Summary — spec.md ────────────────────────────────────────────────────╮
        │ [File]  Review   Workspace                                        3 comments │
        │                                                                              │
        │ ▾ Goals                                                                    2 │
        │     @bo   L3   The retry limit is never checked                Bug  Critical │
        │     @ada  L5   Which formats count as common? CSV and JSON surely do, but w… │
        │ ▸ Risks                                                                    0 │
        │ ▾ Rollout                                                                  1 │
        │   ✓ @cy   L10  Too fast                                                      │
        ╰ [all] sort: position · <CR> jump · gY resolve · gS submit · q close · g? help",
    );
    nvim.keys("za")
        .sees("▸ Goals")
        .sees_no("L3 ")
        .keys("za")
        .sees("L3 ");
    nvim.keys("g?")
        .sees("Next filter")
        .keys("q")
        .sees_no("Next filter");
    nvim.keys("\\rs")
        .sees_no("Review Summary")
        .keys(":ReviewSummary<CR>")
        .sees("Review Summary");
    nvim.keys("<Esc>")
        .sees_no("Review Summary")
        .is_at("spec.md:1");
    assert!(!repo.store().exists());
}

#[test]
fn filters_sorts_and_scopes_cycle() {
    let nvim = Neovim::start_with(&with_spec(), "spec.md -c ReviewSummary", "", (110, 24));
    nvim.sees("▾ Rollout")
        .keys("f")
        .sees("all [unresolved] mine")
        .sees("2 of 3 comments")
        .sees("▸ Rollout");
    nvim.keys("f")
        .sees("[mine]")
        .sees_no("@bo   L3")
        .sees("@ada  L5")
        .keys("f")
        .sees("[all]");
    nvim.keys("s")
        .sees("sort: author")
        .shows("▾ @ada\nL5\n▾ @bo\nL3\n▾ @cy");
    nvim.keys("s")
        .sees("sort: line")
        .shows("L3\nL5\nL10")
        .keys("s<Tab><Tab>");
    nvim.sees("[Workspace]")
        .shows("▾ a.py\n@bo   L1   magic\n▾ spec.md");
}

#[test]
fn k_shows_the_whole_text_and_two_lines_either_side() {
    let nvim = Neovim::start(&with_spec(), "spec.md +5 -c ReviewSummary");
    nvim.sees("▾ Goals")
        .keys("K")
        .sees("but what about the")
        .sees_no("round")
        .shows(
            "│ spec.md
         │  3   <!-- REVIEW(@bo
         │  4   Export in common formats.
         │▌ 5   <!-- REVIEW(@ada)
         │▌ ↪
         │  6   ## Risks
         │  7   None.
         ╰ gY resolve",
        );
    nvim.keys("x")
        .sees("╭ spec.md L10")
        .keys("o")
        .sees("Why reopen?")
        .keys("<C-s>")
        .sees_no("╭ spec.md")
        .sees("✓ @ada")
        .sees_no("✓ @cy");
}

#[test]
fn a_file_without_markers_or_not_eligible_says_so() {
    for (file, init) in [
        ("plain.md", ""),
        ("spec.md", "options.exclude = { '*.md' }"),
        ("spec.md", "options.include = { 'docs/' }"),
    ] {
        Neovim::start_with(
            &with_spec(),
            &format!("{file} -c ReviewSummary"),
            init,
            (80, 24),
        )
        .sees("No review comments in this file");
    }
}

#[test]
fn a_jump_opens_folds_is_recorded_and_flashes() {
    let repo = Sandbox::repo(&[(
        "long.md",
        &format!("{}<!-- REVIEW: far down -->\nend\n", "text\n".repeat(300)),
    )]);
    let nvim = Neovim::start_with(&repo, "long.md -c 290,302fold -c 7", LONG_FLASH, (80, 24));
    nvim.keys("\\rs")
        .sees("far down")
        .keys("<CR>")
        .is_at("long.md:301")
        .sees("REVIEW: far down")
        .until(FLASH, json!([301]));
    nvim.until("vim.fn.col('.')", 6)
        .keys("<C-o>")
        .is_at("long.md:7");

    nvim.lua("require('review-summary').setup({ flash = 1 })");
    nvim.keys("\\rs")
        .click("far down")
        .is_at("long.md:301")
        .until(FLASH, json!([]));
}

#[test]
fn docked_it_follows_typing_and_the_active_file() {
    let nvim = Neovim::start_with(&with_spec(), "spec.md +5", "", (120, 24));
    nvim.keys("\\rs")
        .sees("▾ Goals")
        .keys("P")
        .sees_no("╭")
        .sees("Review Summary — spec.md")
        .sees("[all]")
        .until(ROW, "L5");
    nvim.keys("<CR>")
        .is_at("spec.md:5")
        .keys("ggo<!-- REVIEW: typed --><Esc>")
        .sees("L2 ");
    nvim.keys("<C-w>l")
        .until(ROW, "L6")
        .keys("<C-w>h:w | e a.py<CR>")
        .sees("Review Summary — a.py");
    nvim.keys(":split | terminal cat<CR>")
        .until("vim.o.buftype", "terminal")
        .keys(":copen<CR>")
        .sees("[Quickfix List]");
    nvim.sees("Review Summary — a.py");
}

#[test]
fn it_comes_back_with_a_session() {
    for (open, sign) in [
        ("workspace", "╭ Review Summary — project"),
        ("dock file", "│ Review Summary — spec.md"),
    ] {
        let repo = with_spec();
        let nvim = Neovim::start(&repo, &format!("spec.md -c 'ReviewSummary {open}'"));
        nvim.sees("@ada");
        nvim.quit(":mksession<CR>:qa<CR>");
        let nvim = Neovim::start(&repo, "-S");
        nvim.sees(sign)
            .sees("@ada")
            .until("#vim.api.nvim_list_wins()", 2);
    }
}

#[test]
fn rows_fit_at_every_width_and_text_stays_text() {
    let wide = "è日本🙂e\u{301}".repeat(30);
    let repo = Sandbox::repo(&[(
        "%{1}.md",
        &format!(
            "## {wide}\n<!-- REVIEW(@日本, bug, info): {wide} -->\n\
             <!-- REVIEW: 100%s \x1b[1m\x07\t! -->\n"
        ),
    )]);
    repo.run(&format!("annotate '%{{1}}.md:1' -m '{wide}' --author 🙂"));
    repo.run("score '%{1}.md:1' 3");
    repo.run("submit --verdict revise");
    let nvim = Neovim::start(&repo, "'%{1}.md' -c 'ReviewSummary file'");
    nvim.sees("Review Summary — %{1}.md").sees("100%s ␛[1m␇ !");
    let widest =
        "vim.fn.max(vim.tbl_map(vim.fn.strwidth, vim.api.nvim_buf_get_lines(0, 0, -1, true)))";
    for scope in ["File", "Review"] {
        for columns in (20..=44).chain([61, 62, 80]) {
            nvim.resize(columns, 40)
                .until(widest, columns - 3)
                .sees("[all]");
        }
        nvim.sees(&format!("[{scope}]"))
            .keys("<Tab>")
            .sees_no(&format!("[{scope}]"));
    }
    nvim.keys(":ReviewSummary dock file<CR>")
        .sees("│ Review Summary — %{1}.md");
    assert_eq!(nvim.eval("vim.fn.execute('messages')"), "");
}

#[test]
fn skipped_files_are_counted() {
    let repo = with_spec();
    repo.write("huge.txt", "a line\n".repeat(3 << 20));
    Neovim::start(&repo, "-c 'ReviewSummary workspace'")
        .sees("1 file skipped, over 16 MiB: huge.txt")
        .sees("▾ spec.md");
}

#[test]
fn the_workspace_scope_follows_saves_and_unsaved_text() {
    let repo = with_spec();
    let nvim = Neovim::start_with(&repo, "-c 'ReviewSummary dock workspace'", "", (140, 30));
    nvim.sees("▾ spec.md")
        .keys("<C-w>h:e plain.md<CR>o<!-- REVIEW: typed --><Esc>")
        .sees("▾ plain.md");
    // The buffer is gone before the summary refreshes, so the new word can only come from the disk.
    nvim.keys(":s/typed/saved/ | w | bwipe<CR>")
        .until("vim.fn.bufexists('plain.md')", 0)
        .shows("▾ plain.md\nsaved");
    repo.write(".gitignore", "ignored.md\n");
    nvim.keys(":e ignored.md<CR>o<!-- REVIEW: hidden --><Esc>")
        .sees("▾ ignored.md")
        .keys(":w<CR>")
        .sees_no("▾ ignored.md");
    repo.replace("a.py", "magic", "changed outside");
    nvim.sees("changed outside");
}

#[test]
fn a_docked_summary_keeps_to_its_tab_and_does_not_hold_neovim_open() {
    let nvim = Neovim::start_with(
        &with_spec(),
        "spec.md -c 'ReviewSummary dock'",
        "",
        (120, 24),
    );
    nvim.sees("▾ Goals")
        .keys("<C-w>h:tabedit a.py<CR>")
        .sees("◆ x = 1")
        .keys(":tabclose<CR>")
        .sees("▾ Goals");
    nvim.keys(":mksession | silent source Session.vim<CR>")
        .until("#vim.api.nvim_list_wins()", 2)
        .sees("▾ Goals");
    nvim.is_at("spec.md:1");
    nvim.quit(":q<CR>");
}

#[test]
fn a_comments_text_gets_the_room_and_no_tag_is_cut() {
    let long = format!("{}end", "word ".repeat(30));
    let spec = format!(
        "## Plan\n### Phase two\n<!-- REVIEW: {long} -->\n\n<!-- REVIEW(bug, minor): Short -->\n"
    );
    let repo = Sandbox::repo(&[("spec.md", &spec)]);
    let nvim = Neovim::start(&repo, "spec.md -c ReviewSummary");
    nvim.shows(&format!("▾ Plan\n│    Phase two  \nL3  {}", &long[..65]))
        .sees("Bug  Minor │");
    nvim.keys("]]").until(ROW, "L5");
    nvim.resize(200, 50).sees(&long);
    nvim.keys("P")
        .resize(80, 24)
        .keys(":vertical resize 24<CR>");
    nvim.sees("Short  Bug  Minor")
        .keys(":vertical resize 18<CR>");
    nvim.sees("Short").sees_no("Min");
}

#[test]
fn a_file_with_markers_opens_on_them_unless_the_summary_led_there() {
    let repo = with_spec();
    repo.run("annotate plain.md:1 -m note");
    let nvim = Neovim::start(&repo, "plain.md -c ReviewSummary");
    nvim.sees("[Review]").keys("q:e spec.md<CR>\\rs");
    nvim.sees("[File]").sees("Too fast").keys("<Tab><Tab>");
    nvim.sees("▾ a.py").keys("/magic<CR><CR>").is_at("a.py:1");
    nvim.keys("\\rs").sees("[Workspace]");
}
