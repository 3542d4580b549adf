//! Reading files out of commits.

use std::collections::HashMap;
use std::io::{self, BufRead, Read};

use anyhow::Result;
use bstr::ByteSlice;

use super::repository::Git;
use crate::model::{CommitId, Content, MAX_FILE_BYTES, Mode, NoText, RelPath};

/// Keeps a command line within the system's limit.
const MAX_PATHS_IN_COMMAND: usize = 512;

/// A file as a tree or the index lists it.
pub struct TreeEntry {
    pub mode: Mode,
    id: String,
    /// Only `ls-tree --long` gives it.
    size: Option<u64>,
}

pub fn in_commit(git: &Git, commit: &CommitId, paths: &[&RelPath]) -> Result<Vec<Option<Content>>> {
    let listed = list(git, &["ls-tree", "-z", commit.as_str()], 2, paths)?;
    let files: Vec<_> = paths.iter().map(|path| listed.get(path.as_str())).collect();
    let mut requests = String::new();
    for file in files.iter().flatten() {
        if file.mode != Mode::Submodule {
            requests.extend([&file.id, "\n"]);
        }
    }
    let read_all = |output: &mut dyn BufRead| {
        let contents = files
            .iter()
            .map(|file| file.map(|file| read_content(file, output)).transpose());
        contents.collect::<io::Result<_>>()
    };
    if requests.is_empty() {
        return Ok(read_all(&mut io::empty())?);
    }
    let command = ["cat-file", "--batch", "--buffer"];
    git.stream(&command, requests.as_bytes(), read_all)
}

pub fn sizes_in_commit(git: &Git, commit: &CommitId, paths: &[&RelPath]) -> Result<Vec<u64>> {
    let listed = list(git, &["ls-tree", "-z", "--long", commit.as_str()], 2, paths)?;
    let size = |path: &RelPath| listed.get(path.as_str())?.size;
    Ok(paths.iter().map(|path| size(path).unwrap_or(0)).collect())
}

/// By path, what the index has for `paths`.
pub fn in_index(git: &Git, paths: &[&RelPath]) -> Result<HashMap<String, TreeEntry>> {
    list(git, &["ls-files", "-z", "--stage"], 1, paths)
}

/// The commit that a submodule has checked out or, if it has none, the one that the index names.
pub fn submodule_commit(git: &Git, path: &RelPath) -> Result<Option<CommitId>> {
    let listed = in_index(git, &[path])?.remove(path.as_str());
    let Some(listed) = listed.filter(|listed| listed.mode == Mode::Submodule) else {
        return Ok(None);
    };
    match Git::at(&git.root.join(path)) {
        Some(submodule) => submodule.resolve("HEAD"),
        None => Ok(Some(listed.id.into())),
    }
}

/// Runs a command that prints `<mode> … <id> …\t<name>` for each of `paths` that it has.
fn list(
    git: &Git,
    command: &[&str],
    id_field: usize,
    paths: &[&RelPath],
) -> Result<HashMap<String, TreeEntry>> {
    let mut listed = HashMap::new();
    for batch in paths.chunks(MAX_PATHS_IN_COMMAND) {
        let mut args = [command, &["--"]].concat();
        args.extend(batch.iter().map(|path| path.as_str()));
        for entry in git.run(&args)?.to_str_lossy().split('\0') {
            let Some((header, name)) = entry.split_once('\t') else {
                continue;
            };
            let fields: Vec<_> = header.split_whitespace().collect();
            let mode = match fields[0] {
                "040000" => continue,
                "100755" => Mode::Executable,
                "120000" => Mode::Link,
                "160000" => Mode::Submodule,
                _ => Mode::File,
            };
            let id = fields[id_field].to_owned();
            let size = fields.get(3).and_then(|size| size.parse().ok());
            listed.insert(name.to_owned(), TreeEntry { mode, id, size });
        }
    }
    Ok(listed)
}

/// Reads one answer of `cat-file --batch`: `<id> blob <size>` and the bytes, or `<id> missing`.
fn read_content(file: &TreeEntry, output: &mut dyn BufRead) -> io::Result<Content> {
    if file.mode == Mode::Submodule {
        return Ok(Content::new(file.mode, file.id.clone().into_bytes()));
    }
    let mut header = String::new();
    output.read_line(&mut header)?;
    let last_word = header.trim_end().rsplit(' ').next().unwrap_or_default();
    let Ok(size) = last_word.parse::<u64>() else {
        return Ok(Content::unavailable(file.mode, NoText::NotFetched));
    };
    // A line end follows the bytes.
    let mut answer = output.take(size + 1);
    if size > MAX_FILE_BYTES {
        io::copy(&mut answer, &mut io::sink())?;
        return Ok(Content::unavailable(file.mode, NoText::TooLarge));
    }
    let mut bytes = vec![0; size as usize + 1];
    answer.read_exact(&mut bytes)?;
    bytes.pop();
    Ok(Content::new(file.mode, bytes))
}
