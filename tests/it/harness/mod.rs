mod agent;
mod hooks;
mod neovim;
mod sandbox;

pub use agent::*;
pub use hooks::*;
pub use neovim::*;
pub use sandbox::*;
