--- `:ReviewSummary reviewed`: marking a file as read.
local jump = require("review-summary.jump")
local notify = require("review-summary.ui.notify")
local read_state = require("review-summary.read.state")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")

local M = {}

--- Marks the file and goes on to the next one that is not reviewed, or takes the mark off.
---@param undo? "undo"
function M.reviewed(undo)
  local reading = read_state.here()
  if reading and not undo then
    -- Loaded lazily: only the reading tab needs it.
    require("review-summary.read").reviewed(reading)
    return
  end
  local source, window = sources.of(vim.api.nvim_get_current_buf()), vim.api.nvim_get_current_win()
  if not (source and source.name) then
    task.fail("this buffer is not a file")
  end
  ---@cast source review-summary.Source
  local answer = sidecar.write("reviewed", source, { reviewed = not undo })
  if answer.next and not undo and vim.api.nvim_get_current_win() == window then
    jump.to(sources.of_path(answer.location.root, answer.next), {})
  end
  local message = ("%d/%d files reviewed"):format(answer.done, answer.total)
  if answer.done == answer.total and answer.total > 0 then
    message = message .. "; next, :ReviewSummary submit"
  elseif answer.done < answer.total and not answer.next then
    message = message .. "; links or submodules are left: v in the summary"
  end
  notify.info(table.concat({ message, unpack(answer.notes) }, "; "))
end

return M
