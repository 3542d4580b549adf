//! What counts as changed, and against which base.

use std::fs;

use crate::harness::*;

/// The first column of the dashboard's file table.
fn changed(repo: &Sandbox) -> Vec<String> {
    let dashboard = repo.run("summary");
    let rows = dashboard
        .lines()
        .skip_while(|line| !line.starts_with("File "))
        .skip(1);
    rows.map(|row| row.split("  ").next().unwrap().to_owned())
        .collect()
}

fn with_every_kind_of_change() -> Sandbox {
    let text = numbered(9);
    let names = [
        "staged", "unstaged", "deleted", "touched", "undone", "uncached",
    ];
    let mut files: Vec<_> = names.iter().map(|name| (*name, *name)).collect();
    files.extend([("old", text.as_str()), (".gitignore", "ignored\n")]);
    let repo = Sandbox::repo(&files);
    for name in ["staged", "undone"] {
        repo.write(name, "changed");
        repo.git(&format!("add {name}"));
    }
    repo.git("rm -q --cached uncached");
    for (name, text) in [
        ("undone", "undone"),
        ("touched", "touched"),
        ("unstaged", "changed"),
        ("new/é.rs", "x"),
        ("ignored", "x"),
    ] {
        repo.write(name, text);
    }
    fs::remove_file(repo.root.join("deleted")).unwrap();
    fs::rename(repo.root.join("old"), repo.root.join("moved")).unwrap();
    repo
}

const EVERY_KIND: [&str; 7] = [
    "deleted",
    "moved",
    "new/é.rs",
    "staged",
    "uncached",
    "undone",
    "unstaged",
];

#[test]
fn it_is_the_work_tree_against_the_base() {
    assert_eq!(changed(&with_every_kind_of_change()), EVERY_KIND);
}

/// The subcommand of each git that a command starts, sorted.
fn gits_started(repo: &Sandbox, args: &str) -> Vec<String> {
    let trace = repo.root.join(".git/trace");
    fs::write(&trace, "").unwrap();
    assert_succeeds(repo.command(args).env("GIT_TRACE", &trace));
    let mut started = Vec::new();
    for line in fs::read_to_string(trace).unwrap().lines() {
        let (_, command) = line.split_once("built-in: git ").unwrap();
        started.push(command.split(' ').next().unwrap().to_owned());
    }
    started.sort();
    started
}

#[test]
fn a_usual_summary_starts_git_five_times() {
    let repo = Sandbox::repo(&[("a", "one\n"), ("b", "one\n")]);
    repo.write("a", "two\n");
    repo.write("b", "two\n");
    repo.run("annotate a:1 -m note");
    assert_eq!(
        gits_started(&repo, "summary --format json"),
        ["cat-file", "cat-file", "config", "for-each-ref", "status"]
    );
}

#[test]
fn a_diff_of_two_commits_lists_neither_tree_again() {
    let repo = Sandbox::repo(&[("a", "one\n")]);
    repo.write("a", "two\n");
    repo.commit();
    let started = gits_started(&repo, "diff --since HEAD~ --until HEAD");
    assert!(!started.contains(&"ls-tree".into()), "{started:?}");
}

#[test]
fn a_brief_lists_the_work_tree_once() {
    let repo = Sandbox::repo(&[("a", "one\n")]);
    repo.write("a", "two\n");
    repo.run("submit --verdict revise -m again");
    repo.write("a", "three\n");
    for since in ["base", "round", "read", "HEAD"] {
        let started = gits_started(&repo, &format!("brief --since {since}"));
        let listings = started.iter().filter(|it| *it == "status");
        assert_eq!(listings.count(), 1, "{since}: {started:?}");
    }
}

#[test]
fn a_branch_that_is_not_checked_out_is_not_read_a_file_at_a_time() {
    const FILES: usize = 100;
    let repo = Sandbox::repo(&[("a", "one\n")]);
    repo.git("switch -q -c work");
    for index in 0..FILES {
        repo.write(&format!("{index}.txt"), format!("text {index}\n"));
    }
    repo.commit();
    repo.run("annotate -m note");
    repo.git("switch -q main");
    for command in ["summary", "diff", "check"] {
        let started = gits_started(&repo, &format!("--review 1 {command}"));
        assert!(started.len() < FILES / 2, "{command}: {started:?}");
    }
}

