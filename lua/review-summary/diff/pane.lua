--- The pane that holds a file's earlier text, beside the file in Neovim's own diff mode.
--- It follows whatever file its neighbour shows.
local changes = require("review-summary.live.changes")
local diff_mode = require("review-summary.diff.mode")
local keymaps = require("review-summary.ui.keymaps")
local lent_keys = require("review-summary.ui.lent_keys")
local scratch = require("review-summary.ui.scratch")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local windows = require("review-summary.ui.windows")

local M = {}

---@class review-summary.Layout
---@field file_window integer
---@field file_buffer? integer what that window showed when the pane was last set
---@field pane? integer the window with the earlier text
---@field pane_buffer? integer
---@field since "base"|"round"
---@field filled_for? string `since` and the file's name; nil if the earlier text may have changed
---@field fingerprint? string the same, with a digest of the text that the pane holds

--- By tab page.
---@type table<integer, review-summary.Layout>
local layouts = {}
--- Counts the times that the earlier text may have changed, so that a stale answer can be told.
local generation = 0

--- Whether the user has left both windows in place.
---@param layout review-summary.Layout
---@return boolean
local function is_whole(layout)
  return vim.api.nvim_win_is_valid(layout.file_window)
    and (not layout.pane or windows.shows(layout.pane, layout.pane_buffer))
end

--- This tab's diff, if it has one.
---@return review-summary.Layout?
function M.layout()
  local layout = layouts[vim.api.nvim_get_current_tabpage()]
  return layout and is_whole(layout) and layout or nil
end

---@return review-summary.Key[]
local function step_keys()
  return {
    { { "]f" }, "Next changed file", keymaps.action("diff", "next") },
    { { "[f" }, "Previous changed file", keymaps.action("diff", "prev") },
  }
end

--- Gives the file the keys that step, while the cursor is in its half of the diff.
local function lend_keys()
  local layout = M.layout()
  if layout and layout.file_window == vim.api.nvim_get_current_win() then
    lent_keys.lend("diff", step_keys)
  else
    lent_keys.take_back("diff")
  end
end

--- Closes the pane. If the tab has no other window for files, the file takes the pane's place.
---@param layout review-summary.Layout
local function remove_pane(layout)
  local pane = assert(layout.pane, "the diff has no pane")
  local has_file_window = vim.api.nvim_win_is_valid(layout.file_window)
    or vim.iter(windows.neighbours(pane)):any(function(window)
      return vim.bo[vim.api.nvim_win_get_buf(window)].buftype == ""
    end)
  if has_file_window then
    windows.close(pane, layout.file_window)
    return
  end
  local file = layout.file_buffer
  windows.hand_over(pane, file and vim.fn.buflisted(file) == 1 and file or nil)
end

---@param tab integer
local function close(tab)
  local layout = layouts[tab]
  layouts[tab] = nil
  lend_keys()
  if not (layout and layout.pane) then
    return
  end
  if vim.api.nvim_tabpage_is_valid(tab) then
    diff_mode.stop(vim.api.nvim_tabpage_get_win(tab))
  end
  if windows.shows(layout.pane, layout.pane_buffer) then
    remove_pane(layout)
  elseif vim.api.nvim_win_is_valid(layout.pane) then
    vim.wo[layout.pane].winfixbuf = false
  end
  for _, copy in ipairs(vim.fn.win_findbuf(layout.pane_buffer)) do
    windows.close(copy)
  end
  vim.iter(vim.fn.win_findbuf(layout.file_buffer)):each(diff_mode.drop_leftover)
end

--- Closes this tab's diff, if it has one.
function M.close()
  close(vim.api.nvim_get_current_tabpage())
end

