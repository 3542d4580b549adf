--- Keeping the cursor on its code when the file is reloaded. Neovim keeps only the line's number.
local line_map = require("review-summary.ui.line_map")
local pages = require("review-summary.read.page")
local scroll = require("review-summary.read.scroll")
local state = require("review-summary.read.state")
local task = require("review-summary.task")

local M = {}

--- A long text is copied this many lines at a time.
local PART = 2000

--- The file's window as it last was with a text that the tab knew.
---@class review-summary.KnownView
---@field buffer integer
---@field tick integer
---@field lines string[] none until all of them are copied
---@field view vim.fn.winsaveview.ret
---@field is_reloaded? boolean

local known ---@type review-summary.KnownView?

---@param own review-summary.KnownView
local function copy_lines(own)
  local lines = {}
  for top = 0, vim.api.nvim_buf_line_count(own.buffer), PART do
    if top > 0 then
      task.pause()
    end
    if known ~= own or vim.fn.getbufvar(own.buffer, "changedtick") ~= own.tick then
      return
    end
    vim.list_extend(lines, vim.api.nvim_buf_get_lines(own.buffer, top, top + PART, false))
  end
  own.lines = lines
end

---@param tab review-summary.ReadTab
function M.note_view(tab)
  local page = state.page(tab)
  if not page or page.file.shows ~= "file" or pages.is_edited(page) then
    return
  elseif known and known.buffer == page.buffer and known.tick == page.tick then
    known.view, known.is_reloaded = scroll.view(tab.code), nil
    return
  end
  known = { buffer = page.buffer, tick = page.tick, lines = {}, view = scroll.view(tab.code) }
  task.background(copy_lines, known)
end

---@param buffer integer
function M.note_reload(buffer)
  if known and #known.lines > 0 and known.buffer == buffer then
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
