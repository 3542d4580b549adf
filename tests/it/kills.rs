//! A process that is killed loses no write that it acknowledged, and damages no store.
//!
//! `KILLS=10000 cargo test --test it kills::` makes each test run that many.

use std::fs;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rusqlite::Connection;

use crate::harness::*;
use crate::migrations::with_store;

fn kills_wanted(usual: usize) -> usize {
    std::env::var("KILLS").map_or(usual, |count| count.parse().unwrap())
}

/// Spreads its kills over the time that a write takes on this machine, under this load.
struct Killer {
    random: fastrand::Rng,
    span: Duration,
}

struct Attempt {
    was_killed: bool,
    /// The id that the writer printed, if it got that far.
    acknowledged: Option<String>,
}

impl Killer {
    fn new(repo: &Sandbox, seed: u64) -> Killer {
        let started = Instant::now();
        repo.run("annotate a.rs:1 -m first");
        Killer {
            random: fastrand::Rng::with_seed(seed),
            span: started.elapsed(),
        }
    }

    fn attempt(&mut self, repo: &Sandbox) -> Attempt {
        let mut command = repo.command("annotate a.rs:2 -m next");
        let mut writer = command.stdout(Stdio::piped()).spawn().unwrap();
        std::thread::sleep(self.span.mul_f64(self.random.f64()));
        writer.kill().unwrap();
        let output = writer.wait_with_output().unwrap();
        let status = output.status;
        assert!(matches!(status.code(), None | Some(0)), "{status}");
        // The span follows the load, so that about one write in three ends before its kill.
        self.span = self.span.mul_f64(if status.success() { 0.9 } else { 1.05 });
        let printed = String::from_utf8(output.stdout).unwrap();
        Attempt {
            was_killed: !status.success(),
            acknowledged: printed.lines().next().map(String::from),
        }
    }
}

fn assert_sound(repo: &Sandbox) {
    let store = Connection::open(repo.store()).unwrap();
    let count = |rows: &str| -> u32 {
        let sql = format!("SELECT count(*) FROM {rows}");
        store.query_row(&sql, [], |row| row.get(0)).unwrap()
    };
    assert_eq!(count("reviews"), 1);
    let faults = "pragma_integrity_check WHERE integrity_check != 'ok'";
    assert_eq!(count(faults), 0);
}

#[test]
fn eight_writers_that_are_killed_lose_no_acknowledged_write() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(50))]);
    let kills = AtomicUsize::new(0);
    let write = |seed| {
        let mut killer = Killer::new(&repo, seed);
        let mut acknowledged = Vec::new();
        while kills.load(Ordering::Relaxed) < kills_wanted(500) {
            let attempt = killer.attempt(&repo);
            kills.fetch_add(attempt.was_killed.into(), Ordering::Relaxed);
            acknowledged.extend(attempt.acknowledged);
        }
        acknowledged
    };
    let acknowledged = std::thread::scope(|scope| {
        let writers = Vec::from_iter((0..8).map(|seed| scope.spawn(move || write(seed))));
        Vec::from_iter(writers.into_iter().flat_map(|it| it.join().unwrap()))
    });
    println!("{} writes were acknowledged", acknowledged.len());

    let stored = repo.listed("id");
    assert!(!acknowledged.is_empty());
    assert!(acknowledged.iter().all(|id| stored.contains(id)));
    let firsts = repo.listed("text").into_iter().filter(|it| it == "first");
    assert_eq!(firsts.count(), 8);
    assert_sound(&repo);
}

#[test]
fn a_migration_from_format_1_that_is_killed_loses_nothing() {
    kill_migrations_of("tests/stores/v1.sqlite3");
}

#[test]
fn a_migration_from_format_10_that_is_killed_loses_nothing() {
    kill_migrations_of("tests/stores/v10.sqlite3");
}

fn kill_migrations_of(fixture: &str) {
    const KEYS: &str = "id text status replies";
    let repo = with_store(&project_file(fixture));
    let old_store = fs::read(repo.store()).unwrap();
    let before = repo.listed(KEYS);
    let put_old_store_back = || {
        fs::remove_dir_all(repo.store().parent().unwrap()).unwrap();
        repo.write(".git/review-summary/store.sqlite3", &old_store);
    };
    put_old_store_back();
    let mut killer = Killer::new(&repo, 1);

    let mut kills = 0;
    while kills < kills_wanted(40) {
        put_old_store_back();
        let attempt = killer.attempt(&repo);
        kills += usize::from(attempt.was_killed);

        let after = repo.listed(KEYS);
        assert!(before.iter().all(|it| after.contains(it)), "{after:?}");
        if let Some(id) = attempt.acknowledged {
            assert!(after.iter().any(|it| it.starts_with(&id)), "{after:?}");
        }
        assert_sound(&repo);
    }
}