#[test]
fn a_replaced_object_hides_no_change() {
    let repo = Sandbox::repo(&[("a.py", "one()\n")]);
    repo.git("switch -qc work");
    repo.write("a.py", "one()\ntwo()\n");
    repo.commit();
    repo.git("replace main:a.py work:a.py");
    assert_eq!(repo.diff_lines(""), ["+two()"]);
}

#[test]
fn what_the_environment_says_of_paths_in_commands_changes_nothing() {
    let repo = with_every_kind_of_change();
    repo.git("config filter.some.clean 'touch ../ran; cat'");
    repo.write(".git/info/attributes", "touched filter=some\n");
    repo.write("touched", "touched");
    let expected = repo.run("diff");
    for (name, value) in [
        ("GIT_ICASE_PATHSPECS", "1"),
        ("GIT_GLOB_PATHSPECS", "1"),
        ("GIT_NOGLOB_PATHSPECS", "1"),
        ("GIT_LITERAL_PATHSPECS", "0"),
        ("GIT_CONFIG", "/dev/null"),
    ] {
        let output = repo.command("diff").env(name, value).output().unwrap();
        assert_eq!(
            String::from_utf8_lossy(&output.stdout).trim(),
            expected.trim(),
            "{name}"
        );
        assert!(!repo.home.join("ran").exists(), "{name}");
    }
}

#[test]
fn a_new_file_with_only_a_marker_says_so() {
    let repo = Sandbox::repo(&[("a", "one\n")]);
    repo.write("new.py", "# REVIEW: fill this in\n");
    let unread = repo.run("diff --since read");
    assert!(unread.contains("new file with only markers"), "{unread}");
}

#[test]
fn git_settings_change_nothing() {
    let repo = with_every_kind_of_change();
    for setting in [
        "diff.noprefix true",
        "diff.external false",
        "color.ui always",
        "core.quotePath true",
        "status.showUntrackedFiles no",
        "status.branch true",
        "diff.renames copies",
    ] {
        repo.git(&format!("config {setting}"));
    }
    assert_eq!(changed(&repo), EVERY_KIND);
}

#[test]
fn the_index_is_neither_written_nor_locked() {
    let repo = with_every_kind_of_change();
    let index = || fs::read(repo.root.join(".git/index")).unwrap();
    let before = index();
    repo.run("annotate staged:1 -m note");
    repo.run("submit --verdict revise");
    assert_eq!(index(), before);
    repo.write(".git/index.lock", "");
    assert_eq!(changed(&repo).len(), EVERY_KIND.len());
}

#[test]
fn reading_creates_nothing() {
    let repo = with_every_kind_of_change();
    for command in [
        "list",
        "summary",
        "summary --format prompt",
        "rounds",
        "reviews",
        "check",
        "clean",
        "score staged:1 0",
    ] {
        repo.run(command);
    }
    repo.refuses("annotate staged:9 -m note", "past the end");
    assert!(!repo.store().parent().unwrap().exists());
}

#[test]
fn the_first_feedback_pins_the_base() {
    let repo = Sandbox::repo(&[("a", "one")]);
    repo.write("a", "two");
    repo.run("annotate a:1 -m note");
    repo.commit();
    assert_eq!(changed(&repo), ["a"]);
}

#[test]
fn on_the_default_branch_the_base_is_the_upstream() {
    let origin = Sandbox::repo(&[("a", "one")]);
    origin.git("clone -q . ../clone");
    let clone = origin.at("../clone");
    clone.write("b", "unpushed");
    clone.commit();
    assert_eq!(changed(&clone), ["b"]);
}

/// On `work`, which changes `a`. Since they parted, `main` has added `upstream`.
fn behind_main() -> Sandbox {
    let repo = Sandbox::repo(&[("a", "one")]);
    repo.write("upstream", "work");
    repo.commit();
    repo.git("switch -qc work HEAD~");
    repo.write("a", "two");
    repo.commit();
    repo
}

#[test]
fn upstream_work_never_counts_as_changed() {
    for update in ["rebase -q main", "merge -q --no-edit main"] {
        let repo = behind_main();
        repo.run("annotate a:1 -m note");
        repo.git(update);
        assert_eq!(changed(&repo), ["a"]);
    }
}

