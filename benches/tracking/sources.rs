//! Real source files to work on.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

const EXTENSIONS: [&str; 9] = ["rs", "java", "py", "go", "c", "js", "ts", "lua", "md"];

pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

/// Up to `count` files of 60 to 1,500 lines, taken from the folders in turn so that no large one
/// swamps the rest.
pub fn draw(folders: &[PathBuf], count: usize, seed: u64) -> Result<Vec<Source>> {
    let folders = if folders.is_empty() {
        &dependencies()?
    } else {
        folders
    };
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut paths = Vec::new();
    for folder in folders {
        let mut found = source_files(folder)?;
        rng.shuffle(&mut found);
        paths.extend(found.into_iter().enumerate());
    }
    paths.sort_by_key(|&(turn, _)| turn);
    let read = |(_, path): (usize, PathBuf)| {
        Some(Source {
            text: std::fs::read_to_string(&path).ok()?,
            path,
        })
    };
    let sources: Vec<_> = paths
        .into_iter()
        .filter_map(read)
        .filter(|file| (60..=1500).contains(&file.text.lines().count()))
        .take(count)
        .collect();
    ensure!(
        !sources.is_empty(),
        "found no source file of 60 to 1,500 lines"
    );
    Ok(sources)
}

pub fn source_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .sort_by_file_name(Ord::cmp)
        .build()
    {
        let path = entry?.into_path();
        if path
            .extension()
            .is_some_and(|extension| EXTENSIONS.iter().any(|known| extension == *known))
        {
            paths.push(path);
        }
    }
    Ok(paths)
}

fn dependencies() -> Result<Vec<PathBuf>> {
    let arguments = [
        "metadata",
        "--format-version=1",
        "--filter-platform=host-tuple",
    ];
    let output = Command::new(env!("CARGO"))
        .args(arguments)
        .output()
        .context("running cargo metadata")?;
    ensure!(
        output.status.success(),
        "cargo metadata failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let mut folders = Vec::new();
    for package in metadata["packages"].as_array().into_iter().flatten() {
        // This project's own package has no source.
        if !package["source"].is_null()
            && let Some(manifest) = package["manifest_path"].as_str()
        {
            folders.extend(Path::new(manifest).parent().map(Path::to_owned));
        }
    }
    Ok(folders)
}
