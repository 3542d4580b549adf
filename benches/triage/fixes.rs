//! Mines a repository's history for fixes, each with the words that stand for the feedback.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use crate::product::git;

pub struct Fix {
    pub parent: String,
    pub title: String,
    pub body: String,
    /// The source files that it modified.
    pub paths: Vec<String>,
}

/// As `gh issue list --json number,title,body` prints it.
#[derive(serde::Deserialize)]
struct Issue {
    number: u64,
    title: String,
    body: String,
}

struct Commit {
    parent: String,
    message: String,
    paths: Vec<String>,
}

/// The fixes whose subjects a customer could have written, the newest first.
pub fn by_subject(root: &Path) -> Result<Vec<Fix>> {
    static FIX: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)^fix\w*(?:\([^)]*\))?:?\s+(.*)").unwrap());
    static FOR_DEVELOPERS: LazyLock<Regex> = LazyLock::new(|| {
        let chores =
            "test|lint|checkstyle|typo|build|warning|compil|spotbugs|review|comment|merge|sonar";
        Regex::new(&format!("[a-z][A-Z]|[`_]|(?i:{chores})")).unwrap()
    });
    let commits = log(root)?;
    let mut uses = HashMap::<_, usize>::new();
    for commit in &commits {
        *uses.entry(commit.subject()).or_default() += 1;
    }
    let mut fixes = Vec::new();
    for commit in commits.iter().filter(|it| it.is_focused()) {
        let subject = commit.subject();
        let Some(found) = FIX.captures(&subject) else {
            continue;
        };
        let symptom = &found[1];
        // A fix that was also cherry-picked could be in its own history.
        let is_unique = uses[&subject] == 1;
        let is_plain = symptom.split_whitespace().count() >= 3 && !FOR_DEVELOPERS.is_match(symptom);
        if is_unique && is_plain {
            fixes.push(commit.as_fix(symptom, ""));
        }
    }
    Ok(fixes)
}

/// The first commit that says it fixes each of the issues in `file`, the newest first.
pub fn by_issue(root: &Path, file: &Path) -> Result<Vec<Fix>> {
    static CLOSES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\b(?:fix|close|resolve)\w*:? +#(\d+)").unwrap());
    let issues: Vec<Issue> = serde_json::from_slice(&fs::read(file)?)?;
    let mut open: HashMap<_, _> = issues
        .iter()
        .map(|it| (it.number.to_string(), it))
        .collect();
    let mut fixes = Vec::new();
    for commit in log(root)?.iter().rev() {
        let number = CLOSES.captures(&commit.message);
        if let Some(issue) = number.and_then(|found| open.remove(&found[1]))
            && commit.is_focused()
        {
            fixes.push(commit.as_fix(&issue.title, &issue.body));
        }
    }
    fixes.reverse();
    Ok(fixes)
}

fn log(root: &Path) -> Result<Vec<Commit>> {
    let options = "log --no-merges --no-renames --name-status --format=%x00%P%x00%B%x00";
    let log = git(root, &Vec::from_iter(options.split(' ')))?;
    let fields: Vec<_> = log.split('\0').skip(1).collect();
    let mut commits = Vec::new();
    for commit in fields.chunks_exact(3) {
        let modified = commit[2].lines().filter_map(|it| it.strip_prefix("M\t"));
        let sources = modified.filter(|path| is_source(path));
        commits.push(Commit {
            parent: commit[0].to_owned(),
            message: commit[1].to_owned(),
            paths: sources.map(String::from).collect(),
        });
    }
    Ok(commits)
}

impl Commit {
    /// Without the numbers of issues and pull requests.
    fn subject(&self) -> String {
        static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\(?#\d+\)?").unwrap());
        let subject = self.message.lines().next().unwrap_or_default();
        NUMBER.replace_all(subject, "").trim().to_owned()
    }

    /// A commit that changes many files is no case, since any ranking would find one of them.
    fn is_focused(&self) -> bool {
        (1..=5).contains(&self.paths.len())
    }

    fn as_fix(&self, title: &str, body: &str) -> Fix {
        Fix {
            parent: self.parent.clone(),
            title: title.to_owned(),
            body: body.to_owned(),
            paths: self.paths.clone(),
        }
    }
}

pub fn is_source(path: &str) -> bool {
    let languages = [
        "c", "cpp", "dart", "go", "java", "js", "kt", "py", "rs", "swift", "ts", "tsx",
    ];
    let extension = path.rsplit('.').next().unwrap_or_default();
    languages.contains(&extension) && !path.to_lowercase().contains("test")
}
