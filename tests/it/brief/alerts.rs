//! The cases of `alerts.txt`.

use crate::harness::*;

#[test]
fn each_case_has_its_alerts_and_no_others() {
    let mut failures = Vec::new();
    for case in include_str!("alerts.txt").split("\n=== ").skip(1) {
        let (title, case) = case.split_once('\n').unwrap();
        let (files, expected) = case.split_once("--- alerts").unwrap();
        let found = alerts(files).join("\n");
        if found != expected.trim() {
            failures.push(format!("{title}:\n{found}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

/// Each file is a path, and then its lines as in a patch.
fn alerts(files: &str) -> Vec<String> {
    let mut sides = [Vec::new(), Vec::new()];
    for file in format!("\n{files}").split("\n--- ").skip(1) {
        let (path, patch) = file.split_once('\n').unwrap();
        for (side, other_sign) in sides.iter_mut().zip(['+', '-']) {
            let lines = patch.lines().filter(|line| !line.starts_with(other_sign));
            let text: String = lines
                .flat_map(|it| [it.get(1..).unwrap_or(""), "\n"])
                .collect();
            side.push((path.to_owned(), text.replace("<ZWSP>", "\u{200b}")));
        }
    }
    let repo = Sandbox::folder();
    repo.git("init -q");
    for (index, side) in sides.iter().enumerate() {
        for (path, text) in side {
            match text.is_empty() {
                true => _ = std::fs::remove_file(repo.root.join(path)),
                false => repo.write(path, text),
            }
        }
        if index == 0 {
            repo.commit();
        }
    }
    pick(&repo.json("brief")["alerts"], "kind path line text")
}
