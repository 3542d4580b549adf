--- Marking what was read, and going on to what is not.
---
--- A mark shows at once and is stored meanwhile, so reading never waits for the store.
local briefing = require("review-summary.read.briefing")
local cursor = require("review-summary.read.cursor")
local draw = require("review-summary.read.draw")
local edits = require("review-summary.read.edits")
local folds = require("review-summary.read.folds")
local key_names = require("review-summary.read.key_names")
local notify = require("review-summary.ui.notify")
local on_disk = require("review-summary.read.on_disk")
local pages = require("review-summary.read.page")
local paging = require("review-summary.read.paging")
local panel = require("review-summary.read.panel")
local sheets = require("review-summary.read.sheets")
local show = require("review-summary.read.show")
local sidecar = require("review-summary.sidecar")
local state = require("review-summary.read.state")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

local M = {}

--- Calls a method that changes the read text. Answers that are on their way meanwhile are dropped.
---@param tab review-summary.ReadTab
---@param method string
---@param params table
---@return any
local function write(tab, method, params)
  tab.writes, tab.version = tab.writes + 1, tab.version + 1
  local source = show.source(tab, show.path(tab))
  params.revision = tab.comparison.to
  local ok, answer = task.try(sidecar.write, method, source, params)
  tab.writes, tab.version = tab.writes - 1, tab.version + 1
  if not ok then
    error(answer)
  end
  return answer
end

--- Stores a mark in a task of its own, and draws the tab as it will be.
---@param tab review-summary.ReadTab
---@param what review-summary.SeenFile[]
local function mark(tab, what)
  local page = state.page(tab)
  local is_on_display = page and page.file.path == what[1].path
  local place = { path = what[1].path, line = is_on_display and vim.fn.line(".", tab.code) or 1 }
  place.edit = (state.sheet(tab) or {}).edit
  table.insert(tab.marks, place)
  for _, file in ipairs(what) do
    edits.note_marked(tab, file)
  end
  task.run(function()
    local ok, notes = task.try(write, tab, "read_on", state.params(tab, { seen = what }))
    if not ok then
      tab.marks = vim.tbl_filter(function(other)
        return other ~= place
      end, tab.marks)
      error(notes)
    elseif #notes > 0 then
      notify.info(table.concat(notes, "; "))
    end
  end)
  draw.bars(tab)
  draw.lines(tab)
  panel.paint()
end

--- Says that there is nothing to go on to, and what may be left all the same.
---@param tab review-summary.ReadTab
local function announce_the_end(tab)
  local function with_key(name, message)
    local key = key_names.all(name)[1]
    return key and ("%s (%s)"):format(message, key) or message
  end
  local unread_on_disk = on_disk.unread(tab)[1]
  local left = vim.tbl_filter(function(file)
    return not file.is_read
  end, tab.list.files)
  local done = state.shows_only_the_review(tab) and "everything is read"
    or "nothing is left to review"
  local message = with_key("submit", done .. "; next, :ReviewSummary submit")
  if vim.iter(left):any(state.has_unread) then
    message = "nothing is left to review in the files that match the filter"
  elseif unread_on_disk then
    local name = text.cut_left(unread_on_disk, 20)
    message = name .. " is unread on disk; save or reload its buffer"
  elseif #left > 0 then
    message = with_key("whitespace", "only hidden whitespace is unread")
  elseif tab.list.unread_elsewhere > 0 then
    local files = text.counted(tab.list.unread_elsewhere, "file")
    local elsewhere = ("nothing to review here; %s unread in another comparison"):format(files)
    message = with_key("compare", elsewhere)
  end
  notify.info(message)
end

