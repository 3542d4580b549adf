//! What lies under another window has not been seen.

use super::reading_on::unread_becomes;
use super::*;

#[test]
fn lines_under_a_float_are_not_seen() {
    let repo = Sandbox::repo(&[("a.txt", "same\nold\n")]);
    repo.write("a.txt", "same\nnew\n");
    let init = "function float(row, col, width, height)
      local config = { relative = 'editor', row = row, col = col, width = width, height = height }
      return vim.api.nvim_open_win(vim.api.nvim_create_buf(false, true), false, config)
    end
    vim.api.nvim_create_autocmd('TabNew', { callback = function()
      cover, scrollbar, beside = float(3, 0, 80, 9), float(1, 79, 1, 9), float(1, 70, 9, 9)
    end })";
    let nvim = Neovim::start_with(&repo, "", init, (80, 24));
    nvim.keys("\\rr").sees("same").sees_no("old").sees_no("new");
    let seen = "vim.tbl_map(function(side)
      return vim.tbl_keys(require('review-summary.read.state').get().page[side].seen)
    end, { 'old', 'new' })";
    nvim.until(seen, serde_json::json!([[], []]));
    // The deletion is shown in a window of its own, below the float.
    nvim.keys("<CR>").until(seen, serde_json::json!([[2], []]));
    nvim.keys("q").sees_no("− old");
    nvim.lua("vim.api.nvim_win_close(cover, true)");
    nvim.sees("− old").sees("+ new").keys("<CR>");
    unread_becomes(&repo, &[]);
}
