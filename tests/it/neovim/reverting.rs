//! `revert`, and how its reason reaches the agent.

use super::*;

const REVERT: &str = ":ReviewSummary revert<CR>";

#[test]
fn one_hunk_goes_back_as_one_undo_step() {
    let repo = Sandbox::repo(&[("a.txt", "a\nb\nc\nd\ne\n")]);
    let changed = "a\nB\nBB\nc\ne\nf\n";
    repo.write("a.txt", changed);
    let nvim = Neovim::start(&repo, "a.txt");
    nvim.keys(REVERT).sees("there is no hunk here");
    for (line, expected) in [
        (3, "a\nb\nc\ne\nf"),
        (4, "a\nB\nBB\nc\nd\ne\nf"),
        (6, "a\nB\nBB\nc\ne"),
    ] {
        nvim.keys(&format!("{line}G{REVERT}"))
            .sees("Tell the agent")
            .keys("n")
            .holds(expected);
        nvim.sees_no("Tell the agent").keys("u").holds(changed);
    }
    nvim.keys(":%ReviewSummary revert<CR>")
        .sees("Reverted: +2 -3")
        .keys("n")
        .holds("a\nb\nc\nd\ne");
    assert_eq!(repo.listed("text"), [""; 0]);
}

#[test]
fn a_hunk_that_comes_back_is_an_alert_unless_the_reviewer_undid_the_revert() {
    let repo = Sandbox::repo(&[("a.txt", "a\nb\nc\nd\ne\n")]);
    let changed = "a\nfirst\nb\nc\nd\nsecond\ne\n";
    repo.write("a.txt", changed);
    let nvim = Neovim::start(&repo, "a.txt");
    for line in [6, 2] {
        nvim.keys(&format!("{line}G{REVERT}"))
            .sees("Tell the agent");
        nvim.keys("n").sees_no("Tell the agent");
    }
    nvim.keys("u").holds("a\nfirst\nb\nc\nd\ne");

    repo.write("a.txt", changed);
    eventually(|| match pick(&repo.json("brief")["alerts"], "kind line") {
        alerts if alerts == ["redone 6"] => Ok(()),
        alerts => Err(format!("{alerts:?}")),
    });
}

#[test]
fn the_agent_is_told_what_went_and_why_and_putting_it_back_is_flagged() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(6))]);
    let changed = numbered(6).replace("let value_4", "sleep(5);\nlet value_4");
    repo.write("a.rs", &changed);
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.keys(&format!("4G{REVERT}"))
        .sees("Tell the agent")
        .keys("ymajor: It hides a race<C-s>")
        .sees("▌ It hides a race")
        .keys(":w<CR>");
    becomes(&repo, "severity code", &["Major deleted"]);

    // The file is out of the changeset now, and the comment is handed over all the same.
    let prompt = repo.run("summary --format prompt");
    let told = "> It hides a race\n> I reverted your change here. Do not make it again.\n\n\
                The code as it was:\n\n```\nsleep(5);\n```";
    assert!(prompt.contains(told), "{prompt}");
    let id = pick(&repo.json("list --scope review"), "id").remove(0);
    repo.run(&format!("reply {id} -m Understood --addressed"));
    assert_eq!(repo.listed("flag"), ["null"]);
    repo.write("a.rs", &changed);
    assert_eq!(repo.listed("flag"), ["unchanged"]);
}

#[test]
fn it_takes_the_comparison_that_is_named_or_on_screen() {
    let repo = Sandbox::repo(&[("a.txt", "a\nbase\nc\n")]);
    repo.write("a.txt", "a\nfirst\nc\n");
    repo.run("submit --verdict revise");
    repo.write("a.txt", "a\nsecond\nc\n");
    let nvim = Neovim::start(&repo, "a.txt");
    nvim.lua("require('review-summary').revert('round', { line = 2, text = '' })");
    nvim.holds("a\nfirst\nc");
    let told = "I reverted your change here. Do not make it again. second";
    becomes(&repo, "text quote", &[told]);

    nvim.keys("u:ReviewSummary diff round<CR>")
        .until("vim.wo.diff", true)
        .keys(&format!("2G{REVERT}"))
        .sees("Tell the agent")
        .keys("n")
        .holds("a\nfirst\nc");
}

