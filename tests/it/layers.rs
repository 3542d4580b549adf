//! The folders of `src/` are layers, and each imports only those below it.

use std::fs;

use regex::Regex;

use crate::harness::project_file;

/// From the top down, as in `doc/architecture.md`.
const LAYERS: &str = "frontend triage agents exchange rounds verify brief runs listing suggestions reading \
    turns evidence comments review summary compare forge workspace vcs platform store coverage findings \
    blocks syntax markers tracking model";

#[test]
fn each_folder_imports_only_the_layers_below_it() {
    let layers = Vec::from_iter(LAYERS.split_whitespace());
    let depth_of = |name: &str| {
        let depth = layers.iter().position(|layer| *layer == name);
        depth.unwrap_or_else(|| panic!("`{name}` is in no layer"))
    };
    let source = project_file("src");
    let mut faults = Vec::new();
    for entry in ignore::Walk::new(&source) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&source).unwrap().to_str().unwrap();
        let is_root = ["lib.rs", "main.rs"].contains(&name);
        if !name.ends_with(".rs") || is_root || name.contains("/tests") {
            continue;
        }
        let own_depth = depth_of(name.split(['/', '.']).next().unwrap());
        for folder in imported_folders(&fs::read_to_string(&path).unwrap()) {
            if depth_of(&folder) < own_depth {
                faults.push(format!("{name} imports {folder}"));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

/// The first name of each `crate::a::b`, and of each item of a `crate::{a, b}`.
fn imported_folders(code: &str) -> Vec<String> {
    let path = Regex::new(r"\bcrate::(\w+|\{[^}]*\})").unwrap();
    let mut folders = Vec::new();
    for found in path.captures_iter(code) {
        let items = found[1].trim_matches(['{', '}']).split(',');
        let names = items.filter_map(|item| item.trim().split("::").next());
        folders.extend(names.filter(|name| !name.is_empty()).map(String::from));
    }
    folders
}
