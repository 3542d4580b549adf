--- Turning Neovim's diff mode on and off in a pair of windows, and leaving no trace of it.
local windows = require("review-summary.ui.windows")

local M = {}

--- The files that have been in one of our diffs.
---@type table<integer, true>
local compared = {}

--- An empty 'winbar', which keeps the file level with a pane that has a note.
local SPACER = "%#Normal# "

---@param window integer
local function drop_spacer(window)
  if vim.wo[window].winbar == SPACER then
    vim.wo[window][0].winbar = ""
  end
end

--- Says above the pane what its lines cannot show.
---@param pane integer
---@param note string
function M.show_note(pane, note)
  local literal = note:gsub("%c", " "):gsub("%%", "%%%%")
  vim.wo[pane][0].winbar = "%#WarningMsg#" .. literal .. "%<"
end

local function go_to_first_change()
  local filler = vim.fn.diff_filler(1)
  if filler == 0 and vim.fn.diff_hlID(1, 1) == 0 then
    vim.cmd("silent! normal! ]czz")
    return
  end
  -- Lines deleted at the top are filler, which shows only if the window is scrolled to it.
  vim.fn.winrestview({ topline = 1, topfill = math.min(filler, vim.fn.winheight(0) - 1) })
end

--- Brings the other pane level with the current window. 'scrollbind' and 'cursorbind' act only on
--- a movement, so this makes one, and comes back.
local function level_other_pane()
  local view = vim.fn.winsaveview()
  vim.cmd("keepjumps normal! Ggg")
  vim.fn.winrestview(view)
  vim.cmd("normal! zv")
end

---@param pane integer
---@param file_window integer
function M.start(pane, file_window)
  compared[vim.api.nvim_win_get_buf(file_window)] = true
  if vim.wo[pane].winbar ~= "" and vim.wo[file_window].winbar == "" then
    vim.wo[file_window][0].winbar = SPACER
  end
  vim.fn.win_execute(pane, "diffthis")
  vim.api.nvim_win_call(file_window, function()
    vim.cmd.diffthis()
    if vim.fn.line(".") == 1 then
      go_to_first_change()
    end
    level_other_pane()
  end)
end

--- Ends diff mode in a window's tab.
---@param window integer
function M.stop(window)
  -- With the bang it also drops the files shown before, which would otherwise stay in the diff.
  vim.fn.win_execute(window, "diffoff!")
  if vim.api.nvim_win_is_valid(window) then
    drop_spacer(window)
    vim.iter(windows.neighbours(window)):each(drop_spacer)
  end
end

--- A session saves the options that diff mode set as if they were the user's, so `:diffoff` would
--- keep them. This goes back to the global values.
---@param window integer
function M.reset_options(window)
  M.stop(window)
  vim.fn.win_execute(window, "setlocal scrollbind< cursorbind< wrap<")
  vim.fn.win_execute(window, "setlocal foldmethod< foldcolumn< foldenable< foldlevel<")
end

--- Ends diff mode in a window that has nothing to compare with. A buffer remembers the options of
--- the window that it left, and a new window copies those of the one that it came from.
---@param window integer
function M.drop_leftover(window)
  local function is_in_diff_mode(other)
    return vim.wo[other].diff
  end
  if vim.iter(windows.neighbours(window)):any(is_in_diff_mode) then
    return
  end
  drop_spacer(window)
  if is_in_diff_mode(window) then
    M.stop(window)
  end
end

vim.api.nvim_create_autocmd("BufWinEnter", {
  group = vim.api.nvim_create_augroup("review-summary.diff.mode", {}),
  callback = function(event)
    if compared[event.buf] then
      M.drop_leftover(vim.api.nvim_get_current_win())
    end
  end,
})

return M
