//! The reading tab's brief, its alerts, and the stops of mechanical edits.

use super::reading::reading;
use super::reading_on::unread_becomes;
use super::*;

const TESTS: &str = "\
def test_retries():
    assert fetch(3) == 'ok'


def test_gives_up():
    assert fetch(0) is None
";

const IS_VALID: &str = "\
def is_valid(name):
    pattern = compile('^[a-z]+$')
    found = pattern.match(name)
    log('checked', name)
    return found is not None
";

/// One test is gone, and `others` files are new.
fn with_removed_test(others: usize) -> Sandbox {
    let repo = Sandbox::repo(&[("test_net.py", TESTS)]);
    repo.write(
        "test_net.py",
        TESTS.split("\n\n\n").next().unwrap().to_owned() + "\n",
    );
    for index in 0..others {
        repo.write(
            &format!("m{index}.py"),
            format!("def step_{index}():\n    return {index}\n"),
        );
    }
    repo
}

/// Twelve calls, each of a function with this name.
fn calls(name: &str) -> String {
    String::from_iter((1..=12).map(|it| format!("total_{it} = {name}({it})\n")))
}

fn lines(lines: &[&str]) -> Vec<String> {
    lines.iter().map(|&line| line.to_owned()).collect()
}

#[test]
fn a_round_opens_on_the_brief_whose_rows_lead_to_the_code() {
    let repo = with_removed_test(3);
    let nvim = reading(&repo, (80, 24));
    nvim.sees("Brief · since last read")
        .sees("4 files · 1 alert · <CR> starts reading")
        .sees("test_net.py:5")
        .sees("step_1");
    nvim.keys("/step_1<CR><CR>").is_at("m1.py:1");
    nvim.keys("gB").sees("Brief").keys("gg/net.py:5<CR><CR>");
    nvim.sees("4/4 test_net.py")
        .sees("▌ ! ")
        .sees("− def test_gives_up");
    nvim.keys("gl").sees("!1").keys("gl");

    nvim.keys("gB").sees("Brief").opens_editor("ga");
    nvim.keys("Too much<C-s>");
    becomes(&repo, "path text", &["null Too much"]);
    nvim.keys("gg<CR>").is_at("m0.py:1").keys("<CR>");
    nvim.sees("2/4 m1.py").sees("8 of 10 lines unread");

    // The reading has begun, so the tab comes back to the code.
    nvim.keys("gQ\\rr").sees("1/3 m1.py");
    nvim.keys("gQ:ReviewSummary brief<CR>")
        .sees("3 files · 1 alert");
}

#[test]
fn a_small_change_opens_on_the_brief_only_for_an_alert() {
    reading(&with_removed_test(0), (80, 24)).sees("1 file · 1 alert");
    reading(&with_changes(), (80, 24)).is_at("a.rs:2");
}

#[test]
fn a_repeat_is_one_stop_and_only_its_exception_is_read_in_place() {
    let repo = Sandbox::repo(&[("a.py", &calls("af")), ("b.py", &calls("af"))]);
    repo.write("a.py", calls("afx").replace("afx(2)", "other(20)"));
    repo.write("b.py", calls("afx"));
    let nvim = reading(&repo, (80, 24));
    nvim.shows(
        "1 ≈ total_1 = afx(1)
         2 − total_2 = af(2)
         2 + total_2 = other(20)
         3 ≈ total_3 = afx(3)",
    );
    nvim.sees("7 lines  ≈ af → afx");
    nvim.keys("zo").sees("− total_3 = af(3)");
    nvim.keys("zM").sees_no("− total_3");
    nvim.keys("gX").sees("repeat to revert").sees("− total_3");
    nvim.keys("zM").sees_no("− total_3");

    nvim.keys("<CR>").sees("A repeat").sees("46 of 48 lines");
    nvim.sees("23 places in 2 files · <CR> marks them all");
    nvim.keys("G<CR>").sees("a.py:4");
    nvim.keys("/a.py:4<CR><CR>").is_at("a.py:4");
    nvim.sees("− total_4 = af(4)").keys("gm").sees("A repeat");
    nvim.keys("<CR>").sees("everything is read");
    unread_becomes(&repo, &[]);
    nvim.keys("\x7f")
        .sees("46 of 48 lines")
        .sees("marks them all");
}

