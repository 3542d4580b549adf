//! Agents' clients: their hooks, and the inbox of the work trees that they work in.

pub mod hook;
pub mod inbox;
pub mod inbox_words;
