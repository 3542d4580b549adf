//! Seeds one hole at a time in mechanical lines, and counts those that are folded.
//!
//! It calls the library, since starting the binary for each hole would take most of the time.

use anyhow::Result;
use fastrand::Rng;
use review_summary::compare::FileDiff;
use review_summary::compare::mechanical::Mechanical;
use review_summary::model::{Content, Mode, RelPath, Side};

use crate::formatters::{self, File};
use crate::repository::Repository;

/// Each hole costs a parse of its file, so the files are small.
const MAX_BYTES: usize = 6_000;
const MAX_FILES: usize = 6;
const FORMATTED_FILES: usize = 12;

/// A text with a hole, and the rows of it that must not all be mechanical. If a line was dropped
/// there are none, and a deleted line that was mechanical must no longer be so.
struct Holed {
    text: String,
    rows: Vec<usize>,
}

/// Changes, holes, and the holes that were folded. Each of those is printed.
pub fn measure(repository: &Repository, commits: &[String], holes: usize) -> Result<String> {
    let mut changes = real_changes(repository, commits)?;
    for file in formatters::formatted(repository, FORMATTED_FILES, MAX_BYTES)? {
        changes.push(moved(&file, &file.old));
        changes.push(moved(&file, &file.new));
        changes.push(vec![file]);
    }
    let mut cases: Vec<_> = changes.iter().map(|files| Case::new(files)).collect();
    cases.retain(|case| !case.targets.is_empty());

    let mut rng = Rng::with_seed(1);
    let (mut seeded, mut folded) = (0, 0);
    for (index, case) in cases.iter().enumerate() {
        while seeded < holes * (index + 1) / cases.len() {
            let (file, row) = case.targets[rng.usize(..case.targets.len())];
            let File { path, new, .. } = &case.files[file];
            let Some(holed) = with_hole(new, row, &mut rng) else {
                continue;
            };
            seeded += 1;
            if case.folds(file, &holed) {
                folded += 1;
                let line = |text: &str| text.lines().nth(row).unwrap_or_default().to_owned();
                eprintln!(
                    "{path}:{}: {:?} became {:?}",
                    row + 1,
                    line(new),
                    line(&holed.text)
                );
            }
        }
    }
    Ok(format!("{} | {seeded} | {folded}", cases.len()))
}

/// The first small files of each commit.
fn real_changes(repository: &Repository, commits: &[String]) -> Result<Vec<Vec<File>>> {
    let mut changes = Vec::new();
    for pair in commits.windows(2) {
        let paths = repository.numstat(&pair[0], &pair[1])?.into_keys();
        let files = paths.map(|path| {
            let show = |commit| repository.git(&["show", &format!("{commit}:{path}")]);
            let [old, new] = [&pair[0], &pair[1]].map(|it| show(it).unwrap_or_default());
            File { path, old, new }
        });
        let small = files.filter(|file| file.old.len().max(file.new.len()) <= MAX_BYTES);
        changes.push(small.take(MAX_FILES).collect());
    }
    Ok(changes)
}

/// All of a file's old text leaves it, and arrives in another file as `arrived`.
fn moved(file: &File, arrived: &str) -> Vec<File> {
    let source = File {
        path: file.path.clone(),
        old: file.old.clone(),
        new: String::new(),
    };
    let destination = File {
        path: format!("moved/{}", file.path),
        old: String::new(),
        new: arrived.into(),
    };
    vec![source, destination]
}

struct Case<'a> {
    files: &'a [File],
    diffs: Vec<FileDiff>,
    /// The file and the row of each added line that is mechanical and has a word.
    targets: Vec<(usize, usize)>,
    mechanical: Mechanical,
}

