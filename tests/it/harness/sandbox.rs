//! A scratch project with a home folder of its own.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_review-summary");
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

/// Git does no housekeeping, which would go on in the background while a test uses its files.
const GIT_SETTINGS: &str = "\
[user]
name = ada
email = ada@example.com
[init]
defaultBranch = main
[gc]
auto = 0
[maintenance]
auto = false
";

#[derive(Clone)]
pub struct Sandbox {
    /// Where commands run.
    pub root: PathBuf,
    pub home: PathBuf,
    /// The variable of the agent's client that commands run under, if any.
    client_variable: Option<&'static str>,
    _scratch: Arc<TempDir>,
}

impl Sandbox {
    /// A folder outside git.
    pub fn folder() -> Sandbox {
        let scratch = tempfile::tempdir().unwrap();
        let home = scratch.path().canonicalize().unwrap();
        fs::write(home.join(".gitconfig"), GIT_SETTINGS).unwrap();
        Sandbox {
            root: home.clone(),
            home,
            client_variable: None,
            _scratch: scratch.into(),
        }
        .at("project")
    }

    /// A repository on `main` whose one commit holds `files`.
    pub fn repo(files: &[(&str, &str)]) -> Sandbox {
        let sandbox = Sandbox::folder();
        sandbox.git("init -q");
        files
            .iter()
            .for_each(|(path, text)| sandbox.write(path, text));
        sandbox.commit();
        sandbox
    }

    /// The project and the review that `make demo` opens.
    pub fn demo() -> Sandbox {
        let sandbox = Sandbox::folder();
        succeeded(
            "demo",
            sandbox
                .program(project_file("demo/prepare"))
                .args([".", BINARY])
                .output()
                .unwrap(),
        );
        sandbox
    }

    /// The same sandbox, working in another folder.
    pub fn at(&self, folder: &str) -> Sandbox {
        fs::create_dir_all(self.root.join(folder)).unwrap();
        Sandbox {
            root: self.root.join(folder).canonicalize().unwrap(),
            ..self.clone()
        }
    }

    /// The same sandbox, in which commands run as under an agent's client.
    pub fn under(&self, client_variable: &'static str) -> Sandbox {
        Sandbox {
            client_variable: Some(client_variable),
            ..self.clone()
        }
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn bytes(&self, path: &str) -> bstr::BString {
        fs::read(self.root.join(path)).unwrap().into()
    }

    /// Replaces the first `from` in a file.
    pub fn replace(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "{from:?} is not in {path}:\n{text}");
        self.write(path, text.replacen(from, to, 1));
    }

    pub fn store(&self) -> PathBuf {
        self.root.join(".git/review-summary/store.sqlite3")
    }

    pub fn git(&self, args: &str) -> String {
        succeeded(
            args,
            self.program("git").args(split(args)).output().unwrap(),
        )
    }

    pub fn commit(&self) {
        self.git("add -A");
        self.git("commit -q --allow-empty -m change");
    }

    /// Runs the binary with `args`, split as a shell would, and returns its output. It must succeed.
    pub fn run(&self, args: &str) -> String {
        succeeded(args, self.output(args))
    }

    pub fn json(&self, args: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{args} --format json"))).unwrap()
    }

    /// It must exit 2, print nothing and give `reason` on stderr.
    #[track_caller]
    pub fn refuses(&self, args: &str, reason: &str) {
        let Output {
            status,
            stdout,
            stderr,
        } = self.output(args);
        let (stdout, stderr) = (
            String::from_utf8_lossy(&stdout),
            String::from_utf8_lossy(&stderr),
        );
        assert!(
            status.code() == Some(2) && stdout.is_empty() && stderr.contains(reason),
            "{args}: {status}\n{stdout}{stderr}"
        );
    }

    pub fn output(&self, args: &str) -> Output {
        self.command(args).output().unwrap()
    }

    /// Runs the binary as in an agent's sandbox, where nothing in `.git` can be written.
    pub fn output_with_read_only_git(&self, args: &str) -> Output {
        let binary = self.home.join("binary");
        if !binary.exists() {
            self.git("config --global safe.directory '*'");
            fs::copy(BINARY, &binary).unwrap();
        }
        let chmod = |mode: &str, path: &Path| {
            let status = self.program("chmod").args(["-R", mode]).arg(path).status();
            assert!(status.unwrap().success());
        };
        chmod("a+rX", &self.home);
        chmod("a-w", &self.root.join(".git"));
        let mut command = self.program(binary);
        // Permissions do not stop root.
        if fs::metadata(&self.home).unwrap().uid() == 0 {
            command.uid(65534);
        }
        command.args(split(args));
        // Another test's fork can hold the fresh copy open for a moment.
        let output = eventually(|| command.output().map_err(|error| error.to_string()));
        chmod("u+w", &self.root.join(".git"));
        output
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(split(args));
        command
    }

