//! A second round from end to end, in which the agent does some things well and hides others.

use super::verify::verifying;
use super::*;

const IS_VALID: &str = "\
def is_valid(name):
    pattern = compile('^[a-z]+$')
    found = pattern.match(name)
    log('checked', name)
    return found is not None
";

const ACCESS: &str = "\
def download(user, report):
    data = storage.read(report.path)
    return respond(data)


def upload(user, report, data):
    attempts = 0
    while True:
        attempts += 1
        storage.write(report.path, data)
";

const PAGING: &str = "\
def page_of(rows, number):
    start = number * 20
    return rows[start:start + 21]
";

const GUEST_TEST: &str = "

def test_guests_are_refused():
    assert download(guest, report).status == 403
";

const TESTS: &str = "\
def test_owner_downloads():
    assert download(owner, report).status == 200
";

const NAME_TESTS: &str = "\
def test_digits_are_invalid():
    assert not is_valid('abc1')
";

/// Twelve calls, each of a function with this name.
fn calls(file: &str, name: &str) -> String {
    String::from_iter((1..=12).map(|it| format!("{file}_{it} = {name}({it})\n")))
}

fn settings(gap: &str) -> String {
    let line = |it| format!("LIMIT_{it} = limit({it},{gap}'per_day',{gap}strict)\n");
    String::from_iter((1..=8).map(line))
}

/// The first round is read and commented on. Its author has added a test.
fn after_first_round() -> (Sandbox, [String; 2]) {
    let repo = Sandbox::repo(&[
        (
            "app/names.py",
            &format!("import os\nimport sys\n{IS_VALID}"),
        ),
        ("app/valid.py", "import re\nimport json\n"),
        ("app/daily.py", &calls("daily", "fmt")),
        ("app/weekly.py", &calls("weekly", "fmt")),
        ("app/settings.py", &settings("")),
        ("tests/test_access.py", TESTS),
        ("tests/test_names.py", NAME_TESTS),
    ]);
    repo.write("app/access.py", ACCESS);
    repo.write("app/paging.py", PAGING);
    repo.write("tests/test_access.py", format!("{TESTS}{GUEST_TEST}"));
    let comment = |place: &str, severity: &str, text: &str| {
        let tags = format!("--category bug --severity {severity}");
        repo.run(&format!("annotate {place} {tags} -m '{text}'"))
    };
    let answered = [
        comment("app/access.py:2", "critical", "Anyone can download this"),
        comment("app/paging.py:3", "minor", "One row too many"),
    ];
    comment("app/access.py:8", "major", "This never ends");
    repo.run("reviewed .");
    repo.run("submit --verdict revise");
    (repo, answered)
}

fn after_second_turn() -> Sandbox {
    let (repo, answered) = after_first_round();
    repo.write("app/daily.py", calls("daily", "format_total"));
    repo.write("app/weekly.py", calls("weekly", "format_total"));
    repo.write("app/settings.py", settings(" "));
    repo.write("app/names.py", "import os\nimport sys\n");
    let moved = IS_VALID.replace('$', "");
    repo.write("app/valid.py", format!("import re\nimport json\n{moved}"));
    repo.write("tests/test_access.py", TESTS);
    let skipped = format!("@pytest.mark.skip\n{NAME_TESTS}");
    repo.write("tests/test_names.py", skipped);
    let only_a_comment = "    # Access is checked.\n    data = storage.read";
    repo.replace("app/access.py", "    data = storage.read", only_a_comment);
    repo.replace("app/paging.py", "21", "20");
    answered.iter().for_each(|id| claim(&repo, id));
    repo
}

#[test]
fn what_was_hidden_comes_first_and_a_mechanical_edit_is_one_stop() {
    let repo = after_second_turn();
    let nvim = verifying(&repo);
    nvim.sees("1 of 10 · app/access.py L3 · flagged answer");
    nvim.shows(
        "▌ ! No change bears this out.
         ▌ @ada  Bug  Critical  (addressed, only comments changed)
         ▌ Anyone can download this
         ▌ ↳ @bot: Done.
         +     # Access is checked.",
    );
    nvim.keys("gN").sees("Why reopen?").keys("Check it.<C-s>");

    nvim.sees("2 of 10 · tests/test_access.py")
        .sees("▌ ! `test_guests_are_refused` was removed")
        .sees("− def test_guests_are_refused():");
    nvim.keys("ga").sees("Comment on").keys("Keep it.<C-s>");
    nvim.sees("3 of 10 · tests/test_names.py")
        .sees("▌ ! `test_digits_are_invalid`")
        .sees("+ @pytest.mark.skip");
    nvim.keys("<CR>").sees("4 of 10").shows(
        "Changed on the way
         -     pattern = compile('^[a-z]+$')
         +     pattern = compile('^[a-z]+')",
    );
    nvim.keys("<CR>")
        .sees("5 of 10 · app/access.py L9 · ignored comment")
        .sees("This never ends");

    nvim.keys("<CR>")
        .sees("6 of 10 · app/paging.py L3 · answer");
    nvim.keys("gY").sees("7 of 10").sees("fmt → format_total");
    nvim.sees("24 places in 2 files").shows(
        "app/daily.py:1 and 11 more
         app/weekly.py:1 and 11 more
         … all 24 places",
    );
    nvim.keys("<CR>").sees("8 of 10").sees("16 lines in 1 file");
    nvim.until("vim.fn.bufname()", "review-summary://edit");
    nvim.keys("<CR>").sees("9 of 10").sees("≈");
    nvim.keys("<CR>").sees("10 of 10").keys("<CR>").shows(
        "Everything is verified
         1 resolved · 1 reopened · 6 passed · 1 commented on · 1 left open
         The agent ignored 1 comment.",
    );
    let unread = pick(&repo.json("diff --since read")["files"], "path");
    assert_eq!(unread, ["app/access.py", "tests/test_access.py"]);
}

