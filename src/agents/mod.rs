//! Agents' clients: their hooks, running one, and the inbox of the work trees that they work in.

pub mod ask;
pub mod clients;
pub mod command;
pub mod hook;
pub mod inbox;
pub mod inbox_words;
pub mod json_answer;
pub mod terminal;
pub mod under_question;
pub mod waking;
pub mod watch;
pub mod whereabouts;
