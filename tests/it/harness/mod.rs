mod agent;
mod forge;
mod hooks;
mod neovim;
mod programs;
mod requests;
mod sandbox;

pub use agent::*;
pub use forge::{Fault, Forge, ForgeKind, VIEWER, without_network};
pub use hooks::*;
pub use neovim::*;
pub use programs::*;
pub use sandbox::*;
