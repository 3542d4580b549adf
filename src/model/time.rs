//! Times, which are RFC 3339 in UTC wherever they are stored or printed.

use std::time::SystemTime;

pub fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}
