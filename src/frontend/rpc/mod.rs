//! The sidecar's end of the channel to Neovim. The methods are internal: they change with the
//! plugin.
//!
//! Neovim only ever notifies, so it never waits. `call` is answered by running Lua there.

mod buffers;
mod codec;
mod editor_state;
mod reply;
pub mod table;

use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};

use anyhow::{Context, Result, anyhow, bail};
use async_trait::async_trait;
use nvim_rs::compat::tokio::Compat;
use nvim_rs::{Handler, Value};
use rmpv::ext::from_value;
use tokio::sync::oneshot;

use buffers::Buffers;
use codec::decode;
use editor_state::EditorState;
use reply::Neovim;

use super::log;
use crate::review::memory::Memory;
use crate::review::request::Effect;
use crate::workspace::Workspace;

/// The version, and a hash of the table. The plugin refuses a sidecar whose answer is not its own.
const PROTOCOL: &str = include_str!("protocol.txt");

type Job = Box<dyn FnOnce() + Send>;

pub fn serve(log: Option<&Path>) -> Result<()> {
    log::start(log);
    tracing::info!(
        "review-summary {} started as process {}",
        env!("CARGO_PKG_VERSION"),
        std::process::id()
    );
    let (writes, queue) = mpsc::channel::<Job>();
    std::thread::spawn(move || queue.into_iter().for_each(|job| job()));

    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let sidecar = Sidecar {
        memory: Memory::default(),
        buffers: Arc::default(),
        writes,
    };
    let ended = runtime.block_on(async {
        anyhow::Ok(nvim_rs::create::tokio::new_parent(sidecar).await?.1.await?)
    })?;
    tracing::info!(
        "the channel closed: {}",
        ended
            .err()
            .map_or("no error".into(), |error| error.to_string())
    );
    // Work still running has nobody left to answer.
    runtime.shutdown_background();
    Ok(())
}

/// Prints where a store for `folder` is or could come to be, each followed by a NUL.
///
/// The plugin asks this of a process that ends at once, so that it need not keep a sidecar running
/// for someone who is reviewing nothing.
pub fn print_store_folders(folder: &Path) -> Result<()> {
    let mut out = io::stdout();
    for store in Workspace::possible_store_folders(folder)? {
        out.write_all(store.as_os_str().as_bytes())?;
        out.write_all(b"\0")?;
    }
    Ok(out.flush()?)
}

#[derive(Clone)]
struct Sidecar {
    memory: Memory,
    buffers: Arc<Mutex<Buffers>>,
    /// Writes run one at a time, in the order they were asked for.
    writes: mpsc::Sender<Job>,
}

#[async_trait]
impl Handler for Sidecar {
    type Writer = Compat<tokio::fs::File>;

    /// Notifications come one at a time, so this must neither wait for Neovim nor do slow work.
    async fn handle_notify(&self, name: String, args: Vec<Value>, neovim: Neovim) {
        if let Err(error) = self.receive(&name, Value::Array(args), neovim) {
            tracing::error!("{name}: {error:#}");
        }
    }
}

impl Sidecar {
    fn receive(&self, name: &str, args: Value, neovim: Neovim) -> Result<()> {
        let mut buffers = self.buffers.lock().expect("no holder panics");
        match name {
            "lines" => buffers.splice(from_value(args)?),
            "forget" => buffers.forget(from_value::<(_,)>(args)?.0),
            "call" => {
                let (id, method, args): (u64, String, Value) = from_value(args)?;
                let answer = self.start(&method, args, buffers.clone());
                tokio::spawn(async move {
                    let answer = answer.await.unwrap_or_else(|_| {
                        Err(anyhow!("the sidecar hit a bug; see :ReviewSummary log"))
                    });
                    reply::send(&neovim, id, answer).await;
                });
            }
            _ => bail!("unknown notification"),
        }
        Ok(())
    }

    /// A method that panics drops its sender, and so still gets an answer out.
    fn start(&self, name: &str, args: Value, buffers: Buffers) -> oneshot::Receiver<Result<Value>> {
        let (sender, receiver) = oneshot::channel();
        if name == "hello" {
            // Any version of the plugin must be able to ask this, so it takes no parameters.
            _ = sender.send(Ok(PROTOCOL.into()));
            return receiver;
        }
        let method = table::METHODS.iter().find(|method| method.name == name);
        let is_write = method.is_some_and(|method| method.effect == Effect::Writes);
        let method = method.with_context(|| format!("unknown method {name}"));
        let span = tracing::info_span!("rpc", method = name);
        let memory = self.memory.clone();
        let run = move || {
            let _span = span.entered();
            let answer = method.and_then(|method| {
                let (editor, params): (Value, Value) = from_value(args)?;
                let editor: EditorState = decode(&editor)?;
                (method.run)(&editor.into_context(&buffers, memory)?, &params)
            });
            if let Err(error) = &answer {
                tracing::warn!("{error:#}");
            }
            _ = sender.send(answer);
        };
        let job = || _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
        if is_write {
            _ = self.writes.send(Box::new(job));
        } else {
            tokio::task::spawn_blocking(job);
        }
        receiver
    }
}
