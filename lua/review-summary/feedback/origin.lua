--- Where a comment was begun. While it is typed, the agent may rewrite the file or switch branch,
--- so the call that saves it passes this along.
local sidecar = require("review-summary.sidecar")
local task = require("review-summary.task")

local M = {}

--- The editor opens after this long even if the sidecar has not answered yet.
local LONGEST_WAIT_MS = 150

--- Notes the checkout and the review as they are now. Call it just before the editor opens.
---@param source review-summary.Source
---@param side? review-summary.Side with it, that side's text of the file is noted too
---@return fun(): review-summary.Origin? get nil if the sidecar could not say
function M.note(source, side)
  local origin, is_answered, on_answer = nil, false, function() end
  task.background(function()
    local ok, answer = task.try(sidecar.call, "begin", source, { side = side })
    origin, is_answered = ok and answer or nil, true
    on_answer()
  end)

  ---@param milliseconds? integer
  local function wait(milliseconds)
    if not is_answered then
      task.await(function(done)
        on_answer = done
        if milliseconds then
          vim.defer_fn(done, milliseconds)
        end
      end)
    end
  end
  wait(LONGEST_WAIT_MS)
  return function()
    wait()
    return origin
  end
end

return M
