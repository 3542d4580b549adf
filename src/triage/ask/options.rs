//! Asking for a theme's three options.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::json;

use super::question::{Faults, Question};
use super::quotes::{is_quoted, quotations, sentences};
use super::sections::{fenced, file_sections, section, theme_sections};
use crate::model::{RelPath, parse_word};
use crate::triage::feedback::CustomerFeedback;
use crate::triage::options::{FileAction, Letter, Options, Plan, PlannedChange};
use crate::triage::scan::{Looks, Source, ThemeScan};
use crate::triage::terms::one_line;
use crate::triage::theme::Theme;
use crate::triage::tree::{Tree, is_reserved};

/// How many complaints the prompt quotes.
const COMPLAINTS: usize = 100;

pub struct Proposal<'a> {
    pub feedback: &'a CustomerFeedback,
    pub theme: &'a Theme,
    pub scan: ThemeScan,
    pub sources: Vec<Source>,
    pub looks: &'a Looks,
    pub examples: Vec<String>,
    pub tree: Tree<'a>,
}

#[derive(Deserialize)]
pub struct AnsweredOption {
    option: String,
    changes: Vec<AnsweredChange>,
    reason: String,
}

#[derive(Clone, Deserialize)]
struct AnsweredChange {
    path: String,
    kind: String,
    to: Option<String>,
}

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
            + &theme_sections(self.theme, self.feedback, COMPLAINTS)
            + &section("Files read", facts)
            + &section(
                "Files left out, which cannot be changed",
                self.scan.left_out.iter().map(|path| json!(path)),
            )
            + &file_sections(&self.sources)
    }

    fn looks(&self) -> Option<&Looks> {
        Some(self.looks)
    }

    fn check(&self, mut answer: Vec<AnsweredOption>, faults: &mut Faults) -> Option<Self::Checked> {
        for answered in &mut answer {
            answered.option = letter(&answered.option);
        }
        answer.sort_by(|a, b| a.option.cmp(&b.option));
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
        let mut plan = Plan {
            changes: Vec::new(),
            reason: one_line(&answered.reason),
        };
        let changes = answered.changes.iter();
        for change in changes.flat_map(AnsweredChange::split_extract) {
            if let Some(change) = faults.ok_or_add(self.change(&change).with_context(option)) {
                add_change(&mut plan.changes, change);
            }
        }
        if answered.changes.is_empty() {
            faults.add(format_args!("{} changes no file", option()));
        }
        let mut seen = BTreeSet::new();
        for path in plan.paths().filter(|&path| !seen.insert(path)) {
            faults.add(format_args!("{} lists {path} twice", option()));
        }
        faults.ok_or_add(self.check_reason(&plan.reason).with_context(option));
        plan
    }

    fn change(&self, answered: &AnsweredChange) -> Result<PlannedChange> {
        let kind = answered.kind()?;
        let (path, exists) = self.writable_path(&answered.path)?;
        match kind {
            FileAction::Add => ensure!(!exists, "{path} cannot be added: it exists"),
            _ if exists => ensure!(
                self.scan.file(&path).is_some(),
                "{path} was not read, so it cannot be changed"
            ),
            FileAction::Extract => {}
            _ => bail!("there is no file {path} to {kind}"),
        }
        let to = match (kind, answered.destination()) {
            (FileAction::Move, Some(to)) => {
                let (to, exists) = self.writable_path(to)?;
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
    fn writable_path(&self, path: &str) -> Result<(RelPath, bool)> {
        ensure!(
            !path.contains(char::is_control),
            "the path {path:?} has a control character"
        );
        let path = RelPath::new(path)?;
        ensure!(!is_reserved(&path), "{path} belongs to review-summary");
        let exists = self.tree.metadata(&path)?.is_some();
        Ok((path, exists))
    }

    fn check_reason(&self, reason: &str) -> Result<()> {
        let mut quotes_a_customer = false;
        for quote in quotations(reason) {
            let items = &self.feedback.items;
            if items.iter().any(|item| is_quoted(quote, &item.text)) {
                quotes_a_customer = true;
            } else {
                // A label or a name from the code may be in quotes too.
                let is_from_code = self.sources.iter().any(|it| it.text.contains(quote));
                ensure!(is_from_code, "{quote:?} is not in the feedback");
            }
        }
        ensure!(
            quotes_a_customer,
            "the reason quotes no customer in double quotes"
        );
        let count = sentences(reason);
        ensure!(count == 2, "the reason must be two sentences, not {count}");
        Ok(())
    }
}

impl AnsweredChange {
    fn kind(&self) -> Result<FileAction> {
        match self.kind.trim().to_lowercase().as_str() {
            "create" | "new" => Ok(FileAction::Add),
            "change" | "edit" | "update" => Ok(FileAction::Modify),
            "remove" => Ok(FileAction::Delete),
            "rename" => Ok(FileAction::Move),
            _ => parse_word("kind of change", &self.kind),
        }
    }

    fn destination(&self) -> Option<&str> {
        let to = self.to.as_deref();
        to.filter(|to| !to.trim().is_empty() && *to != self.path)
    }

    /// An extract with a destination is two changes: one for each file.
    fn split_extract(&self) -> Vec<AnsweredChange> {
        let (Ok(FileAction::Extract), Some(to)) = (self.kind(), self.destination()) else {
            return vec![self.clone()];
        };
        let extract = |path: &str| AnsweredChange {
            path: path.to_owned(),
            kind: self.kind.clone(),
            to: None,
        };
        vec![extract(&self.path), extract(to)]
    }
}

/// An extract only says that a file is written, so an add or a modify of the same file replaces it.
fn add_change(changes: &mut Vec<PlannedChange>, new: PlannedChange) {
    use FileAction::{Add, Extract, Modify};
    let same_file = changes.iter_mut().find(|known| known.path == new.path);
    match same_file.map(|known| (known.kind, new.kind, known)) {
        Some((Add | Modify | Extract, Extract, _)) => {}
        Some((Extract, Add | Modify, known)) => *known = new,
        _ => changes.push(new),
    }
}

/// `b`, `B.` and `Option B: refactor` are all `B`.
fn letter(option: &str) -> String {
    let option = option.to_uppercase();
    let mut words = option.split(|c: char| !c.is_alphanumeric());
    let first = words.find(|word| !word.is_empty() && *word != "OPTION");
    first.unwrap_or_default().to_owned()
}
