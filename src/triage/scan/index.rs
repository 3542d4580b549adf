//! What one pass over the workspace learns of each file: the theme words in it, and what it
//! imports.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use anyhow::Result;
use rayon::prelude::*;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::matching::{Field, Hit, Matcher, TermId, ThemeQuery, ThemeVocabulary};
use crate::model::RelPath;
use crate::triage::feedback::CustomerFeedback;
use crate::triage::tree::{Digest, Tree};
use crate::triage::watch::Watch;

/// A larger file is data or generated, and is not searched.
pub const MAX_FILE: usize = 1 << 20;

pub struct FileIndex(Vec<IndexedFile>);

struct IndexedFile {
    path: RelPath,
    is_test: bool,
    /// The name that it is imported by or, for a test, the one that it is named after.
    /// Each file that is read is compared with all of these.
    subject: String,
    bytes: usize,
    hits: FxHashMap<TermId, Hit>,
    /// The names on its import lines, in lower case.
    imports: BTreeSet<String>,
}

pub struct Ranked<'a> {
    pub path: &'a RelPath,
    pub score: f32,
    /// The terms that earned the score, best first, each with its strongest place in the file.
    pub hits: Vec<(TermId, Field)>,
}

impl FileIndex {
    pub fn build(
        tree: Tree,
        mut paths: Vec<RelPath>,
        feedback: &CustomerFeedback,
        vocabulary: &ThemeVocabulary,
        watch: &Watch,
    ) -> Result<FileIndex> {
        // Hidden files and keys are where secrets live, and what is read may be sent to an agent.
        static UNSEARCHED: LazyLock<Regex> = LazyLock::new(|| {
            let folders = r"(?:^|/)(?:\.|node_modules/)";
            let locks = r"[.-]lock(?:\.json|\.yaml)?$";
            Regex::new(&format!(
                r"{folders}|{locks}|\.(?:min\.\w+|map|svg|info|lcov|env|pem|key)$"
            ))
            .unwrap()
        });
        paths.retain(|path| {
            feedback.path.as_ref() != Some(path) && !UNSEARCHED.is_match(path.as_str())
        });
        paths.sort_unstable();
        watch.tell(format_args!("Searching {} files", paths.len()))?;
        let entry = |matcher: &mut Matcher, path: RelPath| {
            watch.check().ok()?;
            let text = tree.read(&path, MAX_FILE).ok()??;
            (Digest::of(&text) != feedback.digest).then(|| IndexedFile::new(path, &text, matcher))
        };
        let entries = paths
            .into_par_iter()
            .with_min_len(512)
            .map_init(|| vocabulary.matcher(), entry)
            .flatten()
            .collect();
        watch.check()?;
        Ok(FileIndex(entries))
    }