#[test]
fn a_move_shows_what_changed_on_the_way_and_leaves_that_unread() {
    let (names, valid) = ("import os\nimport sys\n", "import re\nimport json\n");
    let repo = Sandbox::repo(&[
        ("names.py", &format!("{names}{IS_VALID}")),
        ("valid.py", valid),
    ]);
    repo.write("names.py", names);
    repo.write("valid.py", format!("{valid}{}", IS_VALID.replace('$', "")));
    let nvim = reading(&repo, (80, 24));
    nvim.sees("1/2 names.py")
        .sees("3 deleted lines  ≈ is_valid");
    nvim.keys("gm").is_at("valid.py:3");
    nvim.keys("gm").sees("1/2 names.py").sees("− def is_valid");

    nvim.keys("gB").sees("changed on the way: is_valid");
    nvim.keys("<CR>").shows(
        "Changed on the way
         -     pattern = compile('^[a-z]+$')
         +     pattern = compile('^[a-z]+')",
    );
    nvim.keys("<CR>");
    let changed = [
        "-    pattern = compile('^[a-z]+$')",
        "+    pattern = compile('^[a-z]+')",
    ];
    unread_becomes(&repo, &lines(&changed));
}

#[test]
fn a_move_out_of_a_renamed_file_is_folded_and_its_stop_marks_no_rename() {
    let (names, valid) = ("import os\nimport sys\n".repeat(9), "import re\n");
    let repo = Sandbox::repo(&[("a.py", &format!("{names}{IS_VALID}")), ("c.py", valid)]);
    repo.git("mv a.py b.py");
    repo.write("b.py", names);
    repo.write("c.py", format!("{valid}{IS_VALID}"));
    let nvim = reading(&repo, (80, 24));
    nvim.sees("5 deleted lines  ≈ is_valid").sees_no("staged");
    nvim.keys("gB/is_valid:<CR><CR>")
        .sees("marks all but a renamed file's");
    nvim.keys("<CR>").sees("renamed from a.py");
    let deleted = Vec::from_iter(IS_VALID.lines().map(|line| format!("-{line}")));
    unread_becomes(&repo, &deleted);
    nvim.keys("<CR>").sees("marks them all");
    eventually(|| {
        let files = pick(&repo.json("diff --since read")["files"], "path kind");
        let is_rename_read = files == ["b.py modified"];
        is_rename_read.then_some(()).ok_or(files.join(", "))
    });
    nvim.keys("<CR>").sees("everything is read");
    unread_becomes(&repo, &[]);
}

#[test]
fn no_alerts_is_not_said_alone_of_a_file_that_does_not_parse() {
    let repo = Sandbox::repo(&[("test_net.py", TESTS)]);
    repo.write("test_net.py", "def test_retries(:\n");
    let nvim = reading(&repo, (80, 24));
    nvim.keys("gB").sees("no alerts · 1 not parsed");
}

#[test]
fn in_a_new_file_the_line_that_changed_on_the_way_stands_out() {
    let names = "import os\nimport sys\n";
    let repo = Sandbox::repo(&[("names.py", &format!("{}{IS_VALID}", names.repeat(9)))]);
    repo.write("names.py", names.repeat(9));
    repo.write("valid.py", IS_VALID.replace('$', ""));
    let nvim = reading(&repo, (80, 24));
    nvim.sees("≈ is_valid").keys("]f").sees("2/2 valid.py");
    let page = "require('review-summary.read.state').get().page";
    let tint =
        |line| format!("require('review-summary.read.tints').of({page}, 'new', {line}).line or ''");
    nvim.until(&tint(2), "ReviewSummaryAddedLine")
        .until(&tint(3), "");
    nvim.keys("zo")
        .until(&tint(3), "ReviewSummaryAddedRead")
        .until(&tint(2), "ReviewSummaryAddedLine");
}

#[test]
fn no_fold_hides_an_alert_or_a_change_of_mode() {
    let text = |ending: &str| calls("af").replace('\n', &format!("{ending}\n"));
    let repo = Sandbox::repo(&[("a.py", &text("  # fine"))]);
    repo.write("a.py", text("  # noqa"));
    let nvim = reading(&repo, (80, 40));
    nvim.sees("1 alert")
        .sees_no("Mechanical edits")
        .keys("<CR>");
    nvim.sees("− total_1 = af(1)  # fine");

    let repo = Sandbox::repo(&[("a.py", &calls("af"))]);
    repo.write("a.py", calls("afx"));
    let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(repo.root.join("a.py"), executable).unwrap();
    let nvim = reading(&repo, (80, 40));
    nvim.keys("gB")
        .sees("no alerts")
        .sees_no("Mechanical edits");
    nvim.keys("<CR>").sees("− total_12 = af(12)");

    let repo = Sandbox::repo(&[("a.py", &calls("af"))]);
    repo.git("switch -qc work");
    repo.write("a.py", calls("af") + "leak()\n");
    repo.commit();
    repo.write("a.py", calls("afx"));
    let nvim = reading(&repo, (80, 40));
    nvim.keys("gB")
        .sees("no alerts")
        .sees_no("Mechanical edits");
    nvim.keys("<CR>").sees("not in the work tree: `+leak()`");
}
