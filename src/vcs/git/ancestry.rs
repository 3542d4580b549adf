//! A stretch of history in memory, so that comparing many commits does not start git for each.

use std::collections::HashMap;

use anyhow::Result;
use bstr::ByteSlice;

use super::repository::Git;
use crate::model::CommitId;

/// Git is asked about whatever lies further back.
const MAX_COMMITS: &str = "--max-count=50000";

/// Newest first, and every commit before its parents.
#[derive(Clone, Default)]
pub struct Ancestry {
    commits: Vec<CommitId>,
    /// For each commit, the positions of those of its parents that were read.
    parents: Vec<Vec<usize>>,
    positions: HashMap<String, usize>,
}

impl Ancestry {
    /// The history of `tips`, back to the commit that all of them share.
    pub fn read(git: &Git, tips: &[&str]) -> Result<Ancestry> {
        let known = git.answers().ancestry.clone();
        if tips.iter().all(|&tip| known.positions.contains_key(tip)) {
            return Ok(known);
        }
        let run = |command: &[&str], commits: &[&str]| {
            let output = git.run(&[command, commits, &["--"]].concat())?;
            anyhow::Ok(output.to_str_lossy().into_owned())
        };
        // A review's commit may have been pruned, and its base may be the empty tree.
        let command = ["rev-list", "--no-walk", "--ignore-missing"];
        let existing = run(&command, tips)?;
        let mut range = Vec::from_iter(existing.lines());
        if range.is_empty() {
            return Ok(Ancestry::default());
        }
        let shared = git.ask(&[&["merge-base", "--octopus"], &range[..]].concat())?;
        let below_shared = shared.map(|commit| format!("^{commit}^@"));
        range.extend(below_shared.as_deref());
        let command = ["rev-list", "--parents", "--date-order", MAX_COMMITS];
        Ok(Ancestry::parse(&run(&command, &range)?))
    }

    /// Each line is a commit and then its parents.
    fn parse(listing: &str) -> Ancestry {
        let mut ancestry = Ancestry::default();
        for (position, line) in listing.lines().enumerate() {
            let id = line.split(' ').next().unwrap_or_default().to_owned();
            ancestry.positions.insert(id.clone(), position);
            ancestry.commits.push(id.into());
        }
        for line in listing.lines() {
            let parents = line.split(' ').skip(1);
            let positions = parents.filter_map(|id| ancestry.positions.get(id).copied());
            ancestry.parents.push(positions.collect());
        }
        ancestry
    }

    /// The newest commit that `one` shares with any of `others`. `None` if this stretch cannot tell.
    pub fn merge_base(&self, one: &str, others: &[&str]) -> Option<&CommitId> {
        let mut leads_to_one = vec![false; self.commits.len()];
        let mut leads_to_other = leads_to_one.clone();
        leads_to_one[*self.positions.get(one)?] = true;
        for &other in others {
            leads_to_other[*self.positions.get(other)?] = true;
        }
        for (position, parents) in self.parents.iter().enumerate() {
            if leads_to_one[position] && leads_to_other[position] {
                return Some(&self.commits[position]);
            }
            for &parent in parents {
                leads_to_one[parent] |= leads_to_one[position];
                leads_to_other[parent] |= leads_to_other[position];
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_shared_commit_is_found_through_merges() {
        let listing = "merged work main1\nmain2 main1\nwork root\nmain1 root\nroot unread";
        let ancestry = Ancestry::parse(listing);
        let base = |one, others: &[&str]| ancestry.merge_base(one, others).map(CommitId::as_str);
        assert_eq!(base("merged", &["main2"]), Some("main1"));
        assert_eq!(base("work", &["main2"]), Some("root"));
        assert_eq!(base("work", &["main2", "merged"]), Some("work"));
        assert_eq!(base("work", &["unread"]), None);
    }
}