#[test]
fn upstream_work_does_not_count_on_a_branch_with_no_commit_of_its_own() {
    for update in [
        "rebase -q --autostash main",
        "merge -q main",
        "reset -q --keep main",
    ] {
        let repo = behind_main();
        repo.git("reset -q HEAD~");
        repo.run("annotate a:1 -m note");
        repo.git(update);
        assert_eq!(changed(&repo), ["a"], "{update}");
    }
}

#[test]
fn upstream_work_does_not_count_during_a_conflict() {
    for update in ["merge", "rebase"] {
        let repo = behind_main();
        repo.run("annotate a:1 -m note");
        repo.git("switch -q main");
        repo.write("a", "three");
        repo.commit();
        repo.git("switch -q work");
        assert_fails(repo.program("git").args([update, "main"]));
        assert_eq!(changed(&repo), ["a"], "{update}");
    }
}

#[test]
fn a_review_is_not_emptied_when_the_default_branch_is_fast_forwarded_to_it() {
    for update in [
        "rebase -q main",
        "merge -q --no-edit main",
        "branch -f main HEAD~",
    ] {
        let repo = behind_main();
        repo.run("annotate a:1 -m note");
        for step in [
            update,
            "switch -q main",
            "merge -q --ff-only work",
            "switch -q work",
        ] {
            repo.git(step);
        }
        assert_eq!(changed(&repo), ["a"], "{update}");
    }
}

#[test]
fn any_remote_can_name_the_default_branch() {
    let origin = Sandbox::repo(&[("a", "one")]);
    origin.git("branch -m production");
    origin.git("clone -q -o company . ../clone");
    let clone = origin.at("../clone");
    clone.git("switch -qc work");
    clone.git("branch -D production");
    clone.write("b", "work");
    clone.commit();
    assert_eq!(changed(&clone), ["b"]);
}

#[test]
fn a_shallow_clone_is_named_only_where_it_hides_the_merge_base() {
    let origin = behind_main();
    origin.git("switch -q main");
    let clone = |name: &str, options: &str| {
        origin.git(&format!(
            "clone -q --depth 1 {options} file://{} ../{name}",
            origin.root.display()
        ));
        origin.at(&format!("../{name}"))
    };
    let warns = |repo: &Sandbox, args: &str| warnings(repo, args).contains("git fetch --unshallow");
    let (both, alone) = (
        clone("both", "--no-single-branch -b work"),
        clone("alone", "-b work"),
    );
    assert!(
        warns(&both, "summary")
            && warns(&both, "check --base origin/main")
            && warns(&alone, "check")
    );
    assert!(!warns(&both, "check --base HEAD") && !warns(&clone("default", ""), "check"));
    both.git("fetch -q --deepen 1");
    assert!(!warns(&both, "summary") && !warns(&both, "check --base origin/main"));
}

#[test]
fn a_base_that_was_set_stays() {
    let repo = behind_main();
    repo.run("start --base HEAD~");
    repo.git("rebase -q main");
    assert_eq!(changed(&repo), ["a", "upstream"]);
    repo.refuses("start --base nonsense", "\"nonsense\" is not a commit");
    repo.refuses("start --base=--output=x", "is not a commit");
}

#[test]
fn a_base_that_is_gone_is_named() {
    let repo = Sandbox::repo(&[("a", "one")]);
    let base = repo.git("rev-parse HEAD");
    repo.run("annotate a:1 -m note");
    for step in [
        "commit -q --amend -m other",
        "reflog expire --expire=now --all",
        "gc -q --prune=now",
    ] {
        repo.git(step);
    }
    repo.refuses("summary", &format!("base {base} no longer exists"));
    assert_eq!(repo.listed("text"), ["note"]);
    repo.run("start --base HEAD");
    assert_eq!(changed(&repo), ["a"]);
}

#[test]
fn a_reviewed_mark_lapses_only_when_the_content_changes() {
    let repo = Sandbox::repo(&[("a", "one"), ("gone", "soon")]);
    let reviewed = || {
        repo.json("summary")["summary"]["files_reviewed"]
            .as_u64()
            .unwrap()
    };
    repo.write("a", numbered(5));
    repo.git("rm -q gone");
    repo.run("reviewed a gone");
    repo.commit();
    repo.write("a", numbered(5));
    assert_eq!(reviewed(), 2);
    repo.write("a", numbered(6));
    assert_eq!(reviewed(), 1);
    repo.run("reviewed .");
    // It is so unlike the base's file that the changeset has both names.
    repo.git("mv a b");
    assert_eq!(reviewed(), 3);
    repo.run("reviewed b --undo");
    assert_eq!(reviewed(), 2);
    repo.refuses("reviewed nothing", "nothing is no file");
}

