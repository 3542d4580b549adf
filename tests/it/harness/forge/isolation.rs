//! `glab` can look for updates even under `--version`, and speaks only TCP. So a test that runs it
//! runs in a network namespace of its own, where there is nothing but loopback.

use std::process::Command;
use std::{env, fs, thread};

/// Set in the namespace.
const INSIDE: &str = "REVIEW_SUMMARY_TEST_WITHOUT_NETWORK";

/// Starts the calling test again in a new namespace, and there runs `test`.
pub fn without_network(test: impl FnOnce()) {
    if env::var_os(INSIDE).is_some() {
        return test();
    }
    let with_loopback = r#"PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@""#;
    let output = Command::new("unshare")
        .args(["--map-root-user", "--net", "sh", "-c", with_loopback, "sh"])
        .arg(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap()])
        .env(INSIDE, "1")
        .output()
        .expect("the tests of GitLab need `unshare`");
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(
        output.status.success() && stdout.contains(" 1 passed"),
        "in a network namespace: {stdout}{stderr}"
    );
}

#[track_caller]
pub fn assert_without_network() {
    let routes = fs::read_to_string("/proc/self/net/route").unwrap();
    let has_route = routes.lines().nth(1).is_some();
    assert!(
        env::var_os(INSIDE).is_some() && !has_route,
        "wrap this test in `without_network`"
    );
}
