//! An edit to a marker changes that marker, and nothing else.

use std::fs::{self, Permissions};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt, chown, symlink};

use crate::harness::*;

const TWINS: &str = "first = one()\n# REVIEW: fix\nsecond = two()\n# REVIEW: fix\n";

/// A repository with `text` in `a.py`, and the ids of its markers.
fn with_markers(text: &str) -> (Sandbox, Vec<String>) {
    let repo = Sandbox::repo(&[]);
    repo.write("a.py", text);
    let ids = repo.listed("id");
    (repo, ids)
}

#[test]
fn a_deleted_twins_id_is_unknown() {
    for count in [2, 3] {
        for gone in 0..count {
            let (repo, ids) = with_markers(&"x = 1\n# REVIEW: fix\n".repeat(count));
            repo.run(&format!("delete {}", ids[gone]));
            repo.refuses(&format!("reply {} -m hi", ids[gone]), "no comment has");
        }
    }
    let (repo, ids) = with_markers(TWINS);
    repo.run("submit --verdict revise");
    repo.replace("a.py", "one()\n# REVIEW: fix", "one(fixed)");
    repo.refuses(&format!("reply {} -m hi", ids[0]), "no comment has");
}

#[test]
fn the_twin_that_is_left_keeps_its_flag_and_is_not_raised_again() {
    for is_by_hand in [false, true] {
        let (repo, ids) = with_markers(TWINS);
        repo.run("submit --verdict revise");
        repo.run(&format!("reply {} -m done --addressed", ids[1]));
        if is_by_hand {
            repo.replace("a.py", "# REVIEW: fix\n", "");
            assert_eq!(repo.listed("line flag"), ["1 vanished", "3 unchanged"]);
        } else {
            repo.run(&format!("delete {}", ids[0]));
            assert_eq!(repo.listed("line flag"), ["3 unchanged"]);
        }
        repo.run("submit --verdict revise");
        assert_eq!(pick(&repo.json("rounds"), "raised"), ["2", "0"]);
    }
}

#[test]
fn a_refused_resolve_does_not_count() {
    let (repo, ids) = with_markers(TWINS);
    repo.run("submit --verdict revise");
    fs::set_permissions(repo.root.join("a.py"), Permissions::from_mode(0o444)).unwrap();
    repo.refuses(&format!("resolve {}", ids[0]), "read-only");
    repo.run("submit --verdict revise");
    assert_eq!(pick(&repo.json("rounds"), "resolved"), ["0", "0"]);
}

#[test]
fn the_file_keeps_its_mode_its_owner_and_its_hard_links() {
    let (repo, ids) = with_markers(TWINS);
    let file = repo.root.join("a.py");
    fs::set_permissions(&file, Permissions::from_mode(0o750)).unwrap();
    // Only root can give a file away.
    _ = chown(&file, Some(1234), Some(1234));
    let access = || fs::metadata(&file).map(|it| (it.mode(), it.uid(), it.gid()));
    let before = access().unwrap();
    repo.run(&format!("resolve {}", ids[0]));
    assert_eq!(access().unwrap(), before);

    fs::hard_link(&file, repo.home.join("link")).unwrap();
    repo.run("clean");
    assert_eq!(repo.read("a.py"), TWINS.replacen("# REVIEW: fix\n", "", 1));
    assert_eq!(repo.read("../link"), repo.read("a.py"));
}

#[test]
fn the_file_keeps_its_extended_attributes() {
    let (repo, ids) = with_markers(TWINS);
    let file = repo.root.join("a.py");
    // Not every file system has them, and then there is none before or after.
    _ = xattr::set(&file, "user.origin", b"mine");
    let before = xattr::get(&file, "user.origin").ok();
    repo.run(&format!("resolve {}", ids[0]));
    assert_eq!(xattr::get(&file, "user.origin").ok(), before);
}

#[test]
fn an_edit_that_is_killed_leaves_the_work_tree_as_it_was() {
    for is_linked in [false, true] {
        let text = format!("# REVIEW: fix\n{}", numbered(500));
        let repo = Sandbox::repo(&[("a.py", &text)]);
        if is_linked {
            fs::hard_link(repo.root.join("a.py"), repo.home.join("link")).unwrap();
        }
        let id = &repo.listed("id")[0];
        let script = r#"ulimit -f 4; exec "$0" resolve "$1""#;
        let output = repo.program("sh").args(["-c", script, BINARY, id]).output();
        assert!(!output.unwrap().status.success());
        assert_eq!(repo.git("status --porcelain --ignored"), "");
    }
}

