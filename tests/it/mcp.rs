//! The MCP server.

use serde_json::{Value, json};

use crate::harness::*;

#[test]
fn the_tools_have_schemas_and_hints_and_none_resolves() {
    let tools = Agent::connect(&Sandbox::folder()).request("tools/list", json!({}));
    assert!(!tools.to_string().contains("uint"));
    let describe = |tool: &Value| {
        assert!(
            tool["inputSchema"]["type"] == "object" && tool["outputSchema"]["type"] == "object",
            "{tool}"
        );
        format!(
            "{} {} {}",
            tool["name"], tool["annotations"]["readOnlyHint"], tool["inputSchema"]["required"]
        )
        .replace('"', "")
    };
    assert_eq!(
        tools["tools"]
            .as_array()
            .unwrap()
            .iter()
            .map(describe)
            .collect::<Vec<_>>(),
        [
            "annotate false [text]",
            "apply false [id]",
            "get_brief true null",
            "get_summary true null",
            "list_comments true null",
            "reply false [id,text]",
            "set_guide false [chapters]",
            "show_comment true [id]"
        ]
    );
}

#[test]
fn an_agent_reads_answers_and_comments_under_its_own_name() {
    let repo = Sandbox::repo(&[]);
    repo.write("a.py", "x = 1\n# REVIEW: marker\n");
    repo.run("annotate a.py:1 -m note --severity major");
    repo.run("submit --verdict revise -m 'Go on.'");
    let mut agent = Agent::connect(&repo);

    let listed =
        agent.request("tools/call", json!({ "name": "list_comments" }))["structuredContent"]
            .clone();
    assert_eq!(listed["comments"], repo.json("list"));
    for id in pick(&listed["comments"], "id") {
        let reply = json!({ "id": id, "text": "done", "addressed": true });
        assert_eq!(agent.call("reply", reply).unwrap()["status"], "addressed");
        let shown = agent.call("show_comment", json!({ "id": id })).unwrap();
        assert_eq!(pick(&shown["replies"], "author text"), ["builder done"]);
    }

    let question = json!({ "path": "a.py", "line": 1, "text": "mine", "category": "question" });
    agent.call("annotate", question).unwrap();
    let mut list = |query| agent.call("list_comments", query).unwrap();
    let mine = list(json!({ "filter": "mine" }));
    assert_eq!(
        pick(&mine["comments"], "author category"),
        ["builder Question"]
    );
    assert_eq!(list(json!({ "severity": "Major" }))["total"], 1);
    let summary = agent.call("get_summary", json!({})).unwrap();
    assert_eq!(
        pick(&json!([summary]), "round verdict message unresolved"),
        ["2 revise Go on. 3"]
    );
}

