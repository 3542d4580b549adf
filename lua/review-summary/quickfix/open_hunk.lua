--- `<CR>` in the list of changes, which goes to that hunk in the reading tab.
local enter_key = require("review-summary.quickfix.enter_key")
local task = require("review-summary.task")

local M = {}

M.TITLE = "Review Summary: changes since the last round"

---@param root string
local function open_hunk(root)
  local index = vim.fn.line(".")
  local entry = vim.fn.getqflist({ idx = index, items = 0 }).items[1]
  if not entry then
    return
  end
  vim.fn.setqflist({}, "a", { idx = index })
  local path = entry.user_data:match("^[^\n]*")
  -- Loaded lazily: only this key needs the reading tab.
  require("review-summary.read").go_to(root, { since = "round" }, {
    path = path,
    side = "new",
    line = entry.lnum,
  })
end

--- Gives the list its key, from now on.
---@param root string
function M.enable(root)
  enter_key(M.TITLE, task.bind(open_hunk, root))
end

return M
