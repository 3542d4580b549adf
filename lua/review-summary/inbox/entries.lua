--- The repository's work trees as last read, kept current while the window or a statusline asks.
local changes = require("review-summary.live.changes")
local sidecar = require("review-summary.sidecar")
local task = require("review-summary.task")
local workspaces = require("review-summary.live.workspaces")

local M = {}

--- Many writes in a row, as from an agent that answers comments, cause one reading.
local QUIET_MS = 150

--- The latest answer, and the folder that it was asked for.
---@type { folder: string, entries: review-summary.InboxEntry[] }?
local latest

---@type fun()[]
local listeners = {}

--- Reads the repository that `folder` is in.
---@param folder string
function M.read(folder)
  ---@type review-summary.Inbox
  local inbox = sidecar.call("inbox", { name = folder })
  workspaces.add(inbox.location)
  latest = { folder = folder, entries = inbox.entries }
  for _, listener in ipairs(listeners) do
    listener()
  end
end

--- Reads the same repository again. A failure leaves the last answer standing.
M.refresh = task.coalesced(function()
  if latest then
    task.try(M.read, latest.folder)
  end
end)

--- The last answer, if it was for the repository that `folder` is in.
---@param folder string
---@return review-summary.InboxEntry[]?
function M.known(folder)
  if not latest then
    return nil
  end
  for _, entry in ipairs(latest.entries) do
    if folder == latest.folder or vim.startswith(folder .. "/", entry.root .. "/") then
      return latest.entries
    end
  end
end

--- Calls `listener` after each reading.
---@param listener fun()
function M.listen(listener)
  table.insert(listeners, listener)
end

--- Who wants the entries kept current.
---@type table<string, true>
local followers = {}

---@param name string
---@param is_following boolean
function M.follow(name, is_following)
  followers[name] = is_following or nil
end

local quiet = assert(vim.uv.new_timer())
changes.listen(function(change)
  if next(followers) and not change.buffer then
    quiet:start(QUIET_MS, 0, vim.schedule_wrap(M.refresh))
  end
end)

return M
