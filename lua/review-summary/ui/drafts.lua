--- Text that was typed in the editor and is not saved yet. A key names what it is about.
---
--- Drafts are files, so that they outlast Neovim. They are in memory too, in case the disk is full.
local M = {}

local FOLDER = vim.fs.joinpath(vim.fn.stdpath("state") --[[@as string]], "review-summary", "drafts")
--- A draft is on disk at most this many milliseconds after it changes.
local WRITE_DELAY = 200

--- By file.
---@type table<string, string[]>
local in_memory = {}
---@type table<string, true>
local unwritten = {}
local timer = assert(vim.uv.new_timer())

---@param key string
---@return string
local function file_of(key)
  return vim.fs.joinpath(FOLDER, vim.fn.sha256(key))
end

--- Writes a new file and renames it, so that a kill or a full disk leaves the earlier draft whole.
---@param file string
---@param lines string[]
local function replace(file, lines)
  local descriptor, partial = vim.uv.fs_mkstemp(file .. ".XXXXXX")
  if not descriptor then
    return
  end
  local content = table.concat(lines, "\n") .. "\n"
  local is_whole = vim.uv.fs_write(descriptor, content) == #content
  vim.uv.fs_close(descriptor)
  if not (is_whole and vim.uv.fs_rename(partial, file)) then
    os.remove(partial)
  end
end

--- Writes the drafts that have changed. It uses nothing of the editor's, so the timer can run it
--- even while Neovim waits for the rest of a key sequence.
function M.flush()
  timer:stop()
  for file in pairs(unwritten) do
    replace(file, in_memory[file])
  end
  unwritten = {}
end

---@param key string
---@return string[]?
function M.read(key)
  local file = file_of(key)
  local handle = not in_memory[file] and io.open(file, "rb")
  if not handle then
    return in_memory[file]
  end
  local content = (handle:read("*a") or ""):gsub("\n$", "")
  handle:close()
  return vim.split(content, "\n")
end

---@param key string
---@param lines string[]
function M.write(key, lines)
  local file = file_of(key)
  in_memory[file], unwritten[file] = lines, true
  -- The timer is not restarted, or steady typing would put the write off for ever.
  if not timer:is_active() then
    pcall(vim.fn.mkdir, FOLDER, "p", "0o700")
    timer:start(WRITE_DELAY, 0, M.flush)
  end
end

---@param key string
function M.delete(key)
  local file = file_of(key)
  in_memory[file], unwritten[file] = nil, nil
  os.remove(file)
end

return M
