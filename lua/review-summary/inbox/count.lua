--- How many work trees wait on the reviewer, for a statusline.
local entries = require("review-summary.inbox.entries")
local live = require("review-summary.live")
local task = require("review-summary.task")

--- The folder that was last asked about, so that one outside a repository is asked about once.
---@type string?
local asked

entries.follow("statusline", true)
entries.listen(function()
  vim.cmd.redrawstatus({ bang = true })
end)

--- The count is from the last reading, since a statusline is drawn often.
---@return integer
return function()
  local folder = vim.fn.getcwd()
  local known = entries.known(folder)
  if not known and folder ~= asked then
    asked = folder
    vim.schedule(function()
      live.start()
      task.background(task.try, entries.read, folder)
    end)
  end
  local count = 0
  for _, entry in ipairs(known or {}) do
    if entry.waiting_on == "reviewer" then
      count = count + 1
    end
  end
  return count
end
