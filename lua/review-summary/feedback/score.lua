--- `:ReviewSummary score`: rating lines from 1 to 5.
local sidecar = require("review-summary.sidecar")
local target = require("review-summary.feedback.target")
local task = require("review-summary.task")

local M = {}

---@param score integer|string 1 to 5; 0 clears
---@param lines? review-summary.Lines
function M.score(score, lines)
  local source = target.current_file()
  if source.side == "old" then
    task.fail("the base's lines can be annotated, but not scored")
  end
  local value = tonumber(score)
  sidecar.write(
    "score",
    source,
    vim.tbl_extend("error", target.range(lines), { score = value ~= 0 and value or nil })
  )
end

return M