--- The earlier lines, decoded as Neovim decoded the file.
---@param earlier review-summary.EarlierText
---@param encoding string the file's 'fileencoding'
---@return string[]
local function decoded_lines(earlier, encoding)
  if earlier.is_utf8 then
    return earlier.lines
  end
  local is_unicode = encoding == "" or encoding:find("^u[tc][fs]")
  return vim.tbl_map(function(line)
    return vim.iconv(line, is_unicode and "latin1" or encoding, "utf-8") or line
  end, earlier.lines)
end

--- Empties a buffer whose file is gone, unless it has unsaved edits. Undo brings its text back.
---@param source review-summary.Source
local function show_as_deleted(source)
  local buffer = source.buffer --[[@as integer]]
  local has_text = vim.api.nvim_buf_get_offset(buffer, vim.api.nvim_buf_line_count(buffer)) > 1
  if has_text and not vim.bo[buffer].modified and not vim.uv.fs_stat(source.name) then
    vim.api.nvim_buf_call(buffer, task.bind(vim.cmd --[[@as function]], "silent! edit!"))
  end
end

--- Puts new text in the pane, opening it if need be, and leaves diff mode.
---@param layout review-summary.Layout
---@param path string
---@param lines string[]
---@return integer buffer
local function set_text(layout, path, lines)
  local buffer = scratch.new(function()
    return lines
  end, ("%%d/%s/%s"):format(layout.since, path))
  -- Unlike `nofile`, this is in a session whatever 'sessionoptions' says, so the diff comes back.
  vim.bo[buffer].buftype = "nowrite"
  keymaps.map(buffer, {
    { { "F" }, "Toggle the review summary", keymaps.action("toggle") },
    { { "q" }, "Close the diff", M.close },
    unpack(step_keys()),
  })
  -- `dp` edits the file and not this buffer, so `ignore_editing` must not take the key.
  vim.keymap.set("n", "dp", "dp", { buffer = buffer })
  keymaps.ignore_editing(buffer)

  diff_mode.stop(layout.file_window)
  local replaced = layout.pane_buffer --[[@as integer]]
  layout.pane_buffer, layout.file_buffer = buffer, vim.api.nvim_win_get_buf(layout.file_window)
  if layout.pane then
    windows.hand_over(layout.pane, buffer)
    for _, copy in ipairs(vim.fn.win_findbuf(replaced)) do
      windows.close(copy)
    end
  else
    layout.pane = windows.open(buffer, false, { split = "left", win = layout.file_window })
  end
  vim.wo[layout.pane][0].winfixbuf = true
  return buffer
end

--- Shows a file's earlier text, unless the pane holds just that already.
---@param layout review-summary.Layout
---@param source review-summary.Source what the file's window shows
---@param earlier review-summary.EarlierText
local function fill(layout, source, earlier)
  local since = layout.since
  if earlier.is_deleted then
    show_as_deleted(source)
  end
  local note = earlier.missing or earlier.note or (earlier.is_deleted and "deleted" or nil)
  local fingerprint = since .. source.name .. earlier.digest .. (note or "")
  if layout.fingerprint == fingerprint then
    return
  end
  local file = vim.bo[source.buffer]
  local buffer = set_text(layout, earlier.location.path, decoded_lines(earlier, file.fileencoding))
  layout.fingerprint = fingerprint
  vim.bo[buffer].filetype = file.filetype
  -- Only the base's lines can be annotated: an earlier round's have no place in the export.
  sources.stand_in(buffer, function()
    return { name = source.name, side = since == "base" and "old" or nil }
  end)
  if note then
    diff_mode.show_note(layout.pane, note)
  end
  -- Beside an empty pane, every line would pass for new.
  if not earlier.missing then
    diff_mode.start(layout.pane, layout.file_window)
  end
end

--- Empties the pane if its neighbour has turned to another buffer. Until the sidecar answers, the
--- last file's text would otherwise pass for this one's. This may run in the middle of a command
--- such as `:bdelete`, so it makes and wipes no buffer.
---@param layout review-summary.Layout
---@return boolean is_outdated
local function empty_if_outdated(layout)
  if not layout.pane or windows.shows(layout.file_window, layout.file_buffer) then
    return false
  end
  layout.filled_for, layout.fingerprint = nil, nil
  diff_mode.stop(layout.file_window)
  scratch.set_lines(layout.pane_buffer, {})
  return true
