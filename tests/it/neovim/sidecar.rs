//! The sidecar's life, and its copies of buffers.

use serde_json::json;

use super::*;

const MESSAGES: &str = "vim.split(vim.fn.execute('messages'), '\\n', { trimempty = true })";

fn kill(nvim: &Neovim) -> u64 {
    let pid = eventually(|| nvim.sidecar().ok_or("no sidecar".into()));
    nvim.lua(&format!("vim.uv.kill({pid}, 'sigkill')"));
    pid
}

/// A zombie has exited, and only waits for a parent to collect it.
fn is_running(sandbox: &Sandbox, pid: u64) -> bool {
    let output = sandbox
        .program("ps")
        .args(["-o", "stat=", "-p", &pid.to_string()])
        .output()
        .expect("ps is on PATH");
    let state = String::from_utf8(output.stdout).unwrap();
    !state.trim().is_empty() && !state.trim().starts_with('Z')
}

#[test]
fn nothing_is_loaded_or_started_until_it_is_needed() {
    let repo = with_spec();
    let nvim = Neovim::start(&repo, "");
    nvim.until(
        "vim.iter(package.loaded):any(function(name) return name:find('^review') end)",
        false,
    );
    nvim.keys(":e plain.md<CR>").until(
        "package.loaded['review-summary.live.may_have_feedback'] ~= nil",
        true,
    );
    assert_eq!(nvim.sidecar(), None);
    repo.run("annotate plain.md:1 -m 'from outside'");
    nvim.sees("▌ from outside");
}

#[test]
fn a_git_that_was_started_early_and_not_needed_is_ended() {
    // Nothing has changed, so no old text is read.
    let repo = Sandbox::repo(&[("a.rs", "one();\n")]);
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.keys(":ReviewSummary review<CR>").sees("[Review]");
    let sidecar = nvim.sidecar().unwrap().to_string();
    eventually(|| {
        let mut ps = repo.program("ps");
        let parents = ps.args(["-A", "-o", "ppid="]).output().unwrap().stdout;
        let parents = String::from_utf8(parents).unwrap();
        let has_child = parents.split_whitespace().any(|parent| parent == sidecar);
        (!has_child).then_some(()).ok_or("a child is left".into())
    });
}

#[test]
fn a_missing_or_stale_one_gives_one_message_with_the_remedy() {
    let repo = with_spec();
    // It answers the handshake as version 0.0.1 would.
    let answer = rmp_serde::to_vec(&(
        2,
        "nvim_exec_lua",
        (
            "require('review-summary.sidecar.calls').finish(1, '0.0.1')",
            [(); 0],
        ),
    ));
    repo.write("../answer", answer.unwrap());
    write_script(&repo, "../stale", "cat ~/answer; cat >/dev/null");
    for (binary, fault) in [
        ("~/missing", "cannot be run"),
        ("~/stale", "is version 0.0.1"),
        ("false", "did not answer"),
    ] {
        let nvim = Neovim::start_with(
            &repo,
            "spec.md",
            &format!("options.binary, options.debounce = '{binary}', 0"),
            (120, 24),
        );
        nvim.sees(fault)
            .sees(":ReviewSummary build")
            .keys("x:silent w<CR>:silent e a.py<CR>")
            .is_at("a.py:1");
        nvim.script("refresh_and_wait", json!([]));
        nvim.until("vim.g.refresh_outcome", "failed");
        let messages = nvim.eval(MESSAGES);
        assert_eq!(messages.as_array().unwrap().len(), 1, "{messages}");
    }
}

#[test]
fn after_a_crash_it_restarts_and_gets_the_unsaved_text_again() {
    let nvim = Neovim::start(&with_spec(), "plain.md");
    nvim.keys("o<!-- REVIEW: unsaved --><Esc>").sees("◆");
    let first = kill(&nvim);
    eventually(|| {
        nvim.sidecar()
            .filter(|&pid| pid != first)
            .ok_or("no restart".into())
    });
    nvim.keys("\\rs").sees("L2  unsaved").until(
        MESSAGES,
        json!(["review-summary: the sidecar stopped and is restarting; see :ReviewSummary log"]),
    );
    nvim.keys("q:ReviewSummary log<CR>")
        .sees("started as process");
}

