//! `run` leaves the command's input, output, signals and exit status as they are.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use super::*;

#[test]
fn the_bytes_and_the_status_are_the_commands() {
    let repo = project();
    let mut command = repo.command(r#"run -- sh -c 'cat; printf "\033[31mbad\377" >&2; exit 7'"#);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"in\0\r\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(7));
    assert_eq!(output.stdout, b"in\0\r\n");
    assert_eq!(output.stderr, b"\x1b[31mbad\xff");

    assert_eq!(repo.run("run -- echo --help '$HOME' -C"), "--help $HOME -C");
    assert_eq!(
        repo.output("run -- no-such-program").status.code(),
        Some(127)
    );
    assert_eq!(repo.output("run -- ./a.py").status.code(), Some(126));
    assert_eq!(runs(&repo, "status"), ["126", "127", "0", "7"]);
}

#[test]
fn two_outputs_to_one_file_stay_in_order_and_only_the_last_lines_are_kept() {
    let repo = project();
    let script = "for n in $(seq 500); do echo out $n; echo err $n >&2; done
        printf '10%%\\r\\033[32mdone\\033[0m\\n'";
    write_script(&repo, "../noisy", script);
    let log = std::fs::File::create(repo.home.join("log")).unwrap();
    let mut command = repo.command("run -- ../noisy");
    command.stdout(log.try_clone().unwrap()).stderr(log);
    assert!(command.status().unwrap().success());
    let expected = String::from_iter((1..=500).map(|n| format!("out {n}\nerr {n}\n")));
    assert!(repo.read("../log").starts_with(&expected));

    let brief = repo.json("brief");
    let output = brief["runs"][0]["output"].as_str().unwrap();
    assert!(output.starts_with("err 491\n") && output.ends_with("err 500\ndone"));
}

#[test]
fn a_signal_reaches_the_command_and_its_death_is_ours() {
    let repo = project();
    let signalled = |script: &str| {
        let mut command = repo.command(&format!("run -- sh -c '{script}'"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        stdout.read_line(&mut String::new()).unwrap();
        assert_succeeds(repo.program("kill").arg(child.id().to_string()));
        child.wait().unwrap()
    };
    assert_eq!(signalled("echo ready; exec sleep 60").signal(), Some(15));
    let trapping = r#"trap "exit 5" TERM; echo ready; while :; do sleep 0.05; done"#;
    assert_eq!(signalled(trapping).code(), Some(5));
    assert_eq!(runs(&repo, "status"), ["5", "143"]);
}

#[test]
fn a_reader_that_goes_away_ends_the_command_and_is_no_failure_of_it() {
    let repo = project();
    let mut command = repo.command("run -- yes");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(13));
    assert_eq!(runs(&repo, "status"), ["null"]);
}

#[test]
fn a_program_that_is_left_running_is_not_waited_for_and_can_still_write() {
    let repo = project();
    let script = "(while [ -d ../project ] && [ ! -e ../go ]; do sleep 0.05; done; echo late) &";
    let mut command = repo.command(&format!("run -- sh -c '{script}'"));
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    assert!(child.wait().unwrap().success());
    repo.write("../go", "");
    let output = std::io::read_to_string(child.stdout.take().unwrap());
    assert_eq!(output.unwrap(), "late\n");
}

#[test]
fn in_a_terminal_the_command_has_one_and_gets_each_interrupt_once() {
    let repo = project();
    let script = "trap 'echo interrupted; seen=1' INT
        test -t 0 && test -t 1 && test -t 2 && stty size <&1
        read word; echo got $word
        while [ -z \"$seen\" ]; do sleep 0.05; done; sleep 0.3; echo bye";
    write_script(&repo, "../asks", script);
    let size = PtySize {
        rows: 30,
        cols: 99,
        ..PtySize::default()
    };
    let pty = native_pty_system().openpty(size).unwrap();
    let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_review-summary"));
    command.args(["run", "--", "../asks"]);
    command.cwd(&repo.root);
    command.env_clear();
    for (name, value) in repo.environment() {
        command.env(name, value);
    }
    let mut child = pty.slave.spawn_command(command).unwrap();
    let mut keyboard = pty.master.take_writer().unwrap();
    let mut screen = BufReader::new(pty.master.try_clone_reader().unwrap());
    let mut next_line = || {
        let mut line = String::new();
        screen.read_line(&mut line).unwrap();
        line
    };
    assert_eq!(next_line(), "30 99\r\n");
    keyboard.write_all(b"hello\n").unwrap();
    assert_eq!([next_line(), next_line()], ["hello\r\n", "got hello\r\n"]);
    keyboard.write_all(b"\x03").unwrap();
    assert!(next_line().ends_with("interrupted\r\n"));
    assert_eq!(next_line(), "bye\r\n");
    assert!(child.wait().unwrap().success());
    assert!(runs(&repo, "output")[0].ends_with("interrupted\nbye"));
}

#[test]
fn the_command_runs_whatever_becomes_of_the_record() {
    let args = "run -- sh -c 'echo ran; exit 3'";
    let (read_only, corrupt) = (project(), project());
    corrupt.write(
        ".git/review-summary/store.sqlite3",
        "not a store, but long enough",
    );
    for output in [
        read_only.output_with_read_only_git(args),
        corrupt.output(args),
        Sandbox::folder().output(args),
    ] {
        assert_eq!(output.status.code(), Some(3));
        assert_eq!(output.stdout, b"ran\n");
        let warning = String::from_utf8_lossy(&output.stderr);
        assert!(warning.starts_with("warning: the run was not recorded: "));
    }
    let output = read_only
        .under("CODEX_THREAD_ID")
        .output_with_read_only_git(args);
    let note = String::from_utf8_lossy(&output.stderr);
    assert!(
        note.starts_with("note: the run was not recorded from this sandbox"),
        "{note}"
    );
}
