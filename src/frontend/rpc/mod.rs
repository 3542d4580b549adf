//! The sidecar's end of the channel to Neovim. The methods are internal: they change with the
//! plugin.
//!
//! Neovim only ever notifies, so it never waits. `call` is answered by running Lua there.

mod buffers;
mod call;
mod codec;
mod inbox;
mod location;
mod pull_request;
mod reading;
mod reads;
mod reply;
mod triage;
mod triage_job;
mod triage_view;
mod turns;
mod writes;

use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};

use anyhow::{Context, Result, anyhow, bail};
use async_trait::async_trait;
use nvim_rs::compat::tokio::Compat;
use nvim_rs::{Handler, Value};
use tokio::sync::oneshot;

use buffers::Buffers;
use call::{Call, Shared};
use codec::decode;
pub use location::print_store_folders;
use reply::Neovim;

use super::log;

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
        shared: Arc::default(),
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

#[derive(Clone)]
struct Sidecar {
    shared: Arc<Shared>,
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
            "lines" => buffers.splice(decode(&args)?),
            "forget" => buffers.forget(decode::<(_,)>(&args)?.0),
            "call" => {
                let (id, method, params): (u64, String, Value) = decode(&args)?;
                let answer = self.start(&method, params, buffers.clone());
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
    fn start(
        &self,
        name: &str,
        params: Value,
        buffers: Buffers,
    ) -> oneshot::Receiver<Result<Value>> {
        let (sender, receiver) = oneshot::channel();
        if name == "hello" {
            // Any version of the plugin must be able to ask this, so it takes no parameters.
            _ = sender.send(Ok(env!("CARGO_PKG_VERSION").into()));
            return receiver;
        }
        let write = writes::method(name)
            .or_else(|| turns::write(name))
            .or_else(|| reading::write(name));
        let method = write
            .or_else(|| reads::method(name))
            .or_else(|| turns::read(name))
            .or_else(|| reading::read(name))
            .or_else(|| inbox::method(name))
            .or_else(|| pull_request::method(name))
            .or_else(|| triage::method(name))
            .with_context(|| format!("unknown method {name}"));
        let span = tracing::info_span!("rpc", method = name);
        let shared = self.shared.clone();
        let run = move || {
            let _span = span.entered();
            let answer = method.and_then(|method| method(&Call::new(params, buffers, shared)?));
            if let Err(error) = &answer {
                tracing::warn!("{error:#}");
            }
            _ = sender.send(answer);
        };
        let job = || _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
        match write {
            Some(_) => _ = self.writes.send(Box::new(job)),
            None => _ = tokio::task::spawn_blocking(job),
        }
        receiver
    }
}
