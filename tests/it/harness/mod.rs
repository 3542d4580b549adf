mod agent;
mod github;
mod hooks;
mod neovim;
mod sandbox;

pub use agent::*;
pub use github::{Fault, GitHub, VIEWER};
pub use hooks::*;
pub use neovim::*;
pub use sandbox::*;
