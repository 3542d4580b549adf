//! A fake GitHub with one pull request, which the real `gh` reaches through a Unix socket.
//!
//! The sandbox's `gh` sends every request to that socket, whatever the host, with a made-up token.

mod api;
mod server;
mod state;

use std::os::unix::net::UnixListener;
use std::process::Stdio;
use std::sync::{Arc, Mutex, MutexGuard, mpsc};

pub use server::Fault;
use state::State;
pub use state::VIEWER;

use super::Sandbox;

const HOST: &str = "github.localhost";
const TOKEN: &str = "made-up-token";
const URL: &str = "http://github.localhost/acme/notes/pull/12";

pub struct GitHub {
    state: Arc<Mutex<State>>,
    repo: Sandbox,
}

impl GitHub {
    /// Opens `acme/notes#12`, from the sandbox's branch `feature` to `main`. It is by `bo`.
    pub fn serve(repo: &Sandbox) -> GitHub {
        let socket = repo.home.join("github.sock");
        let home = repo.at(repo.home.to_str().unwrap());
        let config = format!("version: '1'\nhttp_unix_socket: {}\n", socket.display());
        home.write(".config/gh/config.yml", config);
        let login = format!("{HOST}:\n  user: {VIEWER}\n  oauth_token: {TOKEN}\n");
        home.write(".config/gh/hosts.yml", login);
        repo.git(&format!("remote add origin http://{HOST}/acme/notes.git"));

        let origin = home.at("origin.git");
        origin.git("init -q --bare");
        let state = Arc::new(Mutex::new(State::new(origin)));
        server::start(UnixListener::bind(socket).unwrap(), Arc::downgrade(&state));
        let repo = repo.clone();
        let github = GitHub { state, repo };
        github.push_commits();
        github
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

    /// The names of the mutations since this was last asked.
    pub fn take_changes(&self) -> Vec<String> {
        let requests = std::mem::take(&mut self.state().requests).into_iter();
        requests
            .filter(|it| it.is_change)
            .map(|it| it.operation)
            .collect()
    }
}
