--- Setting a window's options for the tab, and leaving no trace of them.
---
--- A buffer remembers the options and folds of a window that it was in, and a new window copies
--- those of the one that it came from. So any window is checked when a buffer or the cursor enters.
local state = require("review-summary.read.state")

local M = {}

--- Our 'winbar' starts with this, which shows nothing.
M.BAR_START = "%(%#ReviewSummaryDim#%)%*"

--- Our 'foldexpr', which manual folds never evaluate. A session keeps it along with the folds.
M.FOLD_MARK = "'review-summary'"

--- By buffer, the values that ours replaced.
---@type table<integer, table<string, any>>
local replaced = {}

---@param window integer
---@param name string
---@return any
local function get(window, name)
  return vim.api.nvim_get_option_value(name, { win = window, scope = "local" })
end

---@param window integer
---@return boolean
local function has_ours(window)
  return vim.startswith(get(window, "winbar"), M.BAR_START)
    or get(window, "foldexpr") == M.FOLD_MARK
    or get(window, "statuscolumn"):find("review-summary.read", 1, true) ~= nil
end

--- Sets options for the buffer that a window shows now.
---@param window integer
---@param values table<string, any>
function M.set(window, values)
  local buffer = vim.api.nvim_win_get_buf(window)
  replaced[buffer] = has_ours(window) and replaced[buffer] or {}
  for name, value in pairs(values) do
    local before = get(window, name)
    if replaced[buffer][name] == nil then
      replaced[buffer][name] = before
    end
    if before ~= value then
      vim.wo[window][0][name] = value
    end
  end
end

--- What an option would be without ours.
---@param window integer
---@param name string
---@return any
function M.users_own(window, name)
  local before = has_ours(window) and replaced[vim.api.nvim_win_get_buf(window)] or {}
  local value = vim.F.if_nil(before[name], get(window, name))
  -- An empty string and -1 stand for the global value.
  return (value == "" or value == -1) and vim.go[name] or value
end

--- The options to reset if a session file has kept ours, since the user's own values are then not
--- known.
local IN_SESSIONS = "winbar< statuscolumn< signcolumn< number< numberwidth< wrap< scrolloff< "
  .. "fillchars< winhighlight< foldmethod< foldtext< foldlevel< foldcolumn< foldenable< "
  .. "foldexpr< foldminlines< breakindent< linebreak< list< listchars< statusline< "
  .. "conceallevel<"

--- Puts the user's options back and deletes our folds, if a window has them.
---@param window integer
function M.restore(window)
  if not (vim.api.nvim_win_is_valid(window) and has_ours(window)) then
    return
  end
  local before = replaced[vim.api.nvim_win_get_buf(window)]
  if (not before or before.foldmethod) and get(window, "foldmethod") == "manual" then
    vim.fn.win_execute(window, "normal! zE")
  end
  for name, value in pairs(before or {}) do
    vim.wo[window][0][name] = value
  end
  if not before then
    vim.fn.win_execute(window, "setlocal " .. IN_SESSIONS)
  end
end

vim.api.nvim_create_autocmd({ "BufWinEnter", "WinEnter", "BufWipeout" }, {
  group = vim.api.nvim_create_augroup("review-summary.read.options", {}),
  callback = function(event)
    local window, tab = vim.api.nvim_get_current_win(), state.get()
    if event.event == "BufWipeout" then
      replaced[event.buf] = nil
    elseif not (tab and (window == tab.code or window == tab.old)) then
      M.restore(window)
    end
  end,
})

return M
