//! The sidecar's life, and its copies of buffers.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::*;

const MESSAGES: &str = "vim.split(vim.fn.execute('messages'), '\\n', { trimempty = true })";

fn kill(nvim: &Neovim) -> u64 {
    let pid = eventually(|| nvim.sidecar().ok_or("no sidecar".into()));
    nvim.lua(&format!("vim.uv.kill({pid}, 'sigkill')"));
    pid
}

#[test]
fn nothing_is_loaded_or_started_until_it_is_needed() {
    let repo = with_spec();
    let nvim = Neovim::start(&repo, "");
    nvim.until(
        "vim.iter(package.loaded):any(function(name) return name:find('^review') end)",
        false,
    );
    nvim.keys(":e plain.md<CR>")
        .until("package.loaded['review-summary.live.may_have_feedback'] ~= nil", true);
    assert_eq!(nvim.sidecar(), None);
    repo.run("annotate plain.md:1 -m 'from outside'");
    nvim.sees("▌ from outside");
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
    repo.write(
        "../stale",
        format!(
            "#!/bin/sh\ncat {}/answer; cat >/dev/null",
            repo.home.display()
        ),
    );
    std::fs::set_permissions(repo.home.join("stale"), PermissionsExt::from_mode(0o755)).unwrap();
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
        nvim.until(&format!("#{MESSAGES}"), 1);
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
    nvim.lua("require('review-summary.task').run(function() ready = require('review-summary.sidecar.process').channel() end)");
    nvim.until("ready ~= nil", true);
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
    repo.program("sh")
        .args(["-c", &format!("kill -9 {editor}")])
        .status()
        .unwrap();
    eventually(|| {
        let state = std::fs::read_to_string(format!("/proc/{sidecar}/stat")).unwrap_or_default();
        if state.is_empty() || state.contains(") Z ") {
            Ok(())
        } else {
            Err(state)
        }
    });
}

#[test]
fn its_copy_of_a_buffer_equals_the_buffer_after_any_edits_and_undos() {
    let repo = Sandbox::repo(&[("a.txt", &numbered(4500))]);
    let nvim = Neovim::start(&repo, "a.txt");
    // An annotation on every line quotes the sidecar's copy, and a score does so without being sent the text.
    nvim.lua(
        r#"math.randomseed(7)
        local edits = { "dd", "3dd", "onew", "Otwo\rlines", "J", "u", "u", "\18", "yyP", "Aè日本", "ccx", "ddp", ">2j", "a\r",
          ":%s/value_1/one\\rtwo/e\r", ":g/_7/d\r", ":sort\r", ":m 0\r", ":%d\r", "u", ":e!\r", ":earlier 3\r", "ggdG", "u" }
        local sidecar, task = require("review-summary.sidecar"), require("review-summary.task")
        local source = require("review-summary.source").current()
        task.run(function()
          for round = 1, 60 do
            for _ = 1, math.random(4) do
              vim.cmd("let &undolevels = &undolevels | " .. math.random(vim.fn.line("$")))
              vim.cmd("silent! normal! " .. edits[math.random(#edits)])
            end
            vim.bo.modified = true
            sidecar.call("score", source, { line = 1, end_line = vim.fn.line("$") })
            sidecar.call("score", source, { line = 1, end_line = vim.fn.line("$"), score = 3 })
            local scores = vim.json.decode((sidecar.call("export", source, { format = "json" }))).scores
            if scores[#scores].quote ~= table.concat(vim.fn.getline(1, "$"), "\n") then
              outcome = "differs in round " .. round
              return
            end
            sidecar.call("score", source, { line = 1, end_line = vim.fn.line("$") })
            rounds = round
          end
        end)"#,
    );
    (1..=6)
        .for_each(|tenth| _ = nvim.until(&format!("outcome or (rounds or 0) >= {tenth}0"), true));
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
    repo.write(
        "../bin/cargo",
        "#!/bin/sh\necho \"   Compiling $2\" >&2; [ ! -e ~/broken ] || { echo 'error: no linker' >&2; exit 1; }",
    );
    std::fs::set_permissions(
        repo.home.join("bin/cargo"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let nvim = Neovim::start_with(
        &repo,
        "spec.md",
        "vim.env.PATH = vim.env.HOME .. '/bin:' .. vim.env.PATH",
        (80, 24),
    );
    nvim.sees("◆")
        .keys(":ReviewSummary build<CR>")
        .sees("the sidecar is built")
        .keys("\\rs")
        .sees("▾ Goals");

    // As lazy.nvim runs it: in a coroutine that is resumed on each tick, and whose yields are its progress.
    nvim.lua(&format!(
        "local build = coroutine.create(assert(loadfile({:?})))
         local function step()
           local _, progress = assert(coroutine.resume(build))
           shown = progress and progress.msg or shown
           built = coroutine.status(build) == 'dead' or vim.defer_fn(step, 1) and false
         end
         step()",
        project_file("build.lua")
    ));
    nvim.until("built", true)
        .until("shown", "Compiling --release");

    repo.write("../broken", "");
    nvim.keys("q:ReviewSummary build<CR>")
        .sees("error: no linker");
}
