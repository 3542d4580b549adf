//! The log, in which each request is a span with its time.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tracing::Level;
use tracing_subscriber::fmt::format::FmtSpan;

/// Names a file in which every request of any front end is logged.
const VARIABLE: &str = "REVIEW_SUMMARY_LOG";

/// At this size the log becomes `<name>.old`, in place of the one before.
const MAX_BYTES: u64 = 512 << 10;

/// Starts the log that the user asked for, else the `usual` one, which has only what went wrong.
pub fn start(usual: Option<&Path>) {
    let asked = std::env::var_os(VARIABLE).filter(|path| !path.is_empty());
    let (path, spans) = match (asked, usual) {
        (Some(path), _) => (path.into(), FmtSpan::CLOSE),
        (None, Some(path)) => (path.to_owned(), FmtSpan::NONE),
        (None, None) => return,
    };
    tracing_subscriber::fmt()
        .with_max_level(Level::INFO)
        .with_target(false)
        .with_span_events(spans)
        .with_writer(Mutex::new(Log(path)))
        .init();
    // The sidecar's stderr goes nowhere.
    if usual.is_some() {
        std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    }
}

/// Opened for each entry, since every running Neovim's sidecar appends to it and any may rotate it.
struct Log(PathBuf);

impl Write for Log {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        if fs::metadata(&self.0).is_ok_and(|log| log.len() >= MAX_BYTES) {
            fs::rename(&self.0, self.0.with_extension("log.old"))?;
        }
        let mut file = File::options().create(true).append(true).open(&self.0)?;
        file.write(entry)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
