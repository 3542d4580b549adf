--- Text that was typed in the editor and is not saved yet. A key names what it is about.
---
--- Drafts are files, so that they outlast Neovim. They are in memory too, in case the disk is full.
local M = {}

local FOLDER = vim.fs.joinpath(vim.fn.stdpath("state") --[[@as string]], "review-summary", "drafts")

---@type table<string, string[]>
local in_memory = {}

---@param key string
---@return string
local function file_of(key)
  return vim.fs.joinpath(FOLDER, vim.fn.sha256(key))
end

---@param key string
---@return string[]?
function M.read(key)
  if in_memory[key] then
    return in_memory[key]
  elseif vim.uv.fs_stat(file_of(key)) then
    return vim.fn.readfile(file_of(key))
  end
  return nil
end

---@param key string
---@param lines string[]
function M.write(key, lines)
  in_memory[key] = lines
  if pcall(vim.fn.mkdir, FOLDER, "p", "0o700") then
    pcall(vim.fn.writefile, lines, file_of(key))
  end
end

---@param key string
function M.delete(key)
  in_memory[key] = nil
  os.remove(file_of(key))
end

return M
