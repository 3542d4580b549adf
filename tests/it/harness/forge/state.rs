//! What the fake holds, and what other people can do to it.

use std::time::Instant;

use super::{Fault, ForgeKind};
use crate::harness::Sandbox;

/// The one who is logged in. She, `bo` and `cy` have write access, and nobody else.
pub const VIEWER: &str = "ada";

pub struct State {
    pub kind: ForgeKind,
    /// A bare repository with the branches `main` and `feature`.
    pub origin: Sandbox,
    /// Of the pull request. `None` if there is none.
    pub author: Option<&'static str>,
    /// Set if its branch is in a fork.
    pub fork_owner: Option<&'static str>,
    /// `open`, `closed` or `merged`.
    pub progress: &'static str,
    pub threads: Vec<Thread>,
    pub reviews: Vec<Review>,
    /// The most that one page has, whatever is asked for.
    pub page_size: usize,
    /// Comments on this line are reported as made, and are not.
    pub dropped_line: Option<u64>,
    /// Comments on this line are refused, although it is in the diff.
    pub refused_line: Option<u64>,
    /// This file's diff is not shown, and takes no comment.
    pub too_large: Option<&'static str>,
    /// On GitLab: the viewer may approve, and is a reviewer.
    pub takes_verdicts: bool,
    /// On GitLab: false in a merge request's first seconds.
    pub has_diff_refs: bool,
    /// On GitLab: the quick actions that were run.
    pub commands_run: Vec<String>,
    pub requests: Vec<Logged>,
    pub faults: Vec<(String, Fault)>,
    last_id: u32,
}

pub struct Logged {
    pub operation: String,
    pub is_change: bool,
    pub at: Instant,
}

pub struct Thread {
    pub id: String,
    /// Empty for one of GitLab's on the merge request as a whole.
    pub path: String,
    pub commit: String,
    pub lines: Option<Lines>,
    pub is_resolved: bool,
    pub is_internal: bool,
    pub comments: Vec<Comment>,
}

#[derive(Clone)]
pub struct Lines {
    /// `LEFT` or `RIGHT`.
    pub side: String,
    pub first: u64,
    pub last: u64,
}

pub struct Comment {
    pub id: String,
    pub review: String,
    pub body: String,
    pub is_edited: bool,
}

pub struct Review {
    pub id: String,
    /// A bot's ends in `[bot]`, and `ghost` is an account that was deleted.
    pub author: String,
    pub state: String,
    pub commit: String,
    pub body: String,
}

impl State {
    pub fn new(origin: Sandbox, kind: ForgeKind) -> State {
        State {
            kind,
            origin,
            author: Some("bo"),
            fork_owner: None,
            progress: "open",
            threads: Vec::new(),
            reviews: Vec::new(),
            page_size: 100,
            dropped_line: None,
            refused_line: None,
            too_large: None,
            takes_verdicts: true,
            has_diff_refs: true,
            commands_run: Vec::new(),
            requests: Vec::new(),
            faults: Vec::new(),
            last_id: 0,
        }
    }

    /// Returns its id.
    pub fn review(&mut self, author: &str, state: &str, body: &str) -> String {
        let id = self.next_id("review");
        self.reviews.push(Review {
            id: id.clone(),
            author: author.into(),
            state: state.into(),
            commit: self.head(),
            body: body.into(),
        });
        id
    }

    /// A review that says something about the whole. On GitLab only a thread can do that.
    pub fn review_with_remark(&mut self, author: &str, state: &str, remark: &str) -> String {
        if self.kind == ForgeKind::GitHub {
            return self.review(author, state, remark);
        }
        let review = self.review(author, state, "");
        self.add_thread(&review, "", None, remark);
        review
    }

    /// Starts a thread at the head, on `a.rs`, `a.rs:3-4` or `a.rs:old:3`. Returns its index.
    pub fn comment(&mut self, author: &str, place: &str, body: &str) -> usize {
        let (path, lines) = place.split_once(':').unwrap_or((place, ""));
        let (side, lines) = lines
            .strip_prefix("old:")
            .map_or(("RIGHT", lines), |it| ("LEFT", it));
        let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
        let range = first.parse().ok().zip(last.parse().ok());
        let lines = range.map(|(first, last)| Lines {
            side: side.into(),
            first,
            last,
        });
        let review = self.review(author, "COMMENTED", "");
        self.add_thread(&review, path, lines, body)
    }

    pub fn reply(&mut self, thread: usize, author: &str, body: &str) -> String {
        let review = self.review(author, "COMMENTED", "");
        self.add_comment(thread, &review, body)
    }

    /// On GitLab, a reply makes a thread of the remark that has these words. The ids stay.
    pub fn reply_to_remark(&mut self, words: &str, author: &str, body: &str) {
        let mut reviews = self.reviews.iter_mut();
        let review = reviews.find(|it| it.body.contains(words)).unwrap();
        let (id, remark) = (review.id.clone(), std::mem::take(&mut review.body));
        let thread = self.add_thread(&id, "", None, &remark);
        self.threads[thread].comments[0].id.clone_from(&id);
        self.threads[thread].id = id;
        self.reply(thread, author, body);
    }

    /// Replaces `from` in the one comment or review that has it.
    pub fn edit(&mut self, from: &str, to: &str) {
        let mut comments = self.threads.iter_mut().flat_map(|it| &mut it.comments);
        if let Some(comment) = comments.find(|it| it.body.contains(from)) {
            (comment.body, comment.is_edited) = (comment.body.replace(from, to), true);
            return;
        }
        let review = self
            .reviews
            .iter_mut()
            .find(|it| it.body.contains(from))
            .unwrap();
        review.body = review.body.replace(from, to);
    }

