//! The stops of `verify`. Its window is tested in `neovim/`.

use std::collections::HashSet;

use fastrand::Rng;
use review_summary::compare::Sign;
use review_summary::evidence::show::{Show, ShowInEditor};
use review_summary::model::Kind;
use review_summary::summary::Excerpt;
use review_summary::verify::pass::Pass;
use review_summary::verify::stops::{ShowChange, Verify};

use crate::harness::*;

/// Each stop, as its comment's text or its place.
fn stops(repo: &Sandbox) -> Vec<String> {
    let stops = repo.request(Verify {});
    let changes = stops
        .changes
        .iter()
        .map(|it| format!("{}:{}", it.path, it.line));
    stops
        .answers
        .into_iter()
        .map(|it| it.comment.text)
        .chain(changes)
        .collect()
}

/// Passes the first stop, with the changes that it shows.
fn pass_first(repo: &Sandbox) {
    let stops = repo.request(Verify {});
    let Some(answer) = stops.answers.first().map(|it| &it.comment) else {
        let digests = vec![stops.changes[0].digest.clone()];
        return repo.request(Pass { id: None, digests });
    };
    let (id, kind) = (answer.id.clone(), answer.kind);
    let path = answer.path.as_ref().map_or("", |path| path.as_str());
    let digests = repo.request_in(path, ShowInEditor { id, kind }).digests;
    let id = Some(answer.id.clone());
    repo.request(Pass { id, digests });
    if kind == Kind::Annotation {
        repo.run(&format!("resolve {}", answer.id));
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
        "elsewhere",
        "true",
        "question",
        "a.py:28",
        "image:1",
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
    let shown = repo.request(Verify {}).changes;
    repo.replace("a.py", "f3_a(shown)", "f3_a(sneaked)");
    let digests: Vec<_> = shown.into_iter().map(|stop| stop.digest).collect();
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

        let stops = repo.request(Verify {});
        let mut excerpts: Vec<Excerpt> = Vec::new();
        for answer in &stops.answers {
            excerpts.extend(
                repo.request(Show {
                    id: answer.comment.id.clone(),
                })
                .excerpts,
            );
        }
        for stop in &stops.changes {
            excerpts.push(repo.request(ShowChange {
                path: stop.path.clone(),
                digest: stop.digest.clone(),
            }));
        }
        let lines = excerpts.iter().flat_map(|it| it.passages.iter().flatten());
        let changed = lines.filter(|line| line.sign != Sign::Same);
        let shown: HashSet<_> = changed
            .map(|it| format!("{}{}", it.sign.symbol(), it.text))
            .collect();
        let expected = repo.diff_lines("--since round");
        assert!(!expected.is_empty());
        for line in expected {
            assert!(shown.contains(&line), "seed {seed}: {line:?} is in no stop");
        }
    }
}
