use std::io;
use std::process::ExitCode;

use review_summary::frontend::cli;
use review_summary::frontend::errors::{Frontend, explain};

fn main() -> ExitCode {
    match cli::run() {
        Ok(code) => code,
        // The reader has all that it wanted, as in `list | head`.
        Err(error)
            if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            cli::complain("error", &explain(&error, Frontend::CommandLine));
            cli::failure_code()
        }
    }
}
