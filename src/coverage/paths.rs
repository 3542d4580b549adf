//! Which file of a workspace each of a report's names stands for.
//!
//! A relative name does not say where it starts, and a name from another machine or a Go module
//! has other folders in front. One rule is chosen for all such names: the one that finds the most
//! files. Matching each name by its end alone would put a dependency's `utils.py` on the project's.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::{FileLines, Located, Report};
use crate::model::RelPath;

/// The rule is chosen by about this many names.
const SAMPLE: usize = 200;

/// A name stands for the file that it names in `folder`, once `prefix` is taken off.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rule<'a> {
    prefix: &'a Path,
    folder: &'a Path,
}

impl Report {
    /// `near` are folders that names may start from, as may the folders above them up to `root`.
    pub fn locate(self, root: &Path, near: &[&Path]) -> Located {
        let mut folders = BTreeSet::from([root]);
        let above = near.iter().flat_map(|folder| folder.ancestors());
        folders.extend(above.filter(|folder| folder.starts_with(root)));

        let spellings = Vec::from_iter(self.files.keys().map(|name| self.spellings(name)));
        let all = spellings.iter().flatten().map(PathBuf::as_path);
        let (absolute, relative): (Vec<_>, Vec<_>) = all.partition(|it| is_absolute(it));
        // A file that exists is that file, even if it is another clone's.
        let (here, foreign): (Vec<_>, Vec<_>) = absolute.into_iter().partition(|it| it.exists());
        let prefixes_of_relative = if self.has_import_paths { usize::MAX } else { 0 };
        let for_relative = best_rule(&relative, &folders, prefixes_of_relative, 1);
        // Beside the project's own names, a foreign one is likely a dependency's. A file's name
        // alone is then too little to go by.
        let has_own_names = for_relative.is_some() || !here.is_empty();
        let least_parts = if has_own_names { 2 } else { 1 };
        let for_foreign = best_rule(&foreign, &folders, usize::MAX, least_parts);

        let file_of = |spelling: &PathBuf| {
            let path = match (is_absolute(spelling), spelling.exists()) {
                (true, true) => spelling.clone(),
                (true, false) => for_foreign.as_ref()?.apply(spelling)?,
                (false, _) => for_relative.as_ref()?.apply(spelling)?,
            };
            let path = path.canonicalize().ok().filter(|it| it.is_file())?;
            RelPath::new(path.strip_prefix(root).ok()?).ok()
        };
        let mut files = BTreeMap::<_, FileLines>::new();
        let mut strangers = Vec::new();
        for ((name, lines), spellings) in self.files.into_iter().zip(&spellings) {
            let mut found = BTreeSet::from_iter(spellings.iter().filter_map(file_of));
            match found.pop_first().filter(|_| found.is_empty()) {
                Some(path) => files.entry(path).or_default().0.extend(lines.0),
                None => strangers.push(name),
            }
        }
        Located { files, strangers }
    }

    /// The name, below each of the report's sources.
    fn spellings(&self, name: &str) -> Vec<PathBuf> {
        let mut spellings = Vec::from_iter(self.sources.iter().map(|it| Path::new(it).join(name)));
        if spellings.is_empty() || is_absolute(Path::new(name)) {
            spellings = vec![name.into()];
        }
        spellings
    }
}

impl Rule<'_> {
    fn apply(&self, name: &Path) -> Option<PathBuf> {
        Some(self.folder.join(name.strip_prefix(self.prefix).ok()?))
    }
}

/// A rule takes at most `most_dropped` parts off a name, and leaves at least `least_parts`. Of
/// rules that find as many files, the one that takes off least wins, and then the deepest folder.
fn best_rule<'a>(
    names: &[&'a Path],
    folders: &BTreeSet<&'a Path>,
    most_dropped: usize,
    least_parts: usize,
) -> Option<Rule<'a>> {
    let mut found = BTreeMap::<Rule, usize>::new();
    for name in names.iter().step_by(1 + names.len() / SAMPLE) {
        let prefixes = name.ancestors().skip(least_parts);
        for prefix in prefixes.filter(|it| it.components().count() <= most_dropped) {
            for &folder in folders {
                let rule = Rule { prefix, folder };
                if rule.apply(name).is_some_and(|path| path.is_file()) {
                    *found.entry(rule).or_default() += 1;
                }
            }
        }
    }
    let length = |path: &Path| path.components().count();
    let best = found
        .into_iter()
        .max_by_key(|(rule, count)| (*count, Reverse(length(rule.prefix)), length(rule.folder)));
    Some(best?.0)
}

/// Also true of a name from Windows, such as `C:/app/main.py`.
fn is_absolute(name: &Path) -> bool {
    name.has_root() || name.as_os_str().as_encoded_bytes().get(1..3) == Some(b":/")
}
