//! The stops of `verify`. Its window is tested in `neovim/`.

use std::collections::HashSet;

use fastrand::Rng;
use review_summary::model::Kind;
use review_summary::verify::pass::Pass;
use review_summary::verify::show::{ShowAnswer, ShowChanges, ShownStop};
use review_summary::verify::walk::{Stop, StopKind, Verify};

use crate::harness::*;

fn listed(repo: &Sandbox) -> Vec<Stop> {
    repo.request(Verify::default()).stops
}

/// Each stop, as its title or its place.
fn stops(repo: &Sandbox) -> Vec<String> {
    let name = |stop: Stop| match (stop.title, stop.line) {
        (Some(title), _) => title,
        (None, Some(line)) => format!("{}:{line}", stop.paths[0]),
        (None, None) => stop.paths[0].to_string(),
    };
    listed(repo).into_iter().map(name).collect()
}

fn kinds(repo: &Sandbox) -> Vec<StopKind> {
    listed(repo).iter().map(|stop| stop.kind).collect()
}

fn show(repo: &Sandbox, stop: &Stop) -> ShownStop {
    let Some(comment) = stop.comment.as_ref().map(|it| &it.comment) else {
        let (paths, digests) = (stop.paths.clone(), stop.digests.clone());
        return repo.request(ShowChanges { paths, digests });
    };
    let (id, kind) = (comment.id.clone(), comment.kind);
    let path = comment.path.as_ref().map_or("", |path| path.as_str());
    repo.request_in(path, ShowAnswer { id, kind })
}

/// Passes the first stop, with the changes that it shows. An answer is resolved.
fn pass_first(repo: &Sandbox) {
    let stop = listed(repo).remove(0);
    let mut digests = show(repo, &stop).digests;
    digests.extend(stop.own_digest);
    let comment = stop.comment.map(|it| it.comment);
    let id = comment.as_ref().map(|it| it.id.clone());
    repo.request(Pass { id, digests });
    if let Some(comment) = comment
        && comment.kind == Kind::Annotation
        && stop.kind != StopKind::Ignored
    {
        repo.run(&format!("resolve {}", comment.id));
    }
}

/// Functions of four lines and a gap, no two lines alike.
fn functions(file: &str, count: usize) -> String {
    let function = |n| {
        format!("def {file}{n}():\n    {file}{n}_a()\n    {file}{n}_b()\n    {file}{n}_c()\n\n")
    };
    (1..=count).map(function).collect()
}

#[test]
fn answers_come_first_by_how_doubtful_they_are_and_then_the_other_changes() {
    let repo = Sandbox::repo(&[("a.py", &functions("f", 6)), ("image", "\0one")]);
    let annotate = |line, text| repo.run(&format!("annotate a.py:{line} -m {text}"));
    let ids = [
        annotate(2, "true"),
        annotate(7, "elsewhere"),
        annotate(12, "false"),
    ];
    let question = annotate(13, "question");
    let unanswered = annotate(14, "unanswered");
    repo.run("submit --verdict revise");
    repo.replace("a.py", "f1_a()", "f1_a(fixed)");
    repo.replace("a.py", "f4_b()", "f4_b(pointed)");
    repo.replace("a.py", "    f6_b()\n", "");
    repo.write("image", "\0two");
    for (id, more) in ids.iter().zip(["", "--changed a.py:18", ""]) {
        repo.run(&format!(
            "reply {id} -m done --addressed --author bo {more}"
        ));
    }
    repo.run(&format!("reply {question} -m why --author bo"));
    repo.run(&format!("reply {unanswered} -m 'and this'"));
    let expected = [
        "false",
        "unanswered",
        "elsewhere",
        "true",
        "question",
        "a.py:28",
        "image",
    ];
    for passed in 0..expected.len() {
        assert_eq!(stops(&repo), expected[passed..]);
        pass_first(&repo);
    }
    assert_eq!(stops(&repo), [""; 0]);
    assert_eq!(
        repo.json("diff --since read")["files"],
        serde_json::json!([])
    );
}

