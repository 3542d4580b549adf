//! Times, which are RFC 3339 in UTC wherever they are stored or printed.

use std::time::{Duration, SystemTime};

pub fn now() -> String {
    timestamp(SystemTime::now())
}

pub fn timestamp(time: SystemTime) -> String {
    humantime::format_rfc3339_seconds(time).to_string()
}

/// Whether more than `age` has passed since `time`.
pub fn is_older(time: &str, age: Duration) -> bool {
    humantime::parse_rfc3339(time).is_ok_and(|time| time + age < SystemTime::now())
}
