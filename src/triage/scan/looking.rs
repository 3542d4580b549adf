//! Runs the searches and reads the paths that an agent asks for, under the same rules as the scan.

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use regex::RegexBuilder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::index::MAX_FILE;
use super::{Scanner, ThemeScan, WHOLE_BUDGET, Words, ranking};
use crate::model::RelPath;
use crate::triage::terms::excerpt;
use crate::triage::tree::Digest;

/// How often an agent may ask at one step of one theme, and for how much each time.
pub const MAX_LOOKS: usize = 3;
pub const MAX_SEARCHES: usize = 5;
pub const MAX_PATHS: usize = 10;
const FILES_PER_SEARCH: usize = 4;
/// How many files of a folder are named.
const LISTED: usize = 100;
/// How many of the best-ranked files keep their order among the literal matches of a search.
const RANKED: usize = 200;

/// What an agent asks for in place of an answer.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Need {
    pub searches: Vec<String>,
    pub paths: Vec<String>,
}

/// What the agent has asked for at the step that a theme is at.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Looks {
    pub count: usize,
    pub findings: Vec<LookResult>,
}

/// What came of one search or path.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LookResult {
    pub asked: String,
    pub read: Vec<RelPath>,
    pub note: Option<String>,
}

impl Looks {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn has_read(&self, path: &RelPath) -> bool {
        self.findings.iter().any(|it| it.read.contains(path))
    }
}

impl Scanner<'_> {
    /// Adds what `need` finds to the scan. The scanner must have been made for its searches.
    pub fn look(&self, need: &Need, scan: &mut ThemeScan, words: &Words) -> Vec<LookResult> {
        let mut findings = Vec::new();
        let mut record = |asked: &str, outcome: Result<_>| {
            let (read, note) = outcome.unwrap_or_else(|it| (Vec::new(), Some(format!("{it:#}"))));
            let asked = excerpt(asked, 200);
            findings.push(LookResult { asked, read, note });
        };
        for search in &need.searches {
            record(
                search,
                self.search(search, scan, words).map(|read| (read, None)),
            );
        }
        for path in &need.paths {
            record(path, self.open(path, scan, words));
        }
        findings
    }

    /// Reads the files that have the text as it is written or, if none has, its words.
    fn search(&self, text: &str, scan: &mut ThemeScan, words: &Words) -> Result<Vec<RelPath>> {
        let query = self.vocabulary.query(&Words::of_text(text));
        let ranked = ranking::rank(&self.index, &self.history, &query);
        let literal = RegexBuilder::new(&regex::escape(text))
            .case_insensitive(true)
            .build()?;
        let has_literal = |path: &&RelPath| {
            let source = self.tree.read(path, MAX_FILE).ok().flatten();
            source.is_some_and(|source| literal.is_match(&source))
        };
        let paths = self.index.files().par_iter().map(|file| &file.path);
        let mut found: Vec<_> = paths.filter(has_literal).collect();
        let best = &ranked[..ranked.len().min(RANKED)];
        let place = |path: &RelPath| best.iter().position(|it| it.file.path == *path);
        found.sort_by_cached_key(|path| place(path).unwrap_or(usize::MAX));
        // A phrase may stand only among the UI's strings, and then it is their code that is wanted.
        if found.is_empty() || text.contains(' ') {
            found.truncate(FILES_PER_SEARCH / 2);
            let by_words = ranked.iter().take(FILES_PER_SEARCH).map(|it| &it.file.path);
            found.extend(Vec::from_iter(by_words.filter(|it| !found.contains(it))));
        }
        found.truncate(FILES_PER_SEARCH);
        ensure!(!found.is_empty(), "no file matches");

        let reason = format!("The agent searched for “{}”", excerpt(text, 60));
        for &path in found.iter().rev() {
            let mut clues = vec![text.to_owned()];
            if let Some(at) = place(path) {
                clues.extend_from_slice(&best[at].keys);
            }
            self.bring_forward(scan, path, &reason, words, clues)?;
        }
        Ok(found.into_iter().cloned().collect())
    }

    /// Reads a file whole, or names the files of a folder.
    fn open(
        &self,
        asked: &str,
        scan: &mut ThemeScan,
        words: &Words,
    ) -> Result<(Vec<RelPath>, Option<String>)> {
        let asked = asked.trim_end_matches('/');
        if let Some(listing) = self.list(asked) {
            return Ok((Vec::new(), Some(listing)));
        }
        // One message for all, so that it does not tell which hidden or ignored files exist.
        let refusal = "there is no such file among those that may be read";
        let path = RelPath::new(asked)?;
        let is_allowed = self.readable.binary_search(&path).is_ok() || scan.file(&path).is_some();
        ensure!(is_allowed, refusal);
        let text = self.tree.read(&path, MAX_FILE)?.context(refusal)?;
        ensure!(Digest::of(&text) != self.feedback.digest, refusal);

        self.bring_forward(scan, &path, "The agent asked for it", words, Vec::new())?;
        scan.read[0].wants_whole = true;
        let note = "it is too large to give whole; search for the part that you need";
        Ok((vec![path], (text.len() > WHOLE_BUDGET).then(|| note.into())))
    }

    /// What is directly in a folder, if anything that may be read is.
    fn list(&self, folder: &str) -> Option<String> {
        let prefix = match folder {
            "" | "." => String::new(),
            _ => format!("{}/", folder.trim_start_matches("./")),
        };
        let inside = self
            .readable
            .iter()
            .filter_map(|it| it.as_str().strip_prefix(&prefix));
        let mut names: Vec<_> = inside.collect();
        if names.len() > LISTED {
            // A long list has each subfolder once, in place of its files.
            for name in &mut names {
                *name = name.find('/').map_or(*name, |slash| &name[..=slash]);
            }
            names.dedup();
        }
        let more = if names.len() > LISTED { ", …" } else { "" };
        names.truncate(LISTED);
        (!names.is_empty()).then(|| format!("a folder with {}{more}", names.join(", ")))
    }

    /// Makes a file the scan's first. A file that was read before keeps its old digest, so that an
    /// edit is refused if the file has changed since the options were proposed.
    fn bring_forward(
        &self,
        scan: &mut ThemeScan,
        path: &RelPath,
        reason: &str,
        words: &Words,
        clues: Vec<String>,
    ) -> Result<()> {
        let mut file = match scan.file(path).cloned() {
            Some(mut known) => {
                known.clues.extend(clues);
                known
            }
            None => self.examine(path, None, words, clues)?,
        };
        file.reason.get_or_insert_with(|| reason.to_owned());
        scan.drop(path);
        scan.read.insert(0, file);
        Ok(())
    }
}
