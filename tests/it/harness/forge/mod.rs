//! A fake forge with one pull request, which the real `gh` or `glab` reaches with a made-up token.
//!
//! `state.rs` holds what both forges have. `github.rs` and `gitlab/` put that in each one's terms,
//! and enforce each one's rules.

mod github;
mod gitlab;
mod isolation;
mod server;
mod state;

use std::process::Stdio;
use std::sync::{Arc, Mutex, MutexGuard, mpsc};

pub use isolation::without_network;
pub use server::Fault;
use state::State;
pub use state::VIEWER;

use super::Sandbox;

const TOKEN: &str = "made-up-token";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ForgeKind {
    GitHub,
    /// A test of it must run [`without_network`].
    GitLab,
}

pub struct Forge {
    /// What the product calls the pull request.
    pub name: &'static str,
    state: Arc<Mutex<State>>,
    repo: Sandbox,
}

impl Forge {
    /// Opens number 12, from the sandbox's branch `feature` to `main`. It is by `bo`.
    pub fn serve(repo: &Sandbox, kind: ForgeKind) -> Forge {
        let home = repo.at(repo.home.to_str().unwrap());
        let origin = home.at("origin.git");
        origin.git("init -q --bare");
        let state = Arc::new(Mutex::new(State::new(origin, kind)));
        let (name, remote) = match kind {
            ForgeKind::GitHub => github::start(&home, &state),
            ForgeKind::GitLab => gitlab::start(&home, &state),
        };
        repo.git(&format!("remote add origin {remote}"));
        let repo = repo.clone();
        let forge = Forge { name, state, repo };
        forge.push_commits();
        forge
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// What `git push --force` does.
    pub fn push_commits(&self) {
        let origin = self.repo.home.join("origin.git");
        self.repo
            .git(&format!("push -q -f {} main feature", origin.display()));
    }

    /// The next request for the operation with this name meets the fault.
    pub fn fail(&self, operation: &str, fault: Fault) {
        self.state().faults.push((operation.into(), fault));
    }

    /// Runs the binary, and kills it once `operation` has taken effect and before it hears so.
    pub fn kill_after(&self, operation: &str, args: &str) {
        let (arrived, arrival) = mpsc::channel();
        let (killed, death) = mpsc::channel();
        self.fail(
            operation,
            Fault::Stall {
                arrived,
                until: death,
            },
        );
        let mut child = self
            .repo
            .command(args)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        while arrival
            .recv_timeout(std::time::Duration::from_millis(50))
            .is_err()
        {
            assert_eq!(
                child.try_wait().unwrap(),
                None,
                "{operation} was never sent"
            );
        }
        child.kill().unwrap();
        child.wait().unwrap();
        killed.send(()).unwrap();
    }

    /// The names of the changes since this was last asked.
    pub fn take_changes(&self) -> Vec<String> {
        let requests = std::mem::take(&mut self.state().requests).into_iter();
        requests
            .filter(|it| it.is_change)
            .map(|it| it.operation)
            .collect()
    }
}
