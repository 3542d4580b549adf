//! Edits that write markers. Each returns the whole new text, and has read it back before it does.

mod add;
mod place;
mod read_back;
mod remove;
mod rewrite;
mod syntax;

pub use self::add::{insert, reply};
pub use self::remove::{blank, blank_where, remove};
pub use self::rewrite::rewrite;