    /// The files with any of the query's terms, best first, by BM25. Tests are left out: they are
    /// found through the files that they test.
    pub fn rank(&self, query: &ThemeQuery) -> Vec<Ranked<'_>> {
        let files = self.0.len() as f32;
        let mean_bytes = self.0.iter().map(|file| file.bytes as f32).sum::<f32>() / files + 1.0;
        let mut terms = Vec::new();
        for (&term, &(weight, _)) in &query.0 {
            terms.push((term, self.worth(term, weight)));
        }
        let mut ranked = Vec::new();
        for file in self.0.iter().filter(|file| !file.is_test) {
            let saturation = 1.2 * (0.5 + 0.5 * file.bytes as f32 / mean_bytes);
            let mut parts = Vec::new();
            for &(term, worth) in &terms {
                if let Some(&Hit { count, strongest }) = file.hits.get(&term) {
                    let count = count as f32;
                    let earned = worth * strongest.weight() * count / (count + saturation);
                    parts.push((earned, (term, strongest)));
                }
            }
            parts.sort_by(|(a, _), (b, _)| b.total_cmp(a));
            let Some(&(best, _)) = parts.first() else {
                continue;
            };
            // Prose about a feature shares more words with its customers than the code does.
            let discount = if is_prose(&file.path) { 0.5 } else { 1.0 };
            let score = discount * parts.iter().map(|(earned, _)| earned).sum::<f32>();
            parts.retain(|&(earned, _)| earned >= best / 10.0);
            ranked.push(Ranked {
                path: &file.path,
                score,
                hits: parts.into_iter().map(|(_, hit)| hit).collect(),
            });
        }
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        ranked
    }

    /// A term's weight, raised the fewer files hold it.
    fn worth(&self, term: TermId, weight: f32) -> f32 {
        let files = self.0.len() as f32;
        let holders = self
            .0
            .iter()
            .filter(|file| file.hits.contains_key(&term))
            .count() as f32;
        let rarity = (1.0 + (files - holders + 0.5) / (holders + 0.5)).ln();
        // The project's own name may head every path, and then says nothing of any one file.
        let is_everywhere = holders > 10.0 && holders > files / 2.0;
        weight * rarity * if is_everywhere { 0.1 } else { 1.0 }
    }

    /// The tests that are named after the file or import it, and the file itself if it holds its
    /// own.
    pub fn tests_of(&self, path: &RelPath, text: &str) -> Vec<RelPath> {
        let module = module(path);
        let is_named_after = |test: &IndexedFile| test.subject == module;
        let refers = |test: &&IndexedFile| {
            test.path != *path && (test.imports.contains(&module) || is_named_after(test))
        };
        let mut tests: Vec<_> = self
            .0
            .iter()
            .filter(|entry| entry.is_test)
            .filter(refers)
            .collect();
        // Of several files with one name, a test is about the one whose folder it imports from, or
        // else lies nearest to.
        let namesakes: Vec<_> = self
            .0
            .iter()
            .filter(|it| !it.is_test && it.subject == module)
            .collect();
        tests.retain(|test| {
            namesakes
                .iter()
                .all(|other| test.closeness(&other.path) <= test.closeness(path))
        });
        tests.sort_by_key(|test| !is_named_after(test));
        let own = text.contains("#[cfg(test)]").then_some(path);
        own.into_iter()
            .chain(tests.iter().map(|test| &test.path))
            .take(20)
            .cloned()
            .collect()
    }

    /// Whether two other files import it, or its place says that it is meant for all.
    pub fn is_shared(&self, path: &RelPath) -> bool {
        static COMMON: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i)(?:^|/)(?:shared|common|utils?|helpers?)[/.]").unwrap()
        });
        let module = module(path);
        let uses = |entry: &&IndexedFile| {
            !entry.is_test && entry.path != *path && entry.imports.contains(&module)
        };
        COMMON.is_match(path.as_str()) || self.0.iter().filter(uses).count() >= 2
    }
}

impl IndexedFile {
    fn new(path: RelPath, text: &str, matcher: &mut Matcher) -> IndexedFile {
        static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
            let statement =
                r"^\s*(?:import|from|use|pub use|using|#\s*include|require_relative|source)\s.*";
            Regex::new(&format!(
                r#"{statement}|(?:require|import|from)[\s(]*["'][^"']+"#
            ))
            .unwrap()
        });
        let mut hits = FxHashMap::default();
        let mut imports = BTreeSet::new();
        let mut found = |term, field| {
            let hit = hits.entry(term).or_insert(Hit {
                count: 0,
                strongest: field,
            });
            hit.count += 1;
            hit.strongest = hit.strongest.max(field);
        };
        matcher.text(path.as_str(), Field::Path, &mut found);
        for line in text.lines() {
            // In JavaScript the word `export` is on every other line, and says nothing.
            matcher.line(line.strip_prefix("export ").unwrap_or(line), &mut found);
            if let Some(import) = IMPORT.find(line).filter(|_| !is_prose(&path)) {
                let import = import.as_str();
                let named = import
                    .find(['"', '\''])
                    .map_or(import, |quote| &import[quote..]);
                imports.extend(
                    named
                        .split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-')
                        .map(str::to_lowercase),
                );
            }
        }
        let is_test = is_test(&path);
        let subject = if is_test {
            TEST_AFFIX.replace_all(stem(&path), "").to_lowercase()
        } else {
            module(&path)
        };
        IndexedFile {
            is_test,
            subject,
            path,
            bytes: text.len(),
            hits,
            imports,
        }
    }

    /// How likely this test is to be about `other`, as a key to compare: whether it imports from
    /// that file's folder, then how many folders their paths share.
    fn closeness(&self, other: &RelPath) -> (bool, usize) {
        let imports_folder = other
            .as_str()
            .rsplit('/')
            .nth(1)
            .is_some_and(|it| self.imports.contains(&it.to_lowercase()));
        let shared = self
            .path
            .as_str()
            .split('/')
            .zip(other.as_str().split('/'))
            .take_while(|(a, b)| a == b);
        (imports_folder, shared.count())
    }
}

