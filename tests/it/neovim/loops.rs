//! Whole reviews, from the first comment to the verdict.

use serde_json::json;

use super::*;

const RETRY: &str = "def send(data):\n    while True:\n        post(data)\n    log('sent', data)\n";

#[test]
fn a_comment_goes_to_the_agent_and_back_and_opens_the_gate() {
    let repo = Sandbox::repo(&[]);
    repo.write("net.py", RETRY);
    let nvim = Neovim::start_with(&repo, "net.py +2", "", (100, 40));
    nvim.keys("\\rabcNever ends<C-s>").sees("▌ Never ends");
    nvim.keys(":ReviewSummary submit revise<CR>")
        .sees("Hand the feedback")
        .keys("nq")
        .sees_no("Review Summary");
    assert_eq!(repo.output("check").status.code(), Some(1));

    let mut agent = Agent::connect(&repo);
    let comment = agent.call("list_comments", json!({})).unwrap()["comments"][0].clone();
    repo.replace(
        comment["path"].as_str().unwrap(),
        comment["quote"].as_str().unwrap(),
        "    while tries() < LIMIT:",
    );
    agent
        .call(
            "reply",
            json!({ "id": comment["id"], "text": "Bounded now", "addressed": true }),
        )
        .unwrap();

    nvim.sees("→     while tries() < LIMIT:")
        .sees("↳ @builder: Bounded now");
    nvim.keys("\\rk")
        .shows("-     while True:\n2 +     while tries() < LIMIT:")
        .keys("x")
        .sees("✓ Never ends");
    assert_eq!(repo.output("check").status.code(), Some(0));
}

#[test]
fn three_rounds_with_neovim_closed_while_the_agent_works() {
    let repo = Sandbox::repo(&[]);
    repo.write("net.py", RETRY);
    let open = || Neovim::start_with(&repo, "net.py", "", (100, 40));
    let submit = |nvim: Neovim, verdict: &str| {
        nvim.keys(&format!(":ReviewSummary submit {verdict}<CR>"))
            .sees("Hand the feedback");
        nvim.quit("n:qa<CR>");
    };
    let claim = |id: &str| repo.run(&format!("reply {id} -m done --addressed --author builder"));

    let nvim = open();
    nvim.opens_editor("2G\\rabc")
        .keys("Never ends<C-s>")
        .sees("▌ Never ends")
        .keys("\\r1")
        .sees("●")
        .opens_editor("4G\\raeM")
        .keys("Logs secrets<C-s>")
        .sees("▌ Logs secrets");
    submit(nvim, "revise");
    let ids = repo.listed("id");
    repo.write(
        "net.py",
        format!("import os\n\n{}", RETRY.replace("True", "tries() < LIMIT")),
    );
    ids.iter().for_each(|id| _ = claim(id));
    repo.commit();

    let nvim = open();
    nvim.keys("\\rs").shows(
        "→ @ada  L4  (addressed, code edited) Never ends
         ! @ada  L6  (addressed, code unchanged) Logs secrets",
    );
    nvim.sees("0 scores")
        .keys("]]xo")
        .sees("Why reopen?")
        .keys("<C-s>")
        .sees("✓ @ada  L4")
        .sees_no("! @ada");
    submit(nvim, "revise");
    repo.replace("net.py", "'sent', data", "'sent', len(data)");
    claim(&ids[1]);

    let nvim = open();
    nvim.keys("6G\\rk")
        .shows("-     log('sent', data)\n6 +     log('sent', len(data))")
        .keys("x")
        .sees("✓ Logs secrets");
    nvim.keys(":ReviewSummary submit accept<CR>")
        .sees("1 of 1 file unread");
    nvim.keys("y").shows(
        "Round  Raised  Resolved  Reopened  Critical  Major  Minor  Info  Scores  Average  Verdict
             1       2         0         0         1      1      0     0       1      1.0  revise
             2       0         1         1         0      0      0     0       0        ·  revise
             3       0         1         0         0      0      0     0       0        ·  accept",
    );
    nvim.sees("Accepted in round 3. The next feedback starts another review.");
    assert!(repo.run("reviews").contains("closed  3 rounds"));
}