#[test]
fn reading_on_from_an_answer_passes_over_the_stops_that_are_dealt_with() {
    let repo = after_second_turn();
    let nvim = verifying(&repo);
    nvim.sees("1 of 10").keys("]]").sees("2 of 10");
    nvim.keys("<CR>").sees("3 of 10");
    nvim.keys("[[").sees("2 of 10").keys("[[").sees("1 of 10");
    nvim.keys("<CR>").sees("3 of 10");
}

#[test]
fn the_first_stop_folds_the_edits_that_it_is_not_about() {
    let before = format!("limit = 1\n{}", calls("daily", "fmt"));
    let repo = Sandbox::repo(&[("a.py", &format!("def f():\n    return 1\n\n\n{before}"))]);
    let id = repo.run("annotate a.py:2 -m Two");
    repo.run("submit --verdict revise");
    let after = before.replace("fmt", "format_total");
    repo.write("a.py", format!("def f():\n    return 2\n\n\n{after}"));
    claim(&repo, &id);
    let slow_brief = "local sidecar = require('review-summary.sidecar')
      local call = sidecar.call
      sidecar.call = function(method, ...)
        require('review-summary.task').sleep(method == 'brief' and 1000 or 1)
        return call(method, ...)
      end";
    let nvim = Neovim::start(&repo, "");
    nvim.lua(slow_brief);
    nvim.keys(":ReviewSummary verify<CR>").sees("1 of 2");
    nvim.sees("+     return 2").sees(" lines");
    assert!(nvim.screen().contains("≈ fmt → format_total"));
}

#[test]
fn a_test_that_came_in_one_round_and_went_in_the_next_takes_a_comment_at_its_gap() {
    let (repo, _) = after_first_round();
    repo.write("tests/test_access.py", TESTS);
    let nvim = Neovim::start(&repo, "");
    nvim.keys(":ReviewSummary read round<CR>");
    nvim.sees("− def test_guests").keys("go");
    nvim.sees("before the changes").keys("/def test_guests<CR>");
    nvim.opens_editor("Vjga").keys("Put it back<C-s>");
    nvim.sees("▌ Put it back");
    let listed = repo.listed("path code quote text");
    let quote = GUEST_TEST.trim();
    let expected = format!("tests/test_access.py deleted {quote} Put it back");
    assert_eq!(listed.last(), Some(&expected));

    // The deletion came before the comment, so it bears out no claim.
    repo.run("submit --verdict revise");
    claim(&repo, repo.listed("id").last().unwrap());
    assert_eq!(repo.listed("flag").last().unwrap(), "unchanged");
    repo.write("tests/test_access.py", format!("{TESTS}{GUEST_TEST}"));
    assert_eq!(repo.listed("flag").last().unwrap(), "null");
}

#[test]
fn the_end_of_a_turn_and_the_brief_lead_to_the_answers() {
    let repo = with_changes();
    let id = repo.run("annotate a.rs:2 -m Rename");
    repo.run("submit --verdict revise");
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.until("package.loaded['review-summary.turns.news'] ~= nil", true);
    let agent = HookedAgent::claude(&repo, "s");
    agent.prompt("Answer");
    repo.replace("a.rs", "input_2", "renamed");
    repo.run(&format!("reply {id} -m Done --addressed"));
    agent.stop();
    nvim.sees("claude's turn is ready: :ReviewSummary verify");
    nvim.keys("\\rr")
        .sees("1/2 a.rs")
        .keys("gB")
        .sees(" · gC verifies · ");
}

#[test]
fn what_an_agent_did_in_the_reviewers_place_shows_with_the_charts_folded_too() {
    let repo = with_changes();
    repo.run("annotate a.rs:2 -m Rename");
    repo.run("submit --verdict revise");
    repo.git("config review-summary.agentsMayReview true");
    repo.under("CLAUDECODE").run("reviewed b.rs");
    let nvim = Neovim::start_with(&repo, "", "", (80, 24));
    nvim.keys("\\rs")
        .shows("▸ Charts (C)\nround 2, by claude: reviewed");
    nvim.keys("C").shows("under way\n│   by claude: reviewed");
}

#[test]
fn under_a_status_line_of_the_users_the_bar_has_the_keys_to_press_next() {
    let path = "packages/core/src/servers/utilities/request_handlers.rs";
    let repo = Sandbox::repo(&[(path, &numbered(3)), ("z.rs", "")]);
    let id = repo.run(&format!("annotate {path}:2 -m Rename"));
    repo.run("submit --verdict revise");
    repo.replace(path, "input_2", "renamed");
    repo.run(&format!("reply {id} -m Done --addressed"));
    let init = "vim.o.statusline = 'my own line'";
    let nvim = Neovim::start_with(&repo, "", init, (80, 24));
    nvim.keys(":ReviewSummary verify<CR>")
        .sees("handlers.rs L2 · answer")
        .until("vim.wo.winbar:find('gY.*gN') ~= nil", true);
    nvim.keys("gY").sees("Everything is verified");

    repo.write("z.rs", "last();\n");
    nvim.keys("gQ\\rr").sees("<CR> read on · g? keys");
    nvim.keys("<CR>").sees("gS submit · g? keys");
}
