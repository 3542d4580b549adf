//! Git's name for a file, on a disk where several names lead to it.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use bstr::ByteSlice;

use super::repository::Git;
use crate::model::RelPath;
use crate::platform::NameRules;

/// Each list is asked for only if it is needed, and so never on a disk that tells names apart.
#[derive(Clone, Default)]
pub struct Spellings {
    tracked: OnceLock<Names>,
    untracked: OnceLock<Names>,
}

#[derive(Clone)]
struct Names {
    exact: HashSet<String>,
    by_key: HashMap<String, String>,
}

/// `None` if git knows the file by this very name, or not at all.
pub fn other_spelling(git: &Git, name: &str) -> Option<RelPath> {
    // Git finds out about the disk when it makes a repository.
    let rules = NameRules {
        ignores_case: git.is_turned_on("core.ignorecase"),
        ignores_composition: git.is_turned_on("core.precomposeunicode"),
    };
    if rules == NameRules::default() {
        return None;
    }
    let lists = [
        (&git.spellings.tracked, "--cached"),
        (&git.spellings.untracked, "--others"),
    ];
    for (list, which) in lists {
        let names = list.get_or_init(|| Names::list(git, which, rules));
        if names.exact.contains(name) {
            return None;
        }
        if let Some(known) = names.by_key.get(&rules.key(name)) {
            return RelPath::new(known).ok();
        }
    }
    None
}

impl Names {
    fn list(git: &Git, which: &str, rules: NameRules) -> Names {
        // If git cannot list its files, the next command fails too, and says why.
        let listing = git.run(&["ls-files", "-z", "--exclude-standard", which]);
        let listing = listing.unwrap_or_default();
        let exact = HashSet::from_iter(listing.to_str_lossy().split('\0').map(String::from));
        let keyed = exact.iter().map(|name| (rules.key(name), name.clone()));
        Names {
            by_key: keyed.collect(),
            exact,
        }
    }
}
