//! Random histories, checked against a model of what the reviewer has seen.
//!
//! No line is written twice, so the model is a count for each line: how often the reviewer may take
//! it to be in the files. Where the files say otherwise, the line must be unread. No other may be.
//! `SEEDS=0..100 cargo test --test it -- history::model` tries more histories.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use fastrand::Rng;
use regex::Regex;
use serde_json::Value;

use super::*;

const STEPS: usize = 30;
const STEPS_AFTER_LEAVING: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Setting {
    Branch,
    DefaultBranch,
    Jujutsu,
}

#[test]
fn on_a_branch() {
    check_seeds(Setting::Branch);
}

#[test]
fn on_the_default_branch() {
    check_seeds(Setting::DefaultBranch);
}

#[test]
fn in_jujutsu() {
    check_seeds(Setting::Jujutsu);
}

fn check_seeds(setting: Setting) {
    let seeds = std::env::var("SEEDS").unwrap_or("0..2".into());
    let (first, end) = seeds.split_once("..").unwrap();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let mut world = World::new(setting, seed);
        for _ in 0..STEPS {
            world.step();
        }
        if setting != Setting::DefaultBranch {
            world.land_and_leave();
            for _ in 0..STEPS_AFTER_LEAVING {
                world.step();
            }
        }
    }
}

type Counts = BTreeMap<String, i32>;

struct World {
    setting: Setting,
    repo: Sandbox,
    colleague: Sandbox,
    random: Rng,
    names_used: usize,
    /// The lines of the start and of upstream, with every change that was marked.
    believed: Counts,
    /// A line's count before and after each edit that the colleague has made since the last pull.
    unpulled: Vec<(String, [i32; 2])>,
    comments: Vec<String>,
    /// After a conflict, a line may be unread a second time.
    had_conflict: bool,
    /// The marked lines of the work that a conflict made unread again. They may count either way.
    shown_again: BTreeSet<String>,
    /// Otherwise a conflict with a rename is not reported.
    follows_renames: bool,
    /// What the last commit has is unread too, if the work tree undoes it.
    has_edits: bool,
    /// What has happened, for the failure's message.
    story: Vec<String>,
}

impl World {
    fn new(setting: Setting, seed: u64) -> World {
        let (mut repo, colleague) = clones();
        colleague.write("b.py", lines("b", 12));
        colleague.write("c.py", lines("c", 12));
        colleague.commit();
        colleague.git("push -q");
        repo.git("pull -q");
        let follows_renames = setting != Setting::Jujutsu && seed % 4 != 3;
        if setting == Setting::Branch {
            repo.git("switch -qc work");
            repo.git(&format!("config merge.renames {follows_renames}"));
        } else if setting == Setting::Jujutsu {
            repo.jj("git clone --no-colocate ../origin ../jj");
            repo = repo.at("../jj");
        }
        repo.run("start");
        World {
            setting,
            believed: lines_in(&repo),
            repo,
            colleague,
            random: Rng::with_seed(seed),
            names_used: 0,
            unpulled: Vec::new(),
            comments: Vec::new(),
            had_conflict: false,
            shown_again: BTreeSet::new(),
            follows_renames,
            has_edits: false,
            story: vec![format!("{setting:?}, seed {seed}")],
        }
    }

    fn step(&mut self) {
        match self.random.u8(..22) {
            0..5 => self.edit(&self.repo.clone()),
            5..8 => self.mark(),
            8 => self.comment(),
            9 => self.commit(),
            // Nothing here can change until the colleague's work is pulled.
            10..14 => return self.publish(),
            14..17 => self.pull(),
            17 | 18 => self.rewrite(),
            _ => _ = self.land(),
        }
        self.check();
    }

    fn check(&self) {
        let (present, unread) = (lines_in(&self.repo), self.repo.unread());
        let story = self.story.join("\n");
        let lines = present.keys().chain(self.believed.keys());
        for line in lines.filter(|line| !self.shown_again.contains(*line)) {
            let surplus = count(&present, line) - count(&self.believed, line);
            let shown = net_count(&unread, line);
            let signed = format!("{}{line}", if surplus > 0 { '+' } else { '-' });
            let is_shown = surplus == 0 || unread.contains(&signed);
            assert!(is_shown, "{signed} is not in {unread:?}, after\n{story}");
            let is_exact = shown == surplus || self.had_conflict || self.has_edits;
            assert!(is_exact, "{line} is no news, in {unread:?}, after\n{story}");
        }
        let mut listed = self.repo.listed("text");
        listed.sort();
        assert_eq!(listed, self.comments, "after\n{story}");
    }

