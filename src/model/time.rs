//! Times, which are RFC 3339 in UTC wherever they are stored or printed.

use std::time::{Duration, SystemTime};

use jiff::Timestamp;

pub fn now() -> String {
    timestamp(SystemTime::now())
}

/// With microseconds, so that two times within one second can be put in order.
pub fn exactly_now() -> String {
    format!("{:.6}", Timestamp::now())
}

pub fn timestamp(time: SystemTime) -> String {
    // A file's time can be anything, also beyond the years that a timestamp can have.
    format!("{:.0}", Timestamp::try_from(time).unwrap_or_default())
}

pub fn parse_time(time: &str) -> Option<SystemTime> {
    time.parse::<Timestamp>().ok()?.try_into().ok()
}

/// Whether more than `age` has passed since `time`.
pub fn is_older(time: &str, age: Duration) -> bool {
    parse_time(time).is_some_and(|time| time + age < SystemTime::now())
}
