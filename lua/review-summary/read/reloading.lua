--- Keeping the cursor on its code when the file is reloaded. Neovim keeps only the line's number.
local line_map = require("review-summary.ui.line_map")
local pages = require("review-summary.read.page")
local scroll = require("review-summary.read.scroll")
local state = require("review-summary.read.state")

local M = {}

--- The file's window as it last was with a text that the tab knew.
---@class review-summary.KnownView
---@field buffer integer
---@field tick integer
---@field lines string[]
---@field view vim.fn.winsaveview.ret
---@field is_reloaded? boolean

local known ---@type review-summary.KnownView?

---@param tab review-summary.ReadTab
function M.note_view(tab)
  local page = state.page(tab)
  if not page or page.file.shows ~= "file" or pages.is_edited(page) then
    return
  end
  local is_same_text = known and known.buffer == page.buffer and known.tick == page.tick
  known = {
    buffer = page.buffer,
    tick = page.tick,
    lines = is_same_text and known and known.lines
      or vim.api.nvim_buf_get_lines(page.buffer, 0, -1, false),
    view = scroll.view(tab.code),
  }
end

---@param buffer integer
function M.note_reload(buffer)
  if known and known.buffer == buffer then
    known.is_reloaded = true
  end
end

--- After a reload, moves the cursor and the window's top to where their lines went.
---@param tab review-summary.ReadTab
function M.follow(tab)
  if not (known and known.is_reloaded and known.buffer == vim.api.nvim_win_get_buf(tab.code)) then
    return
  end
  local lines, view = vim.api.nvim_buf_get_lines(known.buffer, 0, -1, false), known.view
  local hunks = line_map.hunks_between(known.lines, lines)
  known = nil
  view.lnum = math.min(line_map.follow(hunks, view.lnum), #lines)
  view.topline = math.min(line_map.follow(hunks, view.topline), view.lnum)
  vim.api.nvim_win_call(tab.code, function()
    vim.fn.winrestview(view)
  end)
end

function M.forget()
  known = nil
end

return M