#[test]
fn killing_it_while_an_annotation_is_typed_or_saved_loses_nothing() {
    let repo = Sandbox::repo(&[("a.py", "x = 1  # REVIEW: magic\n")]);
    let nvim = Neovim::start(&repo, "a.py");
    nvim.sees("◆").keys("\\ra<CR><CR>typed").sees("typed");
    let first = kill(&nvim);
    let second = eventually(|| {
        nvim.sidecar()
            .filter(|&pid| pid != first)
            .ok_or("no restart".into())
    });
    nvim.script("await_handshake", json!([]));
    nvim.until("vim.g.sidecar_is_ready", true);
    nvim.lua(&format!("vim.uv.kill({second}, 'sigstop')"));
    nvim.keys("<C-s>").until("vim.fn.mode()", "n");
    kill(&nvim);
    nvim.sees(":ReviewSummary log (your text")
        .holds("typed")
        .keys("<C-s>");
    becomes(&repo, "text", &["magic", "typed"]);
}

#[test]
fn killing_it_during_a_scan_only_delays_the_answer() {
    let nvim = Neovim::start(&with_spec(), "a.py");
    nvim.sees("◆").lua(&format!(
        "vim.uv.kill({}, 'sigstop')",
        nvim.sidecar().unwrap()
    ));
    nvim.keys(":ReviewSummary workspace<CR>").sees("Reading…");
    kill(&nvim);
    nvim.sees("▾ spec.md");
}

#[test]
fn it_does_not_outlive_a_neovim_that_is_killed() {
    let repo = with_spec();
    let nvim = Neovim::start(&repo, "spec.md");
    let (sidecar, editor) = (
        nvim.sees("◆").sidecar().unwrap(),
        nvim.eval("vim.uv.os_getpid()"),
    );
    assert!(is_running(&repo, sidecar));
    repo.program("sh")
        .args(["-c", &format!("kill -9 {editor}")])
        .status()
        .unwrap();
    eventually(|| {
        if is_running(&repo, sidecar) {
            return Err(format!("process {sidecar} is still running"));
        }
        Ok(())
    });
}

#[test]
fn its_copy_of_a_buffer_equals_the_buffer_after_any_edits_and_undos() {
    let repo = Sandbox::repo(&[("a.txt", &numbered(4500))]);
    let nvim = Neovim::start(&repo, "a.txt");
    nvim.script("compare_copy_after_random_edits", json!([]));
    // Waiting in steps gives each ten rounds a deadline of their own.
    for rounds in (10..=60).step_by(10) {
        nvim.until(&format!("vim.g.mismatch or vim.g.rounds >= {rounds}"), true);
    }
}

#[test]
fn outside_edits_reach_unmodified_buffers_and_never_overwrite_unsaved_ones() {
    let repo = with_spec();
    let nvim = Neovim::start(&repo, "-o spec.md a.py");
    nvim.sees("◆ x = 1").keys("Amine<Esc>").sees("Goalsmine");
    repo.write("spec.md", "theirs\n");
    repo.write("a.py", "x = 2\n");
    nvim.sees("x = 2").sees("Goalsmine");
    assert_eq!(repo.read("spec.md"), "theirs\n");
}

#[test]
fn a_build_shows_its_progress_and_its_failure() {
    let repo = with_spec();
    write_script(
        &repo,
        "../bin/cargo",
        "echo \"   Compiling $2\" >&2
         [ ! -e ~/broken ] || { echo 'error: no linker' >&2; exit 1; }",
    );
    let nvim = Neovim::start_with(
        &repo,
        "spec.md",
        "vim.env.PATH, options.download = vim.env.HOME .. '/bin:' .. vim.env.PATH, false",
        (80, 24),
    );
    nvim.sees("◆")
        .keys(":ReviewSummary build<CR>")
        .sees("the sidecar is built")
        .keys("\\rs")
        .sees("▾ Goals");

    nvim.script("build_as_lazy_nvim", json!([project_file("build.lua")]));
    nvim.until("vim.g.is_built", true)
        .until("vim.g.build_progress", "Compiling --release");

    repo.write("../broken", "");
    nvim.keys("q:ReviewSummary build<CR>")
        .sees("error: no linker");
}
