//! The command, maps, options, health check and help, and that they agree with each other.

use serde_json::json;

use super::*;

#[test]
fn every_action_has_a_function_a_plug_map_and_help() {
    let nvim = Neovim::start(&Sandbox::folder(), "");
    let missing = nvim.script(
        "undocumented",
        json!([project_file("doc/review-summary.txt")]),
    );
    assert_eq!(missing, json!([]));
    assert_eq!(
        nvim.eval("require('review-summary.sidecar.process').VERSION"),
        env!("CARGO_PKG_VERSION")
    );
}

#[test]
fn no_lua_modules_require_each_other_in_a_cycle() {
    let nvim = Neovim::start(&Sandbox::folder(), "");
    let cycles = nvim.script("require_cycles", json!([project_file("lua")]));
    assert_eq!(cycles, json!([]));
}

#[test]
fn subcommands_and_their_arguments_complete() {
    let nvim = Neovim::start(&with_spec(), "");
    for (typed, offered) in [
        (
            "re",
            json!([
                "read", "release", "reopen", "reply", "resolve", "restore", "revert", "review",
                "reviewed"
            ]),
        ),
        ("submit re", json!(["revise", "reject"])),
        ("export json sp", json!(["spec.md"])),
        ("read r", json!(["read", "round"])),
        ("start m", json!(["main"])),
    ] {
        assert_eq!(
            nvim.eval(&format!(
                "vim.fn.getcompletion('ReviewSummary {typed}', 'cmdline')"
            )),
            offered
        );
    }
    nvim.keys(":ReviewSummary typo<CR>")
        .sees("unknown subcommand \"typo\"");
    nvim.keys(":ReviewSummary next please<CR>")
        .sees("next does not take \"please\"");
}

#[test]
fn default_keys_never_shadow_the_users_and_can_move_or_go() {
    let ours = "probes.default_keys()";
    let init =
        "vim.keymap.set('n', '<leader>rs', function() end) vim.keymap.set('n', '<leader>rqq', 'x')";
    let nvim = Neovim::start_with(&with_spec(), "-c 'nmap <leader>rdd x'", init, (140, 40));
    nvim.until(ours, r"\r0 \r1 \r2 \r3 \r4 \r5 \ra \rc \rk \rm \rr \rv \rx");
    nvim.keys(":checkhealth review-summary<CR>")
        .sees("<leader>rs (mode n), <leader>rq (mode n)")
        .sees("version 0.")
        .sees_no("ERROR");

    nvim.lua("require('review-summary').setup({ prefix = ',' })");
    nvim.until(ours, ",0 ,1 ,2 ,3 ,4 ,5 ,a ,c ,d ,k ,m ,q ,r ,s ,v ,x");
    nvim.lua("require('review-summary').setup({ keymaps = false })");
    nvim.until(ours, "")
        .until("vim.fn.maparg('<leader>rqq', 'n')", "x");
}

#[test]
fn a_wrong_option_is_named_and_its_default_used() {
    let nvim = Neovim::start_with(
        &with_spec(),
        "spec.md",
        "options.debunce, options.flash = 1, 'long'",
        (80, 24),
    );
    nvim.sees("unknown option `debunce`")
        .sees("option `flash`")
        .sees("◆");
}

#[test]
fn a_leader_that_is_mapped_to_nothing_is_no_clash() {
    let init = "vim.g.mapleader = ' ' vim.keymap.set({ 'n', 'v' }, '<Space>', '<Nop>')";
    Neovim::start_with(&with_spec(), "spec.md", init, (80, 24))
        .keys(" rs")
        .sees("Review Summary");
}

#[test]
fn a_plugin_that_shows_messages_gets_our_name_as_their_title() {
    let init = "vim.notify = function(text, _, it) vim.g.told = it.title .. '|' .. text end";
    let nvim = Neovim::start_with(&Sandbox::repo(&[]), "", init, (80, 24));
    nvim.keys(":ReviewSummary verify<CR>").until(
        "vim.g.told",
        "review-summary|nothing to verify: no comment has an answer yet",
    );
}
