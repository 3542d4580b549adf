--- Whether a buffer could have anything to show. Until one does, no sidecar is started.
local changes = require("review-summary.live.changes")
local process = require("review-summary.sidecar.process")
local sync = require("review-summary.sidecar.sync")
local task = require("review-summary.task")
local watch = require("review-summary.live.watch")

---@param buffer integer
---@return boolean
local function may_hold_markers(buffer)
  local top = 0
  while sync.is_within_limit(buffer) and top < vim.api.nvim_buf_line_count(buffer) do
    local last = sync.part_end(buffer, top, vim.api.nvim_buf_line_count(buffer))
    local part = table.concat(vim.api.nvim_buf_get_lines(buffer, top, last, false))
    if part:find("REVIEW", 1, true) then
      return true
    end
    top = last
    task.yield_if_slow()
  end
  return false
end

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

--- It also watches the places, so that a store made later is noticed.
---@param name string
---@return boolean
local function has_store(name)
  local folder = vim.fs.dirname(vim.uv.fs_realpath(name) or name)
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

changes.listen(function(change)
  -- A repository may have been made, or the sidecar built.
  if not change.buffer then
    store_folders = {}
  end
end)

---@param source review-summary.Source
---@return boolean
return function(source)
  return may_hold_markers(source.buffer) or (source.name ~= nil and has_store(source.name))
end
