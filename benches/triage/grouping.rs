//! How well and how fast the built-in analyst groups feedback. It is given the texts alone.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;

use crate::product::group;

#[derive(serde::Deserialize)]
struct Labelled {
    text: String,
    true_theme: String,
}

pub fn measure(files: &[PathBuf]) -> Result<()> {
    println!("\n| File | Items | True themes | Themes found | Precision | Recall | B-cubed F1 |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    let mut texts = Vec::new();
    for file in files {
        let rows: Vec<Labelled> = csv::Reader::from_path(file)?
            .deserialize()
            .collect::<Result<_, _>>()?;
        quality(file, &rows)?;
        texts.extend(rows.into_iter().map(|row| row.text));
    }

    println!("\n| Items | Themes found | Time | Peak memory |\n| --- | --- | --- | --- |");
    for count in [10_000, 100_000, 200_000] {
        let input = varied(&texts, count);
        let started = Instant::now();
        let triage = group(&input)?;
        let seconds = started.elapsed().as_secs_f64();
        println!(
            "| {count} | {} | {seconds:.2} s | {} |",
            triage.report().themes.len(),
            peak_memory()
        );
    }
    Ok(())
}

/// B-cubed, in the form for items that may be in several themes (Amigó and others, 2009), so
/// splitting earns nothing.
fn quality(file: &Path, rows: &[Labelled]) -> Result<()> {
    let triage = group(&rows.iter().map(|row| row.text.clone()).collect::<Vec<_>>())?;
    let themes = triage.report().themes;
    // For each row, the themes that it was put in.
    let mut found = BTreeMap::<_, BTreeSet<_>>::new();
    for theme in &themes {
        for item in theme.items.iter() {
            found.entry(item.index()).or_default().insert(theme.id);
        }
    }
    let (mut precision, mut recall) = (0.0, 0.0);
    for (a, row) in rows.iter().enumerate() {
        let shared = |b: usize| found[&a].intersection(&found[&b]).count();
        let alike = |b: usize| rows[b].true_theme == row.true_theme;
        let all = || 0..rows.len();
        precision += mean(
            all()
                .filter(|&b| shared(b) > 0)
                .map(|b| f64::from(alike(b)) / shared(b) as f64),
        );
        recall += mean(
            all()
                .filter(|&b| alike(b))
                .map(|b| f64::from(shared(b) > 0)),
        );
    }
    let (precision, recall) = (precision / rows.len() as f64, recall / rows.len() as f64);
    let f1 = 2.0 * precision * recall / (precision + recall);
    let truth = rows
        .iter()
        .map(|row| &row.true_theme)
        .collect::<BTreeSet<_>>()
        .len();
    let name = file.file_name().unwrap_or_default().display();
    println!(
        "| {name} | {} | {truth} | {} | {precision:.3} | {recall:.3} | {f1:.3} |",
        rows.len(),
        themes.len()
    );
    Ok(())
}

/// Texts with four made-up words each, from a long-tailed vocabulary, so that a large input is no
/// pile of copies.
fn varied(texts: &[String], count: usize) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut word = move || {
        let mut letters = fastrand::Rng::with_seed(50_000_f64.powf(random.f64()) as u64);
        (0..7).map(|_| letters.lowercase()).collect::<String>()
    };
    texts
        .iter()
        .cycle()
        .take(count)
        .map(|text| format!("{text} {} {} {} {}", word(), word(), word(), word()))
        .collect()
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// Of this whole process so far, which is why the sizes go up.
fn peak_memory() -> String {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kib = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?
            .trim()
            .strip_suffix(" kB")?
            .parse::<u64>()
            .ok()
    });
    kib.map_or("not known here".into(), |kib| {
        format!("{} MB", kib * 1024 / 1_000_000)
    })
}
