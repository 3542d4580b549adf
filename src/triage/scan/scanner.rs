//! Finds and examines a theme's files.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;

use super::coverage::{self, Basis, Coverage};
use super::history::{COMMITS, History};
use super::index::{FileIndex, MAX_FILE};
use super::matching::{ThemeVocabulary, Words};
use super::{ScannedFile, ThemeScan, Todo, parts, paths, ranking};
use crate::agents::watch::Watch;
use crate::coverage::{Located, Report};
use crate::model::{Line, RelPath};
use crate::syntax::is_test_file;
use crate::triage::feedback::CustomerFeedback;
use crate::triage::terms::excerpt;
use crate::triage::tree::{Digest, Tree};
use crate::vcs::Vcs;

/// How many of the best-ranked files are read for a theme, besides their tests.
const CANDIDATES: usize = 12;
/// A file is read if it has this share of the best score.
const WORTH_READING: f32 = 0.02;
/// With this share it is also listed as one of the theme's files.
const MATTERS: f32 = 0.4;
/// A TODO is nearby within this many lines of a word of the theme.
const NEARBY: usize = 20;
const MAX_TODOS: usize = 10;
/// How many tests are read for each file that matters.
const TESTS_PER_FILE: usize = 2;

/// One pass over the workspace, which serves any of the words that it was made for.
pub struct Scanner<'a> {
    pub(super) tree: Tree<'a>,
    pub(super) feedback: &'a CustomerFeedback,
    /// The paths that may be shown to an agent without the user naming them, sorted.
    pub(super) readable: Vec<RelPath>,
    pub(super) vocabulary: ThemeVocabulary,
    pub(super) index: FileIndex,
    pub(super) history: History,
    lcov: Option<Located>,
}

impl<'a> Scanner<'a> {
    pub fn new(
        tree: Tree<'a>,
        mut readable: Vec<RelPath>,
        feedback: &'a CustomerFeedback,
        sought: &[Words],
        lcov: Option<&Path>,
        watch: &Watch,
    ) -> Result<Self> {
        let lcov = lcov.map(Report::read).transpose()?;
        let lcov = lcov.map(|report| report.locate(tree.0, &[]));
        readable.retain(|path| feedback.path.as_ref() != Some(path) && paths::may_be_read(path));
        readable.sort_unstable();
        let vocabulary = ThemeVocabulary::of(sought);
        let index = FileIndex::build(tree, &readable, feedback, &vocabulary, watch)?;
        Ok(Scanner {
            tree,
            feedback,
            readable,
            vocabulary,
            index,
            history: History::default(),
            lcov,
        })
    }

    /// Lets the history count in later scans. A partial clone may not have it, and then the words
    /// have to do.
    pub fn read_history(&mut self, vcs: &dyn Vcs) {
        match vcs.recent_commits(COMMITS) {
            Ok(log) => {
                self.history = History::new(&log, &self.index, &mut self.vocabulary.matcher())
            }
            Err(error) => tracing::warn!("ranking without the history: {error:#}"),
        }
    }

    pub fn scan(&self, words: &Words) -> ThemeScan {
        let query = self.vocabulary.query(words);
        let mut ranked = ranking::rank(&self.index, &self.history, &query);
        let best = ranked.iter().map(|it| it.relevance).fold(0.0, f32::max);
        ranked.retain(|it| it.relevance >= WORTH_READING * best);
        let mut scan = ThemeScan::default();
        for it in ranked.into_iter().take(CANDIDATES) {
            let reason = (it.relevance >= MATTERS * best).then(|| it.explain(&query));
            self.take(&mut scan, &it.file.path, reason, words, it.keys);
        }
        let mattering = scan.read.iter().filter(|file| file.reason.is_some());
        let tests: Vec<_> = mattering
            .flat_map(|file| file.tests.iter().take(TESTS_PER_FILE).cloned())
            .collect();
        for test in tests {
            self.take(&mut scan, &test, None, words, Vec::new());
        }
        scan.pack(self.tree, words);
        scan
    }

    /// Reads the whole of a file that the user named. It goes first among the files.
    pub fn add(&self, scan: &mut ThemeScan, words: &Words, path: &RelPath) -> Result<()> {
        ensure!(
            self.feedback.path.as_ref() != Some(path),
            "{path} is the feedback itself"
        );
        let reason = scan
            .file(path)
            .and_then(|file| file.reason.clone())
            .unwrap_or("Added by hand".into());
        let mut file = self.examine(path, Some(reason), words, Vec::new())?;
        file.wants_whole = true;
        scan.drop(path);
        scan.read.insert(0, file);
        scan.pack(self.tree, words);
        Ok(())
    }

    /// Looks again at the files without coverage, in case the test that was recommended has been
    /// written.
    pub fn recheck(&self, scan: &mut ThemeScan) {
        for file in scan
            .read
            .iter_mut()
            .filter(|file| file.coverage == Coverage::None)
        {
            if let Ok(now) = self.examine(&file.path, None, &Words::of_text(""), Vec::new()) {
                file.coverage = now.coverage;
                file.coverage_from = now.coverage_from;
                file.tests = now.tests;
            }
        }
    }

    fn take(
        &self,
        scan: &mut ThemeScan,
        path: &RelPath,
        reason: Option<String>,
        words: &Words,
        clues: Vec<String>,
    ) {
        if scan.file(path).is_none() && !scan.left_out.contains(path) {
            match self.examine(path, reason, words, clues) {
                Ok(file) => scan.read.push(file),
                Err(_) => scan.left_out.push(path.clone()),
            }
        }
    }

    pub(super) fn examine(
        &self,
        path: &RelPath,
        reason: Option<String>,
        words: &Words,
        clues: Vec<String>,
    ) -> Result<ScannedFile> {
        let text = self
            .tree
            .read(path, MAX_FILE)?
            .with_context(|| format!("there is no file {path}"))?;
        let scores = parts::line_scores(&text, words, &clues);
        // Reversed, so that the first of equal lines wins.
        let best = (0..scores.len())
            .rev()
            .max_by(|&a, &b| scores[a].total_cmp(&scores[b]))
            .unwrap_or(0);
        let tests = self.index.tests_of(path, &text);
        let (coverage, coverage_from) = match &self.lcov {
            _ if is_test_file(path) => (Coverage::Covered, Basis::Tests),
            Some(lcov) => (
                coverage::by_report(lcov, path, text.lines().count()),
                Basis::Lcov,
            ),
            None => (
                coverage::by_tests(path, &text, &tests, self.tree),
                Basis::Tests,
            ),
        };
        Ok(ScannedFile {
            path: path.clone(),
            reason,
            line: Line::from_row(best),
            todos: nearby_todos(&text, &scores),
            tests,
            coverage,
            coverage_from,
            shared: self.index.is_shared(path),
            digest: Digest::of(&text),
            clues,
            wants_whole: false,
            in_parts: false,
        })
    }
}

/// The TODOs near a line that matches the theme. `scores` has one for each line.
fn nearby_todos(text: &str, scores: &[f32]) -> Vec<Todo> {
    static TODO: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b(?:TODO|FIXME)\b.*").unwrap());
    let mut todos = Vec::new();
    for (row, line) in text.lines().enumerate() {
        let Some(found) = TODO.find(line) else {
            continue;
        };
        let nearby = row.saturating_sub(NEARBY)..scores.len().min(row + NEARBY + 1);
        if scores[nearby].iter().any(|&score| score > 0.0) {
            todos.push(Todo {
                line: Line::from_row(row),
                text: excerpt(found.as_str(), 120),
            });
        }
        if todos.len() == MAX_TODOS {
            break;
        }
    }
    todos
}
