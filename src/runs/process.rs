//! Running a command as if nothing stood between it and its caller, while keeping its last output.
//!
//! The command stays in our process group and reads our stdin, so the terminal's keys reach it
//! directly. Only its output passes through us.

use std::io;
use std::process::{Command, ExitStatus};
use std::sync::Mutex;
use std::thread;

use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithOrigin;

use super::relay::{self, Relay, Tail};

const SIGNALS: [i32; 7] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH];

pub struct Finished {
    pub status: ExitStatus,
    /// The end of what it printed.
    pub output: String,
    /// The reader of its output went away, which may be why it failed.
    pub lost_its_reader: bool,
}

pub fn run(mut command: Command) -> io::Result<Finished> {
    let relays = relay::connect(&mut command)?;
    let (has_ended, end_notice) = io::pipe()?;
    let mut child = command.spawn()?;
    // This closes our copies of the command's outputs.
    drop(command);
    // Only now, so that the command inherits a signal that is ignored, as under `nohup`.
    let mut signals = SignalsInfo::<WithOrigin>::new(SIGNALS)?;
    let (pid, signals_handle) = (Pid::from_child(&child), signals.handle());
    let terminals = Vec::from_iter(relays.iter().filter_map(Relay::resizer));

    let tail = Mutex::new(Tail::default());
    let status = thread::scope(|scope| {
        for relay in relays {
            scope.spawn(|| relay.copy(&has_ended, &tail));
        }
        scope.spawn(|| {
            for origin in &mut signals {
                if origin.signal == SIGWINCH {
                    terminals.iter().for_each(|resize| resize());
                }
                // The terminal has sent these keys' signals to the command too.
                let is_key = origin.process.is_none() && [SIGINT, SIGQUIT].contains(&origin.signal);
                if let Some(signal) = Signal::from_named_raw(origin.signal).filter(|_| !is_key) {
                    _ = kill_process(pid, signal);
                }
            }
        });
        let status = child.wait();
        signals_handle.close();
        drop(end_notice);
        status
    })?;
    let tail = tail.into_inner().expect("no relay panics");
    Ok(Finished {
        status,
        output: String::from_utf8_lossy(&tail.bytes).into(),
        lost_its_reader: tail.has_lost_reader,
    })
}