static TEST_AFFIX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^test_|[_-](?:tests?|spec)$|Tests?$").unwrap());

pub fn is_test(path: &RelPath) -> bool {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:^|/)(?:tests?|spec|__tests__|e2e)[/.]|\.(?:test|spec)\.\w+$").unwrap()
    });
    !is_prose(path) && (PLACE.is_match(path.as_str()) || TEST_AFFIX.is_match(stem(path)))
}

fn is_prose(path: &RelPath) -> bool {
    [".md", ".txt", ".rst", ".csv", ".tsv", ".jsonl"]
        .iter()
        .any(|extension| path.as_str().ends_with(extension))
}

/// The name by which other files import this one.
fn module(path: &RelPath) -> String {
    let folder = path.as_str().rsplit('/').nth(1);
    let stands_for_folder = ["mod", "index", "init", "__init__"].contains(&stem(path));
    folder
        .filter(|_| stands_for_folder)
        .unwrap_or(stem(path))
        .to_lowercase()
}

fn stem(path: &RelPath) -> &str {
    path.file_name()
        .split('.')
        .find(|part| !part.is_empty())
        .unwrap_or(path.file_name())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_is_related_by_its_name_or_its_imports() {
        let vocabulary = ThemeVocabulary::default();
        for (test, text, source, related) in [
            ("tests/test_cart.py", "", "shop/cart.py", true),
            ("tests/test_Übung.py", "", "shop/Übung.py", true),
            ("cart_test.go", "", "cart.go", true),
            ("web/Cart.test.tsx", "", "web/Cart/index.tsx", true),
            ("src/test/CartTest.java", "", "src/main/Cart.java", true),
            (
                "tests/flow.py",
                "from shop.cart import total",
                "shop/cart.py",
                true,
            ),
            (
                "e2e/flow.js",
                "} from '../src/cart.js'",
                "src/cart.js",
                true,
            ),
            (
                "spec/flow_spec.lua",
                "local c = require('shop.cart')",
                "lua/shop/cart.lua",
                true,
            ),
            ("tests/flow.py", "cart = []", "shop/cart.py", false),
            (
                "e2e/flow.js",
                "import { cart } from './fixtures'",
                "src/cart.js",
                false,
            ),
            ("src/contest.py", "import cart", "cart.py", false),
        ] {
            let index = FileIndex(vec![IndexedFile::new(
                RelPath::new(test).unwrap(),
                text,
                &mut vocabulary.matcher(),
            )]);
            assert_eq!(
                index.tests_of(&RelPath::new(source).unwrap(), "").len(),
                usize::from(related),
                "{test}: {text}"
            );
        }
    }

    #[test]
    fn a_test_covers_only_one_of_the_files_with_its_name() {
        let files = [
            ("shop/models.py", ""),
            ("blog/models.py", ""),
            ("mail/models.py", ""),
            ("tests/test_all.py", "from shop.models import Cart"),
            ("blog/test_models.py", ""),
        ];
        let vocabulary = ThemeVocabulary::default();
        let entry = |(path, text)| {
            IndexedFile::new(RelPath::new(path).unwrap(), text, &mut vocabulary.matcher())
        };
        let index = FileIndex(files.map(entry).into());
        let tests = |file: &IndexedFile| {
            index
                .tests_of(&file.path, "")
                .iter()
                .map(RelPath::to_string)
                .collect::<String>()
        };
        assert_eq!(
            index.0[..3].iter().map(tests).collect::<Vec<_>>(),
            ["tests/test_all.py", "blog/test_models.py", ""]
        );
    }
}
