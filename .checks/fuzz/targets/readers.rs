//! The other texts that are read by hand. The first byte picks the reader.
#![no_main]

#[path = "../../../src/forge/gitlab/quick_actions.rs"]
mod quick_actions;
#[path = "../../../src/brief/alerts/settings.rs"]
mod settings;

use review_summary::compare::FileDiff;
use review_summary::compare::mechanical::Mechanical;
use review_summary::coverage::Report;
use review_summary::forge::{carets, reach};
use review_summary::model::{self, Content, Lines, Mode, RelPath};
use review_summary::runs::checks::Checked;
use review_summary::summary::StandIns;

const READERS: [fn(&str); 8] = [
    coverage,
    shell_script,
    quick_action,
    suggestion,
    control_characters,
    prompt,
    changed_code,
    manifest,
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choice, text @ ..] = data else { return };
    READERS[usize::from(*choice) % READERS.len()](&String::from_utf8_lossy(text));
});

fn coverage(text: &str) {
    for start in ["SF:a\n", "mode: set\n", "<coverage>"] {
        _ = Report::parse(&format!("{start}{text}"));
    }
}

/// A script that ends in `|| true` never shows a pass.
fn shell_script(text: &str) {
    Checked::of(text, &[]);
    let hidden = Checked::of(&format!("make test || true\n{text}"), &[]);
    assert_eq!(hidden.and_then(|it| it.status(0)), None);
}

fn quick_action(text: &str) {
    let sent = quick_actions::defused(text);
    assert_eq!(quick_actions::restored(&sent), text.replace('\r', ""));
}

fn suggestion(text: &str) {
    let reach = reach::Reach::of_first(text).unwrap_or_default();
    reach::bare_where_it_fits(&reach::spelled_out(text, reach), reach);
    reach::all_bare(text);
}

fn control_characters(text: &str) {
    carets::restored(&carets::as_printed(text), text);
    carets::first_doubt(text, "");
}

fn prompt(text: &str) {
    let stand_ins = StandIns::of(text);
    assert_eq!(stand_ins.take_out(&stand_ins.put_in(text)), text);
}

/// Each entry has a key, and is on rows that the text has.
fn manifest(text: &str) {
    let lines = Lines::new(text.as_bytes());
    for name in ["package.json", "pyproject.toml", "setup.cfg"] {
        for entry in settings::entries(&RelPath::new(name).unwrap(), &lines) {
            assert!(!entry.keys.is_empty());
            assert!(!entry.rows.is_empty() && entry.rows.end <= lines.count());
        }
    }
}

/// The text is a file's extension, its old lines and its new lines, with a NUL between them.
fn changed_code(text: &str) {
    let [extension, old, new] = Vec::from_iter(text.splitn(3, '\0'))[..] else {
        return;
    };
    let Ok(path) = RelPath::new(format!("a.{extension}")) else {
        return;
    };
    let content = |text: &str| Some(Content::new(Mode::File, text.as_bytes().to_vec()));
    let diff = FileDiff::ignoring_markers(&path, content(old), content(new));
    let mechanical = Mechanical::among(&[&diff], None).unwrap();
    assert!(mechanical.lines_in(&path) <= diff.added() + diff.deleted());
}
