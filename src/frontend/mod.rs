//! The four ways in. Each decodes a request, calls one operation and encodes the answer.

pub mod cli;
pub mod errors;
mod hook;
mod log;
mod mcp;
mod next_step;
mod places;
pub mod rpc;
