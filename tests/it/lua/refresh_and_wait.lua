-- Makes the plugin refresh the current buffer, and sets `g:refresh_outcome` only after that and
-- all earlier refreshes have ended. Any message that they cause has been shown by then.
local buffers = require("review-summary.buffer")
local changes = require("review-summary.live.changes")
local task = require("review-summary.task")

-- Timers fire in order, so a sleep outlasts every shorter one that was set before it, however slow
-- the machine is. This is longer than the file watcher's and the tests' debounce.
local AFTER_PENDING_TIMERS = 100

task.background(function()
  task.sleep(AFTER_PENDING_TIMERS)
  changes.announce()
  -- This waits for the same start of the sidecar as the plugin's own refresh, if there is one.
  local ok = task.try(buffers.feedback, vim.api.nvim_get_current_buf())
  task.sleep(AFTER_PENDING_TIMERS)
  vim.g.refresh_outcome = ok and "succeeded" or "failed"
end)
