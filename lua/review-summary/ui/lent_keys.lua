--- Our keys in a file's buffer. The file may be open in other windows too, so the buffer has our
--- keys only while the cursor is in our window, and then gets its own maps back.
local task = require("review-summary.task")

local M = {}

---@class review-summary.TabKey : review-summary.Key
---@field modes? string[] Normal mode by default

---@class review-summary.LentKey
---@field mode string
---@field lhs string
---@field description string
---@field callback fun()
---@field installed? string how `maparg` describes our map, which tells it from any other
---@field replaced? table the buffer's own map

local lent ---@type { owner: string, version: any, buffer: integer, keys: review-summary.LentKey[] }?

--- Whether the current buffer has our map for a key. This runs for each key whenever Neovim is
--- idle, so it does not ask for the map's whole table.
---@param key review-summary.LentKey
---@return boolean
local function is_installed(key)
  return vim.fn.maparg(key.lhs, key.mode) == key.installed
end

---@param key review-summary.LentKey
local function install(key)
  local map = vim.fn.maparg(key.lhs, key.mode, false, true)
  key.replaced = map.buffer == 1 and map or nil
  local how = { callback = key.callback, nowait = true, desc = key.description }
  vim.api.nvim_buf_set_keymap(0, key.mode, key.lhs, "", how)
  key.installed = vim.fn.maparg(key.lhs, key.mode)
end

---@param owner? string only if it was this feature that lent them
function M.take_back(owner)
  if not lent or lent.owner ~= (owner or lent.owner) then
    return
  end
  local buffer, keys = lent.buffer, lent.keys
  lent = nil
  if not vim.api.nvim_buf_is_valid(buffer) then
    return
  end
  vim.api.nvim_buf_call(buffer, function()
    for _, key in ipairs(keys) do
      if is_installed(key) then
        vim.api.nvim_buf_del_keymap(buffer, key.mode, key.lhs)
        if key.replaced then
          vim.fn.mapset(key.replaced)
        end
      end
    end
  end)
end

---@param keys review-summary.TabKey[]
---@return review-summary.LentKey[]
local function one_by_one(keys)
  local single = {}
  for _, key in ipairs(keys) do
    local function callback()
      task.run_from_key(key[3])
    end
    for _, lhs in ipairs(key[1]) do
      for _, mode in ipairs(key.modes or { "n" }) do
        table.insert(single, { mode = mode, lhs = lhs, description = key[2], callback = callback })
      end
    end
  end
  return single
end

--- Gives the current buffer the keys, or those of them that it has lost.
---@param owner string
---@param get_keys fun(): review-summary.TabKey[]
---@param version? any the keys are asked for again once this is another value
function M.lend(owner, get_keys, version)
  local buffer = vim.api.nvim_get_current_buf()
  if not lent or lent.buffer ~= buffer or lent.owner ~= owner or lent.version ~= version then
    M.take_back()
    lent = { owner = owner, version = version, buffer = buffer, keys = one_by_one(get_keys()) }
  end
  for _, key in ipairs(lent.keys) do
    if not is_installed(key) then
      install(key)
    end
  end
end

--- Calls `update` whenever the cursor comes to another window or buffer, and whenever Neovim is
--- idle, by when another plugin may have mapped a key over ours.
---@param group integer
---@param update fun()
function M.on_move(group, update)
  local entered = vim.api.nvim_get_current_win()
  vim.api.nvim_create_autocmd({ "WinEnter", "BufEnter", "SafeState" }, {
    group = group,
    callback = function(event)
      local window = vim.api.nvim_get_current_win()
      -- Putting a buffer in another window fires `BufEnter` there, though the cursor stays here.
      if event.event ~= "BufEnter" or window == entered then
        entered = window
        update()
      end
    end,
  })
end

return M