/// A clone on the default branch, where `ours` is under review, and the clone of a colleague.
fn beside_a_colleague() -> (Sandbox, Sandbox) {
    let first = Sandbox::repo(&[("a", "one")]);
    first.git("clone -q --bare . ../origin");
    first.git("clone -q ../origin ../ours");
    first.git("clone -q ../origin ../theirs");
    let repo = first.at("../ours");
    repo.write("ours", "work");
    repo.run("annotate ours:1 -m note");
    (repo, first.at("../theirs"))
}

fn push_a_marker(colleague: &Sandbox, path: &str) {
    colleague.git("pull -q");
    colleague.write(path, "# REVIEW: theirs\n");
    colleague.commit();
    colleague.git("push -q");
}

#[test]
fn on_the_default_branch_a_pull_adds_nothing_and_a_push_takes_nothing_away() {
    for pull in ["--ff-only", "--rebase", "--no-rebase --no-edit"] {
        let (repo, colleague) = beside_a_colleague();
        if pull != "--ff-only" {
            repo.commit();
        }
        repo.run("submit --verdict revise");
        for path in ["b.py", "c.py"] {
            push_a_marker(&colleague, path);
            repo.git(&format!("pull -q {pull}"));
            assert_eq!(changed(&repo), ["ours"], "{pull}");
        }
        repo.run("check");
        assert_eq!(repo.diff_lines("--since round"), [""; 0]);

        repo.commit();
        repo.git("push -q");
        assert_eq!(changed(&repo), ["ours"], "{pull}");
        push_a_marker(&colleague, "d.py");
        repo.git("fetch -q");
        assert_eq!(changed(&repo), ["ours"], "{pull}");
    }
}

#[test]
fn what_was_pulled_stays_out_when_the_review_moves_to_a_branch() {
    let (repo, colleague) = beside_a_colleague();
    push_a_marker(&colleague, "b.py");
    repo.git("pull -q");
    repo.git("switch -qc work");
    assert_eq!(changed(&repo), ["ours"]);
}

/// On `work`, which was made from `dev`, which has since had another commit.
fn stacked(start: &str) -> Sandbox {
    let repo = Sandbox::repo(&[]);
    for branch in ["dev", "work"] {
        repo.git(&format!("switch -qc {branch}"));
        repo.write(branch, branch);
        repo.commit();
    }
    repo.run(start);
    repo.git("switch -q dev");
    repo.write("newer", "the parent's");
    repo.commit();
    repo.git("switch -q work");
    repo
}

#[test]
fn a_named_base_says_when_its_branch_has_moved_on() {
    let repo = stacked("start --base dev");
    assert_eq!(warnings(&repo, "summary"), "");
    repo.git("rebase -q dev");
    assert_eq!(changed(&repo), ["newer", "work"]);
    assert!(warnings(&repo, "summary").contains("`start --base dev --follow`"));
    repo.run("start --base dev --follow");
    assert_eq!(changed(&repo), ["work"]);
    assert_eq!(warnings(&repo, "summary"), "");
    repo.refuses("start --base HEAD~ --follow", "is not a branch");
    repo.refuses("start --base work --follow", "is the branch under review");
    repo.refuses("start --follow", "--base");
}

#[test]
fn a_base_follows_its_branch_through_rebases_rewrites_and_landing() {
    let repo = stacked("start --base dev --follow");
    repo.run("submit --verdict revise");
    for steps in [
        "rebase -q dev",
        "switch -q dev; reset -q --soft main; commit -qm squashed; switch -q work",
        "rebase -q --onto dev HEAD~",
        "branch -f dev work",
    ] {
        for step in steps.split("; ") {
            repo.git(step);
        }
        assert_eq!(changed(&repo), ["work"], "{steps}");
        assert_eq!(repo.diff_lines("--since round"), [""; 0], "{steps}");
    }
    repo.git("branch -D dev");
    assert!(warnings(&repo, "summary").contains("dev, which the base follows, is gone"));
}
