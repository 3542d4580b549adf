//! `types.lua` against what the sidecar really sends.

use serde_json::json;

use super::*;

#[test]
fn every_answer_fits_its_class_and_every_field_is_sent() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(9)), ("image", "\0")]);
    repo.write("spec.md", SPEC);
    repo.write("b.rs", "\n");
    repo.write("image", "\0\0");
    let id = repo.run("annotate a.rs:2 -m note");
    let fixed = repo.run("annotate a.rs:2 -m fixed");
    let claimed = repo.run("annotate a.rs:8 -m claimed");
    repo.run("annotate a.rs:4 -m 'Or\n```suggestion\nx\n```'");
    repo.run("annotate a.rs:3 -m mine --private");
    let origin =
        json!({ "kind": "github", "name": "a/b#1", "key": "1", "url": "-", "trust": "admitted" });
    let pulled = json!({
        "id": "pulled", "kind": "annotation", "text": "theirs", "status": "open", "origin": origin,
        "replies": [{ "author": "bo", "text": "too", "origin": origin }],
    });
    repo.write(
        "../export.json",
        json!({ "version": 1, "comments": [pulled], "scores": [] }).to_string(),
    );
    repo.run("import ../export.json");
    repo.run("score a.rs:5 4");
    repo.run("submit --verdict revise");
    repo.replace("a.rs", "input_2", "input_2, limit");
    repo.run(&format!("resolve {id}"));
    repo.run(&format!("reopen {id}"));
    repo.write("new.py", "x = 1\n# REVIEW: no round has seen it\n");
    let unseen = &repo.json("list new.py")[0]["id"];
    repo.run(&format!("reply {claimed} -m done --addressed"));

    repo.git("worktree add -q ../broken");
    repo.write(".git/worktrees/broken/index", "not an index");

    let query = |scope| json!({ "scope": scope, "filter": "all", "sort": "position", "counts_lines": true });
    let first_line = json!({ "since": "base", "side": "new", "line": 1, "end_line": 1 });
    let from_the_top = json!({
        "query": query("file"), "side": "new", "line": 0, "direction": "next",
    });
    let loaded = [repo.root.join("spec.md")];
    let requests = json!([
        ["buffer", { "side": "new" }, "BufferFeedback", "spec.md"],
        ["buffer", { "side": "new" }, "BufferFeedback", "a.rs"],
        ["comments_at", { "side": "new", "line": 2 }, "Comment[]", "a.rs"],
        ["list", query("file"), "View", "spec.md"],
        ["list", query("review"), "View"],
        ["quickfix", query("workspace"), "QuickfixView"],
        ["next", from_the_top, "NextComment", "a.rs"],
        ["show", { "id": id, "kind": "annotation" }, "Detail"],
        ["show", { "id": unseen, "kind": "marker" }, "Detail", "new.py"],
        ["show", { "id": fixed, "kind": "annotation" }, "Detail"],
        ["verify", {}, "Stops"],
        ["inbox", {}, "Inbox"],
        ["default_tags", {}, "DefaultTags"],
        ["changes", {}, "Changes"],
        ["compare", { "since": "base" }, "EarlierText", "a.rs"],
        ["compare", { "since": "base" }, "EarlierText", "image"],
        ["reviewed", { "reviewed": true }, "Progress", "a.rs"],
        ["clean", { "scope": "review", "loaded": loaded }, "Cleaned"],
        ["revert", first_line, "Reverted", "b.rs"],
        ["mark", { "line": 1, "end_line": 1, "quote": "", "text": "new" }, "Splices", "b.rs"],
    ]);
    let nvim = Neovim::start(&repo, "b.rs");
    nvim.script("check_types", json!(["types.lua", requests]));
    nvim.until("vim.g.type_faults", json!([]));
}

#[test]
fn the_reading_tab_gets_what_its_classes_say() {
    let repo = Sandbox::repo(&[("a.py", "def f():\n    a = 1\n    b = 2\n")]);
    repo.replace("a.py", "a = 1", "a = 3");
    repo.run("reviewed a.py");
    repo.replace("a.py", "b = 2", "b = 4");
    repo.run("annotate a.py:2 -m note");
    let tab = json!({ "sitting": 1, "since": "read" });
    let requests = json!([
        ["read", tab, "FileList"],
        ["read_file", tab, "ReadFile", "a.py"],
        ["history", {}, "History"],
    ]);
    repo.run("start");
    repo.git("commit -q --allow-empty -m work");
    let nvim = Neovim::start(&repo, "");
    nvim.script("check_types", json!(["read/types.lua", requests]));
    nvim.until("vim.g.type_faults", json!([]));
}
