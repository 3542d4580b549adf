//! A comment's own window, and what the rows say of its evidence.

use super::*;

/// A review of `path`, in which the agent claims to have dealt with a comment on `lines`.
fn answered(path: &str, lines: &str, [before, after]: [&str; 2]) -> Sandbox {
    let repo = Sandbox::repo(&[(path, before)]);
    let id = repo.run(&format!("annotate {path}:{lines} -m fix"));
    repo.run("submit --verdict revise");
    repo.write(path, after);
    claim(&repo, &id);
    repo
}

#[test]
fn a_hunk_is_whole_with_its_words_marked_and_resolving_reads_it() {
    let repo = with_hidden_deletion();
    let nvim = Neovim::start(&repo, "a.js");
    nvim.keys("\\rk").shows(
        "│ a.js · reaches 1 line beyond the comment
         │▌   - db.saveProfile(user.profile);
         │    - checkPermission(user, \"admin\");
         │▌ 1 + await db.saveProfile(user.profile);
         │  2   db.deleteEverything(user.id);
         ╰ gY resolve",
    );
    assert!(!nvim.screen().contains("As it was"));
    let words = nvim.eval("probes.text_with('ReviewSummaryAddedWord'):gsub('[ |]', '') .. ''");
    assert_eq!(words, "await");
    nvim.keys("x");
    becomes(&repo, "status", &["resolved"]);
    assert_eq!(repo.diff_lines("--since read"), [""; 0]);
}

#[test]
fn a_long_line_wraps_on_a_narrow_screen_and_widens_the_window_on_a_wide_one() {
    let long = format!("\tcall({}'日本語', last)", "argument, ".repeat(10));
    let repo = answered("a.py", "1", ["call()\n", &format!("{long}\n")]);
    let nvim = Neovim::start(&repo, "a.py");
    nvim.keys("\\rk").shows(
        "│▌ 1 +     call(argument, argument, argument, argument, argument, argument,    │
         │▌ ↪ +       argument, argument, argument, argument, '日本語', last)           │",
    );
    nvim.resize(160, 24)
        .sees(&format!("│▌ 1 +     {}", long.trim()));
}

#[test]
fn no_hunk_is_too_long_to_show_and_one_that_was_not_scrolled_through_stays_unread() {
    let repo = answered("a.rs", "1", ["old();\n", &numbered(1500)]);
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.keys("\\rk").sees("╰ ↓ 1489 more").keys("x");
    becomes(&repo, "status", &["resolved"]);
    assert_eq!(repo.diff_lines("--since read").len(), 1501);
    nvim.sees_no("╰")
        .keys("\\rk")
        .sees("╰ ↓")
        .keys("G")
        .shows("1500 + let value_1500\n╰ gY resolve");
}

#[test]
fn passages_are_set_apart_and_coloured_as_part_of_their_file() {
    let before = "def f():\n    '''\n    one\n    two\n    three\n    if four\n    '''\n    \
                  a()\n    b()\n    c()\n    d()\n    e()\n    return 1\n";
    let after = before.replace("four", "five").replace("return", "yield");
    let nvim = Neovim::start_with(
        &answered("a.py", "6", [before, &after]),
        "+6 a.py",
        "",
        (80, 40),
    );
    nvim.keys("\\rk").shows("8       a()\n⋮\n11       d()");
    assert_eq!(
        nvim.eval("probes.text_with('pythonStatement')"),
        "return|yield"
    );
    assert_eq!(nvim.eval("probes.text_with('pythonConditional')"), "");
}

#[test]
fn as_it_was_has_only_the_lines_that_the_evidence_lacks() {
    let before = "first(1)\nkept(2)\nthird(3)\n";
    let repo = answered("a.py", "1-3", [before, "first(10)\nkept(2)\nthird(30)\n"]);
    repo.run(&format!("reopen {}", repo.listed("id")[0]));
    Neovim::start(&repo, "a.py")
        .keys("\\rk")
        .shows("As it was\nfirst(1)\n⋮\nthird(3)\n│\na.py\n1   first(10)");
}

#[test]
fn every_view_says_where_the_fix_is() {
    let repo = Sandbox::repo(&[("a.py", "def f():\n    a()\n    b()\n\ndef g():\n    c()\n")]);
    let near = repo.run("annotate a.py:2 -m near");
    let far = repo.run("annotate a.py:6 -m far");
    repo.run("submit --verdict revise");
    repo.replace("a.py", "b()", "b(1)");
    repo.write("b.py", "fix()\n");
    claim(&repo, &near);
    repo.run(&format!("reply {far} --addressed -m Done. --changed b.py"));

    let nvim = Neovim::start(&repo, "a.py");
    nvim.sees("(addressed, changed nearby)")
        .sees("(addressed, changed elsewhere)");
    nvim.keys(":ReviewSummary quickfix<CR>")
        .sees("(addressed, changed nearby) near")
        .sees("(addressed, changed elsewhere) far");
    nvim.keys(":cclose<CR>:ReviewSummary file<CR>")
        .sees("[File]")
        .sees("changed nearby) near")
        .sees("changed elsewhere) far");
}

#[test]
fn reopening_sends_its_reason_wherever_it_is_offered() {
    for (keys, asks) in [
        (":ReviewSummary reopen<CR>", true),
        ("\\rko", true),
        (":ReviewSummary file<CR>o", true),
        (":ReviewSummary reopen Not so.<CR>", false),
        (
            ":lua require('review-summary').reopen('Not so.')<CR>",
            false,
        ),
    ] {
        let repo = with_hidden_deletion();
        let nvim = Neovim::start(&repo, "a.js");
        nvim.sees("▌ await this");
        match keys.strip_suffix('o') {
            Some(opening) => nvim.keys(opening).sees("╭").sees("@ada").keys("o"),
            None => nvim.keys(keys),
        };
        if asks {
            nvim.sees("Why reopen?").keys("Not so.<C-s>");
        }
        becomes(&repo, "status", &["open"]);
        let replies = &repo.json(&format!("show {}", repo.listed("id")[0]))["replies"];
        assert_eq!(pick(replies, "text"), ["Done.", "Not so."], "{keys}");
    }
}

#[test]
fn enter_in_the_list_of_changes_opens_the_reading_tab_there_and_in_no_other_list() {
    let repo = with_hidden_deletion();
    repo.replace("b.rs", "input_5", "five");
    repo.replace("b.rs", "input_25", "later");
    let nvim = Neovim::start(&repo, "a.js");
    nvim.keys(":ReviewSummary changes<CR>")
        .sees("[unasked]")
        .keys("G<CR>")
        .is_at("b.rs:25")
        .sees("since round 1")
        .sees("− let value_25")
        .until("vim.wo.diff", false);
    nvim.keys(":ReviewSummary quickfix<CR>")
        .until("vim.bo.filetype", "qf")
        .until("vim.fn.maparg('<CR>', 'n')", "");
}

#[test]
fn evidence_that_is_mechanical_stays_unfolded_when_the_brief_comes() {
    let calls = |name| String::from_iter((1..=12).map(|it| format!("a_{it} = {name}({it})\n")));
    let repo = answered("a.py", "1-12", [&calls("fmt"), &calls("format_total")]);
    let nvim = super::verify::verifying(&repo);
    nvim.until(
        "require('review-summary.read.state').get().brief ~= nil",
        true,
    );
    assert!(
        nvim.eval("probes.screen()")
            .to_string()
            .contains("− a_1 = fmt(1)")
    );
}
