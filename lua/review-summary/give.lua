--- Giving feedback: markers, annotations, scores and the reviewed mark.
local buffers = require("review-summary.buffer")
local choose = require("review-summary.ui.choose")
local editor = require("review-summary.ui.editor")
local notify = require("review-summary.ui.notify")
local process = require("review-summary.sidecar.process")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local splice = require("review-summary.splice")
local tags = require("review-summary.tags")
local task = require("review-summary.task")

local M = {}

local namespace = vim.api.nvim_create_namespace("review-summary.give")

--- The current buffer's file. Whatever would stop feedback from being stored fails here, before the user types.
---@param is_whole? boolean whether the feedback is about the file, not its lines
---@return review-summary.Source
local function current_file(is_whole)
  local source = buffers.source(vim.api.nvim_get_current_buf())
  if not source then
    task.fail("this buffer is not a file; give feedback in the file's own buffer")
  elseif not source.name then
    task.fail("this buffer has no file yet; save it first")
  elseif
    source.buffer
    and not vim.bo.modified
    and not vim.uv.fs_stat(source.name)
    and not is_whole
  then
    task.fail(
      "this file does not exist; a deleted file's lines are annotated in the diff's left pane"
    )
  end
  process.binary()
  return source --[[@as review-summary.Source]]
end

---@param lines? review-summary.Lines
---@return { line: integer, end_line: integer }
local function range(lines)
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

--- The lines are sent as they are now, so that the comment stays with them if the file changes while it is typed.
---@param source review-summary.Source
---@param lines? review-summary.Lines
---@return table
local function about_lines(source, lines)
  local at = range(lines)
  local quote = table.concat(vim.api.nvim_buf_get_lines(0, at.line - 1, at.end_line, true), "\n")
  return {
    what = "lines",
    line = at.line,
    end_line = at.end_line,
    side = source.side or "new",
    quote = quote,
  }
end

---@class review-summary.Annotating : review-summary.Lines, review-summary.Tags
---@field text? string with it, nothing is asked

---@param what? "file"|"review" the lines by default
---@param options? review-summary.Annotating
function M.annotate(what, options)
  options = options or {}
  process.binary()
  local source = what == "review" and sources.current() or current_file(what == "file")
  local about = what and { what = what } or about_lines(source, options)
  local chosen = options.text and options or tags.ask(options)
  local function save(text)
    sidecar.write(
      "annotate",
      source,
      { about = about, text = text, category = chosen.category, severity = chosen.severity }
    )
  end
  if options.text then
    return save(options.text)
  end
  local place = what and "the " .. what or require("review-summary.views.comment").lines(about)
  editor({
    title = tags.title("Annotate " .. place, chosen),
    key = ("annotate %s %s %s"):format(
      what == "review" and vim.fn.getcwd() or source.name,
      source.side,
      about.quote or what
    ),
    save = save,
    retag = function()
      chosen = tags.ask(chosen)
      return tags.title("Annotate " .. place, chosen)
    end,
  })
end

---@param text? string asked for if not given
---@param lines? review-summary.Lines the marker goes under the last of them
function M.mark(text, lines)
  process.binary()
  local buffer, line = vim.api.nvim_get_current_buf(), range(lines).end_line
  local source = task.need(sources.of_text(buffer), "a marker cannot be written in this buffer")
  local about = about_lines(source, { line = line })
  -- The line may move while the text is typed.
  local anchor = vim.api.nvim_buf_set_extmark(buffer, namespace, line - 1, 0, {})
  local function save(typed)
    local ok, failure = task.try(splice.apply, "mark", source, function()
      local row = vim.api.nvim_buf_get_extmark_by_id(buffer, namespace, anchor, {})[1]
      return {
        line = math.min((row or line - 1) + 1, vim.api.nvim_buf_line_count(buffer)),
        text = typed,
      }
    end)
    if not ok and not (source.name and failure.message and failure.message:find("annotate")) then
      error(failure)
    elseif not ok then
      choose({
        title = "No marker can go here",
        body = failure.message,
        choices = { { "a", "Annotate instead" } },
      })
      sidecar.write("annotate", source, { about = about, text = typed })
    end
    vim.api.nvim_buf_del_extmark(buffer, namespace, anchor)
  end
  if text then
    return save(text)
  end
  editor({
    title = "Marker under L" .. line,
    key = ("mark %s %s"):format(source.name, about.quote),
    save = save,
  })
end

---@param score integer|string 1 to 5; 0 clears
---@param lines? review-summary.Lines
function M.score(score, lines)
  local source = current_file()
  if source.side == "old" then
    task.fail("the base's lines can be annotated, but not scored")
  end
  local value = tonumber(score)
  sidecar.write(
    "score",
    source,
    vim.tbl_extend("error", range(lines), { score = value ~= 0 and value or nil })
  )
end

--- Marks the file and goes on to the next one that is not reviewed, or takes the mark off.
---@param undo? "undo"
function M.reviewed(undo)
  local source, window = sources.of(vim.api.nvim_get_current_buf()), vim.api.nvim_get_current_win()
  if not (source and source.name) then
    task.fail("this buffer is not a file")
  end
  ---@cast source review-summary.Source
  local answer = sidecar.write("reviewed", source, { reviewed = not undo })
  if answer.next and not undo and vim.api.nvim_get_current_win() == window then
    require("review-summary.jump").to(sources.of_path(answer.location.root, answer.next), {})
  end
  local is_all = answer.done == answer.total and answer.total > 0
  notify.info(
    ("%d/%d files reviewed%s"):format(
      answer.done,
      answer.total,
      is_all and "; next, :ReviewSummary submit" or ""
    )
  )
end

return M