#[test]
fn passing_marks_only_the_lines_that_were_shown_and_none_that_changed_since() {
    let repo = Sandbox::repo(&[]);
    repo.write("a.py", functions("f", 3));
    repo.run("submit --verdict revise");
    repo.replace("a.py", "f1_a()", "f1_a(shown)");
    repo.replace("a.py", "f3_a()", "f3_a(shown)");
    let digests = listed(&repo).remove(0).digests;
    repo.replace("a.py", "f3_a(shown)", "f3_a(sneaked)");
    repo.request(Pass { id: None, digests });
    assert_eq!(stops(&repo), ["a.py:12"]);
    let unread = repo.diff_lines("--since read");
    assert_eq!(unread.len(), 15 - 1);
    assert!(!unread.concat().contains("shown"));
}

#[test]
fn a_marker_that_went_with_its_section_or_was_resolved_by_typing_gets_a_stop() {
    let repo = Sandbox::repo(&[]);
    let risks = "## Risks\nData may be lost.\n<!-- REVIEW: section -->\n";
    repo.write(
        "plan.md",
        format!("## Goal\nShip.\n<!-- REVIEW(@ada): typed -->\n{risks}"),
    );
    repo.write("old.md", "Gone soon.\n<!-- REVIEW: file -->\n");
    repo.run("submit --verdict revise");
    repo.replace("plan.md", risks, "");
    repo.replace("plan.md", "(@ada)", "(@ada, resolved)");
    std::fs::remove_file(repo.root.join("old.md")).unwrap();
    assert_eq!(stops(&repo)[..3], ["typed", "file", "section"]);
    while !stops(&repo).is_empty() {
        pass_first(&repo);
    }
    assert_eq!(repo.listed("text"), ["typed"]);
}

#[test]
fn other_answers_come_by_severity_and_one_on_the_review_after_all_that_it_could_be_about() {
    let repo = Sandbox::repo(&[("a.py", &functions("f", 4))]);
    let ids = [
        repo.run("annotate -m overall --severity critical"),
        repo.run("annotate a.py:2 -m info --severity info"),
        repo.run("annotate a.py:7 -m critical --severity critical"),
    ];
    repo.run("annotate a.py:12 -m silent --severity major");
    repo.run("submit --verdict revise");
    for number in 1..=4 {
        let call = format!("f{number}_a(");
        repo.replace("a.py", &call, &format!("{call}{}", "x".repeat(number)));
    }
    for id in ids {
        repo.run(&format!("reply {id} -m done --addressed --author bo"));
    }
    let expected = ["critical", "silent", "info", "a.py:17", "overall"];
    assert_eq!(stops(&repo), expected);
    (0..4).for_each(|_| pass_first(&repo));
    assert!(show(&repo, &listed(&repo)[0]).files.is_empty());
}

#[test]
fn ignored_comments_go_among_the_answers_by_severity() {
    let repo = Sandbox::repo(&[("a.py", &functions("f", 3))]);
    let comment = |line: u32, severity: &str| {
        repo.run(&format!(
            "annotate a.py:{line} --severity {severity} -m {severity}"
        ))
    };
    comment(2, "info");
    let fixed = comment(7, "major");
    comment(12, "critical");
    repo.run("submit --verdict revise");
    repo.replace("a.py", "f2_a", "fixed");
    repo.run(&format!("reply {fixed} -m done --addressed --author bo"));
    assert_eq!(stops(&repo), ["critical", "major", "info"]);
    assert_eq!(kinds(&repo)[..2], [StopKind::Ignored, StopKind::Answer]);
}

#[test]
fn a_comment_is_ignored_only_in_a_round_in_which_the_agent_worked_and_said_nothing_of_it() {
    let repo = Sandbox::repo(&[("a.py", &functions("f", 4))]);
    let [claimed, asked] = [2, 7].map(|line| repo.run(&format!("annotate a.py:{line} -m {line}")));
    repo.run("annotate a.py:12 -m secret --private");
    repo.run("submit --verdict revise");
    assert_eq!(kinds(&repo), []);

    repo.run(&format!("reply {claimed} -m done --addressed --author bo"));
    assert_eq!(kinds(&repo), [StopKind::Flagged, StopKind::Ignored]);
    repo.run(&format!("reopen {claimed} -m no"));
    repo.run(&format!("reply {asked} -m why --author bo"));
    repo.run(&format!("reply {asked} -m because"));
    repo.run("annotate a.py:17 -m 17");
    assert_eq!(kinds(&repo), []);

    repo.run("submit --verdict revise");
    repo.write("b.py", "unasked()\n");
    assert_eq!(stops(&repo), ["2", "7", "17", "b.py:1"]);
    pass_first(&repo);
    assert_eq!(stops(&repo), ["7", "17", "b.py:1"]);
}

