--- Watching files for changes, without polling.
---
--- Many programs save by replacing a file, which would end a watch on the file itself. So its
--- folder is watched, or the nearest folder above if that does not exist yet.
local platform = require("review-summary.platform")

local M = {}

--- Events are gathered for this many milliseconds, because one save is several.
local GATHER_MS = 80
--- Each folder takes one of the system's watches, which are few and shared.
local MAX_FOLDERS = 500

---@class review-summary.Watched
---@field handle uv.uv_fs_event_t
---@field names table<string, string[]> the paths of interest behind each name in the folder

---@type table<string, { paths: string[], on_change: fun(paths: string[]) }>
local interests = {}
---@type table<string, review-summary.Watched>
local folders = {}
---@type table<string, true>?
local changed

local update_watches

local function report()
  local paths = changed or {}
  changed = nil
  update_watches()
  for _, interest in pairs(interests) do
    local own = vim.tbl_filter(function(path)
      return paths[path]
    end, interest.paths)
    if #own > 0 then
      interest.on_change(own)
    end
  end
end

---@param folder string
---@param name? string
local function on_event(folder, name)
  local watched = folders[folder]
  if not watched then
    return
  end
  local named = name and watched.names[platform.name_key(name)] or {}
  local paths = vim.list_extend(vim.list_slice(named), watched.names["*"] or {})
  -- An event with the folder's own name means that it was removed or renamed. That ends the watch,
  -- and every path in it may have changed.
  if not name or name == vim.fs.basename(folder) then
    paths = vim.iter(vim.tbl_values(watched.names)):flatten():totable()
    watched.handle:close()
    folders[folder] = nil
  end
  if #paths > 0 and not changed then
    changed = {}
    vim.defer_fn(report, GATHER_MS)
  end
  for _, path in ipairs(paths) do
    changed[path] = true
  end
end

--- The folders to watch, each with the paths of interest behind each name in it.
---@return table<string, table<string, string[]>>
local function wanted_folders()
  local wanted, exists = {}, {}
  for _, interest in pairs(interests) do
    for _, path in ipairs(interest.paths) do
      local folder, name = path, nil
      repeat
        folder, name = folder:match("^(.*)/([^/]*)$")
        exists[folder] = exists[folder] or folder == "" or vim.uv.fs_stat(folder) ~= nil
      until exists[folder]
      wanted[folder] = wanted[folder] or {}
      local key = platform.name_key(name --[[@as string]])
      wanted[folder][key] = vim.list_extend(wanted[folder][key] or {}, { path })
    end
  end
  return wanted
end

--- Starts and stops watches until they match the interests.
function update_watches()
  local wanted = wanted_folders()
  for folder, watched in pairs(folders) do
    if not wanted[folder] then
      watched.handle:close()
      folders[folder] = nil
    end
  end
  local count = vim.tbl_count(folders)
  for folder, names in pairs(wanted) do
    if folders[folder] then
      folders[folder].names = names
    elseif count < MAX_FOLDERS then
      local handle = assert(vim.uv.new_fs_event())
      folders[folder] = { handle = handle, names = names }
      count = count + 1
      handle:start(folder == "" and "/" or folder, {}, function(_, name)
        on_event(folder, name)
      end)
    end
  end
end

--- Sets what one part of the plugin wants to hear of, in place of what it wanted before.
---@param key string
---@param paths string[] absolute; they need not exist, and `FOLDER/*` is any file in it
---@param on_change fun(paths: string[])
function M.set(key, paths, on_change)
  local is_same = interests[key] and vim.deep_equal(interests[key].paths, paths)
  interests[key] = { paths = paths, on_change = on_change }
  if not is_same then
    update_watches()
  end
end

return M
