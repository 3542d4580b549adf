//! How often the scan reads a file that the real fix changed, beside plain BM25.
//!
//! The cases are mined from a repository's history. The triage runs on the commit before a fix, so
//! it sees neither the fix nor anything later.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use review_summary::model::ThemeId;
use review_summary::triage::{Label, ThemeCategory};
use serde_json::json;

use crate::bm25;
use crate::fixes::{self, Fix, is_source};
use crate::product::{git, with_triage};

const CASES: usize = 100;
const CUTOFFS: [usize; 3] = [1, 5, 12];

/// The feedback is the `issues` that the commits close, or else the commits' own subjects.
pub fn measure(repository: &Path, issues: Option<&Path>) -> Result<()> {
    let clone = tempfile::tempdir()?;
    let root = clone.path();
    let source = repository.canonicalize()?.display().to_string();
    git(root, &["clone", "-q", "--shared", "-n", &source, "."])?;
    let fixes = match issues {
        Some(file) => fixes::by_issue(root, file)?,
        None => fixes::by_subject(root)?,
    };
    ensure!(!fixes.is_empty(), "{source} has no fixes to measure with");
    // Media and archives are never searched, and a partial clone may not have them.
    let sparse = "sparse-checkout set --no-cone /* !*.aar !*.apk !*.gif !*.jar !*.jpg !*.m4a \
                  !*.mp3 !*.mp4 !*.ogg !*.pdf !*.png !*.psd !*.ttf !*.wasm !*.zip";
    git(root, &Vec::from_iter(sparse.split(' ')))?;

    let mut by_triage = Vec::new();
    let mut by_bm25 = Vec::new();
    let mut time = Duration::ZERO;
    for fix in fixes.iter().take(CASES) {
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
        let read = files_read(root, fix)?;
        time += started.elapsed();
        by_triage.push(place(&Vec::from_iter(read.iter().map(String::as_str))));

        let listing = git(root, &["ls-files", "-z"])?;
        let code: Vec<_> = listing.split('\0').filter(|path| is_source(path)).collect();
        let query = format!("{}\n{}", fix.title, fix.body);
        by_bm25.push(place(&bm25::rank(root, &code, &query)));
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
fn files_read(root: &Path, fix: &Fix) -> Result<Vec<String>> {
    let issue = json!({ "number": 1, "title": fix.title, "text": fix.body });
    with_triage(root, &[issue], |ops, triage| {
        if triage.report().question.is_some() {
            ops.clarify(&fix.title)?;
        }
        // It is the scan that is measured here, and not whether the words sound like a complaint.
        let as_bug = Label {
            category: Some(ThemeCategory::Bug),
            ..Label::default()
        };
        ops.label(ThemeId(1), as_bug)?;
        let triage = ops.approve(&[ThemeId(1)], None)?;
        let theme = &triage.report().themes[0];
        let mattering = theme.files.iter().map(|file| file.path);
        let read = mattering.chain(theme.set_aside.iter().copied());
        Ok(read.map(ToString::to_string).collect())
    })
}
