//! Turning off the user's MCP servers for one run of Codex. No flag does that and keeps the user's
//! provider, so each server is turned off by its name.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

/// The arguments that list them. A plugin's servers go with their plugin, and cannot be named.
pub const LIST: [&str; 5] = ["mcp", "list", "--json", "-c", "features.plugins=false"];

#[derive(Deserialize)]
struct Server {
    name: String,
}

/// Whether the user has the file in which servers are named.
pub fn may_be_configured() -> bool {
    let named = env::var_os("CODEX_HOME").filter(|it| !it.is_empty());
    let folder = (named.map(PathBuf::from)).or_else(|| Some(env::home_dir()?.join(".codex")));
    folder.is_none_or(|it| it.join("config.toml").exists())
}

/// The setting that turns off each server in `listing`.
pub fn all_off(listing: &str) -> Result<String> {
    let servers: Vec<Server> = serde_json::from_str(listing).context("that is no list of them")?;
    // A string of JSON is a key of TOML too, whatever dots or spaces the name has.
    let off = |server: Server| format!("{}={{enabled=false}}", Value::from(server.name));
    let entries = Vec::from_iter(servers.into_iter().map(off));
    Ok(format!("mcp_servers={{{}}}", entries.join(",")))
}
