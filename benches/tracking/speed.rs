//! The common case beside a plain diff, and the worst cases at two sizes.

use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fastrand::Rng;
use review_summary::model::Line;
use review_summary::tracking::{Arrivals, Tracker, hunks, renames};

use crate::edits::Draft;
use crate::sources::Source;

pub const FILES: usize = 1_000;

pub fn run(sources: &[Source]) -> Result<()> {
    changeset(sources)?;
    worst_cases(sources);
    Ok(())
}

/// Every file has a few small edits and ten annotations.
fn changeset(sources: &[Source]) -> Result<()> {
    let mut rng = Rng::with_seed(1);
    let mut files = Vec::new();
    for (source, donor) in sources.iter().zip(sources.iter().cycle().skip(1)) {
        let mut draft = Draft::new(&source.text, &donor.text, &mut rng);
        for _ in 0..3 {
            draft.burst(1);
        }
        let new = draft.text();
        let rows: Vec<_> = (0..10)
            .map(|_| rng.usize(..source.text.lines().count()))
            .collect();
        files.push((source.text.as_bytes(), new.into_bytes(), rows));
    }
    let changed: Vec<_> = files
        .iter()
        .map(|(old, new, _)| hunks(old, new).first().map(|hunk| hunk.old.start))
        .collect();
    let megabytes = files.iter().map(|(old, ..)| old.len()).sum::<usize>() as f64 / 1e6;

    println!(
        "| {} edited files, {megabytes:.1} MB, one thread | Time |\n| --- | ---: |",
        files.len()
    );
    let row =
        |name: &str, work: &dyn Fn()| println!("| {name} | {} ms |", best_of(5, work).as_millis());
    let repository = tempfile::tempdir()?;
    let git = |arguments: &str| -> Result<()> {
        let output = Command::new("git")
            .args(arguments.split(' '))
            .current_dir(&repository)
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .output()?;
        ensure!(
            output.status.success(),
            "git {arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(())
    };
    let path = |index: usize| repository.path().join(index.to_string());
    for (index, (old, ..)) in files.iter().enumerate() {
        std::fs::write(path(index), old)?;
    }
    git("init")?;
    git("add .")?;
    for (index, (_, new, _)) in files.iter().enumerate() {
        std::fs::write(path(index), new)?;
    }
    row("`git diff --numstat`, for scale", &|| {
        git("diff --numstat").expect("git has just worked here")
    });
    row("a plain line diff of each", &|| {
        for (old, new, _) in &files {
            black_box(hunks(old, new));
        }
    });
    row("ten lines of each, anywhere", &|| {
        for (old, new, rows) in &files {
            track(old, new, rows.iter().copied());
        }
    });
    row("the same, and a changed line of each", &|| {
        for ((old, new, rows), changed) in files.iter().zip(&changed) {
            track(old, new, rows.iter().chain(changed).copied());
        }
    });
    let (gone, added): (Vec<_>, Vec<_>) = files
        .iter()
        .map(|(old, new, _)| (*old, new.as_slice()))
        .unzip();
    row("pairing them all as renamed files (all threads)", &|| {
        _ = black_box(renames(&gone, &added))
    });
    row("looking in each for 1,000 deleted lines", &|| {
        let arrivals: Vec<_> = files
            .iter()
            .map(|(old, new, _)| Arrivals::new(old, new))
            .collect();
        for (old, _, rows) in &files {
            let (tracker, line) = (Tracker::new(old, b""), Line::from_row(rows[0]).into());
            for arrivals in &arrivals {
                black_box(tracker.moved_to(line, arrivals));
            }
        }
    });
    println!();
    Ok(())
}

fn worst_cases(sources: &[Source]) {
    let real = || {
        sources
            .iter()
            .flat_map(|source| source.text.lines())
            .cycle()
    };
    let join = |lines: &mut dyn Iterator<Item = &str>| {
        lines.flat_map(|line| [line, "\n"]).collect::<String>()
    };
    let code = |skip, lines| join(&mut real().skip(skip).take(lines));
    let shuffled = |lines| {
        let mut all: Vec<_> = real().take(lines).collect();
        Rng::with_seed(1).shuffle(&mut all);
        join(&mut all.into_iter())
    };
    let noise = |seed, lines, words: &[&str]| {
        let mut rng = Rng::with_seed(seed);
        join(&mut (0..lines).map(|_| words[rng.usize(..words.len())]))
    };
    let table = |width: usize, lines: usize| ("0, ".repeat(width) + "\n").repeat(lines * 8 / width);

    println!("| Every line asked for | Time | Ten times the input |\n| --- | ---: | ---: |");
    let row = |name: &str, size: usize, texts: &dyn Fn(usize) -> (String, String)| {
        let [small, large] = [(size, 3), (size * 10, 1)].map(|(size, runs)| {
            let (old, new) = texts(size);
            best_of(runs, &|| {
                track(old.as_bytes(), new.as_bytes(), 0..old.lines().count())
            })
        });
        println!(
            "| {name} | {} ms | {} ms |",
            small.as_millis(),
            large.as_millis()
        );
    };
    row("20,000 lines replaced by other code", 20_000, &|n| {
        (code(0, n), code(n, n))
    });
    row("20,000 lines, each edited", 20_000, &|n| {
        (
            code(0, n),
            code(0, n).replace('\n', " x\n").replace('e', "E"),
        )
    });
    row("20,000 lines shuffled", 20_000, &|n| {
        (code(0, n), shuffled(n))
    });
    row(
        "20,000 lines split at every comma and bracket",
        20_000,
        &|n| {
            (
                code(0, n),
                code(0, n).replace(',', ",\n").replace('(', "(\n"),
            )
        },
    );
    row(
        "20,000 rows of a table of zeros, packed anew",
        20_000,
        &|n| (table(8, n), table(11, n)),
    );
    row(
        "100,000 identical lines, both ends changed",
        100_000,
        &|n| {
            (
                "x = 1\n".repeat(n),
                format!("a\n{}b\n", "x = 1\n".repeat(n)),
            )
        },
    );
    row("100,000 identical lines, each edited", 100_000, &|n| {
        ("x = 1\n".repeat(n), "x = 2\n".repeat(n))
    });
    row("100,000 lines of two kinds, drawn anew", 100_000, &|n| {
        (noise(1, n, &["a()", "b()"]), noise(2, n, &["a()", "b()"]))
    });
    row("a 5 MB line, edited", 500_000, &|n| {
        ("f(a, 'b');".repeat(n), "f(a, 'b');".repeat(n) + "g()")
    });
    row("a 5 MB line, respaced", 500_000, &|n| {
        ("f(a, 'b');".repeat(n), "f(a,'b'); ".repeat(n))
    });
    println!();
}

fn track(old: &[u8], new: &[u8], rows: impl Iterator<Item = usize>) {
    let tracker = Tracker::new(old, new);
    for row in rows {
        black_box(tracker.track(Line::from_row(row).into()));
    }
}

fn best_of(runs: usize, work: &dyn Fn()) -> Duration {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    (0..runs).map(time).min().unwrap_or_default()
}
