--- Keeping the tab true to what the user and the agent do.
local changes = require("review-summary.live.changes")
local draw = require("review-summary.read.draw")
local ending = require("review-summary.read.ending")
local folds = require("review-summary.read.folds")
local keys = require("review-summary.read.keys")
local lent_keys = require("review-summary.ui.lent_keys")
local options = require("review-summary.read.options")
local pages = require("review-summary.read.page")
local panel = require("review-summary.read.panel")
local reloading = require("review-summary.read.reloading")
local scroll = require("review-summary.read.scroll")
local seen = require("review-summary.read.seen")
local show = require("review-summary.read.show")
local state = require("review-summary.read.state")
local task = require("review-summary.task")
local tints = require("review-summary.read.tints")
local unhide = require("review-summary.read.unhide")
local virtual_lines = require("review-summary.read.virtual_lines")
local windows = require("review-summary.ui.windows")

local M = {}

--- The buffers whose edits are not announced yet. An undo may have left one unmodified.
---@type table<integer, boolean>
local edited = {}

--- Gives the keys to the buffer with the cursor if that is in the tab, and to no other.
function M.lend_keys()
  if state.here() and vim.fn.win_gettype() ~= "command" and not windows.is_floating(0) then
    lent_keys.lend("read", keys.to_lend, state.here().verifying)
  else
    lent_keys.take_back("read")
  end
end

local redraw = task.coalesced(function()
  -- Whatever caused this has usually just drawn, so the editor handles input first.
  task.pause()
  local tab = state.here()
  if tab then
    draw.all(tab)
    panel.paint()
  end
end)

--- The file's window has turned to another buffer, as by `:edit` or a jump to a definition.
---@param tab review-summary.ReadTab
local function follow_buffer(tab)
  if state.get() == tab and not (state.page(tab) or state.sheet(tab)) then
    options.restore(tab.code)
    virtual_lines.clear()
    folds.forget()
    tab.page = nil
    redraw()
    show.refresh_file_soon()
  end
end

---@param tab review-summary.ReadTab
---@param event vim.api.keyset.create_autocmd.callback_args
local function on_window_closed(tab, event)
  local closed = tonumber(event.match) --[[@as integer]]
  if closed == tab.code then
    ending.release(tab)
    local tabpage = vim.api.nvim_win_get_tabpage(tab.code)
    windows.soon(function()
      ending.close_windows(tab, tabpage)
    end)
  elseif not windows.is_floating(closed) then
    redraw()
  end
end

--- The side that was scrolled. The mouse can scroll a window that the cursor is not in.
---@param tab review-summary.ReadTab
---@return review-summary.Side?
local function scrolled_side(tab)
  local window, side = state.focus(tab)
  if vim.v.event[tostring(window)] then
    return side
  end
  local under_mouse = vim.fn.getmousepos().winid
  return vim.v.event[tostring(under_mouse)] and state.side_of(under_mouse) or nil
end

---@param tab review-summary.ReadTab
function M.follow(tab)
  local group = vim.api.nvim_create_augroup(ending.events_of(tab), {})
  ---@param events vim.api.keyset.events[]
  ---@param callback fun(event: vim.api.keyset.create_autocmd.callback_args)
  ---@param is_for_any_tab? boolean
  local function on(events, callback, is_for_any_tab)
    vim.api.nvim_create_autocmd(events, {
      group = group,
      callback = function(event)
        if is_for_any_tab or state.here() == tab then
          callback(event)
        end
      end,
    })
  end

  lent_keys.on_move(group, M.lend_keys)
  on({ "WinClosed" }, function(event)
    on_window_closed(tab, event)
  end, true)
  on({ "BufWinEnter" }, function()
    if vim.api.nvim_get_current_win() == tab.code then
      windows.soon(task.bind(follow_buffer, tab))
    end
  end)
  on({ "FileType" }, function(event)
    -- A file type's plugin may have set options over ours.
    if state.has_buffer(event.buf) then
      folds.forget()
      redraw()
    end
  end)
  on({ "WinEnter" }, function()
    if state.get() ~= tab then
      ending.forget_drawing()
      state.put_first(tab)
    end
  end)
  on({ "TabEnter" }, function()
    redraw()
    show.refresh_soon()
  end)
  on({ "TabLeave" }, unhide.release)
  on({ "BufReadPost" }, function(event)
    reloading.note_reload(event.buf)
    if state.has_buffer(event.buf) then
      show.refresh_soon()
    end
  end, true)
  on({ "VimResized", "WinResized" }, redraw)
  on({ "TextChanged", "TextChangedI", "InsertLeave" }, function(event)
    local page = state.page(tab)
    local is_edited = page and pages.is_edited(page)
    edited[event.buf] = edited[event.buf] or is_edited
    if is_edited or (page and event.event == "InsertLeave") then
      show.refresh_file_soon()
    end
  end)
  on({ "WinScrolled" }, function()
    draw.screen(tab, scrolled_side(tab))
  end)
  on({ "CursorMoved" }, function()
    if vim.api.nvim_get_current_win() == tab.panel then
      vim.wo[tab.panel][0].cursorline = true
    elseif tab.is_paired then
      draw.screen(tab)
    end
  end)
  on({ "WinLeave", "TermOpen" }, function()
    -- The next window may show the same buffer, and have other keys.
    lent_keys.take_back("read")
    if vim.api.nvim_get_current_win() == tab.panel then
      vim.wo[tab.panel][0].cursorline = false
    end
  end)
  on({ "SafeState" }, function()
    reloading.note_view(tab)
    if tab.verifying and tab.verifying.is_outdated then
      tab.verifying:refresh_soon()
    end
    -- This event follows every timer too, and most of those change nothing.
    if not tints.was_drawn() then
      return
    elseif unhide.page(tab) or virtual_lines.is_outgrown() then
      draw.lines(tab)
      vim.cmd.redraw()
    elseif tab.is_paired and scroll.has_drifted() then
      draw.screen(tab)
    end
    seen.note(tab)
    if tab.verifying then
      -- The footer says whether there is more to see.
      draw.bars(tab)
    end
  end)
end

changes.listen(function(change)
  local buffer = change.buffer
  -- Each file that is stepped to is announced, though loading it changes nothing.
  local is_only_loaded = buffer
    and vim.api.nvim_buf_is_loaded(buffer)
    and not (vim.bo[buffer].modified or edited[buffer])
  if buffer then
    edited[buffer] = nil
  end
  if state.get() and not is_only_loaded then
    show.refresh_soon()
  end
end)

return M
