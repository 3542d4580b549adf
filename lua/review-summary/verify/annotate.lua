--- Commenting on a change at a stop.
local annotate = require("review-summary.feedback.annotate")
local editor = require("review-summary.ui.editor")
local keymaps = require("review-summary.ui.keymaps")
local pages = require("review-summary.read.page")
local state = require("review-summary.read.state")

--- A comment on a deletion quotes at most this many of its lines, and characters of each.
local MAX_QUOTED_LINES, MAX_QUOTED_WIDTH = 10, 200

--- A deletion leaves no line to comment on, so a comment beside it has to say what it means.
---@param page review-summary.Page
---@param hunk review-summary.ReadHunk
---@return string
local function quote_deleted(page, hunk)
  local quoted = { "\n\nDeleted here:" }
  for offset = 0, math.min(hunk.old_count, MAX_QUOTED_LINES) - 1 do
    local line = page.file.old_lines[hunk.old_line + offset]
    table.insert(quoted, vim.trim("> " .. vim.fn.strcharpart(line, 0, MAX_QUOTED_WIDTH)))
  end
  return table.concat(quoted, "\n")
end

--- Opens the editor on the line or the selection, or on a file that has no lines.
---@param tab review-summary.ReadTab
---@param hunk? review-summary.ReadHunk the stop's nearest
---@param after? fun() runs once the comment is stored
return function(tab, hunk, after)
  local page, window, side = state.page(tab), state.focus(tab)
  vim.api.nvim_set_current_win(window)
  local what = page and page.file.shows == "notes" and "file" or nil
  local lines = keymaps.selected_lines() or {}
  local subject = annotate.subject(what, { line = lines.line, end_line = lines.end_line })
  local editing = annotate.editing("Comment on", subject, {})
  local is_deletion = hunk and hunk.count == 0 and side == "new"
  if page and hunk and is_deletion and pages.distance(hunk, side, vim.fn.line(".")) <= 1 then
    local save, quote = editing.save, quote_deleted(page, hunk)
    function editing.save(typed)
      save(typed .. quote)
    end
  end
  editing.after = after
  editor(editing)
end