    /// Edits, renames or deletes a file. It keeps to the first lines, so that conflicts are common.
    fn edit(&mut self, clone: &Sandbox) {
        let files = files_in(clone);
        let Some(path) = self.random.choice(&files) else {
            return;
        };
        let text = clone.read(path);
        let mut lines: Vec<_> = text.lines().map(|line| format!("{line}\n")).collect();
        self.names_used += 1;
        let name = format!("n{}", self.names_used);
        let start = self.random.usize(..=lines.len().min(6));
        let end = lines.len().min(start + self.random.usize(..3));
        let what = match self.random.u8(..12) {
            0 if files.len() > 2 => {
                fs::remove_file(clone.root.join(path)).unwrap();
                "deleted".into()
            }
            1 | 2 => {
                fs::rename(clone.root.join(path), clone.root.join(format!("{name}.py"))).unwrap();
                self.had_conflict |= !self.follows_renames;
                format!("renamed to {name}.py")
            }
            3 => {
                clone.write(&format!("{name}.py"), super::lines(&format!("{name}x"), 6));
                format!("joined by {name}.py")
            }
            _ => {
                let new = super::lines(&format!("{name}x"), self.random.usize(..3));
                let old: String = lines.splice(start..end, [new.clone()]).collect();
                clone.write(path, lines.concat());
                format!("edited at {start}, from {old:?} to {new:?}")
            }
        };
        self.has_edits |= clone.root == self.repo.root;
        let whose = clone.root.file_name().unwrap().display();
        self.story.push(format!("in {whose}, {path} is {what}"));
    }

    /// Marks an unread file, or one hunk of it.
    fn mark(&mut self) {
        let diff = self.repo.json("diff --since read");
        let Some(file) = self.random.choice(items(&diff["files"])) else {
            return;
        };
        let mut place = file["path"].as_str().unwrap().to_owned();
        let mut hunks = Vec::from_iter(items(&file["hunks"]));
        let adding = hunks.iter().filter(|hunk| hunk["count"] != 0);
        if let Some(hunk) = self.random.choice(Vec::from_iter(adding.copied()))
            && self.random.bool()
        {
            place = format!("{place}:{}", hunk["line"]);
            hunks = vec![hunk];
        }
        self.story.push(format!("{place} is marked"));
        self.repo.run(&format!("reviewed {place}"));

        // A line that has moved may still be unread in its other place.
        let (present, unread) = (lines_in(&self.repo), self.repo.unread());
        for marked in hunks.iter().flat_map(|hunk| items(&hunk["lines"])) {
            let line = &marked.as_str().unwrap()[1..];
            let believed = count(&present, line) - net_count(&unread, line);
            self.believed.insert(line.into(), believed.max(0));
        }
    }

    fn comment(&mut self) {
        let mut files = files_in(&self.repo);
        files.retain(|path| !self.repo.read(path).is_empty());
        let Some(path) = self.random.choice(files) else {
            return;
        };
        let line = self.random.usize(1..=self.repo.read(&path).lines().count());
        self.names_used += 1;
        let text = format!("note{:03}", self.names_used);
        self.repo.run(&format!("annotate {path}:{line} -m {text}"));
        self.story.push(format!("{path}:{line} gets {text}"));
        self.comments.push(text);
        if self.random.bool() {
            self.repo.run("submit --verdict revise");
        }
    }

    fn commit(&mut self) {
        self.story.push("the work is committed".into());
        self.has_edits = false;
        match self.setting {
            Setting::Jujutsu => _ = self.repo.jj("commit -m work"),
            _ => self.repo.commit(),
        }
    }

