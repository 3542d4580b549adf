//! Random keys and commands never give a Lua error. `SEEDS=100..200` tries other seeds.

use serde_json::json;

use super::*;

const STEPS: u32 = 350;

fn first_error(seed: u32) -> String {
    let repo = with_changes();
    repo.write("spec.md", SPEC);
    repo.run("annotate a.rs:2 -m 'on a'");
    repo.run("submit --verdict revise");
    let init = match seed % 2 {
        0 => lua_file("common_autocommands"),
        _ => String::new(),
    };
    let nvim = Neovim::start_with(&repo, "a.rs", &init, (100, 30));
    let report = repo.home.join("report");
    nvim.script("random_keys", json!([seed, STEPS, report]));
    eventually(|| {
        std::fs::read_to_string(&report)
            .map_err(|_| format!("seed {seed} did not finish\n{}", nvim.screen()))
    })
}

#[test]
fn they_give_no_lua_error() {
    let seeds = std::env::var("SEEDS").unwrap_or("1..5".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let errors: Vec<_> = (first.parse().unwrap()..end.parse().unwrap())
        .map(|seed| (seed, first_error(seed)))
        .filter(|(_, error)| !error.is_empty())
        .map(|(seed, error)| format!("seed {seed}: {error}"))
        .collect();
    assert!(errors.is_empty(), "{}", errors.join("\n"));
}
