//! Checkpoints, turns, and the hooks that wait for a verdict.

mod checkpoints;
mod failures;
mod neovim;
mod plans;
mod plugins;
mod recording;
mod waiting;
mod waking;

use review_summary::turns::{GetAgents, Turn};

use crate::harness::*;

fn project() -> Sandbox {
    Sandbox::repo(&[("a.txt", "one\ntwo\n"), ("b.txt", "three\n")])
}

/// Each turn, newest first, as its agent, its label and what is true of it.
fn turns(repo: &Sandbox) -> Vec<String> {
    let describe = |turn: Turn| {
        let mut words = Vec::from_iter(turn.agent.map(|agent| agent.program.to_string()));
        words.extend(turn.label);
        words.extend(turn.ending.map(|ending| ending.to_string()));
        words.extend(turn.is_running.then(|| "running".into()));
        words.extend(turn.is_overlapping.then(|| "overlapping".into()));
        words.extend(turn.is_waiting.then(|| "waiting".into()));
        words.join(", ")
    };
    repo.request(GetAgents {})
        .turns
        .into_iter()
        .map(describe)
        .collect()
}

fn run_sql(repo: &Sandbox, sql: &str) {
    let store = rusqlite::Connection::open(repo.store()).unwrap();
    store.execute_batch(sql).unwrap();
}
