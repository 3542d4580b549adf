//! The real binary, real git and real Neovim, driven as a user drives them.
//! The tests are one binary, so that they are linked once.

mod harness;

mod branches;
mod brief;
mod changeset;
mod claims;
mod command_line;
mod commits;
mod conversions;
mod cost;
mod diff;
mod encodings;
mod evidence;
mod feedback;
mod findings;
mod following;
mod gate;
mod hidden_changes;
mod history;
mod import;
mod inbox;
mod jujutsu;
mod kills;
mod layers;
mod line_counts;
mod list;
mod lua_types;
mod marker_edits;
mod marker_exemption;
mod mcp;
mod mechanical;
mod migrations;
mod neovim;
mod private;
mod prompt;
mod prune;
mod pull_request;
mod read_text;
mod repositories;
mod rounds;
mod store;
mod suggestions;
mod triage;
mod turns;
mod verify;
