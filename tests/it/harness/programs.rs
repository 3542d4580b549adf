//! Running programs in a sandbox, in the ways that tests of several subjects need.

use std::process::Command;

use super::Sandbox;

/// What the binary says on stderr. It must succeed.
#[track_caller]
pub fn warnings(sandbox: &Sandbox, args: &str) -> String {
    let output = sandbox.output(args);
    assert!(output.status.success(), "{args}: {output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[track_caller]
pub fn assert_succeeds(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
}

#[track_caller]
pub fn assert_fails(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(!output.status.success(), "{command:?}: {output:?}");
}

/// Writes a shell script that can be run.
///
/// Another process writes it. If this one did, another test's fork could still hold the file open
/// when it is run, which fails with "Text file busy".
pub fn write_script(sandbox: &Sandbox, path: &str, body: &str) {
    let write = r#"mkdir -p "$(dirname "$1")" &&
        printf '#!/bin/sh\n%s\n' "$2" > "$1" && chmod 755 "$1""#;
    assert_succeeds(sandbox.program("sh").args(["-c", write, "sh", path, body]));
}
