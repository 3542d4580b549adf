//! Claims whose evidence is too little, and the evidence for a move.

use expect_test::expect;

use crate::harness::*;
use crate::mechanical::VALID;

const CODE: &str = "\
def load(path):
    # Paths come from the user.
    text = read(path, 'utf-8')
    return parse(text)
";

/// A comment of `category` on `line`, then an edit, and a claim. It gives the comment's id.
fn claimed(line: usize, category: &str, edit: (&str, &str)) -> (Sandbox, String) {
    let repo = Sandbox::repo(&[("a.py", CODE)]);
    repo.git("switch -qc work");
    let id = repo.run(&format!(
        "annotate a.py:{line} -m wrong --category {category}"
    ));
    repo.replace("a.py", edit.0, edit.1);
    claim(&repo, &id);
    (repo, id)
}

fn claim(repo: &Sandbox, id: &str) {
    repo.run(&format!("reply {id} -m done --addressed --author bo"));
}

/// What `list` says of the comment if it is flagged, which `show` must agree with.
#[track_caller]
fn flagged_as(repo: &Sandbox, id: &str) -> Option<String> {
    let flag = &repo.json("list")[0]["flag"];
    assert_eq!(repo.json(&format!("show {id}"))["flag"], *flag);
    let list = repo.run("list");
    let (_, rest) = list.split_once("(addressed, ")?;
    (flag == "unchanged").then(|| rest.split(')').next().unwrap().to_owned())
}

#[test]
fn a_format_or_a_comment_answers_only_what_it_could() {
    let format = (
        "(path, 'utf-8')",
        "(\n        path,\n        \"utf-8\",\n    )",
    );
    let comment = ("'utf-8')", "'utf-8')  # This is safe.\n    # Really.");
    let both = (
        "(path, 'utf-8')",
        "(path,\n        'utf-8')  # This is safe.",
    );
    let reworded = ("the user", "the settings");
    let fix = ("read(path, 'utf-8')", "read('utf-8', path)  # Swapped.");
    let cases = [
        (3, "bug", format, Some("only formatting changed")),
        (3, "suggestion", format, Some("only formatting changed")),
        (3, "style", format, None),
        (3, "nitpick", format, None),
        (3, "security", comment, Some("only comments changed")),
        (3, "performance", both, Some("only comments changed")),
        (3, "bug", reworded, Some("only comments changed")),
        (2, "bug", reworded, None),
        (3, "question", comment, None),
        (3, "bug", fix, None),
    ];
    for (line, category, edit, expected) in cases {
        let (repo, id) = claimed(line, category, edit);
        assert_eq!(
            flagged_as(&repo, &id).as_deref(),
            expected,
            "{category} {edit:?}"
        );
    }
}

#[test]
fn a_second_claim_needs_a_change_since_the_reviewers_reply() {
    let (repo, id) = claimed(3, "bug", ("utf-8", "ascii"));
    repo.run(&format!("reply {id} -m 'one more thing' --author bo"));
    claim(&repo, &id);
    assert_eq!(flagged_as(&repo, &id), None);

    repo.run(&format!("reply {id} -m 'that is not it'"));
    assert_eq!(flagged_as(&repo, &id), None);
    repo.write("unrelated.py", "LIMIT = 1\n");
    claim(&repo, &id);
    let flag = Some("unchanged since the reviewer's reply");
    assert_eq!(flagged_as(&repo, &id).as_deref(), flag);
    repo.run(&format!("reply {id} -m 'still not'"));
    assert_eq!(flagged_as(&repo, &id).as_deref(), flag);

    repo.replace("a.py", "ascii", "latin-1");
    assert_eq!(flagged_as(&repo, &id), None);
}

#[test]
fn so_does_a_second_claim_on_a_marker() {
    let repo = Sandbox::repo(&[("a.py", CODE)]);
    repo.git("switch -qc work");
    repo.replace(
        "a.py",
        "    return",
        "    # REVIEW(@ada): wrong\n    return",
    );
    repo.run("submit --verdict revise");
    let id = repo.listed("id").remove(0);
    repo.replace("a.py", "utf-8", "ascii");
    claim(&repo, &id);
    repo.run(&format!("reply {id} -m 'that is not it'"));
    assert_eq!(flagged_as(&repo, &id), None);
    claim(&repo, &id);
    assert!(flagged_as(&repo, &id).is_some());
}

#[test]
fn the_evidence_for_a_move_starts_with_what_changed_on_the_way() {
    let repo = Sandbox::repo(&[("a.py", &format!("{CODE}\n{VALID}"))]);
    repo.git("switch -qc work");
    let id = repo.run("annotate a.py:6 -m 'move this out'");
    repo.write("a.py", CODE);
    repo.write("valid.py", VALID.replace('$', ""));
    claim(&repo, &id);
    expect![[r#"
        ID  valid.py:1  @ada  Suggestion  Minor  addressed, changed here

        move this out

          ↳ @bo
            done

        valid.py · moved from a.py:6 · changed on the way
              -     pattern = compile('^[a-z]+$')
            2 +     pattern = compile('^[a-z]+')

        a.py · reaches 4 lines beyond the comment
            3       text = read(path, 'utf-8')
            4       return parse(text)
              - 
        ▌     - def is_valid(name):
              -     pattern = compile('^[a-z]+$')
              -     found = pattern.match(name)
              -     return found is not None

        valid.py · new
            1 + def is_valid(name):
            2 +     pattern = compile('^[a-z]+')
            3 +     found = pattern.match(name)
            4 +     return found is not None"#]]
    .assert_eq(&repo.run(&format!("show {id}")).replace(&id, "ID"));
    let shown = repo.json(&format!("show {id}"));
    assert_eq!(pick(&shown["mechanical"], "id kind"), ["m1 move"]);
    assert_eq!(shown["hunks"][0]["mechanical"][1], "m1");
}