#[test]
fn a_mistake_is_a_tool_error_that_says_what_to_do() {
    let mut agent = Agent::connect(&Sandbox::repo(&[("a.py", "x = 1\n")]));
    for (tool, arguments, reason) in [
        (
            "show_comment",
            json!({ "id": "nonsense" }),
            "call list_comments",
        ),
        (
            "reply",
            json!({ "id": "nonsense", "text": "done" }),
            "call list_comments",
        ),
        (
            "annotate",
            json!({ "path": "a.py", "line": 2, "text": "x" }),
            "past the end",
        ),
        (
            "annotate",
            json!({ "path": "../a.py", "text": "x" }),
            "outside the workspace",
        ),
        (
            "annotate",
            json!({ "line": 1, "text": "x" }),
            "needs a `path`",
        ),
        (
            "list_comments",
            json!({ "path": "typo.py" }),
            "typo.py does not exist",
        ),
        (
            "list_comments",
            json!({ "scope": "file" }),
            "review, workspace",
        ),
        ("list_comments", json!({ "filter": "typo" }), "unresolved"),
    ] {
        let error = agent.call(tool, arguments).unwrap_err();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn a_large_review_comes_in_pages() {
    let folder = Sandbox::folder();
    folder.write(
        "a.py",
        (0..150)
            .map(|n| format!("x = {n}\n# REVIEW: {n} {}\n", "word ".repeat(n * 9)))
            .collect::<String>(),
    );
    let (mut agent, mut offset, mut ids) = (Agent::connect(&folder), json!(0), Vec::new());
    while !offset.is_null() {
        let page = agent
            .call("list_comments", json!({ "offset": offset, "limit": 1000 }))
            .unwrap();
        assert!(page.to_string().len() < 40_000);
        ids.extend(pick(&page["comments"], "id"));
        offset = page["next_offset"].clone();
    }
    assert_eq!(ids, folder.listed("id"));
    let id = folder.run("annotate a.py:1-300 -m all");
    let shown = agent.call("show_comment", json!({ "id": id })).unwrap();
    assert!(shown.to_string().len() < 40_000);
}

/// Every piece of one key of a tool's result, joined.
fn in_pieces(agent: &mut Agent, tool: &str, mut arguments: Value) -> String {
    let mut whole = String::new();
    loop {
        let result = agent.call(tool, arguments.clone()).unwrap();
        assert!(result.to_string().len() <= 30_000);
        whole += result["piece"]["text"].as_str().unwrap();
        arguments["offset"] = result["piece"]["next_offset"].clone();
        if arguments["offset"].is_null() {
            return whole;
        }
    }
}

#[test]
fn every_result_fits_and_the_rest_can_be_had() {
    let repo = Sandbox::repo(&[]);
    repo.write("a.txt", noise(90_000, 1));
    // Each of these is longer in JSON than it is as a character.
    let long = "\u{1}\"日🙂".repeat(6000);
    let id = repo.run(&format!(
        "annotate a.txt:1-1000 -m '{long}' --author '{long}'"
    ));
    repo.run(&format!("submit --verdict revise -m '{long}'"));
    let mut agent = Agent::connect(&repo);
    for text in [&*long; 6].into_iter().chain(["the last word"]) {
        let reply = json!({ "id": id, "text": text });
        agent.call("reply", reply).unwrap();
    }

    for (tool, arguments, advice) in [
        ("list_comments", json!({}), "show_comment"),
        ("show_comment", json!({ "id": id }), "`key`"),
        ("get_summary", json!({}), "`key`"),
    ] {
        let result = agent.call(tool, arguments).unwrap();
        let json = result.to_string();
        assert!(json.len() <= 30_000, "{tool} gave {}", json.len());
        assert!(result["left_out"].as_str().unwrap().contains(advice));
        assert!(tool == "get_summary" || json.contains("the last word"));
    }
    let whole = repo.json(&format!("show {id}"));
    let mut shown = |key| in_pieces(&mut agent, "show_comment", json!({ "id": id, "key": key }));
    assert_eq!(shown("text"), long);
    assert_eq!(shown("quote"), whole["quote"]);
    assert_eq!(shown("replies"), whole["replies"].to_string());
    let message = in_pieces(&mut agent, "get_summary", json!({ "key": "message" }));
    assert_eq!(message, long);

    for (arguments, reason) in [
        (json!({ "id": id, "key": "typo" }), "replies"),
        (
            json!({ "id": id, "key": "text", "offset": 3 }),
            "start again",
        ),
        (json!({ "id": long }), ""),
    ] {
        let error = agent.call("show_comment", arguments).unwrap_err();
        assert!(error.contains(reason) && error.len() < 30_000);
    }
}

#[test]
fn a_bounded_result_keeps_its_schema() {
    let tools = Agent::connect(&Sandbox::folder()).request("tools/list", json!({}));
    let mut tools = tools["tools"].as_array().unwrap().iter();
    let show = tools.find(|tool| tool["name"] == "show_comment").unwrap();
    for key in ["id", "replies", "diff", "left_out", "piece"] {
        assert!(show["outputSchema"]["properties"][key].is_object(), "{key}");
    }
    let required = show["outputSchema"]["required"].as_array().unwrap();
    assert!(required.contains(&json!("id")) && !required.contains(&json!("piece")));
}