--- The first edit with unread lines.
---@param tab review-summary.ReadTab
---@param must_have_changes? boolean only a move that changed on the way
---@return review-summary.TabEdit?
local function unread_edit(tab, must_have_changes)
  local unread = edits.unread(tab, state.files(tab))
  return vim.iter(edits.all(tab)):find(function(edit)
    local is_wanted = unread[edit.id] ~= nil and (#edit.changes > 0 or not must_have_changes)
    return is_wanted and select(2, edits.markable(tab, unread[edit.id]))
  end)
end

--- Goes to the next file after `path` that needs reading. The stops of mechanical edits come after
--- all the files. A move that changed on the way comes first, since no file shows its old and new
--- lines together.
---@param tab review-summary.ReadTab
---@param path? string
local function go_on(tab, path)
  local buffer = vim.api.nvim_win_get_buf(tab.code)
  show.await_order(tab)
  -- Another key may have gone on meanwhile.
  task.need(vim.api.nvim_win_get_buf(tab.code) == buffer)
  local file = edits.next_file_to_read(tab, path)
  local edit = unread_edit(tab, true) or not file and unread_edit(tab)
  if edit then
    sheets.stop(tab, edit)
  elseif file then
    show.file(tab, file.path)
  else
    announce_the_end(tab)
  end
end

--- Marks what has been seen of the hunks on screen. With no line left, the file's note goes too.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@return boolean is_marked
local function mark_screen(tab, page)
  local lines, file = paging.take_seen_lines(page, paging.hunks_on_screen(tab, page)), page.file
  local count = #lines.old + #lines.new
  local is_done = not (next(page.old.unread) or next(page.new.unread))
  -- The only note that a file with an edit can have is its rename, which any mark takes along.
  local takes_note = is_done or edits.hunks_of(tab, file) ~= nil
  if count == 0 and not (takes_note and file.has_unread_note) then
    return false
  end
  file.has_unread_note = file.has_unread_note and not takes_note
  local listed = tab.list.files[state.index_of(tab.list.files, file.path)]
  if listed then
    listed.unread, listed.has_unread_note = math.max(listed.unread - count, 0), file.has_unread_note
    listed.is_read = is_done and listed.whitespace == 0
  end
  mark(tab, { { path = file.path, digest = file.digest, lines = lines } })
  return true
end

--- Marks every unread line that an edit explains.
---@param tab review-summary.ReadTab
---@param edit review-summary.TabEdit
function M.mark_edit(tab, edit)
  local what = edits.is_current(tab, edit) and edits.unread(tab, state.files(tab))[edit.id] or {}
  what = edits.markable(tab, what)
  for _, file in ipairs(what) do
    local listed = tab.list.files[state.index_of(tab.list.files, file.path)]
    listed.unread = math.max(listed.unread - #file.lines.old - #file.lines.new, 0)
    listed.is_read = listed.unread + listed.whitespace == 0
    tab.pages[file.path] = nil
  end
  if #what > 0 then
    mark(tab, what)
    draw.all(tab)
  end
end

--- Follows the row at the cursor. On any other row it marks the sheet's edit, and reads on.
---@param tab review-summary.ReadTab
---@param sheet review-summary.Sheet
local function read_on_from_sheet(tab, sheet)
  -- Keys that were typed ahead must not mark what was never drawn.
  vim.cmd.redraw()
  if sheets.follow_row(tab, sheet) then
    return
  elseif sheet.edit then
    M.mark_edit(tab, sheet.edit)
  end
  go_on(tab)
end

--- Marks all that is on screen, and goes to what is unread after that.
---@param tab review-summary.ReadTab
function M.read_on(tab)
  task.need(not tab.heading_to)
  local page, sheet = state.page(tab), state.sheet(tab)
  if sheet then
    read_on_from_sheet(tab, sheet)
    return
  elseif not page then
    go_on(tab, show.path(tab))
    return
  elseif pages.is_edited(page) then
    -- The text has only just changed, so what is drawn is not yet its diff.
    show.refresh(tab, true)
    return
  end
  paging.note_screen(tab)

  local window, side = state.focus(tab)
  local line, hunks = vim.fn.line(".", window), page.file.hunks
  local function is_unread(hunk)
    return pages.needs_reading(page, hunk)
  end
  local index, distance = pages.nearest_hunk(page, side, line, is_unread)
  local hunk = distance <= folds.CONTEXT and hunks[index] or nil
  if paging.show_rest_of_line(tab, page) then
    return
  end
  local is_marked = mark_screen(tab, page)
  if hunk and paging.announce_too_long(tab, page, hunk) then
    return
  end

  -- The hunk at the cursor comes first, since some of it may not have been on screen.
  local first = hunk and index or pages.hunk_from(page, side, line) + 1
  for later = first, #hunks do
    if is_unread(hunks[later]) then
      paging.to_unread(tab, page, hunks[later], is_marked)
      return
    end
  end
  go_on(tab, page.file.path)
end

--- Takes the last mark back, and goes to where it was made.
---@param tab review-summary.ReadTab
function M.take_back(tab)
  local place = task.need(table.remove(tab.marks), "there is no mark to take back")
  write(tab, "take_back", state.params(tab))
  task.need(state.here() == tab)
  tab.pages = {}
  if place.edit then
    briefing.fetch(tab)
    show.refresh(tab)
    task.need(state.here() == tab)
    sheets.stop(tab, place.edit)
    return
  end
  show.file(tab, place.path, function(page)
    return page.file.hunks[pages.nearest_hunk(page, page.side, place.line) or 0]
  end)
  local page = task.need(state.page(tab))
  local index = pages.nearest_hunk(page, page.side, place.line)
  if index then
    cursor.to_hunk(tab, page.file.hunks[index], { from_unread = true })
  end
end

--- Marks all that the comparison has of some files, and goes on to the next unread file.
---@param tab review-summary.ReadTab
---@param files review-summary.ListedFile[] in the order of reading
function M.files(tab, files)
  task.need(#files > 0, "this file is not in the comparison")
  local what = {}
  for _, file in ipairs(files) do
    local page = tab.pages[file.path]
    if not file.is_read then
      local is_on_display = page and page == state.page(tab)
      local digest = is_on_display and page.file.digest or file.digest
      table.insert(what, { path = file.path, digest = digest })
      file.unread, file.has_unread_note, file.is_read = 0, false, true
    end
    if page then
      page.old.unread, page.new.unread, page.file.has_unread_note = {}, {}, false
    end
  end
  if #what > 0 then
    mark(tab, what)
  end
  go_on(tab, files[#files].path)
end

--- Like `files`, but if they are all reviewed already, it takes their marks off.
---@param tab review-summary.ReadTab
---@param files review-summary.ListedFile[]
function M.toggle_files(tab, files)
  local function is_read(file)
    return file.is_read
  end
  if #files == 0 or not vim.iter(files):all(is_read) then
    M.files(tab, files)
    return
  end
  local paths = vim.tbl_map(function(file)
    return file.path
  end, files)
  write(tab, "reviewed", { reviewed = false, paths = paths })
end

--- The file on display, as a list for `files`.
---@param tab review-summary.ReadTab
---@return review-summary.ListedFile[]
function M.current_file(tab)
  return { tab.list.files[state.index_of(tab.list.files, show.path(tab))] }
end

return M
