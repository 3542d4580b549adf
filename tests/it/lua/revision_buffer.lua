-- Opens git's `object` at the left in a buffer called `name`, as a diff plugin would.
-- With `delay`, the buffer is filled only after that many milliseconds.
local name, object, delay = ...
local lines = vim.fn.systemlist({ "git", "show", object })
local buffer = vim.api.nvim_create_buf(false, true)
vim.api.nvim_buf_set_name(buffer, name)

local function fill()
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  vim.bo[buffer].modifiable = false
end

if delay then
  vim.defer_fn(fill, delay)
else
  fill()
end
vim.api.nvim_open_win(buffer, true, { split = "left" })