end

--- Fills the pane for the file that its neighbour shows, unless it holds that already.
function M.follow()
  local layout = M.layout()
  if not layout then
    return
  end
  if empty_if_outdated(layout) then
    set_text(layout, "", {})
  end
  local source, since = sources.of_text(vim.api.nvim_win_get_buf(layout.file_window)), layout.since
  if not (source and source.name) or layout.filled_for == since .. source.name then
    return
  end
  local generation_before = generation
  local earlier = sidecar.call("compare", source, { since = since })
  if generation ~= generation_before then
    return M.follow()
  end
  local is_still_wanted = M.layout() == layout
    and layout.since == since
    and windows.shows(layout.file_window, source.buffer)
  if is_still_wanted then
    fill(layout, source, earlier)
    layout.filled_for = since .. source.name
  end
end

--- Gives a window's tab a diff, or changes what it compares with. `follow` then fills the pane.
---@param window integer
---@param since "base"|"round"
function M.set_up(window, since)
  local tab = vim.api.nvim_win_get_tabpage(window)
  if layouts[tab] and not is_whole(layouts[tab]) then
    close(tab)
  end
  layouts[tab] = layouts[tab] or { file_window = window }
  layouts[tab].since, layouts[tab].filled_for = since, nil
  lend_keys()
end

--- Starts a diff in the current window, or changes what this tab's compares with.
---@param since "base"|"round"
---@param earlier? review-summary.EarlierText the current file's, if it is at hand
function M.open(since, earlier)
  M.set_up(vim.api.nvim_get_current_win(), since)
  local layout, source = M.layout(), sources.of_text(vim.api.nvim_get_current_buf())
  if earlier and layout and source and windows.shows(layout.file_window, source.buffer) then
    fill(layout, source, earlier)
    -- `earlier` was fetched before the file had a buffer, so it is asked for again to check it.
    task.background(M.follow)
  else
    M.follow()
  end
end

--- Goes to the base's side of the current file. The task ends if the user leaves meanwhile.
function M.enter_base()
  M.open("base")
  local layout = task.need(M.layout())
  windows.enter(task.need(layout.pane))
end

local follow = task.coalesced(M.follow)

--- Whether a window has the empty buffer that `:enew` gives, or deleting the last file.
---@param window integer
---@return boolean
local function is_blank(window)
  local source = sources.of_text(vim.api.nvim_win_get_buf(window))
  return source ~= nil and source.name == nil
end

local function close_broken_and_follow()
  for tab, layout in pairs(layouts) do
    if not is_whole(layout) or is_blank(layout.file_window) then
      close(tab)
    end
  end
  follow()
end

changes.listen(function(change)
  -- Typing cannot change the earlier text, but anything else may be a rebase or a submit.
  if not change.buffer then
    generation = generation + 1
    for _, layout in pairs(layouts) do
      layout.filled_for = nil
    end
  end
  windows.soon(close_broken_and_follow)
end)

local group = vim.api.nvim_create_augroup("review-summary.diff", {})
lent_keys.on_move(group, lend_keys)
vim.api.nvim_create_autocmd({ "BufWinEnter", "TabEnter", "WinClosed" }, {
  group = group,
  callback = function(event)
    local layout = M.layout()
    if layout and layout.pane and tonumber(event.match) == layout.file_window then
      -- At once, since a script such as a session may go on to `:edit` in the window that is left.
      vim.wo[layout.pane].winfixbuf = false
    elseif layout and event.event == "BufWinEnter" then
      empty_if_outdated(layout)
    end
    windows.soon(close_broken_and_follow)
  end,
})

return M