    /// Folds the edits into the last commit, or into one with all that upstream lacks.
    fn rewrite(&mut self) {
        let repo = &self.repo;
        let how = if self.setting == Setting::Jujutsu {
            if repo
                .jj("log -r '@- & (immutable() | conflicts())'")
                .is_empty()
                && repo.jj("log -r '@ & merges()'").is_empty()
            {
                repo.jj("squash -m work");
            } else {
                repo.jj("commit -m work");
            }
            "squashed"
        } else if self.random.bool() && !repo.git("rev-list origin/main..").is_empty() {
            repo.gits("add -A; commit -q --amend --allow-empty --no-edit");
            "amended"
        } else {
            let start = repo.git("merge-base HEAD origin/main");
            repo.git(&format!("reset -q --soft {start}"));
            repo.commit();
            "made one commit"
        };
        self.has_edits = false;
        self.story.push(format!("the work is {how}"));
    }

    /// The colleague pushes an edit to the default branch.
    fn publish(&mut self) {
        let colleague = self.colleague.clone();
        colleague.git("pull -q --ff-only");
        let before = lines_in(&colleague);
        self.edit(&colleague);
        let after = lines_in(&colleague);
        for line in BTreeSet::from_iter(before.keys().chain(after.keys())) {
            let counts = [count(&before, line), count(&after, line)];
            self.unpulled.push((line.clone(), counts));
        }
        colleague.commit();
        colleague.git("push -q");
    }

    /// Takes in the default branch, and resolves any conflict at random.
    fn pull(&mut self) {
        self.commit();
        // A deletion that both sides made cannot be told from a squash of ours.
        let present = lines_in(&self.repo);
        let is_ours_too = |(line, [before, after]): &(String, [i32; 2])| {
            after < before && count(&present, line) < count(&self.believed, line)
        };
        self.had_conflict |= self.unpulled.iter().any(is_ours_too);
        let is_rebase = self.random.bool();
        self.story
            .push(format!("main is pulled, is_rebase: {is_rebase}"));
        let repo = self.repo.clone();
        if self.setting == Setting::Jujutsu {
            repo.jj("git fetch");
            let is_behind = !repo.jj("log -r 'main ~ ::@'").is_empty();
            match (is_behind, is_rebase) {
                (true, true) => _ = repo.jj("rebase -d main"),
                (true, false) => _ = repo.jj("new @ main -m merge"),
                (false, _) => {}
            }
            self.had_conflict |= !repo.jj("log -r 'conflicts() & ::@'").is_empty();
            self.resolve();
        } else {
            let how = if is_rebase { "rebase" } else { "no-rebase" };
            let mut is_done = repo.attempt(&format!("git pull --{how} origin main"));
            while !is_done {
                let unmerged = repo.git("diff --name-only --diff-filter=U");
                assert_ne!(unmerged, "", "git is stuck, after {:#?}", self.story);
                self.had_conflict = true;
                self.resolve();
                if let Some(path) = unmerged.lines().next().filter(|_| self.random.u8(..4) == 0) {
                    self.story
                        .push(format!("{path} is resolved by deleting it"));
                    repo.git(&format!("rm -qf {path}"));
                }
                repo.git("add -A");
                let step = if is_rebase { "rebase" } else { "merge" };
                is_done = repo.attempt(&format!("git {step} --continue"));
            }
        }
        self.believe_upstream();
    }

    fn believe_upstream(&mut self) {
        for (line, [before, after]) in self.unpulled.drain(..) {
            let old = count(&self.believed, &line);
            let mut believed = (old + after - before).max(0);
            // Of a line that a conflict doubled, the copy that went may be the unread one.
            if 0 < after && after < before {
                let present = count(&lines_in(&self.repo), &line);
                let taken_as_read = present - net_count(&self.repo.unread(), &line);
                believed = believed.max(taken_as_read.min(old).min(after));
            }
            self.believed.insert(line, believed);
        }
        if self.had_conflict {
            let (upstream, unread) = (lines_in(&self.colleague), self.repo.unread());
            for (line, &believed) in &self.believed {
                if believed > 0 && !upstream.contains_key(line) && net_count(&unread, line) > 0 {
                    self.shown_again.insert(line.clone());
                }
            }
        }
    }

