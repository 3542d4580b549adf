//! Reading files out of commits.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, BufRead, Read};
use std::thread;

use anyhow::Result;
use bstr::ByteSlice;

use super::answers::RecentContents;
use super::repository::Git;
use super::running::Running;
use crate::model::{CommitId, Content, MAX_FILE_BYTES, Mode, NoText, RelPath, Text};

/// Keeps a command line within the system's limit.
const MAX_PATHS_IN_COMMAND: usize = 512;

/// With fewer files than this, another git takes longer to start than it saves.
const MIN_FILES_PER_PROCESS: usize = 16;

/// `ls-tree` prints `<mode> <type> <id>`, and `--long` adds `<size>`.
const LS_TREE_ID_FIELD: usize = 2;
const LS_TREE_SIZE_FIELD: usize = 3;
/// `ls-files --stage` prints `<mode> <id> <stage>`.
const LS_FILES_ID_FIELD: usize = 1;

/// A file as a tree or the index lists it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TreeEntry {
    pub mode: Mode,
    id: String,
    /// Only `ls-tree --long` gives it.
    size: Option<u64>,
}

impl TreeEntry {
    /// From git's octal mode. `None` for a folder, and for the zeros that stand for no file.
    pub fn new(mode: &str, id: &str) -> Option<TreeEntry> {
        let mode = match mode {
            "000000" | "040000" => return None,
            "100755" => Mode::Executable,
            "120000" => Mode::Link,
            "160000" => Mode::Submodule,
            _ => Mode::File,
        };
        let id = id.to_owned();
        Some(TreeEntry {
            mode,
            id,
            size: None,
        })
    }
}

pub fn in_commit(git: &Git, commit: &CommitId, paths: &[&RelPath]) -> Result<Vec<Option<Content>>> {
    of_entries(git, &tree_entries(git, commit, paths)?)
}

pub fn of_entries(git: &Git, entries: &[Option<TreeEntry>]) -> Result<Vec<Option<Content>>> {
    let mut contents = Vec::new();
    let mut unread = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let content = entry.as_ref().and_then(without_asking);
        if let (Some(entry), None) = (entry, &content) {
            unread.push((index, entry));
        }
        contents.push(content);
    }

    // Git unpacks one object at a time, so a long list is shared between several processes.
    let share = unread.len().div_ceil(rayon::current_num_threads());
    let shares = unread.chunks(share.max(MIN_FILES_PER_PROCESS));
    thread::scope(|scope| {
        let readers = Vec::from_iter(shares.map(|share| scope.spawn(|| read(git, share))));
        for reader in readers {
            for (index, content) in reader.join().expect("reading does not panic")? {
                contents[index] = Some(content);
            }
        }
        Ok(contents)
    })
}

/// Each entry's content, with the index that came with it.
fn read(git: &Git, entries: &[(usize, &TreeEntry)]) -> Result<Vec<(usize, Content)>> {
    let ids = entries.iter().flat_map(|(_, entry)| [&entry.id, "\n"]);
    let requests = String::from_iter(ids);
    let started = git.head_start().readers.pop();
    let reader = started.map_or_else(|| start_reader(git), Ok)?;
    reader.stream(requests.as_bytes(), |output| {
        let mut contents = Vec::new();
        for &(index, entry) in entries {
            let content = read_content(entry.mode, output)?;
            RecentContents::lock().keep(entry, &content);
            contents.push((index, content));
        }
        Ok(contents)
    })
}

