--- `:ReviewSummary apply`: putting a suggestion in place of its lines.
local at_cursor = require("review-summary.comment.at_cursor")
local choose = require("review-summary.ui.choose")
local marker_edits = require("review-summary.comment.marker_edits")
local notify = require("review-summary.ui.notify")
local task = require("review-summary.task")

local M = {}

---@param comment review-summary.Comment
---@return boolean
local function has_suggestion(comment)
  return comment.parts ~= nil
end

--- Asks which suggestion, if the comment has several.
---@param comment review-summary.Comment
---@return integer?
local function ask_which(comment)
  local choices = {}
  for _, part in ipairs(comment.parts or {}) do
    if part.suggestion and #choices < 9 then
      local first = vim.iter(part.suggestion):flatten():find(function(line)
        return line.sign == "added"
      end)
      table.insert(
        choices,
        { tostring(#choices + 1), first and vim.trim(first.text) or "(delete)" }
      )
    end
  end
  if #choices > 1 then
    return tonumber(choose({ title = "Which suggestion?", choices = choices })[1])
  end
end

---@param number? integer|string which of the comment's suggestions, from 1
function M.apply(number)
  if number and not tostring(number):match("^%d%d?%d?$") then
    task.fail(("expected a suggestion's number, not %q"):format(tostring(number)))
  end
  local found = at_cursor.comment(nil, has_suggestion)
  local params = { id = found.comment.id, number = tonumber(number) or ask_which(found.comment) }
  local _, answer = marker_edits.apply("apply", found.source, params)
  notify.info(#answer.splices > 0 and "applied, and not saved yet" or "applied to the file")
end

return M
