//! A text that is recovered from a swap file is the one that is shown and marked.

use super::reading_on::unread_becomes;
use super::*;

const SIZE: (u16, u16) = (100, 50);

/// Neovim answers the question by itself while the swap file's owner seems to be running.
const WITH_SWAP_FILES: &str = "vim.o.swapfile = true; vim.cmd('autocmd! nvim.swapfile')";

/// Line 20 of `a.rs` has changed on disk, and a Neovim that was killed has left `keys` unsaved.
fn after_a_crash(keys: &str) -> Sandbox {
    let repo = Sandbox::repo(&[("a.rs", &numbered(40))]);
    repo.replace("a.rs", "input_20", "changed");
    let nvim = Neovim::start_with(&repo, "a.rs", WITH_SWAP_FILES, SIZE);
    nvim.keys(keys).keys(":preserve<CR>").sees("File preserved");
    nvim.quit(":lua vim.uv.kill(vim.fn.getpid(), 'sigkill')<CR>");
    repo
}

/// Answers Neovim's own prompts. The plugin's tasks run while they wait.
fn dismiss_prompts_until(nvim: &Neovim, text: &str) {
    eventually(|| {
        let screen = nvim.screen();
        let is_asking = screen.trim_end().ends_with("command to continue");
        if is_asking {
            // One <CR> too many would mark a hunk.
            nvim.keys("<Esc>");
        }
        (!is_asking && screen.contains(text))
            .then_some(())
            .ok_or(screen)
    });
}

fn at_the_question(repo: &Sandbox) -> Neovim {
    let nvim = Neovim::start_with(repo, "", WITH_SWAP_FILES, SIZE);
    nvim.keys("\\rr").sees("(R)ecover");
    nvim
}

fn check_marks_the_recovered_text(repo: &Sandbox, nvim: &Neovim) {
    dismiss_prompts_until(nvim, "4 of 4 lines unread");
    nvim.sees("30 + recovered").sees_no(" 1 + ");
    nvim.keys("gV").sees("4 lines read").keys(":w!<CR>");
    nvim.until("vim.bo.modified", false);
    unread_becomes(repo, &[]);
}

#[test]
fn at_the_question_about_the_swap_file() {
    let repo = after_a_crash("30Gccrecovered<Esc>");
    let nvim = at_the_question(&repo);
    nvim.keys("r");
    check_marks_the_recovered_text(&repo, &nvim);
}

#[test]
fn by_the_command_in_an_open_buffer() {
    let repo = after_a_crash("30Gccrecovered<Esc>");
    let nvim = at_the_question(&repo);
    nvim.keys("e").sees("2 of 2 lines unread");
    nvim.keys(":recover<CR>");
    check_marks_the_recovered_text(&repo, &nvim);
}

#[test]
fn when_it_is_the_same_as_the_file() {
    let repo = after_a_crash("ia<Esc>x");
    let nvim = at_the_question(&repo);
    nvim.keys("r");
    dismiss_prompts_until(&nvim, "2 of 2 lines unread");
    nvim.sees("20 + let value_20")
        .keys("<CR>")
        .sees("2 lines read");
    unread_becomes(&repo, &[]);
}