    pub fn delete(&mut self, words: &str) {
        self.retain_comments(|comment| !comment.body.contains(words));
    }

    /// What everyone can see: each review that says something, then each thread.
    pub fn published(&self) -> String {
        let mut lines = Vec::new();
        for review in self.reviews.iter().filter(|it| it.state != "PENDING") {
            if review.state != "COMMENTED" || !shown(&review.body).is_empty() {
                lines.push(format!(
                    "{} {}: {}",
                    review.state,
                    review.author,
                    shown(&review.body)
                ));
            }
        }
        for thread in &self.threads {
            if self.review_of(&thread.comments[0]).state == "PENDING" {
                continue;
            }
            let lines_of = |it: &Lines| format!(" {} {}-{}", it.side, it.first, it.last);
            let range = thread.lines.as_ref().map(lines_of).unwrap_or_default();
            let state = if thread.is_resolved { " resolved" } else { "" };
            let path = if thread.path.is_empty() {
                "(general)"
            } else {
                &thread.path
            };
            lines.push(format!("{path}{range}{state}"));
            for comment in &thread.comments {
                lines.push(format!(
                    "  {}: {}",
                    self.review_of(comment).author,
                    shown(&comment.body)
                ));
            }
        }
        lines.iter().map(|line| format!("{line}\n")).collect()
    }

    pub(super) fn add_thread(
        &mut self,
        review: &str,
        path: &str,
        lines: Option<Lines>,
        body: &str,
    ) -> usize {
        let thread = Thread {
            id: self.next_id("thread"),
            path: path.into(),
            commit: self.head(),
            lines,
            is_resolved: false,
            is_internal: false,
            comments: Vec::new(),
        };
        self.threads.push(thread);
        self.add_comment(self.threads.len() - 1, review, body);
        self.threads.len() - 1
    }

    pub(super) fn retain_comments(&mut self, is_kept: impl Fn(&Comment) -> bool) {
        for thread in &mut self.threads {
            thread.comments.retain(&is_kept);
        }
        self.threads.retain(|thread| !thread.comments.is_empty());
    }

    pub(super) fn review_of(&self, comment: &Comment) -> &Review {
        self.reviews
            .iter()
            .find(|it| it.id == comment.review)
            .unwrap()
    }

    pub(super) fn head(&self) -> String {
        self.origin.read("refs/heads/feature").trim().into()
    }

    pub(super) fn base(&self) -> String {
        self.origin.read("refs/heads/main").trim().into()
    }

    pub(super) fn file(&self, commit: &str, path: &str) -> Option<String> {
        let mut git = self.origin.program("git");
        let shown = git
            .args(["show", &format!("{commit}:{path}")])
            .output()
            .unwrap();
        let text = String::from_utf8_lossy(&shown.stdout).into();
        shown.status.success().then_some(text)
    }

    pub(super) fn changed_files(&self) -> Vec<String> {
        let names = self.origin.git("diff --name-only main...feature");
        names.lines().map(String::from).collect()
    }

    /// A test that renames a file puts `renamed-` before its name.
    pub(super) fn old_name<'p>(&self, path: &'p str) -> &'p str {
        path.trim_start_matches("renamed-")
    }

    /// A file's diff as the list of files has it. That of a binary or too large one is empty.
    pub(super) fn shown_patch(&self, path: &str) -> String {
        match self.too_large == Some(path) {
            true => String::new(),
            false => self.patch_with_context("feature", path, 3),
        }
    }

    /// A file's diff from the base to `commit`, from its first hunk on.
    pub(super) fn patch_with_context(&self, commit: &str, path: &str, context: u32) -> String {
        let old_path = self.old_name(path);
        let args = format!("diff -U{context} main...{commit} -- {old_path} {path}");
        let diff = self.origin.git(&args);
        diff.find("@@").map_or("", |start| &diff[start..]).into()
    }

    /// The hunk that has `lines`, as far as the last of them. `None` if no one hunk has them all.
    pub(super) fn hunk_to(&self, commit: &str, path: &str, lines: &Lines) -> Option<String> {
        let (own, other) = if lines.side == "LEFT" {
            ('-', '+')
        } else {
            ('+', '-')
        };
        let (mut hunk, mut start, mut next) = (String::new(), 0, 0);
        for line in self.patch_with_context(commit, path, 3).lines() {
            if line.starts_with("@@") {
                let range = line.split(' ').find_map(|word| word.strip_prefix(own))?;
                start = range.split(',').next()?.parse().ok()?;
                (hunk, next) = (line.to_owned(), start);
                continue;
            }
            hunk += &format!("\n{line}");
            if !line.starts_with(other) {
                if next == lines.last {
                    return (start <= lines.first).then_some(hunk);
                }
                next += 1;
            }
        }
        None
    }

    fn add_comment(&mut self, thread: usize, review: &str, body: &str) -> String {
        let id = self.next_id("comment");
        self.threads[thread].comments.push(Comment {
            id: id.clone(),
            review: review.into(),
            body: body.into(),
            is_edited: false,
        });
        id
    }

    fn next_id(&mut self, kind: &str) -> String {
        self.last_id += 1;
        format!("{kind}_{}", self.last_id)
    }
}

/// On one line, and without the HTML comments that a forge hides.
fn shown(body: &str) -> String {
    let is_shown = |line: &&str| !line.is_empty() && !line.starts_with("<!--");
    Vec::from_iter(body.lines().filter(is_shown)).join(" / ")
}
