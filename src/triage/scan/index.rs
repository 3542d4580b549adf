//! What one pass over the workspace learns of each file: the theme words in it, and what it
//! imports.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use anyhow::Result;
use rayon::prelude::*;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::languages::Languages;
use super::matching::{Field, Matcher, TermId, ThemeVocabulary};
use super::paths::{self, is_prose, module};
use super::ui_strings::{UiString, UiStrings};
use crate::agents::watch::Watch;
use crate::model::RelPath;
use crate::syntax::is_test_file;
use crate::triage::feedback::CustomerFeedback;
use crate::triage::tree::{Digest, Tree};

/// A larger file is data or generated, and is not searched.
pub const MAX_FILE: usize = 1 << 20;
/// How many tests are listed for a file.
const MAX_TESTS: usize = 20;
/// Each job has a matcher that stems every word anew, so a job must not be too small.
const FILES_PER_JOB: usize = 512;

pub struct FileIndex {
    files: Vec<IndexedFile>,
}

pub struct IndexedFile {
    pub path: RelPath,
    pub is_test: bool,
    pub is_code: bool,
    pub bytes: usize,
    pub hits: FxHashMap<TermId, Hit>,
    /// The UI strings that it shows, of those with a word of the themes.
    pub strings: Vec<UiString>,
    /// See [`paths::subject`]. It is kept, since finding a file's tests looks at every subject.
    subject: String,
    /// The names on its import lines, in lower case.
    imports: BTreeSet<String>,
}

/// A term's occurrences in one file.
#[derive(Default)]
pub struct Hit {
    pub count: u32,
    pub strongest: Field,
    pub is_in_name: bool,
    pub is_in_folder: bool,
}

impl FileIndex {
    /// `readable` is sorted. Paperwork and all but one language are left out.
    pub fn build(
        tree: Tree,
        readable: &[RelPath],
        feedback: &CustomerFeedback,
        vocabulary: &ThemeVocabulary,
        watch: &Watch,
    ) -> Result<FileIndex> {
        watch.tell(format_args!("Searching {} files", readable.len()))?;
        let languages = Languages::of(readable);
        let mut strings = UiStrings::default();
        let mut matcher = vocabulary.matcher();
        for path in &languages.catalogs {
            if let Ok(Some(catalog)) = tree.read(path, MAX_FILE) {
                strings.add_catalog(path, &catalog, &mut matcher);
            }
        }
        let entry = |matcher: &mut Matcher, path: &RelPath| {
            watch.check().ok()?;
            if languages.translations.contains(path) || paths::is_paperwork(path) {
                return None;
            }
            let text = tree.read(path, MAX_FILE).ok()??;
            if Digest::of(&text) == feedback.digest {
                return None;
            }
            let mut file = IndexedFile::new(path.clone(), &text, matcher);
            if languages.catalogs.contains(path) {
                file.is_code = false;
            } else {
                file.set_strings(strings.used_in(&text));
            }
            Some(file)
        };
        let files = readable
            .par_iter()
            .with_min_len(FILES_PER_JOB)
            .map_init(|| vocabulary.matcher(), entry)
            .flatten()
            .collect();
        watch.check()?;
        Ok(FileIndex { files })
    }

    pub fn files(&self) -> &[IndexedFile] {
        &self.files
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
            .files
            .iter()
            .filter(|entry| entry.is_test && entry.is_code)
            .filter(refers)
            .collect();
        // Of several files with one name, a test is about the one whose folder it imports from, or
        // else lies nearest to.
        let namesakes: Vec<_> = self
            .files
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
            .take(MAX_TESTS)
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
        COMMON.is_match(path.as_str()) || self.files.iter().filter(uses).count() >= 2
    }
}

impl IndexedFile {
    fn new(path: RelPath, text: &str, matcher: &mut Matcher) -> IndexedFile {
        let mut hits = FxHashMap::<_, Hit>::default();
        let mut imports = BTreeSet::new();
        let (folder, _) = path.as_str().rsplit_once('/').unwrap_or_default();
        matcher.text(folder, Field::Path, &mut |term, _| {
            hits.entry(term).or_default().is_in_folder = true
        });
        matcher.text(paths::stem(&path), Field::Path, &mut |term, _| {
            hits.entry(term).or_default().is_in_name = true
        });
        let mut found = |term, field| hits.entry(term).or_default().add(field);
        for line in text.lines() {
            // In JavaScript the word `export` is on every other line, and says nothing.
            let words = line.strip_prefix("export ").unwrap_or(line);
            // Nor does `import` in most languages, whatever customers want to import.
            matcher.line(words.strip_prefix("import ").unwrap_or(words), &mut found);
            if let Some(import) = import_in(line).filter(|_| !is_prose(&path)) {
                let names = import.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
                imports.extend(names.map(str::to_lowercase));
            }
        }
        IndexedFile {
            is_test: is_test_file(&path),
            is_code: !is_prose(&path) && !paths::is_data(&path),
            subject: paths::subject(&path),
            path,
            bytes: text.len(),
            hits,
            strings: Vec::new(),
            imports,
        }
    }

    /// Counts the words of these strings as the file's own.
    fn set_strings(&mut self, strings: Vec<UiString>) {
        for &term in strings.iter().flat_map(|string| &string.terms) {
            self.hits.entry(term).or_default().add(Field::UiString);
        }
        self.strings = strings;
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

impl Hit {
    fn add(&mut self, field: Field) {
        self.count += 1;
        self.strongest = self.strongest.max(field);
    }
}

/// The part of an import statement that names what is imported: its quoted path, or else all of it.
fn import_in(line: &str) -> Option<&str> {
    static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        let statement =
            r"^\s*(?:import|from|use|pub use|using|#\s*include|require_relative|source)\s.*";
        Regex::new(&format!(
            r#"{statement}|(?:require|import|from)[\s(]*["'][^"']+"#
        ))
        .unwrap()
    });
    let import = IMPORT.find(line)?.as_str();
    let start = import.find(['"', '\'']).unwrap_or(0);
    Some(&import[start..])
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
            let index = FileIndex {
                files: vec![IndexedFile::new(
                    RelPath::new(test).unwrap(),
                    text,
                    &mut vocabulary.matcher(),
                )],
            };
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
        let index = FileIndex {
            files: files.map(entry).into(),
        };
        let tests = |file: &IndexedFile| {
            index
                .tests_of(&file.path, "")
                .iter()
                .map(RelPath::to_string)
                .collect::<String>()
        };
        assert_eq!(
            index.files[..3].iter().map(tests).collect::<Vec<_>>(),
            ["tests/test_all.py", "blog/test_models.py", ""]
        );
    }
}
