--- The file and the lines that new feedback is about.
local buffers = require("review-summary.buffer")
local draft_places = require("review-summary.ui.draft_place")
local process = require("review-summary.sidecar.process")
local sources = require("review-summary.source")
local task = require("review-summary.task")

local M = {}

--- The current buffer's file. If feedback on it cannot be stored, this fails before the user types.
---@param is_whole? boolean whether the feedback is about the file, not its lines
---@return review-summary.Source
function M.current_file(is_whole)
  local buffer = vim.api.nvim_get_current_buf()
  local stand_in = sources.of(buffer)
  local source = stand_in and stand_in.is_copy and stand_in or buffers.source(buffer)
  if not source then
    task.fail("this buffer is not a file; give feedback in the file's own buffer")
  elseif not source.name then
    task.fail("this buffer has no file yet; save it first")
  end
  ---@cast source review-summary.Source
  local is_deleted = source.buffer and not vim.bo.modified and not vim.uv.fs_stat(source.name)
  if is_deleted and not is_whole then
    task.fail(
      "this file does not exist; a deleted file's lines are annotated in the diff's left pane"
    )
  end
  process.binary()
  return source
end

--- Checks a range that a Lua caller may have given. It is the cursor's line by default.
---@param lines? review-summary.Lines
---@return { line: integer, end_line: integer }
function M.range(lines)
  lines = lines or {}
  -- While Neovim starts, the cursor is on line 0.
  local line = type(lines) == "table" and (lines.line or math.max(vim.fn.line("."), 1))
  local end_line = line and (lines.end_line or line)
  if type(line) ~= "number" or type(end_line) ~= "number" then
    return task.need(nil, "lines are given as { line = 1, end_line = 2 }")
  end
  if line < 1 or end_line < line or end_line > vim.fn.line("$") then
    task.fail(("lines %d to %d are not in this buffer"):format(line, end_line))
  end
  return { line = line, end_line = end_line }
end

--- Where some lines of an old text start in the base, if it has them all in a row.
---@param base_lines integer[]
---@param at { line: integer, end_line: integer }
---@return integer?
local function start_in_base(base_lines, at)
  local first, last = base_lines[at.line], base_lines[at.end_line]
  return first and first > 0 and last == first + at.end_line - at.line and first or nil
end

--- The source for a comment on some lines of the current buffer. Lines that came in one round and
--- went in the next are neither the base's nor the file's. Their text is sent along as a copy, so
--- that the comment quotes them, and is placed at the gap that they left.
---@param source review-summary.Source
---@param lines? review-summary.Lines
---@return review-summary.Source
function M.source_of_lines(source, lines)
  if not source.base_lines or start_in_base(source.base_lines, M.range(lines)) then
    return source
  end
  local copy = vim.api.nvim_get_current_buf()
  return { name = source.name, revision = source.revision, is_copy = true, copy = copy }
end

--- What a comment on some lines is about. It quotes them as they are now, so that the comment can
--- still find them if the file changes while it is typed.
---@param source review-summary.Source
---@param lines? review-summary.Lines
---@return table
function M.about_lines(source, lines)
  local at = M.range(lines)
  local quote = table.concat(vim.api.nvim_buf_get_lines(0, at.line - 1, at.end_line, true), "\n")
  if source.base_lines then
    local first = task.need(start_in_base(source.base_lines, at), "the base lacks these lines")
    at = { line = first, end_line = first + at.end_line - at.line }
  end
  return {
    what = "lines",
    line = at.line,
    end_line = at.end_line,
    side = source.side or "new",
    quote = quote,
  }
end

--- Where a draft on some lines of the current buffer is begun.
---@param lines? review-summary.Lines
---@return review-summary.DraftPlace
function M.draft_place(lines)
  return draft_places.in_buffer(0, M.range(lines))
end

return M
