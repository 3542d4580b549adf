--- Quickfix and location lists of our own, which stay up to date and flash where they lead.
local changes = require("review-summary.live.changes")
local jump = require("review-summary.jump")
local notify = require("review-summary.ui.notify")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")
local windows = require("review-summary.ui.windows")
local workspaces = require("review-summary.live.workspaces")

local M = {}

--- Entries are added this many at a time, so that the editor can handle input in between.
local PART = 100
--- A list with more entries than this is slow to replace.
local LONG = 3000
--- A path takes at most this much of the screen's width, and leaves the rest to the entry's text.
local PATH_SHARE = 0.35

---@class review-summary.List
---@field window? integer whose location list it is
---@field id? integer
---@field title string
---@field fetch fun(): vim.quickfix.entry[]
---@field items vim.quickfix.entry[]
---@field index? integer the entry that was current when last looked at
---@field is_stale? boolean it missed a change while another list was the current one
---@field version integer counts calls of `fill`, so that a paused one can tell that a newer began

--- By kind and window. Each is reused for as long as Neovim keeps it.
---@type table<string, review-summary.List>
local lists = {}

---@param list review-summary.List
---@param what table
---@return table
local function get(list, what)
  if list.window then
    return vim.fn.getloclist(list.window, what)
  end
  return vim.fn.getqflist(what)
end

---@param list review-summary.List
---@param action string
---@param what table
local function set(list, action, what)
  what.id = list.id
  if list.window then
    vim.fn.setloclist(list.window, {}, action, what)
  else
    vim.fn.setqflist({}, action, what)
  end
end

---@param list review-summary.List
---@return boolean
local function exists(list)
  if not list.id or (list.window and not vim.api.nvim_win_is_valid(list.window)) then
    return false
  end
  return get(list, { id = list.id }).id == list.id
end

--- Whether `:cnext` or `:lnext` would use this list, and not another in the stack.
---@param list review-summary.List
---@return boolean
local function is_current(list)
  return get(list, { id = 0 }).id == list.id
end

