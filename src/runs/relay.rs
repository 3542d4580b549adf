//! Copying a command's output to ours, byte for byte.

use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, PipeReader, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::process::Command;
use std::sync::Mutex;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, OptionalActions, OutputModes};

/// This much of the end of the output is kept.
const TAIL_BYTES: usize = 16 << 10;

/// No pipe holds more than this, so further output is from a program that the command left running.
const MAX_BYTES_AFTER_END: usize = 1 << 20;

/// One output of the command, and the one of ours that it goes to.
pub struct Relay {
    from: File,
    to: File,
}

#[derive(Default)]
pub struct Tail {
    pub bytes: Vec<u8>,
    pub has_lost_reader: bool,
}

/// Gives the command its stdout and its stderr. If ours are one file, so are the command's, which
/// keeps what it writes to the two in order.
pub fn connect(command: &mut Command) -> io::Result<Vec<Relay>> {
    let stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let stderr = File::from(io::stderr().as_fd().try_clone_to_owned()?);
    let identity = |file: &File| file.metadata().map(|it| (it.dev(), it.ino()));
    let are_one_file = identity(&stdout)? == identity(&stderr)?;

    let (relay, mut writer) = Relay::to(stdout)?;
    command.stdout(writer.try_clone()?);
    let mut relays = vec![relay];
    if !are_one_file {
        let (relay, own_writer) = Relay::to(stderr)?;
        relays.push(relay);
        writer = own_writer;
    }
    command.stderr(writer);
    Ok(relays)
}

impl Relay {
    /// Returns the end that the command writes to, too. That is a terminal if `to` is one, so that
    /// the command keeps its colours and its progress bars.
    fn to(to: File) -> io::Result<(Relay, OwnedFd)> {
        let (from, writer) = if to.is_terminal() {
            terminal_like(&to)?
        } else {
            let (from, writer) = io::pipe()?;
            (from.into(), writer.into())
        };
        let from = File::from(from);
        Ok((Relay { from, to }, writer))
    }

    /// If our output is a terminal, a function that copies its current size to the command's
    /// terminal.
    pub fn resizer(&self) -> Option<impl Fn() + Sync + use<>> {
        let (from, to) = (self.from.try_clone().ok()?, self.to.try_clone().ok()?);
        to.is_terminal()
            .then_some(move || _ = copy_size(&to, &from))
    }

    /// Copies until the command's output is closed, or is drained after `has_ended` was closed.
    pub fn copy(mut self, has_ended: &PipeReader, tail: &Mutex<Tail>) {
        let mut buffer = vec![0; 64 << 10];
        let mut bytes_after_end = 0;
        while bytes_after_end < MAX_BYTES_AFTER_END {
            let mut watched = [
                PollFd::new(has_ended, PollFlags::IN),
                PollFd::new(&self.from, PollFlags::IN),
            ];
            _ = retry_on_intr(|| poll(&mut watched, None));
            let [is_over, has_output] = watched.map(|it| !it.revents().is_empty());
            if !has_output {
                break;
            }
            // A terminal that is closed gives an error, and a pipe gives nothing.
            let Ok(count @ 1..) = self.from.read(&mut buffer) else {
                return;
            };
            let is_written = self.write(&buffer[..count]).is_ok();
            let mut tail = tail.lock().expect("no relay panics");
            tail.add(&buffer[..count]);
            if !is_written {
                // Returning closes our end, so the command finds its pipe broken, as it would
                // without us.
                tail.has_lost_reader = true;
                return;
            }
            bytes_after_end += if is_over { count } else { 0 };
        }
        // A server that the command left running must be able to write after we are gone.
        let mut cat = Command::new("cat");
        cat.stderr(std::process::Stdio::null());
        _ = cat.stdin(self.from).stdout(self.to).spawn();
    }

    /// Like `write_all`, but our output may have been set not to block, as Node does.
    fn write(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            match self.to.write(bytes) {
                Ok(count) => bytes = &bytes[count..],
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    _ = poll(&mut [PollFd::new(&self.to, PollFlags::OUT)], None);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

impl Tail {
    fn add(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        let surplus = self.bytes.len().saturating_sub(TAIL_BYTES);
        self.bytes.drain(..surplus);
    }
}

/// The two ends of a new terminal with the size and the settings of `ours`.
fn terminal_like(ours: &File) -> io::Result<(OwnedFd, OwnedFd)> {
    let reader = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    fcntl_setfd(&reader, FdFlags::CLOEXEC)?;
    pty::grantpt(&reader)?;
    pty::unlockpt(&reader)?;
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let writer = rustix::fs::open(pty::ptsname(&reader, [])?, flags, Mode::empty())?;
    let mut settings = termios::tcgetattr(ours)?;
    // Our own terminal converts the line ends.
    settings.output_modes.remove(OutputModes::OPOST);
    termios::tcsetattr(&writer, OptionalActions::Now, &settings)?;
    copy_size(ours, &writer)?;
    Ok((reader, writer))
}

fn copy_size(from: &File, to: impl AsFd) -> io::Result<()> {
    Ok(termios::tcsetwinsize(to, termios::tcgetwinsize(from)?)?)
}
