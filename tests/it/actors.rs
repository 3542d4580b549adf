//! Only the reviewer decides, and the store says who did what.

use review_summary::verify::walk::Verify;
use serde_json::json;

use crate::harness::{Neovim, Sandbox, eventually, pick};

const MARKED: &str = "x = 2\n# REVIEW(@ada): why?\n";

/// A change with one Critical comment by the reviewer.
fn reviewed_change() -> (Sandbox, String) {
    let repo = Sandbox::repo(&[("a.py", "x = 1\n")]);
    repo.write("a.py", "x = 2\n");
    let id = repo.run("annotate a.py:1 -m 'Not safe' --severity critical");
    (repo, id)
}

fn let_agents_review(repo: &Sandbox) {
    repo.git("config review-summary.agentsMayReview true");
}

#[test]
fn a_command_under_a_client_signs_as_that_client() {
    let (repo, id) = reviewed_change();
    for variable in ["CLAUDECODE", "CODEX_THREAD_ID", "GEMINI_CLI", "OPENCODE"] {
        repo.under(variable).run(&format!("reply {id} -m Done"));
    }
    let agent = repo.under("CLAUDECODE");
    agent.run(&format!("--author builder reply {id} -m Done"));
    agent.run(&format!("--author Ada reply {id} -m 'Looks good'"));

    assert_eq!(
        pick(&repo.json(&format!("show {id}"))["replies"], "author"),
        ["claude", "codex", "gemini", "opencode", "builder", "claude"]
    );
}

#[test]
fn an_agent_is_refused_what_is_the_reviewers() {
    let (repo, id) = reviewed_change();
    repo.write("a.py", MARKED);
    let marker = &repo.listed("id")[1];
    let deleted = repo.run("annotate -m Oops");
    repo.run(&format!("delete {deleted}"));
    repo.write("../export.json", repo.run("summary --format json"));
    let stored = || {
        let mut summary = repo.json("summary");
        summary["timestamp"].take();
        summary
    };
    let before = stored();

    let agent = repo.under("OPENCODE");
    let mut commands = Vec::from_iter(
        [
            "score a.py:1 5",
            "reviewed .",
            "submit --verdict accept",
            "submit --verdict accept --to none",
            "release",
            "start --base HEAD",
            "reviews --take 1",
            "list --private",
            "annotate -m Hidden --private",
            "prune --all",
            "clean",
            "restore",
            "import ../export.json",
            "pr admit",
            "pr push --yes",
        ]
        .map(String::from),
    );
    for id in [&id, marker] {
        commands.extend(["resolve", "reopen", "delete"].map(|verb| format!("{verb} {id}")));
        commands.push(format!("--author ada edit {id} --severity info"));
    }
    for command in commands {
        agent.refuses(&command, "only the reviewer may");
        let said = String::from_utf8(agent.output(&command).stderr).unwrap();
        assert!(
            said.contains("opencode") && !said.contains("agentsMay"),
            "{said}"
        );
    }

    assert_eq!(stored(), before);
    assert_eq!(repo.read("a.py"), MARKED);
    assert_eq!(agent.output("check").status.code(), Some(1));
}

#[test]
fn an_agent_changes_its_own_comments_but_resolves_none() {
    let (repo, _) = reviewed_change();
    let (claude, codex) = (repo.under("CLAUDECODE"), repo.under("CODEX_CI"));
    let own = claude.run("annotate a.py:1 -m 'A doubt'");
    let teammates = repo.run("--author bob annotate a.py:1 -m 'By hand'");

    claude.run(&format!("edit {own} -m 'A worry'"));
    claude.refuses(&format!("resolve {own}"), "only the reviewer may resolve");
    codex.refuses(
        &format!("--author claude delete {own}"),
        "another's comment",
    );
    claude.refuses(
        &format!("--author bob delete {teammates}"),
        "another's comment",
    );
    claude.run(&format!("delete {own}"));
    assert_eq!(claude.run("restore"), own);

    let shown = repo.json(&format!("show {own}"));
    assert_eq!(shown["text"], "A worry");
    assert_eq!(shown.get("interventions"), None);
}

