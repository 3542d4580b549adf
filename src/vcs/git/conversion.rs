//! What git does to a file on its way into a commit; see gitattributes(5).
//!
//! A file in the work tree is compared in that form. Otherwise every line would differ from the
//! base under `core.autocrlf` or `working-tree-encoding`.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::LazyLock;

use anyhow::Result;
use bstr::ByteSlice;
use regex::bytes::{NoExpand, Regex};

use super::contents;
use super::repository::Git;
use crate::model::{Codec, Content, Mode, RelPath, is_surely_utf8, without_bom};

const UNSPECIFIED: &str = "unspecified";

pub fn filters(git: &Git, paths: &[&RelPath]) -> Result<Vec<Option<String>>> {
    if git.filter_settings().next().is_none() {
        return Ok(vec![None; paths.len()]);
    }
    // Git passes over a filter that `.gitattributes` names and no setting defines.
    let is_defined = |name: &String| {
        let has = |step| git.setting(&format!("filter.{name}.{step}")).is_some();
        has("clean") || has("process")
    };
    let named = attributes(git, ["filter"], paths)?.into_iter();
    Ok(named.map(|[name]| Some(name).filter(is_defined)).collect())
}

pub fn convert_for_commit(git: &Git, files: &mut [(&RelPath, &mut Content)]) -> Result<()> {
    let paths: Vec<_> = files.iter().map(|(path, _)| *path).collect();
    take_modes_from_index(git, &paths, files)?;

    let mut files = Vec::from_iter(files.iter_mut().filter(|(_, it)| may_be_converted(it)));
    let paths: Vec<_> = files.iter().map(|(path, _)| *path).collect();
    let names = ["working-tree-encoding", "ident", "text", "crlf", "eol"];
    let mut guessed = Vec::new();
    for ((path, content), values) in files.iter_mut().zip(attributes(git, names, &paths)?) {
        let [encoding, ident, text, crlf, eol] = values;
        // `crlf` is the older name of `text`.
        let text = if text == UNSPECIFIED { crlf } else { text };
        edit(content, |bytes| to_utf8(bytes, &encoding));
        if ident == "set" {
            edit(content, without_ident);
        }
        match line_end_rule(git, &text, &eol) {
            LineEnds::Convert => edit(content, to_lf),
            LineEnds::Guess if has_only_plain_crlf(content) => guessed.push((*path, content)),
            LineEnds::Guess | LineEnds::Keep => {}
        }
    }

    // When git guesses, it leaves alone a file that was committed with CRLF.
    let paths: Vec<_> = guessed.iter().map(|(path, _)| *path).collect();
    let committed_with_crlf = with_crlf_in_index(git, &paths)?;
    for (path, content) in guessed {
        if !committed_with_crlf.contains(path.as_str()) {
            edit(content, to_lf);
        }
    }
    Ok(())
}

/// Most files have nothing that any attribute would change, and then git need not be asked.
fn may_be_converted(content: &Content) -> bool {
    let Ok(bytes) = &content.bytes else {
        return false;
    };
    if !content.mode.is_file() {
        return false;
    }
    memchr::memchr2(b'\r', 0, bytes).is_some()
        || bytes.contains_str("$Id:")
        || !is_surely_utf8(bytes)
}

enum LineEnds {
    Keep,
    Convert,
    /// Convert them if the file looks like text.
    Guess,
}

fn line_end_rule(git: &Git, text: &str, eol: &str) -> LineEnds {
    let autocrlf = git.is_turned_on("core.autocrlf");
    match text {
        "unset" => LineEnds::Keep,
        "set" | "input" => LineEnds::Convert,
        "auto" => LineEnds::Guess,
        _ if eol != UNSPECIFIED => LineEnds::Convert,
        _ if autocrlf => LineEnds::Guess,
        _ => LineEnds::Keep,
    }
}

/// Whether there are line ends to convert, and no NUL or lone CR to make git think it binary.
fn has_only_plain_crlf(content: &Content) -> bool {
    let Ok(bytes) = &content.bytes else {
        return false;
    };
    let returns = memchr::memchr_iter(b'\r', bytes).count();
    returns > 0 && returns == bytes.find_iter("\r\n").count() && !bytes.contains(&0)
}

