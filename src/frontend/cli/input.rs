//! An argument that names a file to read, or `-` for stdin.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Result, ensure};

pub fn is_stdin(file: &Path) -> bool {
    file == Path::new("-")
}

pub fn open(file: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if is_stdin(file) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(file)?)
    })
}

/// When the input was written. Call this before reading, since a pipe's text is being written now.
pub fn written_at(file: &Path) -> SystemTime {
    let metadata = if is_stdin(file) {
        let stdin = io::stdin().as_fd().try_clone_to_owned();
        stdin.and_then(|stdin| File::from(stdin).metadata())
    } else {
        fs::metadata(file)
    };
    let regular_file = metadata.ok().filter(Metadata::is_file);
    let modified_at = regular_file.and_then(|it| it.modified().ok());
    modified_at.unwrap_or_else(SystemTime::now)
}

/// The input's text, if that is at most `limit` bytes. The caller's context names the file.
pub fn text(file: &Path, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    open(file)?.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= limit,
        "it is over the limit of {} MiB",
        limit >> 20
    );
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_malformed, "it is not valid {}", encoding.name());
    Ok(text.into_owned())
}
