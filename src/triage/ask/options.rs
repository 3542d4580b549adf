//! Asking for a theme's three options.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use serde::Deserialize;
use serde_json::json;

use super::question::{Faults, Question};
use super::sections::{fenced, file_sections, is_quoted, section, theme_sections};
use crate::model::{RelPath, parse_word};
use crate::triage::feedback::CustomerFeedback;
use crate::triage::options::{FileAction, Letter, Options, Plan, PlannedChange};
use crate::triage::scan::{FileTexts, ThemeScan};
use crate::triage::terms::one_line;
use crate::triage::theme::Theme;
use crate::triage::tree::{Tree, is_reserved};

pub struct Proposal<'a> {
    pub feedback: &'a CustomerFeedback,
    pub theme: &'a Theme,
    pub scan: ThemeScan,
    pub sources: FileTexts,
    pub examples: Vec<String>,
    pub tree: Tree<'a>,
}

#[derive(Deserialize)]
pub struct AnsweredOption {
    option: String,
    changes: Vec<AnsweredChange>,
    reason: String,
}

#[derive(Deserialize)]
struct AnsweredChange {
    path: String,
    kind: String,
    to: Option<String>,
}

/// A code span, which may hold anything, or a quotation, whose words are captured.
static QUOTE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"`[^`]*`|["“]([^"“”]*)["”]"#).unwrap());

impl Question for Proposal<'_> {
    const KEY: &'static str = "options";
    const TASK: &'static str = include_str!("options.md");
    type Element = AnsweredOption;
    /// With the scan that the options were made from.
    type Checked = (ThemeScan, Options);

    fn material(&self) -> String {
        let example = |text: &String| {
            format!(
                "\n## An example that the developer approved before\n\n{}",
                fenced(text)
            )
        };
        let facts = self.scan.read.iter().map(|file| {
            let matters = file.reason.as_deref().unwrap_or("probably not");
            json!({
                "path": file.path, "matters": matters,
                "coverage": file.coverage, "shared": file.shared,
            })
        });
        self.examples.iter().map(example).collect::<String>()
            + &theme_sections(self.theme, self.feedback)
            + &section("Files read", facts)
            + &section(
                "Files left out, which cannot be changed",
                self.scan.left_out.iter().map(|path| json!(path)),
            )
            + &file_sections(&self.sources)
    }

    fn check(&self, mut answer: Vec<AnsweredOption>, faults: &mut Faults) -> Option<Self::Checked> {
        answer.sort_by_key(|option| option.option.to_uppercase());
        let letters: Vec<_> = answer
            .iter()
            .map(|option| option.option.parse().ok())
            .collect();
        if letters != [Letter::A, Letter::B, Letter::C].map(Some) {
            let given: Vec<_> = answer.iter().map(|option| &option.option).collect();
            faults.add(format_args!(
                "there must be exactly three options, A, B and C, not {given:?}"
            ));
        }
        let plans: Vec<_> = answer
            .iter()
            .map(|option| self.plan(option, faults))
            .collect();
        Some((self.scan.clone(), Options(plans.try_into().ok()?)))
    }
}

impl Proposal<'_> {
    fn plan(&self, answered: &AnsweredOption, faults: &mut Faults) -> Plan {
        let option = || format!("option {}", answered.option);
        let changes = answered
            .changes
            .iter()
            .filter_map(|change| faults.unless_ok(self.change(change).with_context(option)));
        let plan = Plan {
            changes: changes.collect(),
            reason: one_line(&answered.reason),
        };
        if answered.changes.is_empty() {
            faults.add(format_args!("{} changes no file", option()));
        }
        let mut seen = BTreeSet::new();
        for path in plan.paths().filter(|&path| !seen.insert(path)) {
            faults.add(format_args!("{} lists {path} twice", option()));
        }
        faults.unless_ok(self.reason(&plan.reason).with_context(option));
        plan
    }

    fn change(&self, answered: &AnsweredChange) -> Result<PlannedChange> {
        let kind = parse_word("kind of change", &answered.kind)?;
        let (path, exists) = self.place(&answered.path)?;
        match kind {
            FileAction::Add => ensure!(!exists, "{path} cannot be added: it exists"),
            _ if exists => ensure!(
                self.scan.file(&path).is_some(),
                "{path} was not read, so it cannot be changed"
            ),
            FileAction::Extract => {}
            _ => bail!("there is no file {path} to {kind}"),
        }
        let to = match (kind, answered.to.as_deref().filter(|to| !to.is_empty())) {
            (FileAction::Move, Some(to)) => {
                let (to, exists) = self.place(to)?;
                ensure!(!exists, "{path} cannot move to {to}: it exists");
                Some(to)
            }
            (FileAction::Move, None) => bail!("the move of {path} needs a \"to\""),
            (_, Some(to)) => bail!("only a move has a \"to\"; list {to} as a change of its own"),
            (_, None) => None,
        };
        Ok(PlannedChange { path, kind, to })
    }

    /// A path that may be written, and whether something is there.
    fn place(&self, path: &str) -> Result<(RelPath, bool)> {
        ensure!(
            !path.contains(char::is_control),
            "the path {path:?} has a control character"
        );
        let path = RelPath::new(path)?;
        ensure!(!is_reserved(&path), "{path} belongs to review-summary");
        let exists = self.tree.metadata(&path)?.is_some();
        Ok((path, exists))
    }

    fn reason(&self, reason: &str) -> Result<()> {
        let quotes: Vec<_> = QUOTE
            .captures_iter(reason)
            .filter_map(|found| Some(found.get(1)?.as_str()))
            .collect();
        ensure!(
            !quotes.is_empty(),
            "the reason quotes no customer in double quotes"
        );
        for quote in quotes {
            ensure!(
                self.feedback
                    .items
                    .iter()
                    .any(|item| is_quoted(quote, &item.text)),
                "{quote:?} is not in the feedback"
            );
        }
        let count = sentences(reason);
        ensure!(count == 2, "the reason must be two sentences, not {count}");
        Ok(())
    }
}

/// A reason with the customers' own words taken out, since they may name anyone.
pub fn without_quotes(reason: &str) -> String {
    QUOTE
        .replace_all(reason, |found: &regex::Captures| {
            found.get(1).map_or(&found[0], |_| "\"…\"").to_owned()
        })
        .into()
}

/// Counts sentences. A full stop inside a quotation or code ends none, unless it closes the
/// quotation and a capital follows.
fn sentences(text: &str) -> usize {
    static END: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"[.!?]\)? \S|[.!?]" [\p{Lu}`"]"#).unwrap());
    static SHORTENED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\b(?:e\.g|i\.e|etc|vs)\.|\.\.\.").unwrap());
    let masked = QUOTE.replace_all(text, |found: &regex::Captures| match found.get(1) {
        Some(quote) if quote.as_str().ends_with(['.', '!', '?']) => "\"q.\"",
        Some(_) => "\"q\"",
        None => "`c`",
    });
    END.find_iter(&SHORTENED.replace_all(&masked, "x")).count() + 1
}

#[cfg(test)]
mod tests {
    #[test]
    fn sentences_are_counted_as_a_reader_would() {
        for (text, expected) in [
            ("Fix export.py in v1.2, e.g. its loop", 1),
            (
                r#"One says "It broke. Why?" and leaves. cart.py is at fault."#,
                2,
            ),
            ("One says “It broke.” `a. B` is at fault!", 2),
            ("One. Two? Three.", 3),
        ] {
            assert_eq!(super::sentences(text), expected, "{text}");
        }
    }
}
