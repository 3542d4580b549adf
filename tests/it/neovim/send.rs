//! Delivering the prompt.

use super::*;

/// Stands for an agent: it takes what is typed at it, byte for byte.
const LISTENER: &str = "stty raw -echo; exec cat > ../received";

fn reviewed() -> Sandbox {
    let repo = with_changes();
    repo.run("annotate a.rs:1 -m 'end\x1b[201~\rrm -rf'");
    repo
}

/// Waits for `count` bracketed pastes of the prompt, and nothing else.
fn receives(repo: &Sandbox, count: usize) {
    let prompt = repo.run("summary --format prompt");
    assert!(!prompt.contains(['\x1b', '\r']));
    let expected = format!("\x1b[200~{prompt}\x1b[201~").repeat(count);
    eventually(
        || match std::fs::read_to_string(repo.home.join("received")) {
            Ok(received) if received == expected => Ok(()),
            other => Err(format!("{other:?}")),
        },
    );
}

#[test]
fn a_terminal_is_picked_once_and_gets_one_paste() {
    let repo = reviewed();
    let nvim = Neovim::start(
        &repo,
        &format!("a.rs -c 'vsplit | terminal {LISTENER}' -c 'wincmd p'"),
    );
    receives(&repo, 0);
    nvim.keys(":ReviewSummary send<CR>")
        .sees("Submit this round first?")
        .keys("y")
        .sees("Verdict")
        .keys("r<C-s>");
    nvim.sees("1: cat  ~/project  terminal")
        .keys("1<CR>")
        .sees("press Enter there");
    receives(&repo, 1);
    nvim.keys(":ReviewSummary send<CR>");
    receives(&repo, 2);
    assert_eq!(pick(&repo.json("rounds"), "verdict"), ["revise"]);

    nvim.keys(":ReviewSummary submit revise<CR>")
        .sees("s  Send it to terminal")
        .keys("e")
        .sees("1: cat  ~/project  terminal")
        .keys("1<CR>")
        .sees_no("Review Summary");
}

#[test]
fn a_tmux_pane_gets_one_paste() {
    let repo = reviewed();
    let tmux = |args: &[&str]| {
        assert!(
            repo.program("tmux")
                .args(["-f", "/dev/null"])
                .args(args)
                .status()
                .unwrap()
                .success()
        )
    };
    // The pane, and with it the server, ends by itself if the test fails.
    tmux(&[
        "new-session",
        "-d",
        "-s",
        "agent",
        &LISTENER.replace("exec cat", "exec timeout --foreground 300 cat"),
    ]);
    receives(&repo, 0);
    let nvim = Neovim::start(&repo, "a.rs -c 'ReviewSummary submit revise'");
    nvim.sees("Hand the feedback")
        .keys("s")
        .sees("~/project  tmux agent:0.0")
        .keys("1<CR>");
    receives(&repo, 1);
    tmux(&["kill-session", "-t", "agent"]);
}

#[test]
fn a_function_from_the_config_takes_it_instead() {
    let repo = reviewed();
    let nvim = Neovim::start_with(
        &repo,
        "a.rs",
        "options.send = function(prompt) sent = prompt end",
        (80, 24),
    );
    nvim.keys(":ReviewSummary send<CR>")
        .sees("Only send")
        .keys("n")
        .until("sent", repo.run("summary --format prompt"));
    nvim.keys(":ReviewSummary send pick<CR>")
        .sees("Only send")
        .keys("n")
        .sees("no terminal or tmux pane");
}

/// Its prompt would make files if a shell or a REPL took it for commands.
fn reviewed_with_commands() -> Sandbox {
    let repo = with_changes();
    repo.write("a.rs", "touch ran\n$(touch ran)\nopen('ran', 'w')\n");
    repo.run("annotate a.rs:1-3 -m 'ran `touch ran`'");
    repo.run("submit --verdict revise");
    repo
}

