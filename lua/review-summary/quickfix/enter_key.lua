--- `<CR>` in a quickfix list of ours that leads to more than a line.
local keymaps = require("review-summary.ui.keymaps")

local DESCRIPTION = "Open this entry in its diff"

--- What the key does, by the start of the list's title.
---@type table<string, fun()>
local callbacks = {}

--- Every quickfix list shares one buffer, so the key is there only while that shows one of ours.
---@param buffer integer
local function update_key(buffer)
  local list = vim.fn.getqflist({ title = 0, qfbufnr = 0 })
  if list.qfbufnr ~= buffer or not vim.api.nvim_buf_is_valid(buffer) then
    return
  end
  for title, callback in pairs(callbacks) do
    if vim.startswith(list.title, title) then
      keymaps.map(buffer, { { { "<CR>" }, DESCRIPTION, callback } })
      return
    end
  end
  for _, map in ipairs(vim.api.nvim_buf_get_keymap(buffer, "n")) do
    if map.desc == DESCRIPTION then
      vim.keymap.del("n", map.lhs, { buffer = buffer })
    end
  end
end

--- Gives a list its key, from now on. `FileType` fires whenever the buffer shows another list.
---@param title string how the list's title starts
---@param callback fun()
return function(title, callback)
  callbacks[title] = callback
  vim.api.nvim_create_autocmd("FileType", {
    group = vim.api.nvim_create_augroup("review-summary.quickfix.enter", {}),
    pattern = "qf",
    callback = function(event)
      update_key(event.buf)
    end,
  })
end
