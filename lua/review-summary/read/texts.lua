--- Read-only buffers for the texts that are not the work tree's.
local at_cursor = require("review-summary.comment.at_cursor")
local keymaps = require("review-summary.ui.keymaps")
local scratch = require("review-summary.ui.scratch")
local sources = require("review-summary.source")
local state = require("review-summary.read.state")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

local M = {}

--- A longer text is shown first, and coloured a moment later.
local MANY_LINES = 5000

--- What each of these buffers holds.
---@type table<integer, { path: string, what: string, lines: string[] }>
local held = {}

---@param file review-summary.ReadFile
---@param side review-summary.Side
---@return string what
---@return string[] lines
local function content(file, side)
  if side == "old" then
    return "old", file.old_lines
  elseif file.shows == "commit" then
    return "new", file.new_lines
  end
  local notes = #file.notes > 0 and file.notes or { file.kind }
  return "notes", vim.tbl_map(text.clean, notes)
end

--- The path that a buffer is a text of, if it is one of these.
---@param buffer integer
---@return string?
function M.path(buffer)
  return held[buffer] and held[buffer].path
end

---@param tab review-summary.ReadTab
---@param line integer
---@return review-summary.Found?
local function comment_on_page(tab, line)
  local file = task.need(state.page(tab)).file
  local comments = vim.tbl_filter(function(comment)
    local first = comment.line or 1
    return comment.side ~= "old" and first <= line and line <= (comment.end_line or first)
  end, file.comments)
  local source = { name = tab.root .. "/" .. file.path, revision = tab.comparison.to }
  return comments[1] and { comment = at_cursor.one_of(comments), source = source }
end

--- A buffer with one side of a file.
---@param tab review-summary.ReadTab
---@param file review-summary.ReadFile
---@param side review-summary.Side
---@param current? integer it is used again if it holds just that
---@return integer
function M.buffer(tab, file, side, current)
  local what, lines = content(file, side)
  local wanted = { path = file.path, what = what, lines = lines }
  if current and vim.api.nvim_buf_is_loaded(current) and vim.deep_equal(held[current], wanted) then
    return current
  end
  local buffer = scratch.new(function()
    return lines
  end, ("%%d/%s/%s"):format(what, file.path))
  held[buffer] = wanted
  keymaps.ignore_editing(buffer)
  vim.api.nvim_create_autocmd("BufWipeout", {
    buffer = buffer,
    callback = function()
      held[buffer] = nil
    end,
  })
  sources.stand_in(buffer, function()
    local page = state.page(tab)
    local base_lines = (page and page.file.path == file.path and page.file or file).base_lines
    local source = { name = tab.root .. "/" .. file.path, revision = tab.comparison.to }
    if side == "old" then
      source.side, source.base_lines = "old", base_lines
    else
      source.is_copy = true
    end
    return source
  end)
  if what == "new" then
    -- Its lines are not the work tree's, so only the page knows which comments are on them.
    at_cursor.provide(buffer, function()
      return comment_on_page(tab, vim.fn.line("."))
    end)
  end
  return buffer
end

--- Gives a buffer its file's type, once it is in the window that the type's options are for.
---@param buffer integer
function M.detect_filetype(buffer)
  local function detect()
    local own = held[buffer]
    if own and own.what ~= "notes" and vim.bo[buffer].filetype == "" then
      vim.bo[buffer].filetype = vim.filetype.match({ buf = buffer, filename = own.path }) or ""
    end
  end
  if vim.api.nvim_buf_line_count(buffer) > MANY_LINES then
    vim.defer_fn(detect, 1)
  else
    detect()
  end
end

return M