/// A Neovim with `command` in a terminal, once that shows `ready`.
fn beside(repo: &Sandbox, command: &str, ready: &str) -> Neovim {
    let nvim = Neovim::start_with(repo, "a.rs", "", (200, 24));
    nvim.lua(&format!(
        "vim.cmd.vnew(); job = vim.fn.jobstart({command:?}, {{ term = true }}); vim.cmd.wincmd('p')"
    ));
    nvim.sees(ready);
    nvim
}

#[test]
#[cfg_attr(
    not(target_os = "linux"),
    ignore = "it needs the `script` of util-linux"
)]
fn a_shell_gets_a_warning_and_then_nothing_that_can_run() {
    for (command, reason) in [
        ("dash", "dash is a shell"),
        ("env bash --norc", "bash is a shell"),
        (
            "bash -c 'timeout --foreground 300 dash; :'",
            "dash is a shell",
        ),
        ("stty raw; dash", "dash is a shell"),
        ("cp /bin/dash ../other; ../other", "other reads lines"),
        (
            "cp /bin/bash ../other; ../other --norc",
            "other reads lines",
        ),
        ("script -qc dash /dev/null", "script passes keys on"),
        (
            "cp $(command -v script) ../other; SHELL=/bin/dash ../other -q /dev/null",
            "other passes keys on",
        ),
    ] {
        let repo = reviewed_with_commands();
        let status = repo.git("status --porcelain");
        let nvim = beside(&repo, &format!("export PS1='ready> '; {command}"), "ready>");
        nvim.keys(":ReviewSummary send<CR>")
            .sees("1: ")
            .keys("1<CR>")
            .sees(reason)
            .keys("y")
            .sees("press Enter there");
        nvim.lua(r"vim.fn.chansend(job, '\necho fin$((1))shed\n')");
        nvim.sees("fin1shed");
        assert_eq!(repo.git("status --porcelain"), status, "{command}");

        let folder = repo.home.join(".local/state/nvim/review-summary/prompts");
        let file = std::fs::read_dir(folder).unwrap().next().unwrap().unwrap();
        let saved = std::fs::read_to_string(file.path()).unwrap();
        assert_eq!(saved.trim_end(), repo.run("summary --format prompt"));
    }
}

#[test]
fn an_agent_in_a_wrapper_gets_the_prompt_and_the_shell_after_it_does_not() {
    let repo = reviewed_with_commands();
    repo.write(
        "../agent",
        "stty raw -echo; sh -c 'echo $$ > ../pid; echo listening; exec cat > ../received'; dash",
    );
    let nvim = beside(&repo, "sh ../agent", "listening");
    nvim.keys(":ReviewSummary send<CR>")
        .sees("1: ")
        .keys("1<CR>");
    receives(&repo, 1);
    nvim.lua("vim.uv.kill(tonumber(vim.fn.readfile('../pid')[1]))");
    nvim.sees("Terminated")
        .keys(":ReviewSummary send<CR>")
        .sees("1: ")
        .keys("1<CR>")
        .sees("dash is a shell")
        .keys("<CR>")
        .sees_no("dash is a shell")
        .sees_no("Please act");
}

#[test]
fn a_shell_in_a_tmux_pane_gets_the_same_warning() {
    let repo = reviewed_with_commands();
    let status = repo.git("status --porcelain");
    let tmux = |args: &str| {
        let args = shell_words::split(args).unwrap();
        let output = repo.program("tmux").args(args).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    tmux("-f /dev/null new-session -d 'timeout --foreground 300 dash'");
    Neovim::start(&repo, "a.rs")
        .keys(":ReviewSummary send<CR>")
        .sees("1: ")
        .keys("1<CR>")
        .sees("dash is a shell")
        .keys("y")
        .sees("press Enter there");
    tmux("send-keys Enter 'echo fin$((1))shed' Enter");
    let screen = eventually(|| match tmux("capture-pane -p") {
        screen if screen.contains("fin1shed") => Ok(screen),
        screen => Err(screen),
    });
    tmux("kill-session");
    assert!(screen.contains("Please act on the review"), "{screen}");
    assert_eq!(repo.git("status --porcelain"), status);
}
