--- `:ReviewSummary mark`: a comment that is written into the file, as a marker.
local choose = require("review-summary.ui.choose")
local editor = require("review-summary.ui.editor")
local marker_edits = require("review-summary.comment.marker_edits")
local origins = require("review-summary.feedback.origin")
local process = require("review-summary.sidecar.process")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local tags = require("review-summary.feedback.tags")
local target = require("review-summary.feedback.target")
local task = require("review-summary.task")

local M = {}

---@param text? string asked for if not given
---@param lines? review-summary.Lines the marker goes under the last of them
function M.mark(text, lines)
  process.binary()
  local buffer = vim.api.nvim_get_current_buf()
  local source = task.need(sources.of_text(buffer), "a marker cannot be written in this buffer")
  local about = target.about_lines(source, lines)
  local place = target.draft_place(lines)
  local get_origin = not text and origins.note(source, "new")
  local tagging = tags.while_typing("Marker under L" .. about.end_line, {})
  local function save(typed)
    local chosen, rest = tagging.split(typed)
    local origin = get_origin and get_origin() or nil
    local fields =
      { text = rest, category = chosen.category, severity = chosen.severity, origin = origin }
    local at = { line = about.line, end_line = about.end_line, quote = about.quote }
    local marker = vim.tbl_extend("error", fields, at)
    local ok, failure = task.try(marker_edits.apply, "mark", source, marker)
    if ok then
      return
    elseif not (source.name and failure.kind == "marker_does_not_fit") then
      error(failure)
    end
    -- Cancelling the question ends the task, so its one answer needs no check.
    choose({
      title = "No marker can go here",
      body = failure.message,
      choices = { { "a", "Annotate instead" } },
    })
    sidecar.write("annotate", source, vim.tbl_extend("error", fields, { about = about }))
  end
  if text then
    save(text)
    return
  end
  editor({
    title = tagging.title,
    key = ("mark %s"):format(source.name),
    place = place,
    tagging = tagging,
    save = save,
  })
end

return M
