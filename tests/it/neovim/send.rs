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
        &LISTENER.replace("exec cat", "exec timeout --foreground 60 cat"),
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