impl Case<'_> {
    fn new(files: &[File]) -> Case<'_> {
        let diffs: Vec<_> = files.iter().map(|it| diff_of(it, &it.new)).collect();
        let mechanical = find(&Vec::from_iter(&diffs));
        let mut targets = Vec::new();
        for (index, (file, diff)) in files.iter().zip(&diffs).enumerate() {
            for (row, line) in file.new.lines().enumerate() {
                let edit = mechanical.explaining(&diff.file.path, Side::New, row);
                if edit.is_some() && line.contains(char::is_alphanumeric) {
                    targets.push((index, row));
                }
            }
        }
        Case {
            files,
            diffs,
            targets,
            mechanical,
        }
    }

    fn folds(&self, file: usize, holed: &Holed) -> bool {
        let diff = diff_of(&self.files[file], &holed.text);
        let mut diffs = Vec::from_iter(&self.diffs);
        diffs[file] = &diff;
        let mechanical = find(&diffs);
        let is_folded = |&row| {
            mechanical
                .explaining(&diff.file.path, Side::New, row)
                .is_some()
        };
        match &holed.rows[..] {
            [] => !self
                .diffs
                .iter()
                .any(|it| self.has_unfolded(it, &mechanical)),
            rows => rows.iter().all(is_folded),
        }
    }

    fn has_unfolded(&self, diff: &FileDiff, now: &Mechanical) -> bool {
        let is_folded =
            |it: &Mechanical, row| it.explaining(&diff.file.path, Side::Old, row).is_some();
        let mut rows = diff.hunks.iter().flat_map(|hunk| hunk.old.clone());
        rows.any(|row| is_folded(&self.mechanical, row) && !is_folded(now, row))
    }
}

fn diff_of(file: &File, new: &str) -> FileDiff {
    let content = |text: &str| Some(Content::new(Mode::File, text.as_bytes().to_vec()));
    let path = RelPath::new(&file.path).expect("git gave the path");
    FileDiff::ignoring_markers(&path, content(&file.old), content(new))
}

fn find(diffs: &[&FileDiff]) -> Mechanical {
    Mechanical::among(diffs, None).expect("nothing is read")
}

/// Drops, adds or swaps a character, a token or a line. `None` if that changed only white space,
/// commas and semicolons, which may well be a format.
fn with_hole(text: &str, row: usize, rng: &mut Rng) -> Option<Holed> {
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    let mut rows = vec![row];
    match rng.u8(..9) {
        0..3 => lines[row] = edited(lines[row].chars().map(String::from).collect(), rng)?,
        3..6 => lines[row] = edited(tokens(&lines[row]), rng)?,
        6 => {
            lines.remove(row);
            rows.clear();
        }
        7 => {
            let other = lines[rng.usize(..lines.len())].clone();
            // Of two equal lines side by side, either may be called the added one.
            let above = (0..row).rfind(|&it| !lines[it].trim().is_empty());
            let near = &lines[above.unwrap_or(row)..=row];
            if !other.contains(char::is_alphanumeric)
                || near.iter().any(|it| essence(it) == essence(&other))
            {
                return None;
            }
            lines.insert(row, other);
        }
        _ => {
            let other = (row + 1..lines.len()).find(|&it| !lines[it].trim().is_empty())?;
            lines.swap(row, other);
            rows.push(other);
        }
    }
    let holed = lines.join("\n") + "\n";
    (essence(&holed) != essence(text)).then_some(Holed { text: holed, rows })
}

fn edited(mut parts: Vec<String>, rng: &mut Rng) -> Option<String> {
    let is_visible = |&index: &usize| !parts[index].trim().is_empty();
    let visible: Vec<_> = (0..parts.len()).filter(is_visible).collect();
    let place = rng.usize(..visible.len());
    match rng.u8(..3) {
        0 => _ = parts.remove(visible[place]),
        1 => parts.insert(visible[place], parts[*rng.choice(&visible)?].clone()),
        _ => parts.swap(visible[place], *visible.get(place + 1)?),
    }
    Some(parts.concat())
}

/// Words, and each other character alone.
fn tokens(line: &str) -> Vec<String> {
    let characters: Vec<_> = line.chars().collect();
    let tokens = characters.chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric());
    tokens.map(String::from_iter).collect()
}

fn essence(text: &str) -> String {
    text.replace(|it: char| it.is_whitespace() || it == ',' || it == ';', "")
}
