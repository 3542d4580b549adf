//! `build.lua` in a clone of the plugin, against a release server of our own and a scripted cargo.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::json;

use super::*;

const ASSETS: [&str; 4] = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
];
const RELEASED: &str = "#!/bin/sh\necho review-summary 1.2.3\nexit\n\0\r\n";
const BUILT: &str = "built\n";
const CARGO: &str = "
    [ ! -e ~/slow ] || { sleep 600 & echo $! >~/compiler; echo Compiling >&2; wait; }
    mkdir -p target/release/deps
    echo built | tee target/release/review-summary >target/release/deps/large";

/// A clone of the plugin at the tag `v1.2.3`, whose origin answers over HTTPS.
struct Checkout {
    repo: Sandbox,
    server: Child,
}

impl Checkout {
    fn new() -> Checkout {
        let repo = Sandbox::repo(&[(".gitignore", "/target\n")]);
        for name in ["init", "cargo", "release"] {
            let path = format!("lua/review-summary/install/{name}.lua");
            repo.write(&path, fs::read(project_file(&path)).unwrap());
        }
        repo.write("build.lua", fs::read(project_file("build.lua")).unwrap());
        repo.commit();
        repo.git("tag v1.2.3");
        write_script(&repo, "../bin/cargo", CARGO);

        repo.write("../site/index", "");
        let certificate = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes \
            -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout ../key -out ../certificate";
        shell(&repo, certificate);
        // With `-HTTP`, each file is a whole response, headers and all.
        let mut openssl = repo.program("openssl");
        openssl
            .args("s_server -HTTP -accept 127.0.0.1:0 -key ../key -cert ../certificate".split(' '));
        openssl
            .current_dir(repo.home.join("site"))
            .stdout(Stdio::piped());
        let mut server = openssl.stderr(Stdio::null()).spawn().unwrap();
        let mut said = BufReader::new(server.stdout.as_mut().unwrap()).lines();
        let address = said.find_map(|line| Some(line.ok()?.strip_prefix("ACCEPT ")?.to_owned()));
        let origin = format!("https://ada:made-up@{}/team/plugin.git", address.unwrap());
        repo.git(&format!("remote add origin {origin}"));
        Checkout { repo, server }
    }

    /// `missing` is how many bytes of each archive the server leaves out.
    fn publish(&self, binary: &str, sum: Option<&str>, missing: usize) {
        self.repo.write("../packed/review-summary", binary);
        self.repo.write("../packed/LICENSE", "MIT");
        let pack =
            "cd ../packed && tar -czf archive review-summary LICENSE && openssl sha256 -r archive";
        let printed = shell(&self.repo, pack);
        let archive = self.repo.bytes("../packed/archive");
        let mut sums = String::new();
        for target in ASSETS {
            let name = format!("review-summary-{target}.tar.gz");
            sums += &format!("{}  {name}\n", sum.unwrap_or(&printed[..64]));
            self.respond(&name, "200 OK", &archive, missing);
        }
        self.respond("SHA256SUMS", "200 OK", sums.as_bytes(), 0);
    }

    fn respond(&self, name: &str, status: &str, body: &[u8], missing: usize) {
        let head = format!(
            "HTTP/1.0 {status}\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        let path = format!("../site/team/plugin/releases/download/v1.2.3/{name}");
        let sent = &body[..body.len() - missing];
        self.repo.write(&path, [head.as_bytes(), sent].concat());
    }

    fn start(&self, init: &str) -> Neovim {
        let environment = "vim.env.PATH = vim.env.HOME .. '/bin:' .. vim.env.PATH
            vim.env.CURL_CA_BUNDLE = vim.env.HOME .. '/certificate'";
        let nvim = Neovim::start_with(&self.repo, "", &format!("{environment}\n{init}"), (80, 24));
        nvim.script(
            "build_as_lazy_nvim",
            json!([self.repo.root.join("build.lua")]),
        );
        nvim
    }

    /// Installs, and checks which binary that left and what was said on the way.
    #[track_caller]
    fn check(&self, init: &str, binary: &str, said: &str) {
        let nvim = self.start(init);
        nvim.until("vim.g.is_built", true);
        let log = nvim.eval("vim.g.build_log").to_string();
        assert!(log.contains(said) && !log.contains("made-up"), "{log}");
        assert_eq!(self.repo.read("target/release/review-summary"), binary);
        assert_eq!(
            shell(&self.repo, "ls -A target/release"),
            "review-summary\n"
        );
    }
}

impl Drop for Checkout {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn shell(repo: &Sandbox, script: &str) -> String {
    let output = repo.program("sh").args(["-c", script]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_clean_checkout_at_a_release_gets_its_binary() {
    let plugin = Checkout::new();
    plugin.publish(RELEASED, None, 0);
    plugin.check("", RELEASED, "downloading https://127.0.0.1:");
}

#[test]
fn a_download_that_fails_in_any_way_says_why_and_builds() {
    let plugin = Checkout::new();
    plugin.respond("SHA256SUMS", "404 Not Found", b"", 0);
    plugin.check("", BUILT, "SHA256SUMS could not be downloaded (curl: (22)");
    plugin.publish(RELEASED, Some(&"0".repeat(64)), 0);
    plugin.check("", BUILT, "does not match its SHA-256");
    plugin.publish(RELEASED, None, 20);
    plugin.check("", BUILT, "tar.gz could not be downloaded");
    plugin.publish("#!/bin/sh\nexit 1\n", None, 0);
    plugin.check("", BUILT, "does not run here");
    plugin.publish("#!/bin/sh\necho review-summary 9.9.9\n", None, 0);
    plugin.check("", BUILT, "is of another version");
    plugin.publish(RELEASED, None, 0);
    plugin.check(
        "vim.env.CURL_CA_BUNDLE = nil",
        BUILT,
        "could not be downloaded",
    );
}

#[test]
fn nothing_is_downloaded_if_that_is_forbidden_or_the_source_is_not_the_releases() {
    let plugin = Checkout::new();
    plugin.publish(RELEASED, None, 0);
    plugin.check("options.download = false", BUILT, "`download` is off");
    plugin.repo.write("src/new.rs", "");
    plugin.check("", BUILT, "the checkout has local changes");
    plugin.repo.commit();
    plugin.check("", BUILT, "the checkout is not at a release");
}

#[test]
fn a_developers_checkout_keeps_its_build() {
    let plugin = Checkout::new();
    plugin.repo.write("target/debug/tested", "");
    let nvim = plugin.start("options.download = false");
    nvim.until("vim.g.is_built", true);
    assert_eq!(plugin.repo.read("target/release/deps/large"), BUILT);
}

#[test]
fn an_abort_stops_cargo_and_its_compilers() {
    let plugin = Checkout::new();
    plugin.repo.write("../slow", "");
    let nvim = plugin.start("options.download = false");
    nvim.until("vim.g.build_progress", "Compiling");
    nvim.lua("vim.g.aborts_build = true");
    let stopped = "review-summary: the sidecar's installation was stopped";
    nvim.until("vim.g.build_error", stopped);
    // A process that has ended may stay listed until it is reaped.
    eventually(|| {
        match shell(
            &plugin.repo,
            "ps -o state= -p $(cat ~/compiler) | tr -d 'Z \n'",
        ) {
            state if state.is_empty() => Ok(()),
            state => Err(format!("the compiler is in state {state}")),
        }
    });
}
