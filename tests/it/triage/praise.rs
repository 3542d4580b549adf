//! Praise, noise and other languages at step 2.

use super::*;

fn started(items: &[&str]) -> Project {
    let project = Project::new();
    project.write("a.csv", format!("text\n{}", items.join("\n")));
    project.run("triage start a.csv --text-column text");
    project
}

#[test]
fn each_item_is_judged_before_it_is_grouped() {
    let project = started(&[
        "Works great",
        "Works perfectly",
        "It doesn't work",
        "Never crashes, best app I have used",
        "Die App stürzt beim Start ab und ist weg",
        "Die beste App und sehr einfach",
        "???",
    ]);
    expect![[r#"
        4 themes in 7 items (a draft by the built-in analyst)

        Flagged, and held unless you name or advance them:

        1. It doesn't work  [Bug, Important, 1 mention]
            Have it work as expected: “It doesn't work”
            #3 It doesn't work

        2. Not understood offline  [2 mentions]
            These do not seem to be in English; an agent can read them
            #5 Die App stürzt beim Start ab und ist weg
            #6 Die beste App und sehr einfach

        Counted, and never advanced:

        3. Praise  [praise, 3 mentions]
            These customers ask for nothing
            #1 Works great
            #2 Works perfectly
            #4 Never crashes, best app I have used

        4. Noise  [noise, 1 mention]
            These name nothing to act on
            #7 ???

        Next: approve the themes, with `triage approve [THEME...]`"#]]
    .assert_eq(&project.run("triage show"));
}

#[test]
fn praise_alone_stops_at_the_question() {
    assert_eq!(
        started(&["Love it", "Great app", "Kool"]).show()["step"],
        "clarify"
    );
}

#[test]
fn praise_advances_only_once_the_user_calls_it_a_complaint() {
    let project = started(&["Export crashes", "Love the export", "Great export"]);
    assert_eq!(
        project.themes("id advance items"),
        ["1 true [1]", "2 false [2,3]"]
    );
    project.refuses(
        "triage approve 2",
        "theme 2 is praise, which never advances",
    );
    project.refuses("triage label 2 --advance", "give it a category");
    project.refuses("triage merge 1 2", "adds no mentions to a complaint");
    project.run("triage split 2 3");
    project.run("triage merge 1 3");
    project.run("triage label 2 --category ux --advance");
    assert_eq!(
        project.themes("id advance items"),
        ["1 true [1,3]", "2 true [2]"]
    );
}

#[test]
fn an_agent_cannot_advance_praise_or_count_it_as_a_complaint() {
    let project = started(&[
        "Export fails",
        "Works great",
        "Love it",
        "Buy pills",
        "Buy gold",
    ]);
    let theme = |title: &str, category: &str, items: &[usize]| {
        let said = items
            .iter()
            .map(|item| json!({ "item": item, "severity": "Important" }));
        let said: Vec<_> = said.collect();
        json!({ "title": title, "intent": "x", "category": category, "complaints": said })
    };
    project.by_hand(&json!({ "themes": [
        theme("Export", "Bug", &[1, 2]),
        theme("Happy", "Other", &[3]),
        theme("Spam", "noise", &[4, 5]),
    ] }));
    assert_eq!(
        project.themes("title advance items"),
        [
            "Export false [1]",
            "Happy false [3]",
            "Praise false [2]",
            "Spam false [4,5]"
        ]
    );
    project.run("triage approve 1");
    project.refuses("triage approve 4", "is noise, which never advances");
}

#[test]
fn issues_are_grouped_by_their_titles_and_none_is_praise() {
    let form = "Server version: 18. Web server: nginx. Database: MariaDB. Browser: Firefox.\n";
    let body = form.repeat(5) + "Also, does the desktop client crash as well?";
    let issue = |title| json!({ "number": 1, "title": title, "body": body });
    let issues = json!([
        issue("Thumbnails are wrong"),
        issue("Wrong thumbnails in the gallery"),
        issue("Search is slow"),
        { "number": 4, "title": "Tablet layout", "body": "Great app, thank you very much!" },
    ]);
    let project = Project::new();
    project.write("issues.json", issues.to_string());
    project.run("triage start issues.json --text-column body");
    assert_eq!(
        project.themes("category severity items"),
        [
            "Bug Important [1,2]",
            "Performance Important [3]",
            "Other Minor [4]"
        ]
    );
    assert_eq!(project.show()["themes"][2]["title"], "Tablet layout");
}