--- The index of the current entry among the new `items`. If that entry is gone, it is the index of
--- the one before, so that `:cnext` skips nothing.
---@param list review-summary.List
---@param items vim.quickfix.entry[]
---@return integer
local function position(list, items)
  local indexes = {}
  for index, item in ipairs(items) do
    indexes[item.user_data] = index
  end
  local current = math.min(get(list, { id = list.id, idx = 0 }).idx, #list.items)
  if current > 0 and not indexes[list.items[current].user_data] and #items == #list.items then
    -- A marker that was reworded has a new id and the same place in the list.
    return current
  end
  for index = current, 1, -1 do
    if indexes[list.items[index].user_data] then
      return indexes[list.items[index].user_data]
    end
  end
  return 1
end

---@param list review-summary.List
---@param items vim.quickfix.entry[]
---@param index integer
local function fill(list, items, index)
  list.version = list.version + 1
  local version = list.version
  list.items, list.index = items, nil
  set(list, "r", { title = list.title, items = vim.list_slice(items, 1, PART) })
  for first = PART + 1, #items, PART do
    if task.yield_if_slow() and not (list.version == version and exists(list)) then
      return
    end
    set(list, "a", { items = vim.list_slice(items, first, first + PART - 1) })
  end
  set(list, "a", { idx = index })
  list.index = index
end

--- Replacing a long list blocks. Half of that time goes on deleting the lines of its window one by
--- one, which can be done beforehand.
---@param list review-summary.List
local function shorten_window(list)
  local buffer = get(list, { qfbufnr = 0 }).qfbufnr
  if #list.items > LONG and vim.fn.bufloaded(buffer) == 1 and is_current(list) then
    vim.bo[buffer].modifiable = true
    vim.api.nvim_buf_set_lines(buffer, PART, -1, false, {})
    vim.bo[buffer].modifiable = false
  end
end

---@param a vim.quickfix.entry[]
---@param b vim.quickfix.entry[]
---@return boolean
local function is_same(a, b)
  for index = 1, math.max(#a, #b) do
    if not vim.deep_equal(a[index], b[index]) then
      return false
    end
    task.yield_if_slow()
  end
  return true
end

local refresh = task.coalesced(function()
  for _, key in ipairs(vim.tbl_keys(lists)) do
    local list = lists[key]
    if not (list and exists(list)) then
      lists[key] = nil
      workspaces.watch_view(key, nil)
    elseif not is_current(list) then
      list.is_stale = true
    else
      list.is_stale = false
      local ok, items = task.try(list.fetch)
      local has_changed = ok and not is_same(items, list.items)
      -- Emptying a long list takes two slow steps, so the editor handles input before each.
      task.pause()
      if has_changed and exists(list) then
        shorten_window(list)
        task.pause()
      end
      if has_changed and lists[key] == list and exists(list) then
        fill(list, items, position(list, items))
      end
    end
  end
end)

local last_seen = { window = 0, buffer = 0, line = 0 }

--- Flashes a list's current entry when the cursor arrives on it. No event says that `:cnext` ran,
--- so that arrival is the only sign of a jump.
local function flash_arrival()
  local before = last_seen
  last_seen = {
    window = vim.api.nvim_get_current_win(),
    buffer = vim.api.nvim_get_current_buf(),
    line = vim.fn.line("."),
  }
  local has_jumped = last_seen.window ~= before.window
    or last_seen.buffer ~= before.buffer
    or math.abs(last_seen.line - before.line) > 1
  for _, list in pairs(lists) do
    local current = list.index
      and (not list.window or list.window == last_seen.window)
      and get(list, { id = 0, idx = 0 })
    if list.is_stale and exists(list) and is_current(list) then
      refresh()
    end
    if current and current.id == list.id and (has_jumped or current.idx ~= list.index) then
      list.index = current.idx
      local item = get(list, { idx = current.idx, items = 0 }).items[1]
      if item and item.bufnr == last_seen.buffer and item.lnum == last_seen.line then
        jump.flash(item.lnum, math.max(item.lnum, item.end_lnum))
      end
    end
  end
end

--- A path as the `module` of an entry, which the list shows in place of the file's name.
---@param path string
---@return string
function M.label(path)
  return text.cut_left(path, math.floor(vim.o.columns * PATH_SHARE))
end

--- Makes the list of this kind the current one, and keeps it up to date.
---@param kind string
---@param window? integer
---@param fetch fun(key: string): vim.quickfix.entry[], string the entries and the title
---@param is_quiet? boolean whether to leave the list's window shut
function M.show(kind, window, fetch, is_quiet)
  local key = kind .. (window or "")
  local items, title = fetch(key)
  task.need(not window or vim.api.nvim_win_is_valid(window))
  local list = lists[key]
  if not (list and exists(list)) then
    list = { window = window, items = {}, version = 0, title = title, fetch = fetch }
    -- At the end of the stack, so that no newer list is dropped.
    set(list, " ", { nr = "$", title = title })
    list.id, lists[key] = get(list, { id = 0 }).id, list
  end
  list.title, list.fetch = title, function()
    return (fetch(key))
  end
  fill(list, items, 1)
  task.need(exists(list))
  vim.api.nvim_create_autocmd({ "CursorMoved", "SafeState" }, {
    group = vim.api.nvim_create_augroup("review-summary.quickfix", {}),
    callback = flash_arrival,
  })

  local prefix = window and "l" or "c"
  windows.enter(window or 0)
  vim.cmd(("silent %d%shistory"):format(get(list, { id = list.id, nr = 0 }).nr, prefix))
  if is_quiet then
    return
  elseif #items == 0 then
    notify.info(
      kind == "changes" and "nothing has changed since the last round"
        or "there are no comments to list"
    )
  else
    -- Neovim's ten rows would take half of a small screen. An open window keeps its height.
    local is_open = get(list, { winid = 0 }).winid > 0
    local height = is_open and "" or math.min(10, math.ceil(vim.o.lines / 4))
    vim.cmd((window and "lopen " or "botright copen ") .. height)
    if kind ~= "comments" then
      -- A long line of code would take several of the few rows.
      vim.wo[0][0].wrap = false
    end
  end
end

changes.listen(refresh)

return M
