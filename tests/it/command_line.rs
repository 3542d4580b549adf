//! How the binary behaves in a shell.

use std::io::Read;
use std::process::Stdio;

use crate::harness::*;

#[test]
fn escape_sequences_never_reach_the_terminal() {
    let repo = Sandbox::repo(&[]);
    let controls = "\x1b]0;title\x07\x1b[31m\u{9b}2J\x7f\r";
    repo.write(
        &format!("a{controls}.py"),
        format!("x = '{controls}'\n# REVIEW(@b{controls}): {controls}!\n"),
    );
    let id = repo.run(&format!(
        "annotate 'a{controls}.py:1' -m '{controls}!' --author '{controls}c'"
    ));
    repo.run(&format!("reply {id} -m '{controls}!'"));
    repo.run(&format!("submit --verdict revise -m '{controls}!'"));
    let lists = [
        "list",
        "list --format quickfix",
        "list --format json",
        "check",
        "rounds --format json",
    ];
    let others = [
        "summary",
        "summary --format json",
        "summary --format prompt",
        &format!("show {id}"),
        &format!("list '{controls}'"),
    ];
    for args in lists.iter().chain(&others) {
        let output = repo.output(args);
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            !printed.is_empty() && !printed.contains(|c: char| c.is_control() && c != '\n'),
            "{args}: {printed:?}"
        );
    }
    assert_eq!(
        repo.json(&format!("show {id}"))["text"],
        format!("{controls}!")
    );
}

#[test]
fn colour_is_only_for_a_terminal_that_wants_it() {
    let folder = Sandbox::folder();
    folder.write("a.py", "# REVIEW(@bo, critical): here\n");
    let in_terminal = |no_color: &str| {
        let pty = portable_pty::native_pty_system()
            .openpty(Default::default())
            .unwrap();
        let mut command = portable_pty::CommandBuilder::new(BINARY);
        command.env_clear();
        folder
            .environment()
            .into_iter()
            .for_each(|(name, value)| command.env(name, value));
        command.env("TERM", "xterm");
        command.env("NO_COLOR", no_color);
        command.cwd(&folder.root);
        command.arg("list");
        pty.slave.spawn_command(command).unwrap().wait().unwrap();
        drop(pty.slave);
        let mut printed = String::new();
        _ = pty
            .master
            .try_clone_reader()
            .unwrap()
            .read_to_string(&mut printed);
        printed
    };
    assert!(in_terminal("").contains("\x1b[31mCritical"));
    assert!(in_terminal("1").contains("@bo  Critical  here"));
    assert!(!folder.run("list").contains('\x1b'));
}

#[test]
fn a_closed_pipe_ends_it_quietly_and_hides_no_failed_check() {
    let repo = Sandbox::repo(&[]);
    repo.write(
        "a.py",
        "x = 1\n# REVIEW: a comment of some length\n".repeat(4000),
    );
    for (args, code) in [("list", 0), ("list --format json", 0), ("check", 1)] {
        let mut child = repo
            .command(args)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), output.stderr),
            (Some(code), vec![]),
            "{args}"
        );
    }
}

#[test]
fn help_has_examples_and_completions_have_the_words() {
    let folder = Sandbox::folder();
    assert!(
        folder
            .run("--help")
            .contains("Examples:\n  review-summary annotate")
    );
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            folder
                .run(&format!("completions {shell}"))
                .contains("nitpick"),
            "{shell}"
        );
    }
}

#[test]
fn nothing_in_a_repository_runs_a_command_or_leads_a_write_outside() {
    let names = [
        "-x",
        "%",
        "a|b",
        "new\nline",
        "$(touch ran)",
        ":(top)a",
        "\"quoted\"",
    ];
    let repo = Sandbox::repo(&names.map(|name| (name, "one\n")));
    repo.write(".gitattributes", "* filter=x diff=x\n");
    for key in [
        "filter.x.clean",
        "filter.x.process",
        "diff.x.textconv",
        "diff.external",
        "core.fsmonitor",
        "core.pager",
    ] {
        repo.git(&format!("config {key} 'touch ran; cat'"));
    }
    let outside = repo.at("../outside");
    outside.write("a.py", "# REVIEW(resolved): theirs\n");
    std::os::unix::fs::symlink("../outside", repo.root.join("folder")).unwrap();
    std::os::unix::fs::symlink("../outside/a.py", repo.root.join("link.py")).unwrap();

    for name in names {
        repo.write(name, "two\n");
        let id = repo.run(&format!("annotate -m note --old -- '{name}:1'"));
        let shown = repo.json(&format!("show {id}"));
        assert_eq!([&shown["path"], &shown["quote"]], [name, "one"]);
    }
    repo.run("submit --verdict revise");
    assert_eq!(repo.run("clean"), "Removed 0 resolved markers.");
    for place in ["link.py:1", "folder/a.py:1", "missing/../folder/a.py:1"] {
        repo.refuses(
            &format!("annotate {place} -m note"),
            "outside the workspace",
        );
    }
    repo.refuses("annotate .git/config:1 -m note", "inside .git");
    assert!(!repo.root.join("ran").exists());
}

#[test]
fn the_sidecars_log_is_capped() {
    let folder = Sandbox::folder();
    folder.write("sidecar.log", "an old entry\n".repeat(50_000));
    folder.run("rpc --log sidecar.log");
    assert!(
        folder.read("sidecar.log").lines().count() < 5
            && folder.read("sidecar.log.old").starts_with("an old entry")
    );
}

#[test]
fn each_request_is_a_span_in_the_log_that_is_asked_for() {
    let repo = Sandbox::repo(&[]);
    let log = repo.home.join("log");
    assert_succeeds(repo.command("list").env("REVIEW_SUMMARY_LOG", &log));
    let logged = std::fs::read_to_string(log).unwrap();
    assert!(
        logged.contains(r#"cli{command="list"}: close time.busy="#),
        "{logged}"
    );
}
