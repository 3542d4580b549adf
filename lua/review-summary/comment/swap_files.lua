--- Telling that another Neovim has a file open, without loading the file.
local M = {}

--- Where the swap file of `name` would be, for one entry of 'directory'. See `:help 'directory'`.
---@param name string
---@param folder string
---@return string
local function swap_name(name, folder)
  local tail = vim.fs.basename(name)
  if folder == "." then
    return ("%s/.%s.swp"):format(vim.fs.dirname(name), (tail:gsub("^%.", "")))
  end
  local stem = vim.endswith(folder, "//") and name:gsub("/", "%%") or tail
  return vim.fs.joinpath(vim.fs.normalize(folder), stem .. ".swp")
end

--- Whether a file has a swap file that is not this Neovim's.
---@param name string absolute
---@return boolean
function M.has_foreign(name)
  name = vim.uv.fs_realpath(name) or name
  for _, folder in ipairs(vim.split(vim.o.directory, ",", { trimempty = true })) do
    local swap = swap_name(name, folder)
    if vim.uv.fs_stat(swap) and vim.fn.swapinfo(swap).pid ~= vim.fn.getpid() then
      return true
    end
  end
  return false
end

return M