/// The texts of files in any number of commits, from one start of git.
pub fn texts_across(git: &Git, files: &[(&CommitId, &RelPath)]) -> Result<Vec<Option<Text>>> {
    // A request is one line, so a name with a line end in it cannot be asked for.
    let can_be_asked = |path: &RelPath| !path.as_str().contains(['\r', '\n']);
    let mut requests = String::new();
    for (commit, path) in files.iter().filter(|(_, path)| can_be_asked(path)) {
        // The commit is asked for too, to tell a pruned commit from a missing file.
        requests += &format!("{commit}\n{commit}:{path}\n");
    }
    if requests.is_empty() {
        return Ok(vec![None; files.len()]);
    }
    start_reader(git)?.stream(requests.as_bytes(), |output| {
        let mut texts = Vec::new();
        for (_, path) in files {
            if !can_be_asked(path) {
                texts.push(None);
                continue;
            }
            let has_commit = read_content(Mode::File, output)?.bytes.is_ok();
            let text = read_content(Mode::File, output)?.text();
            texts.push(has_commit.then(|| text.unwrap_or_default()));
        }
        Ok(texts)
    })
}

/// Starts a git that waits for the ids of the objects to read.
pub fn start_reader(git: &Git) -> Result<Running> {
    git.start(&["cat-file", "--batch", "--buffer"])
}

/// What the commit has at each path. Git is asked only about those that it has not listed yet.
pub fn tree_entries(
    git: &Git,
    commit: &CommitId,
    paths: &[&RelPath],
) -> Result<Vec<Option<TreeEntry>>> {
    let known = |path: &RelPath| git.answers().tree_entry(commit, path);
    let mut unknown = paths.to_vec();
    unknown.retain(|path| known(path).is_none());
    let command = ["ls-tree", "-z", commit.as_str()];
    let mut listed = list(git, &command, LS_TREE_ID_FIELD, &unknown)?;
    let mut answers = Vec::new();
    // The set drops a path that was given twice, which would find its entry already taken.
    for path in BTreeSet::from_iter(unknown) {
        answers.push((path.to_string(), listed.remove(path.as_str())));
    }
    git.answers().keep_tree_entries(commit, answers);
    Ok(paths.iter().map(|path| known(path).flatten()).collect())
}

/// A submodule's content is its commit's id, and a file may have been read before.
fn without_asking(entry: &TreeEntry) -> Option<Content> {
    match entry.mode {
        Mode::Submodule => Some(Content::new(entry.mode, entry.id.clone().into_bytes())),
        _ => RecentContents::lock().get(entry),
    }
}

pub fn sizes_in_commit(git: &Git, commit: &CommitId, paths: &[&RelPath]) -> Result<Vec<u64>> {
    let command = ["ls-tree", "-z", "--long", commit.as_str()];
    let listed = list(git, &command, LS_TREE_ID_FIELD, paths)?;
    let size = |path: &RelPath| listed.get(path.as_str())?.size;
    Ok(paths.iter().map(|path| size(path).unwrap_or(0)).collect())
}

/// By path, what the index has for `paths`.
pub fn in_index(git: &Git, paths: &[&RelPath]) -> Result<HashMap<String, TreeEntry>> {
    let command = ["ls-files", "-z", "--stage"];
    list(git, &command, LS_FILES_ID_FIELD, paths)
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
            if let Some(entry) = TreeEntry::new(fields[0], fields[id_field]) {
                let size = fields.get(LS_TREE_SIZE_FIELD);
                let size = size.and_then(|size| size.parse().ok());
                listed.insert(name.to_owned(), TreeEntry { size, ..entry });
            }
        }
    }
    Ok(listed)
}

/// Reads one answer of `cat-file --batch`: `<id> blob <size>` and the bytes, or `<id> missing`.
fn read_content(mode: Mode, output: &mut dyn BufRead) -> io::Result<Content> {
    let mut header = String::new();
    output.read_line(&mut header)?;
    let last_word = header.trim_end().rsplit(' ').next().unwrap_or_default();
    let Ok(size) = last_word.parse::<u64>() else {
        return Ok(Content::unavailable(mode, NoText::NotFetched));
    };
    // A line end follows the bytes.
    let mut answer = output.take(size + 1);
    if size > MAX_FILE_BYTES {
        io::copy(&mut answer, &mut io::sink())?;
        return Ok(Content::unavailable(mode, NoText::TooLarge));
    }
    let mut bytes = vec![0; size as usize + 1];
    answer.read_exact(&mut bytes)?;
    bytes.pop();
    Ok(Content::new(mode, bytes))
}
