//! What a team keeps from its triages, as plain text to commit: rules for the agent, and options
//! that were approved.
//!
//! In a cloned repository these are a stranger's files. They only ever become quoted text in a
//! prompt.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex::{Captures, Regex};

use super::ask::without_quotes;
use super::feedback::CustomerFeedback;
use super::options::{Letter, Options};
use super::terms::{one_line, stem, words};
use super::theme::Theme;
use super::tree::Tree;
use crate::model::{RelPath, short_id};

pub const RULES: &str = ".review-summary/rules.md";
const APPROVED: &str = ".review-summary/approved";
const MAX_RULES: usize = 32 << 10;
const MAX_EXAMPLE: usize = 8 << 10;
const EXAMPLES: usize = 3;

pub fn rules(tree: Tree) -> Result<String> {
    Ok(tree
        .read(&RelPath::new(RULES)?, MAX_RULES)?
        .unwrap_or_default())
}

/// Adds a rule unless it is there, and gives it as it was saved.
pub fn add_rule(tree: Tree, rule: &str, feedback: Option<&CustomerFeedback>) -> Result<String> {
    let rule = Names::of(feedback).redact(&one_line(rule));
    ensure!(!rule.is_empty(), "say what the agent should never do again");
    let old = rules(tree)?;
    let line = format!("- {rule}");
    if !old.lines().any(|known| known == line) {
        let old = if old.trim().is_empty() {
            "# Never do this again\n"
        } else {
            old.trim_end()
        };
        let new = format!("{old}\n{line}\n");
        ensure!(
            new.len() <= MAX_RULES,
            "{RULES} would pass its limit of {} KiB; shorten it first",
            MAX_RULES >> 10
        );
        tree.write(&RelPath::new(RULES)?, &new, None)?;
    }
    Ok(rule)
}

/// The latest approved sets. They are only examples, so one that cannot be read is skipped.
pub fn examples(tree: Tree) -> Vec<String> {
    let Ok(entries) = tree.0.join(APPROVED).read_dir() else {
        return Vec::new();
    };
    let paths: BTreeSet<_> = entries
        .flatten()
        .filter_map(|it| RelPath::new(format!("{APPROVED}/{}", it.file_name().to_str()?)).ok())
        .collect();
    // A name begins with its date.
    let newest_first = paths
        .iter()
        .rev()
        .filter(|path| path.as_str().ends_with(".md"));
    newest_first
        .filter_map(|path| tree.read(path, MAX_EXAMPLE).ok()?)
        .take(EXAMPLES)
        .collect()
}

/// Saves each theme's options with the choice among them. Choosing again on the same day replaces
/// the file.
pub fn save_approved(
    tree: Tree,
    sets: &[(Theme, Options, Letter)],
    feedback: &CustomerFeedback,
) -> Result<()> {
    let names = Names::of(Some(feedback));
    sets.iter()
        .try_for_each(|set| save_set(tree, set, feedback, &names))
}

fn save_set(
    tree: Tree,
    (theme, options, chosen): &(Theme, Options, Letter),
    feedback: &CustomerFeedback,
    names: &Names,
) -> Result<()> {
    // A draft's title is a customer's own phrase, which may name anyone.
    let title = match is_quoted(&theme.title, feedback) {
        true => format!("Theme {}", theme.id),
        false => names.redact(&theme.title),
    };
    let mut text = format!(
        "# {title}\n\n{}, {}. Chosen: {chosen}.\n",
        theme.category,
        theme.severity()
    );
    for (letter, plan) in options.iter() {
        write!(
            text,
            "\n## {letter}: {}\n\n{}\n\n",
            letter.approach(),
            names.redact(&without_quotes(&plan.reason))
        )?;
        for change in &plan.changes {
            writeln!(text, "- {change}")?;
        }
    }
    let id = short_id(&[&options.get(Letter::A).reason, &theme.id.to_string()]);
    tree.write(&example_path(&title, &id)?, &text, None)
}

/// Whether some item has the words of `title` in a row.
fn is_quoted(title: &str, feedback: &CustomerFeedback) -> bool {
    let plain = |text: &str| format!(" {} ", Vec::from_iter(words(text)).join(" ").to_lowercase());
    let title = plain(title);
    (feedback.items.iter()).any(|item| plain(&item.text).contains(&title))
}

/// As in `.review-summary/approved/2026-03-01-export-fails-a3f9.md`.
fn example_path(title: &str, id: &str) -> Result<RelPath> {
    let now = crate::model::now();
    let date = &now[.."YYYY-MM-DD".len()];
    let short_words = words(title).filter(|word| word.is_ascii() && word.len() < 20);
    let slug = Vec::from_iter(short_words.take(5)).join("-").to_lowercase();
    RelPath::new(format!("{APPROVED}/{date}-{slug}-{}.md", &id[..4]))
}

/// The words of the customers' names and ids, in lower case.
struct Names(BTreeSet<String>);

static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[@#]?\w(?:[\w.+@-]*\w)?").unwrap());

impl Names {
    fn of(feedback: Option<&CustomerFeedback>) -> Names {
        let identities = feedback.iter().flat_map(|feedback| &feedback.identities);
        let whole = identities
            .flat_map(|identity| WORD.find_iter(identity))
            .map(|word| word.as_str().trim_start_matches(['@', '#']));
        // `ann.lee@example.com` also gives away Ann and Lee.
        let parts = |word: &str| match word.split_once('@') {
            Some((mailbox, _)) => mailbox
                .split(['.', '_', '+'])
                .chain([mailbox])
                .map(str::to_lowercase)
                .collect(),
            None => vec![word.to_lowercase()],
        };
        Names(whole.flat_map(parts).collect())
    }

    /// Replaces known names and ids, and any mail address. A small number or a common word, such as
    /// "will", is replaced only after `@` or `#`.
    fn redact(&self, text: &str) -> String {
        let replace = |found: &Captures| {
            let marked = found[0].starts_with(['@', '#']);
            let word = found[0].trim_start_matches(['@', '#']);
            let common = word.parse::<u32>().is_ok_and(|number| number < 100)
                || stem(word).is_none() && word == word.to_lowercase();
            let is_address = word
                .split_once('@')
                .is_some_and(|(_, host)| host.contains('.') && host.ends_with(char::is_alphabetic));
            let is_name =
                self.0.contains(&word.to_lowercase()) && (marked || !common && word.len() > 1);
            if is_address || is_name {
                "[customer]".to_owned()
            } else {
                found[0].to_owned()
            }
        };
        WORD.replace_all(text, replace).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::triage::intake;

    #[test]
    fn names_and_ids_are_removed_and_other_words_kept() {
        let table =
            "id,name,email,account id,text\n2,Will Okoro,ann.lee@example.com,C-1042,Export fails\n";
        let names = Names::of(Some(
            &intake::read("a.csv", table.as_bytes(), &intake::Hints::default()).unwrap(),
        ));
        assert_eq!(
            names.redact(
                "Will OKORO's and Ann's c-1042 (#2, bo@example.org) \
                 will take 2 tries with react@18.2."
            ),
            "[customer] [customer]'s and [customer]'s [customer] ([customer], [customer]) \
             will take 2 tries with react@18.2."
        );
    }
}
