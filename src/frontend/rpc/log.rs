//! The log that `:ReviewSummary log` opens.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// At this size the log becomes `<name>.old`, in place of the one before.
const MAX_BYTES: u64 = 512 << 10;

pub fn start(path: &Path) {
    tracing_subscriber::fmt()
        .with_target(false)
        .with_writer(Mutex::new(Log(path.into())))
        .init();
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
}

/// Opened for each entry, since every running Neovim's sidecar appends to it and any may rotate it.
struct Log(PathBuf);

impl Write for Log {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        if fs::metadata(&self.0).is_ok_and(|log| log.len() >= MAX_BYTES) {
            fs::rename(&self.0, self.0.with_extension("log.old"))?;
        }
        File::options()
            .create(true)
            .append(true)
            .open(&self.0)?
            .write(entry)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
