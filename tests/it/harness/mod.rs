mod agent;
mod github;
mod hooks;
mod neovim;
mod programs;
mod requests;
mod sandbox;

pub use agent::*;
pub use github::{Fault, GitHub, VIEWER};
pub use hooks::*;
pub use neovim::*;
pub use programs::*;
pub use sandbox::*;
