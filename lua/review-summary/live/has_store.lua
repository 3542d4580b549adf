--- Whether anything is stored for a folder, found out without starting the sidecar.
local changes = require("review-summary.live.changes")
local process = require("review-summary.sidecar.process")
local task = require("review-summary.task")
local watch = require("review-summary.live.watch")

--- By folder, where a store for it is or could come to be.
---@type table<string, string[]>
local store_folders = {}

--- Asks a process that ends at once, since only the core knows where stores go.
---@param folder string
---@return string[]
local function find_store_folders(folder)
  local is_built, binary = task.try(process.binary)
  if not is_built then
    return {}
  end
  local answer = task.system({ binary, "rpc", "--stores-of", folder })
  return vim.split(answer.code == 0 and answer.stdout or "", "\0", { trimempty = true })
end

changes.listen(function(change)
  -- A repository may have been made, or the sidecar built.
  if not change.buffer then
    store_folders = {}
  end
end)

--- Also watches the places where a store could be, so that one that is made later is noticed.
---@param folder string
---@return boolean
return function(folder)
  local stores = store_folders[folder] or find_store_folders(folder)
  store_folders[folder] = stores
  if #stores > 0 then
    watch.set(stores[1], stores, function()
      changes.announce()
    end)
  end
  return vim.iter(stores):any(function(store)
    return vim.uv.fs_stat(store) ~= nil
  end)
end
