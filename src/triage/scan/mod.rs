//! Step 3: which files a theme touches, and what is known of each.

mod coverage;
mod index;
mod matching;

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde::{Deserialize, Serialize};

use self::coverage::Lcov;
pub use self::coverage::{Basis, Coverage};
use self::index::FileIndex;
use self::matching::{ThemeQuery, ThemeVocabulary};
use super::feedback::CustomerFeedback;
use super::terms::excerpt;
use super::theme::Theme;
use super::tree::{Digest, Tree};
use super::watch::Watch;
use crate::model::{Line, RelPath};

/// How many bytes of source go into one theme's prompt: about 40,000 tokens.
pub const BUDGET: usize = 160 << 10;
/// How many of the best-ranked files are read for a theme, besides their tests.
const CANDIDATES: usize = 12;
/// A file is read if it has this share of the best score.
const WORTH_READING: f32 = 0.02;
/// With this share it is also listed as one of the theme's files.
const MATTERS: f32 = 0.4;
/// A TODO is nearby within this many lines of a word of the theme.
const NEARBY: usize = 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ThemeScan {
    /// Best first, and together within [`BUDGET`]. No other existing file may be changed.
    pub read: Vec<ScannedFile>,
    /// Ranked high enough to be read, but did not fit.
    pub left_out: Vec<RelPath>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScannedFile {
    pub path: RelPath,
    /// Why it matters, or `None` if it was read and set aside.
    pub reason: Option<String>,
    /// Where it matches the theme best.
    pub line: Line,
    pub todos: Vec<Todo>,
    pub tests: Vec<RelPath>,
    pub coverage: Coverage,
    pub coverage_from: Basis,
    pub shared: bool,
    pub digest: Digest,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Todo {
    pub line: Line,
    pub text: String,
}

/// The files of a scan with their text, as they go into a prompt.
pub type FileTexts = Vec<(RelPath, String)>;

impl ThemeScan {
    pub fn file(&self, path: &RelPath) -> Option<&ScannedFile> {
        self.read.iter().find(|file| file.path == *path)
    }

    /// Reads the files as they are now, best first. One that no longer fits stops counting as read.
    pub fn pack(&mut self, tree: Tree) -> FileTexts {
        let mut sources = FileTexts::new();
        let mut room = BUDGET;
        self.read
            .retain_mut(|file| match tree.read(&file.path, room) {
                Ok(Some(text)) => {
                    room -= text.len();
                    file.digest = Digest::of(&text);
                    sources.push((file.path.clone(), text));
                    true
                }
                Ok(None) => false,
                Err(_) => {
                    self.left_out.push(file.path.clone());
                    false
                }
            });
        sources
    }

    /// Whether the path was there to drop.
    pub fn drop(&mut self, path: &RelPath) -> bool {
        let listed = self.read.len() + self.left_out.len();
        self.read.retain(|file| file.path != *path);
        self.left_out.retain(|left| left != path);
        self.read.len() + self.left_out.len() < listed
    }
}

/// One pass over the workspace, which serves any of the themes that it was made for.
pub struct Scanner<'a> {
    tree: Tree<'a>,
    feedback: &'a CustomerFeedback,
    vocabulary: ThemeVocabulary,
    index: FileIndex,
    lcov: Option<Lcov>,
}

impl<'a> Scanner<'a> {
    pub fn new(
        tree: Tree<'a>,
        paths: Vec<RelPath>,
        feedback: &'a CustomerFeedback,
        themes: &[Theme],
        lcov: Option<&Path>,
        watch: &Watch,
    ) -> Result<Self> {
        let lcov = lcov.map(Lcov::read).transpose()?;
        let vocabulary = ThemeVocabulary::of(themes, feedback);
        let index = FileIndex::build(tree, paths, feedback, &vocabulary, watch)?;
        Ok(Scanner {
            tree,
            feedback,
            vocabulary,
            index,
            lcov,
        })
    }

    pub fn scan(&self, theme: &Theme) -> ThemeScan {
        let query = self.vocabulary.query(theme, self.feedback);
        let ranked = self.index.rank(&query);
        let mut scan = ThemeScan::default();
        let best = ranked.first().map_or(0.0, |file| file.score);
        for file in ranked.iter().take(CANDIDATES) {
            if file.score >= WORTH_READING * best {
                let reason = (file.score >= MATTERS * best).then(|| query.explain(&file.hits));
                self.take(&mut scan, file.path, reason, &query);
            }
        }
        let mattering = scan.read.iter().filter(|file| file.reason.is_some());
        let tests: Vec<_> = mattering
            .flat_map(|file| file.tests.iter().take(2).cloned())
            .collect();
        for test in tests {
            self.take(&mut scan, &test, None, &query);
        }
        scan.pack(self.tree);
        scan
    }

    /// Reads a file that the user named. It goes first, so it is others that make room.
    pub fn add(&self, scan: &mut ThemeScan, theme: &Theme, path: &RelPath) -> Result<()> {
        ensure!(
            self.feedback.path.as_ref() != Some(path),
            "{path} is the feedback itself"
        );
        let reason = scan
            .file(path)
            .and_then(|file| file.reason.clone())
            .unwrap_or("Added by hand".into());
        let file = self.examine(
            path,
            Some(reason),
            &self.vocabulary.query(theme, self.feedback),
        )?;
        scan.drop(path);
        scan.read.insert(0, file);
        scan.pack(self.tree);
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
            if let Ok(now) = self.examine(&file.path, None, &ThemeQuery::default()) {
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
        query: &ThemeQuery,
    ) {
        if scan.file(path).is_none() && !scan.left_out.contains(path) {
            match self.examine(path, reason, query) {
                Ok(file) => scan.read.push(file),
                Err(_) => scan.left_out.push(path.clone()),
            }
        }
    }

    fn examine(
        &self,
        path: &RelPath,
        reason: Option<String>,
        query: &ThemeQuery,
    ) -> Result<ScannedFile> {
        static TODO: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\b(?:TODO|FIXME)\b.*").unwrap());
        let text = self
            .tree
            .read(path, BUDGET)?
            .with_context(|| format!("there is no file {path}"))?;
        let mut matcher = self.vocabulary.matcher();
        let scores: Vec<f32> = text
            .lines()
            .map(|line| query.score_line(line, &mut matcher))
            .collect();
        let best = (0..scores.len())
            .rev()
            .max_by(|&a, &b| scores[a].total_cmp(&scores[b]))
            .unwrap_or(0);
        let is_nearby = |row: usize| {
            scores
                .iter()
                .take(row + NEARBY + 1)
                .skip(row.saturating_sub(NEARBY))
                .any(|&s| s > 0.0)
        };
        let todo = |(row, line): (usize, &str)| {
            let found = TODO.find(line).filter(|_| is_nearby(row))?;
            Some(Todo {
                line: Line::from_row(row),
                text: excerpt(found.as_str(), 120),
            })
        };
        let tests = self.index.tests_of(path, &text);
        let (coverage, coverage_from) = match &self.lcov {
            _ if index::is_test(path) => (Coverage::Covered, Basis::Tests),
            Some(lcov) => (lcov.coverage(path, self.tree), Basis::Lcov),
            None => (
                coverage::by_tests(path, &text, &tests, self.tree),
                Basis::Tests,
            ),
        };
        Ok(ScannedFile {
            path: path.clone(),
            reason,
            line: Line::from_row(best),
            todos: text.lines().enumerate().filter_map(todo).take(10).collect(),
            tests,
            coverage,
            coverage_from,
            shared: self.index.is_shared(path),
            digest: Digest::of(&text),
        })
    }
}