#[test]
fn markers_stay() {
    let repo = Sandbox::repo(&[("a.py", "a\nb\nc\nd\n")]);
    repo.write("a.py", "a\nB\n# REVIEW: keep\nBB\nc\nD  # REVIEW: too\n");
    let nvim = Neovim::start(&repo, "a.py");
    nvim.keys(&format!("G{REVERT}")).sees("a marker would go");
    nvim.keys(&format!("2G{REVERT}"))
        .sees("Tell the agent")
        .keys("n")
        .holds("a\nb\n# REVIEW: keep\nc\nD  # REVIEW: too");
}

#[test]
fn saving_gives_the_old_bytes_back() {
    let cases: [(&[u8], Option<&[u8]>); 5] = [
        (b"caf\xe9\r\nth\xe9\r\n", Some(b"tea\r\nth\xe9\r\n")),
        (b"caf\xe9\nb\n", Some(b"tea\nb\n")),
        (b"\xef\xbb\xbfa\nb\n", Some(b"\xef\xbb\xbfA\nb\n")),
        (b"a\r\nb\n", Some(b"A\nb\n")),
        (b"deleted\r\nfile\r\n", None),
    ];
    for (old, new) in cases {
        let repo = Sandbox::repo(&[]);
        repo.write("a.txt", old);
        repo.commit();
        match new {
            Some(new) => repo.write("a.txt", new),
            None => std::fs::remove_file(repo.root.join("a.txt")).unwrap(),
        }
        let nvim = Neovim::start(&repo, "a.txt");
        nvim.keys(REVERT).sees("Tell the agent").keys("n");
        nvim.sees_no("Tell the agent");
        nvim.quit(":wq<CR>");
        assert_eq!(repo.bytes("a.txt"), old);
    }
}

#[test]
fn the_reading_tab_refuses_where_it_shows_no_file() {
    let repo = Sandbox::repo(&[("a.txt", "gone\n"), ("b.bin", "\0one"), ("c.txt", "one\n")]);
    repo.write("c.txt", "two\n");
    repo.commit();
    std::fs::remove_file(repo.root.join("a.txt")).unwrap();
    repo.write("b.bin", "\0two");
    let nvim = Neovim::start_with(&repo, "-c 'ReviewSummary read HEAD~..HEAD'", "", (100, 24));
    nvim.sees("+ two").keys("gX");
    nvim.sees("cannot revert in a commit");
    nvim.keys(":ReviewSummary read HEAD<CR>").sees("1/2 b.bin");
    nvim.keys("gX").sees("cannot revert this change");
    nvim.keys("]f").sees("− gone").keys("gX");
    nvim.sees("cannot revert a deleted file here");
    nvim.keys(&format!(":tabedit a.txt<CR>{REVERT}"));
    nvim.sees("Tell the agent").keys("n").holds("gone");
}

#[test]
fn a_hunk_that_was_just_marked_is_reverted_as_the_tab_displays_it() {
    let repo = Sandbox::repo(&[("a.txt", "a\nbase\nc\n")]);
    repo.write("a.txt", "a\nfirst\nc\n");
    repo.run("reviewed a.txt");
    repo.write("a.txt", "a\nsecond\nc\n");
    let nvim = super::reading::reading(&repo, (80, 24));
    nvim.sees("+ second")
        .keys("<CR>")
        .sees("everything is read");
    nvim.keys("gX").sees("Tell the agent").keys("n");
    nvim.holds("a\nfirst\nc");
}

#[test]
fn an_added_file_is_deleted_and_undo_brings_it_back() {
    let repo = Sandbox::repo(&[("a.txt", "a\n")]);
    repo.write("new.txt", "one\ntwo\n");
    let nvim = super::reading::reading(&repo, (80, 24));
    nvim.sees("+ two").keys("gX").sees("Tell the agent");
    assert!(!repo.root.join("new.txt").exists());
    nvim.keys("yNot needed<C-s>");
    becomes(&repo, "path code quote", &["new.txt deleted one\ntwo"]);
    nvim.until("vim.bo.modified", false).keys("u:w<CR>");
    nvim.sees("written");
    assert_eq!(repo.read("new.txt"), "one\ntwo\n");
}
