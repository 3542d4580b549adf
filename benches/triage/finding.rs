//! How often the scan reads a file that the real fix changed, beside plain BM25.
//!
//! The cases are mined from a repository's history. The subject of a fix stands for the feedback,
//! and the triage runs on the commit before it, so it sees neither the fix nor anything later.

use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::Result;
use regex::Regex;
use review_summary::triage::{Label, ThemeCategory};

use crate::bm25;
use crate::product::{git, with_triage};

const CASES: usize = 100;
const CUTOFFS: [usize; 3] = [1, 5, 12];

struct Fix {
    parent: String,
    symptom: String,
    /// The source files that it modified.
    paths: Vec<String>,
}

pub fn measure(repository: &Path) -> Result<()> {
    let clone = tempfile::tempdir()?;
    let root = clone.path();
    let source = repository.canonicalize()?;
    git(
        root,
        &["clone", "-q", "--shared", &source.to_string_lossy(), "."],
    )?;

    let mut by_triage = Vec::new();
    let mut by_bm25 = Vec::new();
    let mut time = Duration::ZERO;
    for fix in mine(root)? {
        git(
            root,
            &["checkout", "-q", "--force", "--detach", &fix.parent],
        )?;
        let place = |ranked: &[&str]| {
            ranked
                .iter()
                .position(|it| fix.paths.iter().any(|p| p == it))
        };

        let started = Instant::now();
        let read = files_read(root, &fix.symptom)?;
        time += started.elapsed();
        by_triage.push(place(&Vec::from_iter(read.iter().map(String::as_str))));

        let listing = git(root, &["ls-files", "-z"])?;
        let code: Vec<_> = listing.split('\0').filter(|path| is_source(path)).collect();
        by_bm25.push(place(&bm25::rank(root, &code, &fix.symptom)));
    }

    let cases = by_triage.len();
    let seconds = time.as_secs_f64() / cases as f64;
    println!(
        "\n{}: {cases} fixes, {seconds:.2} s a triage\n",
        repository.display()
    );
    println!("| Ranking | First | In 5 | In 12 |\n| --- | --- | --- | --- |");
    for (name, places) in [("Plain BM25", by_bm25), ("Triage", by_triage)] {
        let shares = CUTOFFS.map(|cutoff| {
            let found = places.iter().flatten().filter(|&&place| place < cutoff);
            format!("{:.0}%", 100.0 * found.count() as f64 / cases as f64)
        });
        println!("| {name} | {} |", shares.join(" | "));
    }
    Ok(())
}

/// The files of the first theme, as they are shown: those that matter, then those set aside.
fn files_read(root: &Path, symptom: &str) -> Result<Vec<String>> {
    with_triage(root, &[symptom], |ops, triage| {
        if triage.report().question.is_some() {
            ops.clarify(symptom)?;
        }
        // It is the scan that is measured here, and not whether the words sound like a complaint.
        let as_bug = Label {
            category: Some(ThemeCategory::Bug),
            ..Label::default()
        };
        ops.label(1, as_bug)?;
        let triage = ops.approve(&[1], None)?;
        let theme = &triage.report().themes[0];
        let mattering = theme.files.iter().map(|file| file.path);
        let read = mattering.chain(theme.set_aside.iter().copied());
        Ok(read.map(ToString::to_string).collect())
    })
}

/// The newest fixes of one to five source files whose subjects a customer could have written.
fn mine(root: &Path) -> Result<Vec<Fix>> {
    static FIX: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)^fix\w*:?\s+(.*)").unwrap());
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\(?#\d+\)?").unwrap());
    static FOR_DEVELOPERS: LazyLock<Regex> = LazyLock::new(|| {
        let chores =
            "test|lint|checkstyle|typo|build|warning|compil|spotbugs|review|comment|merge|sonar";
        Regex::new(&format!("[a-z][A-Z]|[`_]|(?i:{chores})")).unwrap()
    });
    let format = "--format=%x00%P%n%s";
    let log = git(
        root,
        &[
            "log",
            "-7000",
            "--no-merges",
            "--no-renames",
            "--name-status",
            format,
        ],
    )?;
    let subjects: Vec<_> = log.split('\0').filter_map(|it| it.lines().nth(1)).collect();
    let subjects: Vec<_> = subjects
        .iter()
        .map(|it| NUMBER.replace_all(it, ""))
        .collect();
    let mut fixes = Vec::new();
    for (commit, subject) in log.split('\0').skip(1).zip(&subjects) {
        let Some(symptom) = FIX
            .captures(subject)
            .map(|found| found[1].trim().to_owned())
        else {
            continue;
        };
        let modified = commit
            .lines()
            .skip(2)
            .filter_map(|it| it.strip_prefix("M\t"));
        let paths: Vec<_> = modified
            .filter(|it| is_source(it))
            .map(String::from)
            .collect();
        // A fix that was also cherry-picked could be in its own history.
        let is_unique = || {
            subjects
                .iter()
                .filter(|it| it.trim() == subject.trim())
                .count()
                == 1
        };
        if (1..=5).contains(&paths.len())
            && symptom.split_whitespace().count() >= 3
            && !FOR_DEVELOPERS.is_match(&symptom)
            && is_unique()
        {
            let parent = commit.lines().next().unwrap_or_default().to_owned();
            fixes.push(Fix {
                parent,
                symptom,
                paths,
            });
        }
    }
    fixes.truncate(CASES);
    Ok(fixes)
}

fn is_source(path: &str) -> bool {
    let languages = [
        "c", "cpp", "dart", "go", "java", "js", "kt", "py", "rs", "swift", "ts", "tsx",
    ];
    let extension = path.rsplit('.').next().unwrap_or_default();
    languages.contains(&extension) && !path.to_lowercase().contains("test")
}
