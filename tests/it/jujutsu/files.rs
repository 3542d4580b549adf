//! The changeset of a workspace, read without a snapshot.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::*;

#[test]
fn the_changeset_is_what_jj_would_show() {
    for layout in LAYOUTS {
        let repo = on_main(layout);
        repo.write("kept.log", "tracked before it was ignored\n");
        repo.jj("commit -m one");
        repo.write(".gitignore", "*.log\n");
        repo.write("ignored.log", "x\n");
        repo.write("new/c.rs", "three\n");
        repo.write("a.rs", numbered(5));
        fs::remove_file(repo.root.join("b.rs")).unwrap();
        let expected = [
            "added .gitignore",
            "deleted b.rs",
            "added kept.log",
            "added new/c.rs",
        ];
        assert_eq!(repo.changed(""), expected, "{layout:?}");
        assert_eq!(repo.at("new").changed(""), expected, "{layout:?}");
        let by_jj = repo.jj("diff --from main --name-only");
        assert_eq!(by_jj, ".gitignore\nb.rs\nkept.log\nnew/c.rs");
    }
}

#[test]
fn check_fails_on_a_marker_in_a_changed_file() {
    for layout in LAYOUTS {
        let repo = on_main(layout);
        assert!(repo.output("check").status.success());
        repo.write("b.rs", "// REVIEW: why?\none\n");
        assert_eq!(repo.output("check").status.code(), Some(1), "{layout:?}");
    }
}

#[test]
fn a_checkpoint_outlasts_a_commit() {
    for layout in LAYOUTS {
        let repo = reviewed(layout);
        repo.run("checkpoint");
        repo.write("b.rs", "two\n");
        repo.jj("commit -m one");
        assert_eq!(
            repo.diff_lines("--since turn"),
            ["-one", "+two"],
            "{layout:?}"
        );
    }
}

#[test]
fn a_repository_with_no_commit_has_only_new_files() {
    let repo = Sandbox::folder();
    repo.jj("git init --no-colocate");
    repo.write("a.rs", "one\n");
    repo.run("annotate a.rs:1 -m note");
    repo.jj("commit -m first");
    assert_eq!(repo.changed(""), ["added a.rs"]);
    assert_eq!(repo.listed("text"), ["note"]);
}

#[test]
fn nothing_of_jjs_is_touched() {
    fn times(folder: &Path, found: &mut BTreeMap<PathBuf, SystemTime>) {
        for entry in fs::read_dir(folder).unwrap().flatten() {
            if entry.path().is_dir() && entry.file_name() != "review-summary" {
                times(&entry.path(), found);
            } else if entry.path().is_file() {
                found.insert(entry.path(), entry.metadata().unwrap().modified().unwrap());
            }
        }
    }
    for layout in LAYOUTS {
        let repo = on_main(layout);
        repo.write("a.rs", numbered(6));
        let state = || {
            let mut found = BTreeMap::new();
            times(&repo.home, &mut found);
            found
        };
        let before = state();
        repo.run("annotate a.rs:6 -m note");
        for command in ["summary", "diff --since @-", "submit --verdict revise"] {
            repo.run(command);
        }
        assert_eq!(state(), before, "{layout:?}");
    }
}

#[test]
fn operations_that_ran_side_by_side_are_not_merged() {
    let repo = reviewed(Layout::Apart);
    repo.jj("describe -m one");
    repo.jj("bookmark create other -r main --at-op @-");
    assert_eq!(repo.listed("text"), ["note"]);
    let heads = fs::read_dir(repo.root.join(".jj/repo/op_heads/heads"));
    assert_eq!(heads.unwrap().count(), 2);
}

#[test]
fn a_conflict_adds_no_phantom_files() {
    for layout in LAYOUTS {
        let repo = on_main(layout);
        repo.write("b.rs", "ours\n");
        repo.advance_main("b.rs", "theirs\n");
        repo.jj("rebase -d main");
        assert_eq!(repo.changed(""), ["modified b.rs"], "{layout:?}");
        assert_eq!(repo.changed("--until @"), ["modified b.rs"], "{layout:?}");

        repo.jj("new");
        repo.run("start --base @-");
        repo.write("a.rs", numbered(6));
        assert_eq!(repo.changed(""), ["modified a.rs"], "{layout:?}");
        repo.write("b.rs", "theirs\n");
        assert_eq!(repo.changed("b.rs"), ["modified b.rs"], "{layout:?}");
        assert!(repo.diff_lines("b.rs")[0].starts_with("-<<<<<<<"));
    }
}

#[test]
fn a_conflict_that_a_rebase_left_in_the_base_is_no_change() {
    for layout in LAYOUTS {
        let repo = on_main(layout);
        repo.write("b.rs", "ours\n");
        repo.jj("commit -m lower");
        repo.jj("bookmark create lower -r @-");
        repo.write("a.rs", numbered(6));
        repo.run("start --base lower --follow");
        repo.advance_main("b.rs", "theirs\n");
        repo.jj("rebase -d main");
        assert_eq!(repo.changed(""), ["modified a.rs"], "{layout:?}");
        assert_eq!(repo.changed("--until @"), ["modified a.rs"], "{layout:?}");

        repo.replace("b.rs", "theirs", "edited");
        assert_eq!(repo.changed("b.rs"), ["modified b.rs"], "{layout:?}");
        repo.jj("status");
        assert_eq!(repo.changed("b.rs"), ["modified b.rs"], "{layout:?}");
        fs::rename(repo.root.join("b.rs"), repo.root.join("c.rs")).unwrap();
        repo.jj("status");
        assert_eq!(repo.changed("b.rs --until @").len(), 1, "{layout:?}");
    }
}

