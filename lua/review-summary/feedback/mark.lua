--- `:ReviewSummary mark`: a comment that is written into the file, as a marker.
local choose = require("review-summary.ui.choose")
local editor = require("review-summary.ui.editor")
local marker_edits = require("review-summary.comment.marker_edits")
local process = require("review-summary.sidecar.process")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local target = require("review-summary.feedback.target")
local task = require("review-summary.task")

local M = {}

local namespace = vim.api.nvim_create_namespace("review-summary.mark")

---@param text? string asked for if not given
---@param lines? review-summary.Lines the marker goes under the last of them
function M.mark(text, lines)
  process.binary()
  local buffer, line = vim.api.nvim_get_current_buf(), target.range(lines).end_line
  local source = task.need(sources.of_text(buffer), "a marker cannot be written in this buffer")
  local about = target.about_lines(source, { line = line })
  -- The line may move while the text is typed.
  local anchor = vim.api.nvim_buf_set_extmark(buffer, namespace, line - 1, 0, {})
  local function save(typed)
    local ok, failure = task.try(marker_edits.apply, "mark", source, function()
      if not vim.api.nvim_buf_is_valid(buffer) then
        -- It was wiped out meanwhile, and its file has been loaded again.
        buffer, anchor = sources.buffer(source), 0
      end
      local row = vim.api.nvim_buf_get_extmark_by_id(buffer, namespace, anchor, {})[1]
      return {
        line = math.min((row or line - 1) + 1, vim.api.nvim_buf_line_count(buffer)),
        text = typed,
        commentstring = vim.bo[buffer].commentstring,
      }
    end)
    if not ok and not (source.name and failure.kind == "marker_does_not_fit") then
      error(failure)
    elseif not ok then
      choose({
        title = "No marker can go here",
        body = failure.message,
        choices = { { "a", "Annotate instead" } },
      })
      sidecar.write("annotate", source, { about = about, text = typed })
    end
    pcall(vim.api.nvim_buf_del_extmark, buffer, namespace, anchor)
  end
  if text then
    save(text)
    return
  end
  editor({
    title = "Marker under L" .. line,
    key = ("mark %s %s"):format(source.name, about.quote),
    save = save,
  })
end

return M
