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
---@field replaced? table the buffer's own map

local lent ---@type { owner: string, version: any, buffer: integer, keys: review-summary.LentKey[] }?

--- The current buffer's own map for a key.
---@param key review-summary.LentKey
---@return table?
local function buffer_map(key)
  local map = vim.fn.maparg(key.lhs, key.mode, false, true)
  return map.buffer == 1 and map or nil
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
      local map = buffer_map(key)
      if map and map.callback == key.callback then
        vim.keymap.del(key.mode, key.lhs, { buffer = buffer })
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
    local map = buffer_map(key)
    if not map or map.callback ~= key.callback then
      key.replaced = map
      local how = { buffer = buffer, nowait = true, desc = key.description }
      vim.keymap.set(key.mode, key.lhs, key.callback, how)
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