#[test]
fn an_agent_undoes_nothing_that_the_reviewer_did_to_its_comment() {
    let (repo, _) = reviewed_change();
    let agent = repo.under("CLAUDECODE");
    for (decision, undoing) in [
        ("edit --severity critical", "edit --severity info"),
        ("edit --severity critical", "delete"),
        ("reply -m 'This must be fixed'", "delete"),
        ("resolve", "reopen"),
        ("delete", "restore"),
    ] {
        let id = agent.run("annotate a.py:1 -m 'A doubt'");
        repo.run(&format!("{decision} {id}"));
        agent.refuses(&format!("{undoing} {id}"), "only the reviewer may");
    }

    let answered = agent.run("annotate a.py:1 -m 'A doubt'");
    repo.run(&format!("reply {answered} -m 'Which?'"));
    agent.run(&format!("edit {answered} -m 'A doubt about x'"));
}

#[test]
fn a_marker_is_an_agents_only_under_its_clients_name() {
    let repo = Sandbox::repo(&[("a.py", "x = 1\n")]);
    let markers = "x = 2\n# REVIEW(@bob): why?\ny = 2\n# REVIEW(@claude): a doubt\n";
    repo.write("a.py", markers);
    let [bobs, own] = <[_; 2]>::try_from(repo.listed("id")).unwrap();

    let agent = repo.under("CLAUDECODE");
    for verb in ["edit -m fine", "delete"] {
        agent.refuses(&format!("--author bob {verb} {bobs}"), "another's comment");
    }
    agent.run(&format!("edit {own} -m 'a worry'"));
}

#[test]
fn an_agent_cannot_sign_with_the_name_that_the_reviewer_has_in_neovim() {
    let repo = Sandbox::repo(&[("a.py", "x = 1\n")]);
    repo.write("a.py", "x = 2\n");
    let init = "options.author = 'countess'";
    let nvim = Neovim::start_with(&repo, "a.py", init, (100, 30));
    nvim.keys(":ReviewSummary annotate<CR><CR><CR>Why?<C-s>");
    let id = eventually(|| repo.listed("id").pop().ok_or_else(|| nvim.screen()));

    let reply = format!("--author Countess reply {id} -m 'Looks good'");
    repo.under("CLAUDECODE").run(&reply);
    let shown = repo.json(&format!("show {id}"));
    assert_eq!(shown["author"], "countess");
    assert_eq!(pick(&shown["replies"], "author"), ["claude"]);
}

#[test]
fn an_agent_that_may_review_is_named() {
    let (repo, id) = reviewed_change();
    let_agents_review(&repo);
    let agent = repo.under("OPENCODE");
    agent.run(&format!("edit {id} --severity info"));
    agent.run(&format!("resolve {id}"));

    let shown = repo.run(&format!("show {id}"));
    assert!(
        shown.contains("edited by opencode in round 1; it was: Critical"),
        "{shown}"
    );
    let stops = repo.request(Verify::default()).stops;
    let answers = Vec::from_iter(stops.into_iter().filter_map(|stop| stop.comment));
    assert_eq!(
        pick(&json!(answers), "state"),
        ["edited by opencode, resolved by opencode"]
    );

    agent.run("reviewed .");
    agent.run("submit --verdict revise");
    assert_eq!(
        repo.json("rounds")[0]["interventions"],
        json!({ "opencode": ["edit", "resolve", "reviewed", "submit"] })
    );
    assert!(
        repo.run("rounds")
            .contains("by opencode: edit, resolve, reviewed, submit")
    );

    repo.run(&format!("reopen {id}"));
    repo.run(&format!("resolve {id}"));
    assert_eq!(
        pick(&repo.json("list")[0]["interventions"], "action"),
        ["edit"]
    );
}

#[test]
fn an_edit_under_another_name_is_named() {
    let (repo, id) = reviewed_change();
    repo.write("a.py", MARKED);
    let marker = &repo.listed("id")[1];
    repo.run(&format!("--author claude edit {id} --severity info"));
    repo.run(&format!("--author claude edit {marker} -m fine"));

    let listed = repo.json("list");
    let edits = [0, 1].map(|index| pick(&listed[index]["interventions"], "actor was"));
    assert_eq!(edits, [["claude Critical"], ["claude why?"]]);
}

#[test]
fn what_an_agent_deleted_can_be_restored_in_a_later_round() {
    let (repo, id) = reviewed_change();
    repo.write("a.py", MARKED);
    let marker = repo.listed("id")[1].clone();
    repo.run(&format!("--author bob reply {marker} -m 'No idea'"));
    let thread = repo.read("a.py");
    let_agents_review(&repo);
    let agent = repo.under("GEMINI_CLI");
    agent.run(&format!("delete {id}"));
    agent.run(&format!("delete {marker}"));
    repo.run("submit --verdict revise");

    assert_eq!(repo.run("restore"), id);
    assert_eq!(repo.run("restore"), marker);
    assert_eq!(repo.read("a.py"), thread);
}