    /// Any program, seeing nothing of the real user's settings.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env_clear()
            .envs(self.environment())
            .stdin(Stdio::null());
        command
    }

    pub fn environment(&self) -> Vec<(&'static str, String)> {
        let mut variables = vec![
            ("PATH", std::env::var("PATH").unwrap()),
            ("HOME", self.home.display().to_string()),
            // A tmux server of its own, so that no test can see or reach the user's panes.
            ("TMUX_TMPDIR", self.home.display().to_string()),
            ("USER", "login".into()),
            ("LANG", "C.UTF-8".into()),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
            (
                "GLAB_CONFIG_DIR",
                self.home.join("glab").display().to_string(),
            ),
            // `gh` and `glab` are to make no request of their own.
            ("GLAB_CHECK_UPDATE", "false".into()),
            ("GLAB_SEND_TELEMETRY", "false".into()),
            ("GH_NO_UPDATE_NOTIFIER", "1".into()),
            ("GH_NO_EXTENSION_UPDATE_NOTIFIER", "1".into()),
            ("GH_TELEMETRY", "false".into()),
            ("DO_NOT_TRACK", "1".into()),
            ("REVIEW_SUMMARY_TEST_NO_PAUSES", "1".into()),
        ];
        variables.extend(self.client_variable.map(|name| (name, "1".into())));
        variables
    }

    /// The lines of every hunk of `diff`, each led by its sign.
    pub fn diff_lines(&self, args: &str) -> Vec<String> {
        let items = |value: &Value| value.as_array().unwrap().clone();
        let files = items(&self.json(&format!("diff {args}"))["files"]);
        let hunks = files.iter().flat_map(|file| items(&file["hunks"]));
        let lines = hunks.flat_map(|hunk| items(&hunk["lines"]));
        lines.map(|line| line.as_str().unwrap().into()).collect()
    }

    /// Each comment of `list` as its values for `keys`, such as `"path line code"`, with spaces between.
    pub fn listed(&self, keys: &str) -> Vec<String> {
        pick(&self.json("list"), keys)
    }
}

/// Each object of an array as its values for `keys`, with spaces between.
pub fn pick(objects: &Value, keys: &str) -> Vec<String> {
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), String::from)
    };
    let row = |object: &Value| {
        keys.split(' ')
            .map(|key| text(&object[key]))
            .collect::<Vec<_>>()
            .join(" ")
    };
    objects.as_array().unwrap().iter().map(row).collect()
}

/// A file of `count` lines, no two alike.
pub fn numbered(count: usize) -> String {
    (1..=count)
        .map(|number| format!("let value_{number} = compute_{number}(input_{number});\n"))
        .collect()
}

/// About `bytes` of random lines, which hardly compress.
pub fn noise(bytes: usize, seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let character = |at: usize| match at % 80 {
        79 => '\n',
        _ => random.alphanumeric(),
    };
    (0..bytes).map(character).collect()
}

/// Polls until `probe` gives a value. Its last complaint is the failure, after 30 seconds or `$PATIENCE`.
#[track_caller]
pub fn eventually<T>(mut probe: impl FnMut() -> Result<T, String>) -> T {
    let deadline = Instant::now()
        + Duration::from_secs(
            std::env::var("PATIENCE").map_or(30, |seconds| seconds.parse().unwrap()),
        );
    loop {
        match probe() {
            Ok(value) => return value,
            Err(complaint) if Instant::now() > deadline => panic!("{complaint}"),
            Err(_) => std::thread::sleep(Duration::from_millis(15)),
        }
    }
}

pub fn project_file(path: &str) -> PathBuf {
    Path::new(PROJECT).join(path)
}

fn split(args: &str) -> Vec<String> {
    shell_words::split(args).unwrap()
}

fn succeeded(args: &str, output: Output) -> String {
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success(),
        "{args}: {}\n{stdout}{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    stdout.trim_end().to_owned()
}