#[test]
fn an_edit_in_place_that_is_killed_is_finished() {
    let rest = format!("{}\n", "x".repeat(1 << 20));
    let repo = Sandbox::repo(&[("a.py", "")]);
    repo.write("a.py", format!("# REVIEW(resolved): fix\n{rest}"));
    fs::hard_link(repo.root.join("a.py"), repo.home.join("link")).unwrap();
    let file = fs::File::open(repo.root.join("a.py")).unwrap();

    let mut cleaning = repo.command("clean").spawn().unwrap();
    let mut first = *b"#";
    // A pause between looks would let it finish.
    while first == *b"#" && cleaning.try_wait().unwrap().is_none() {
        file.read_exact_at(&mut first, 0).unwrap();
    }
    cleaning.kill().unwrap();
    cleaning.wait().unwrap();
    eventually(|| match repo.read("../link") {
        text if text == rest => Ok(()),
        text => Err(format!("it has {} bytes", text.len())),
    });
}

#[test]
fn a_submit_stores_nothing_from_behind_a_folder_that_became_a_link() {
    let repo = Sandbox::repo(&[("lib/a.py", "x = 1\n")]);
    let secret = "secret = 1  # REVIEW: outside\n";
    repo.write("../outside/a.py", secret);
    fs::remove_dir_all(repo.root.join("lib")).unwrap();
    symlink("../outside", repo.root.join("lib")).unwrap();
    repo.run("submit --verdict revise");

    let store = rusqlite::Connection::open(repo.store()).unwrap();
    let count = |sql: &str| {
        store
            .query_row(sql, [], |row| row.get::<_, u32>(0))
            .unwrap()
    };
    let hash = blake3::hash(secret.as_bytes());
    assert_eq!(
        count(&format!("SELECT count(*) FROM blobs WHERE hash = '{hash}'")),
        0
    );
    assert_eq!(count("SELECT count(*) FROM markers"), 0);
}

const CODE: &str = "one = 1\ntwo = 2\n";
const MARKED: &str = "one = 1\n# REVIEW(@ada): why one?\ntwo = 2\n";

#[test]
fn a_marker_that_is_removed_in_a_turn_stays_until_it_is_let_go() {
    let repo = Sandbox::repo(&[("a.py", CODE)]);
    let agent = HookedAgent::claude(&repo, "s1");
    repo.write("a.py", MARKED);
    agent.prompt("Address the markers");
    repo.write("a.py", CODE);
    agent.stop();
    for _ in 0..3 {
        assert_eq!(repo.listed("text line flag"), ["why one? 1 vanished"]);
        repo.run("submit --verdict revise");
        agent.prompt("Go on");
        agent.stop();
    }
    let id = &repo.listed("id")[0];
    repo.run(&format!("reopen {id}"));
    assert_eq!(repo.read("a.py"), MARKED);
    repo.write("a.py", CODE);
    repo.run(&format!("resolve {id}"));
    repo.run("submit --verdict revise");
    assert_eq!(repo.listed("text"), [""; 0]);
}

#[test]
fn a_marker_that_a_turn_saw_first_is_still_raised_in_its_round() {
    let repo = Sandbox::repo(&[("a.py", CODE)]);
    repo.write("a.py", MARKED);
    for _ in 0..2 {
        HookedAgent::claude(&repo, "s1").prompt("Go on");
        repo.run("submit --verdict revise");
    }
    assert_eq!(pick(&repo.json("rounds"), "raised"), ["1", "0"]);
}

#[test]
fn a_marker_that_went_with_its_code_awaits_a_decision_in_later_rounds() {
    let repo = Sandbox::repo(&[("a.py", CODE)]);
    repo.write("a.py", MARKED);
    repo.run("submit --verdict revise");
    repo.write("a.py", "two = 2\n");
    repo.run("submit --verdict revise");
    assert_eq!(repo.json("inbox")[0]["answered"], 1);
}

#[test]
fn a_marker_is_not_replaced_by_one_that_the_reviewer_did_not_write() {
    for replacement in ["REVIEW(@ada, resolved): done", "REVIEW(@builder): done"] {
        let repo = Sandbox::repo(&[("a.py", CODE)]);
        repo.write("a.py", MARKED);
        repo.run("submit --verdict revise");
        repo.replace("a.py", "REVIEW(@ada): why one?", replacement);
        repo.run("submit --verdict revise");
        let listed = repo.listed("text flag");
        assert_eq!(listed, ["why one? vanished", "done null"], "{replacement}");
    }
}