#[test]
fn a_workspace_inside_another_is_its_own_and_jjs_folder_is_out_of_reach() {
    let repo = on_main(Layout::Apart);
    repo.jj("workspace add inner");
    repo.write("inner/b.rs", "// REVIEW: inside\n");
    repo.write(".jj/a.rs", "// REVIEW: hidden\n");
    assert!(repo.changed("").is_empty());
    assert!(repo.listed("text").is_empty());
    assert_eq!(repo.at("inner").changed(""), ["modified b.rs"]);
    repo.refuses("annotate .jj/a.rs -m note", "inside .jj");
}

#[test]
fn files_outside_a_sparse_workspace_are_not_deleted() {
    let repo = on_main(Layout::Apart);
    repo.jj("sparse set --clear --add a.rs");
    assert!(repo.changed("").is_empty());
    fs::remove_file(repo.root.join("a.rs")).unwrap();
    assert_eq!(repo.changed(""), ["deleted a.rs"]);
}

#[test]
fn line_ends_are_converted_by_jjs_setting_and_not_by_gits_attributes() {
    let repo = on_main(Layout::Colocated);
    repo.write(".gitattributes", "* text\n");
    repo.write("b.rs", "one\r\n");
    assert_eq!(repo.changed("b.rs"), ["modified b.rs"]);
    repo.jj("config set --user working-copy.eol-conversion input");
    assert!(repo.changed("b.rs").is_empty());
}

#[test]
fn a_stale_workspace_says_so() {
    let second = reviewed(Layout::Added);
    second.jj("describe -m work");
    let first = second.at("../project");
    first.jj("describe -m other");
    first.advance_main("b.rs", "upstream\n");
    assert_eq!(second.summary_warnings(), "");
    first.jj("rebase -r second@ -d main");
    assert!(second.summary_warnings().contains("update-stale"));
    second.jj("workspace update-stale");
    assert_eq!(second.summary_warnings(), "");
    assert_eq!(second.changed(""), ["modified a.rs"]);
}

#[test]
fn a_large_workspace_has_a_cached_index_that_hides_no_edit() {
    let repo = on_main(Layout::Apart);
    // Enough to make the index larger than `MIN_CACHED_BYTES`.
    for number in 0..1200 {
        repo.write(&format!("many/{number}.txt"), "old\n");
    }
    repo.jj("commit -m many");
    repo.jj("bookmark set main -r @-");
    assert!(repo.changed("").is_empty());
    repo.write("many/7.txt", "new\n");
    assert_eq!(repo.changed(""), ["modified many/7.txt"]);

    let cache = fs::read_dir(repo.home.join(".cache/review-summary/indexes"));
    fs::write(cache.unwrap().next().unwrap().unwrap().path(), "corrupt").unwrap();
    assert_eq!(repo.changed(""), ["modified many/7.txt"]);
    repo.jj("new main");
    assert!(repo.changed("").is_empty());
}

#[test]
fn what_jj_would_not_show_is_in_the_changeset() {
    for layout in LAYOUTS {
        let repo = on_main(layout);
        repo.write("secret.env", "KEY=1\n");
        repo.jj("commit -m one");
        fs::remove_file(repo.root.join("secret.env")).unwrap();
        repo.write("plugins/.gitignore", "*\n");
        repo.write("plugins/a.py", "run()\n");
        repo.at("lib").git("init -q");
        repo.write("lib/b.py", "run()\n");
        repo.at("other").jj("git init --no-colocate");
        repo.write("other/c.py", "run()\n");
        let expected = ["lib", "other/c.py", "plugins", "secret.env"];
        let paths = pick(&repo.json("diff --since read")["files"], "path");
        assert_eq!(paths, expected, "{layout:?}");
        repo.run("reviewed .");
        assert_eq!(repo.changed("--since read"), [""; 0], "{layout:?}");
    }
}

#[test]
fn a_secret_that_a_later_change_removes_is_shown() {
    let repo = on_main(Layout::Apart);
    repo.write("secret.env", "KEY=1\n");
    repo.jj("commit -m one");
    fs::remove_file(repo.root.join("secret.env")).unwrap();
    for step in ["describe -m two", "new"] {
        repo.jj(step);
        assert_eq!(repo.diff_lines("--since read"), ["+KEY=1"], "{step}");
    }
}

#[test]
fn writing_our_own_index_runs_no_hook_that_the_settings_define() {
    let repo = reviewed(Layout::Colocated);
    repo.git("config hook.Some.Name.event post-index-change");
    repo.git("config hook.Some.Name.command 'touch ../ran'");
    // A git before 2.54 runs no such hook anyway, so its trace shows that the hook is turned off.
    let trace = repo.home.join("trace");
    let mut diff = repo.command("diff");
    diff.env("GIT_TRACE2", &trace);
    assert_succeeds(diff.env("GIT_TRACE2_CONFIG_PARAMS", "hook.*"));
    assert!(!repo.home.join("ran").exists());
    assert!(
        repo.read("../trace")
            .contains("hook.Some.Name.enabled=false")
    );
}
