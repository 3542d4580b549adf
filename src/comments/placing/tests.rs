//! Placing, on files that exist only here.

use std::time::SystemTime;

use super::*;
use crate::model::{ContentHash, LineRange, RelPath};

const BLOCK: &str = "\
fn retry(limit: u32) -> Outcome {
    let attempts = count_attempts(limit);
    give_up_after(attempts)
}
";

/// Feedback was given on `a.rs`, which then held `BLOCK`.
struct Fake<'a> {
    in_last_round: &'a [(&'a str, &'a str)],
    now: &'a [(&'a str, &'a str)],
}

fn text_in(files: &[(&str, &str)], path: &RelPath) -> Result<Text, NoText> {
    let found = files.iter().find(|(name, _)| *name == path.as_str());
    let (_, text) = found.ok_or(NoText::Missing)?;
    Ok(text.as_bytes().to_vec().into())
}

impl Files for Fake<'_> {
    fn stored(&self, _: &ContentHash) -> Result<Text> {
        Ok(BLOCK.as_bytes().to_vec().into())
    }

    fn texts(&self, _: Side, paths: &[&RelPath]) -> Vec<Result<Text, NoText>> {
        paths.iter().map(|path| text_in(self.now, path)).collect()
    }

    fn texts_in_round(&self, _: u32, paths: &[&RelPath]) -> Vec<Text> {
        let text = |path: &&RelPath| text_in(self.in_last_round, path).unwrap_or_default();
        paths.iter().map(text).collect()
    }

    fn exists(&self, path: &RelPath) -> bool {
        text_in(self.now, path).is_ok()
    }

    fn known_new_names(&self, gone: &[&RelPath]) -> Vec<Option<RelPath>> {
        vec![None; gone.len()]
    }

    fn candidates(&self, _: &[&RelPath], _: Wanted) -> Vec<Candidate> {
        let candidate = |(path, text): &(&str, &str)| Candidate {
            path: RelPath::new(path).unwrap(),
            text: text.as_bytes().to_vec().into(),
            touched_at: Some(SystemTime::now()),
        };
        self.now.iter().map(candidate).collect()
    }
}

/// Where feedback on line 2 is.
#[track_caller]
fn check(in_last_round: &[(&str, &str)], now: &[(&str, &str)], expected: &str) {
    let anchor = Anchor {
        path: Some(RelPath::new("a.rs").unwrap()),
        side: Side::New,
        blob: Some(ContentHash::of(BLOCK.as_bytes())),
        range: Some("2".parse::<LineRange>().unwrap()),
        charset: Default::default(),
        round: 1,
        created_at: "2020-01-01T00:00:00Z".into(),
    };
    let placed = place(&Fake { in_last_round, now }, &[&anchor])
        .unwrap()
        .remove(0);
    let (path, range, code) = (placed.path, placed.range, placed.code);
    let found = format!("{}:{} {}", path.unwrap(), range.unwrap(), code.unwrap());
    assert_eq!(found, expected);
}

#[test]
fn it_follows_lines_within_their_file() {
    let shifted = format!("use std::io;\n{BLOCK}");
    check(&[], &[("a.rs", &shifted)], "a.rs:3 unchanged");
    let edited = BLOCK.replace("attempts(limit)", "attempts(limit, now)");
    check(&[], &[("a.rs", &edited)], "a.rs:2 edited");
}

#[test]
fn it_follows_a_renamed_file() {
    check(&[], &[("b.rs", BLOCK)], "b.rs:2 unchanged");
}

#[test]
fn it_follows_lines_into_a_file_where_they_are_new() {
    let now = [("a.rs", "mod b;\n"), ("b.rs", BLOCK)];
    check(&[], &now, "b.rs:2 unchanged");
    check(&[("b.rs", BLOCK)], &now, "a.rs:1 deleted");
}

#[test]
fn lines_of_a_deleted_file_keep_their_place() {
    check(&[], &[], "a.rs:2 deleted");
}
