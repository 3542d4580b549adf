//! Checking the text that a user gives.

use anyhow::{Result, ensure};

/// The longest comment, reply or message.
pub const MAX_TEXT_BYTES: usize = 64 << 10;

/// The text as it is stored: trimmed, and with `\n` for line ends. `what` names it in an error.
pub fn checked_text(what: &str, text: &str) -> Result<String> {
    ensure!(
        text.len() <= MAX_TEXT_BYTES,
        "the {what} is over the limit of {} KiB",
        MAX_TEXT_BYTES >> 10
    );
    ensure!(!text.trim().is_empty(), "the {what} is empty");
    Ok(text.trim().replace("\r\n", "\n"))
}

/// The message that goes with a verdict. A blank one is none.
pub fn checked_message(message: Option<&str>) -> Result<Option<String>> {
    let message = message.filter(|text| !text.trim().is_empty());
    message
        .map(|text| checked_text("message", text))
        .transpose()
}