    /// The work lands, upstream goes on, and the user goes on from the default branch.
    fn land_and_leave(&mut self) {
        self.pull();
        self.edit(&self.repo.clone());
        if !self.land() {
            return;
        }
        for _ in 0..self.random.u8(..3) {
            self.publish();
        }
        if self.setting == Setting::Jujutsu {
            self.repo.jj("git fetch");
            self.repo.jj("new main");
        } else {
            self.repo.gits("switch -q main; pull -q");
            self.setting = Setting::DefaultBranch;
            if self.random.bool() {
                self.story.push("the branch is deleted".into());
                self.repo.git("branch -D work");
            }
        }
        self.story.push("the user goes to main".into());
        self.believe_upstream();

        // The comments stay in their review, whether or not that has come along.
        let mut kept = pick(&self.repo.json("list --review 1"), "text");
        kept.sort();
        assert_eq!(kept, self.comments, "after {:#?}", self.story);
        if self.repo.listed("text").is_empty() {
            self.comments.clear();
        }
        self.repo.run("start");
        self.check();
    }

    /// Takes out the conflict markers, and some of the lines between them.
    fn resolve(&mut self) {
        let code = Regex::new(r"\w+\(\)$").unwrap();
        let is_conflicted = |path: &String| self.repo.read(path).contains("<<<<<<<");
        let (conflicted, clean): (Vec<_>, Vec<_>) =
            files_in(&self.repo).into_iter().partition(is_conflicted);
        let clean: String = clean.iter().map(|path| self.repo.read(path)).collect();
        let mut used: BTreeSet<_> = clean.lines().map(String::from).collect();
        for path in conflicted {
            let mut resolved = String::new();
            let mut is_in_conflict = false;
            for line in self.repo.read(&path).lines() {
                is_in_conflict |= line.starts_with("<<<<<<<");
                is_in_conflict &= !line.starts_with(">>>>>>>");
                if let Some(code) = code.find(line)
                    && !(is_in_conflict && self.random.u8(..3) == 0)
                    && used.insert(code.as_str().into())
                {
                    resolved += &format!("{}\n", code.as_str());
                }
            }
            self.story
                .push(format!("{path} is resolved as {resolved:?}"));
            self.repo.write(&path, resolved);
        }
    }

    /// Says whether the work reached the default branch. It does not if that takes a pull or makes
    /// a conflict.
    fn land(&mut self) -> bool {
        self.commit();
        let (repo, colleague) = (&self.repo, &self.colleague);
        let mut how = "a push";
        if self.setting == Setting::Jujutsu {
            repo.jj("git fetch");
            let obstacles = repo.jj("log -r '(main ~ ::@) | (conflicts() & ::@)'");
            if !obstacles.is_empty() {
                return false;
            }
            repo.jj("bookmark set main -r @-");
            repo.jj("git push -b main --allow-empty-description");
        } else if self.setting == Setting::DefaultBranch || self.random.u8(..3) == 0 {
            if !repo.attempt("git push origin HEAD:main") {
                return false;
            }
        } else {
            how = self.random.choice(["--no-ff", "--squash --ff"]).unwrap();
            colleague.git("pull -q --ff-only");
            if !colleague.attempt(&format!("git pull --no-rebase {how} ../ours work")) {
                colleague.git("reset -q --hard");
                return false;
            }
            colleague.commit();
            colleague.git("push -q");
            if how == "--no-ff" {
                // The merge brings back a file that was squashed and then deleted.
                let upstream = lines_in(colleague);
                let is_undone = |(line, [before, after]): &(String, [i32; 2])| {
                    after < before && count(&upstream, line) == *before
                };
                self.had_conflict |= self.unpulled.iter().any(is_undone);
                self.unpulled.retain(|it| !is_undone(it));
            }
        }
        self.story.push(format!("the work lands by {how}"));
        true
    }
}

fn files_in(clone: &Sandbox) -> Vec<String> {
    let entries = fs::read_dir(&clone.root).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut files: Vec<_> = names.filter(|name| name.ends_with(".py")).collect();
    files.sort();
    files
}

fn lines_in(clone: &Sandbox) -> Counts {
    let mut counts = Counts::new();
    for path in files_in(clone) {
        for line in clone.read(&path).lines() {
            *counts.entry(line.into()).or_default() += 1;
        }
    }
    counts
}

fn count(counts: &Counts, line: &str) -> i32 {
    counts.get(line).copied().unwrap_or(0)
}

/// How much more often the diff adds a line than it deletes it.
fn net_count(diff: &[String], line: &str) -> i32 {
    let signs = diff.iter().filter_map(|it| it.strip_suffix(line));
    let value = |sign| i32::from(sign == "+") - i32::from(sign == "-");
    signs.map(value).sum()
}

fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}
