//! Telling our own hook, server and commands that the agent which runs them is only answering a
//! question. A client may run all three in a fork of its conversation.
//!
//! The sign is an empty folder that the environment names. The folder is removed once the question
//! is answered, so a daemon that the client started meanwhile does not stay restricted for good.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

const VARIABLE: &str = "REVIEW_SUMMARY_QUESTION";
const FOLDER_PREFIX: &str = "review-summary-question-";

/// Puts `command` and all that it starts under a question, until the result is dropped.
pub fn put_under_question(command: &mut Command) -> Result<TempDir> {
    let sign = TempDir::with_prefix(FOLDER_PREFIX)?;
    // A client passes only a few variables to an MCP server, and PATH is always one of them. A
    // hook gets every variable, but its login shell may reset PATH.
    let path = folders_in("PATH").into_iter().chain([sign.path().into()]);
    command.env("PATH", env::join_paths(path)?);
    command.env(VARIABLE, sign.path());
    Ok(sign)
}

pub fn is_under_question() -> bool {
    let mut folders = [VARIABLE, "PATH"].into_iter().flat_map(folders_in);
    folders.any(|folder| is_sign(&folder))
}

fn is_sign(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(FOLDER_PREFIX) && folder.is_dir()
}

fn folders_in(variable: &str) -> Vec<PathBuf> {
    let value = env::var_os(variable);
    value.iter().flat_map(env::split_paths).collect()
}
