//! Runs and coverage.

mod checks;
mod coverage;
mod hooks;
mod neovim;
mod process;
mod recording;

use crate::harness::*;

fn project() -> Sandbox {
    Sandbox::repo(&[("a.py", "one = 1\n"), ("b.py", "two = 2\n")])
}

/// Some keys of each of the brief's runs.
fn runs(repo: &Sandbox, keys: &str) -> Vec<String> {
    pick(&repo.json("brief")["runs"], keys)
}
