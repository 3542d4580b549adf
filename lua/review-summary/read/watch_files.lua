--- Hearing of an agent's edits to any file, and not only to those that have a buffer.
local sidecar = require("review-summary.sidecar")
local state = require("review-summary.read.state")
local task = require("review-summary.task")
local watch = require("review-summary.live.watch")
local workspaces = require("review-summary.live.workspaces")

local M = {}

--- The rest of the system's watches are left to buffers and lists.
local MAX_FOLDERS = 300
--- The least time between two refreshes, since a file such as a log is written all the time.
local PAUSE_MS = 250

--- The tab that the folders were listed for, and how many files it had then.
local listed_for = {}
local watched = {} ---@type string[]

local on_change = task.coalesced(function()
  workspaces.reread({})
  task.sleep(PAUSE_MS)
end)

--- The folders of the changed files come first, since the next edit is likeliest there.
---@param tab review-summary.ReadTab
---@param others string[]
---@return string[] patterns
local function patterns(tab, others)
  local all, is_added = { tab.root .. "/*" }, {}
  local function add(folder)
    if folder and not is_added[folder] and #all < MAX_FOLDERS then
      is_added[folder] = true
      table.insert(all, ("%s/%s/*"):format(tab.root, folder))
    end
  end
  for _, file in ipairs(tab.list.files) do
    add(file.path:match("^(.*)/"))
  end
  vim.iter(others):each(add)
  return all
end

local update = task.coalesced(function()
  -- The tab is drawn first.
  task.sleep(50)
  local tab = state.get()
  local folders = tab and sidecar.call("folders", { name = tab.root }) or {}
  if tab and state.get() == tab then
    local wanted = patterns(tab, folders)
    if not vim.deep_equal(wanted, watched) then
      watched = wanted
      watch.set("read", watched, on_change)
      -- A file may have been written just before the watch began.
      on_change()
    end
  end
end)

--- Watches the tab's workspace. Its folders are listed again when a file comes or goes.
---@param tab review-summary.ReadTab
function M.follow(tab)
  workspaces.add(tab.list.location)
  if listed_for.number ~= tab.number or listed_for.count ~= #tab.list.files then
    listed_for = { number = tab.number, count = #tab.list.files }
    update()
  end
end

---@param tab review-summary.ReadTab
function M.stop(tab)
  if listed_for.number == tab.number then
    watched = {}
    watch.set("read", watched, on_change)
  end
end

return M