fn with_crlf_in_index(git: &Git, paths: &[&RelPath]) -> Result<HashSet<String>> {
    let mut found = HashSet::new();
    if paths.is_empty() {
        return Ok(found);
    }
    let mut args = vec!["ls-files", "-z", "--eol", "--"];
    args.extend(paths.iter().map(|path| path.as_str()));
    for entry in git.run(&args)?.to_str_lossy().split('\0') {
        if let Some((line_ends, name)) = entry.split_once('\t')
            && (line_ends.starts_with("i/crlf") || line_ends.starts_with("i/mixed"))
        {
            found.insert(name.to_owned());
        }
    }
    Ok(found)
}

/// On a file system without modes, git keeps the mode that the index has.
fn take_modes_from_index(
    git: &Git,
    paths: &[&RelPath],
    files: &mut [(&RelPath, &mut Content)],
) -> Result<()> {
    if !git.is_turned_off("core.filemode") {
        return Ok(());
    }
    let index = contents::in_index(git, paths)?;
    for (path, content) in files {
        let mode = index.get(path.as_str()).map_or(Mode::File, |it| it.mode);
        if content.mode.is_file() && mode.is_file() {
            content.mode = mode;
        }
    }
    Ok(())
}

/// For each path, the value of each attribute in `names`.
pub fn attributes<const N: usize>(
    git: &Git,
    names: [&str; N],
    paths: &[&RelPath],
) -> Result<Vec<[String; N]>> {
    let key = |path: &RelPath| (names.join(" "), path.to_string());
    let mut unknown = paths.to_vec();
    unknown.retain(|path| !git.answers().attributes.contains_key(&key(path)));
    if !unknown.is_empty() {
        let input: String = unknown.iter().map(|path| format!("{path}\0")).collect();
        let args = [&["check-attr", "-z", "--stdin"], &names[..]].concat();
        let output = git.run_with_input(&args, input.as_bytes())?;
        // Each answer is three fields: the path, the attribute and its value.
        let mut values = output.split_str("\0").skip(2).step_by(3);
        let mut next_value = |_| values.next().unwrap_or_default().to_str_lossy().into();
        for path in unknown {
            let values = names.map(&mut next_value).to_vec();
            git.answers().attributes.insert(key(path), values);
        }
    }
    let answers = git.answers();
    let of_path = |path: &&RelPath| {
        let values = &answers.attributes[&key(path)];
        std::array::from_fn(|index| values[index].clone())
    };
    Ok(paths.iter().map(of_path).collect())
}

fn edit(content: &mut Content, convert: impl FnOnce(&[u8]) -> Cow<[u8]>) {
    if let Ok(bytes) = &content.bytes
        && let Cow::Owned(converted) = convert(bytes)
    {
        content.bytes = Ok(converted.into());
    }
}

fn to_utf8<'a>(bytes: &'a [u8], encoding: &str) -> Cow<'a, [u8]> {
    // A snapshot's text was converted when it was taken.
    if encoding == UNSPECIFIED || (is_surely_utf8(bytes) && !bytes.contains(&0)) {
        return Cow::Borrowed(bytes);
    }
    let codec = Codec::of_bom(bytes).or(Codec::named(encoding));
    match codec.and_then(|codec| codec.decode_exactly(bytes)) {
        Some(text) => Cow::Owned(without_bom(text.as_bytes()).to_vec()),
        None => Cow::Borrowed(bytes),
    }
}

/// Git drops any text there, but only an id is sure to be git's own. Other text may be run.
fn without_ident(bytes: &[u8]) -> Cow<'_, [u8]> {
    static IDENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$Id: [0-9a-f]+ \$").expect("it is well formed"));
    IDENT.replace_all(bytes, NoExpand(b"$Id$"))
}

fn to_lf(bytes: &[u8]) -> Cow<'_, [u8]> {
    Cow::Owned(bytes.replace("\r\n", "\n"))
}
