--- What differs between Linux and macOS.
local M = {}

--- The folder that a process is in. Only Linux tells.
---@param pid integer
---@return string?
function M.folder_of(pid)
  return (vim.uv.fs_readlink(("/proc/%d/cwd"):format(pid)))
end

--- The same for all spellings of a file's name. A Mac reports an event under the name on its disk,
--- which may differ from ours in case, or in how an accent is stored. So all names that are not
--- ASCII share a key, and at worst a file is looked at without need.
---@param name string
---@return string
function M.name_key(name)
  return name:find("[\128-\255]") and "not ASCII" or name:lower()
end

return M
