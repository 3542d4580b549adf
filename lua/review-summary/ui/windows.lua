--- Opening and closing our windows, and learning that the user has closed one or put it to another
--- use.
local M = {}

--- Calls a function that enters a buffer. A user's autocommand that takes every buffer for a file,
--- such as `BufEnter * lcd %:p:h`, fails in ours, and its error would end our action halfway.
---@param enter function
---@return any
local function despite_autocommands(enter, ...)
  local arguments, ok, result = { ... }, false, nil
  local function call()
    ok, result = pcall(enter, unpack(arguments))
  end
  -- Only `:silent!` keeps an autocommand's error from being raised, and `foreach()` lets that
  -- command call a Lua function.
  vim.fn.foreach({ call }, "silent! call v:val()")
  if not ok then
    error(result, 0)
  end
  return result
end

---@param buffer integer
---@param enter boolean
---@param config vim.api.keyset.win_config
---@return integer window
function M.open(buffer, enter, config)
  return despite_autocommands(vim.api.nvim_open_win, buffer, enter, config)
end

---@param window integer
function M.enter(window)
  despite_autocommands(vim.api.nvim_set_current_win, window)
end

--- Runs `work` now, or once the command-line window has closed. No other window may be entered or
--- closed while that one is open.
---@param work fun()
function M.when_unlocked(work)
  if vim.fn.getcmdwintype() == "" then
    work()
    return
  end
  vim.api.nvim_create_autocmd("CmdwinLeave", {
    once = true,
    callback = function()
      M.soon(work)
    end,
  })
end

--- Runs `work` after the command under way, at a time when windows may be changed.
---@param work fun()
function M.soon(work)
  vim.schedule(function()
    M.when_unlocked(work)
  end)
end

---@param window? integer
---@param buffer? integer
---@return boolean
function M.shows(window, buffer)
  return window ~= nil
    and vim.api.nvim_win_is_valid(window)
    and vim.api.nvim_win_get_buf(window) == buffer
end

---@param window integer
---@return boolean
function M.is_floating(window)
  return vim.api.nvim_win_get_config(window).relative ~= ""
end

--- False too for a window that has closed.
---@param window integer
---@return boolean
function M.is_in_this_tab(window)
  return vim.fn.win_id2win(window) > 0
end

--- The other windows of a window's tab, less the floats.
---@param window integer
---@return integer[]
function M.neighbours(window)
  return vim.tbl_filter(function(other)
    return other ~= window and not M.is_floating(other)
  end, vim.api.nvim_tabpage_list_wins(vim.api.nvim_win_get_tabpage(window)))
end

--- Makes a window of ours an ordinary one.
---@param window integer
---@param buffer? integer what it is to show; a new, empty buffer by default
function M.hand_over(window, buffer)
  vim.wo[window].winfixbuf = false
  buffer = buffer or vim.api.nvim_create_buf(true, false)
  despite_autocommands(vim.api.nvim_win_set_buf, window, buffer)
end

--- Closes a window if it is open, and goes back to `origin` if the cursor was in it.
---@param window? integer
---@param origin? integer
function M.close(window, origin)
  M.when_unlocked(function()
    if not (window and vim.api.nvim_win_is_valid(window)) then
      return
    end
    if #M.neighbours(window) == 0 and #vim.api.nvim_list_tabpages() == 1 then
      -- The last window cannot be closed.
      M.hand_over(window)
      return
    end
    local was_current = vim.api.nvim_get_current_win() == window
    despite_autocommands(vim.api.nvim_win_close, window, true)
    if was_current and origin and vim.api.nvim_win_is_valid(origin) then
      M.enter(origin)
    end
  end)
end

--- Clears away what is left once a window has stopped showing our buffer.
---@param window integer
---@param buffer integer
local function clear_up(window, buffer)
  if vim.api.nvim_win_is_valid(window) and M.is_floating(window) then
    -- A file that was forced into a float, as by `:edit!`, moves to the window under it.
    local intruder = vim.api.nvim_win_get_buf(window)
    local was_current = vim.api.nvim_get_current_win() == window
    M.close(window)
    if was_current and vim.fn.buflisted(intruder) == 1 and not vim.wo.winfixbuf then
      vim.cmd("silent! hide buffer " .. intruder)
    end
  elseif vim.api.nvim_win_is_valid(window) then
    vim.wo[window].winfixbuf = false
  end
  for _, copy in ipairs(vim.fn.win_findbuf(buffer)) do
    M.close(copy)
  end
end

--- Ties a window to the buffer that it shows. When they part, by whatever command, `on_end` runs,
--- and any copy of the window is closed too.
---@param window integer
---@param on_end? fun()
function M.tie(window, on_end)
  local buffer = vim.api.nvim_win_get_buf(window)
  local group = vim.api.nvim_create_augroup("review-summary.window." .. window, {})
  local has_ended = false
  local function check()
    if has_ended or M.shows(window, buffer) then
      return
    end
    has_ended = true
    vim.api.nvim_del_augroup_by_id(group)
    clear_up(window, buffer)
    if on_end then
      on_end()
    end
  end
  -- `SafeState` catches what a user's autocommand did, which fires none of the others.
  vim.api.nvim_create_autocmd({ "WinClosed", "BufWinEnter", "SafeState" }, {
    group = group,
    callback = function(event)
      if event.event == "WinClosed" or not M.shows(window, buffer) then
        M.soon(check)
      end
    end,
  })
end

return M