#[test]
fn an_alert_has_a_stop_although_an_answer_shows_its_hunk_and_does_not_pass_a_tall_hunk() {
    let test = "def test_limit():\n    assert limit() == 3\n";
    let repo = Sandbox::repo(&[("test_a.py", test)]);
    let id = repo.run("annotate test_a.py:2 -m fix");
    repo.run("submit --verdict revise");
    repo.write("test_a.py", format!("@pytest.mark.skip\n{test}"));
    repo.write("b.py", functions("f", 4) + "risky()  # noqa\n");
    repo.run(&format!("reply {id} -m done --addressed --author bo"));
    use StopKind::*;
    let expected = [Alert, Alert, Answer, Changes];
    for passed in 0..=expected.len() {
        assert_eq!(kinds(&repo), expected[passed..]);
        if passed < expected.len() {
            pass_first(&repo);
        }
    }
}

/// The lines that a stop asks the reviewer to look at, each led by its sign.
fn unread_lines(repo: &Sandbox, stop: &ShownStop) -> Vec<String> {
    let mut lines = Vec::new();
    for file in &stop.files {
        let view = &serde_json::to_value(file).unwrap()["view"];
        let rows = |key: &str| {
            let numbers = view[key].as_array().unwrap().iter();
            Vec::from_iter(numbers.map(|line| line.as_u64().unwrap() as usize - 1))
        };
        let new = repo.read(view["path"].as_str().unwrap());
        for row in rows("old_unread") {
            lines.push(format!("-{}", view["old_lines"][row].as_str().unwrap()));
        }
        for row in rows("new_unread") {
            lines.push(format!("+{}", new.lines().nth(row).unwrap()));
        }
    }
    lines
}

#[test]
fn every_line_changed_since_the_round_appears_in_a_stop() {
    const FILES: [&str; 3] = ["a", "b", "c"];
    for seed in 0..25 {
        let mut random = Rng::with_seed(seed);
        let repo = Sandbox::repo(&[("a.py", &functions("a", 5)), ("b.py", &functions("b", 5))]);
        repo.write("c.py", functions("c", 5));
        let mut edits = 0;
        let mut edit = |random: &mut Rng| {
            let path = format!("{}.py", FILES[random.usize(..3)]);
            let mut lines: Vec<_> = repo.read(&path).lines().map(String::from).collect();
            let start = random.usize(..lines.len());
            let end = lines.len().min(start + random.usize(..3));
            let added = (0..random.usize(..3)).map(|_| {
                edits += 1;
                format!("    edit_{edits}()")
            });
            lines.splice(start..end, Vec::from_iter(added));
            repo.write(&path, lines.join("\n") + "\n");
        };
        // Comments are made between edits, so their evidence starts at other times than the round.
        let comment = |random: &mut Rng| {
            let path = format!("{}.py", FILES[random.usize(..3)]);
            let line = random.usize(1..repo.read(&path).lines().count());
            let place = match random.u8(..10) {
                0 => String::new(),
                1 => path,
                _ => format!("{path}:{line}-{}", line + random.usize(..2)),
            };
            repo.run(&format!("annotate {place} -m note"))
        };
        let mut ids = Vec::new();
        for step in 0..8 {
            if step == 5 {
                repo.run("submit --verdict revise");
            }
            ids.push(comment(&mut random));
            let edits_after_it = if step < 5 { 1 } else { 4 };
            for _ in 0..edits_after_it {
                edit(&mut random);
            }
        }
        for id in &ids {
            let how = [
                "--addressed",
                "--addressed --changed a.py:3",
                "--author bo",
                "",
            ];
            repo.run(&format!("reply {id} -m done {}", how[random.usize(..4)]));
        }

        let mut shown = HashSet::new();
        for stop in listed(&repo) {
            shown.extend(unread_lines(&repo, &show(&repo, &stop)));
        }
        let expected = repo.diff_lines("--since round");
        assert!(!expected.is_empty());
        for line in expected {
            assert!(shown.contains(&line), "seed {seed}: {line:?} is in no stop");
        }
    }
}
