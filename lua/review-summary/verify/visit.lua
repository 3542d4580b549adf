--- What the reading tab displays of one stop: the pages of its files, or else a sheet.
---
--- On those pages the stop's own lines count as unread, so they have the full tint, and paging goes
--- through them as it does in reading.
local at_cursor = require("review-summary.comment.at_cursor")
local briefing = require("review-summary.read.briefing")
local edits = require("review-summary.read.edits")
local pages = require("review-summary.read.page")
local paging = require("review-summary.read.paging")
local sheets = require("review-summary.read.sheets")
local show = require("review-summary.read.show")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local state = require("review-summary.read.state")
local task = require("review-summary.task")
local views = require("review-summary.verify.views")
local workspaces = require("review-summary.live.workspaces")

---@class review-summary.Visit
---@field tab review-summary.ReadTab
---@field stop review-summary.Stop
---@field shown review-summary.ShownStop as the files were when it was fetched
---@field pages review-summary.Page[] one for each of `shown.files`
---@field edit? review-summary.TabEdit
---@field sheet? review-summary.Sheet once it is displayed, if it has no pages
---@field is_opened table<string, true> by path, the pages that have been displayed
---@field position? string such as `2 of 3`, once it is drawn
---@field has_changed_on_screen? boolean whether it took the place of what the reviewer was looking at
local Visit = {}
Visit.__index = Visit

--- The brief's edit that a stop is for. With whitespace hidden, the brief may not have it.
---@param tab review-summary.ReadTab
---@param listed review-summary.ListedStop
---@return review-summary.TabEdit?
local function edit_of(tab, listed)
  if listed.kind ~= "edit" and listed.kind ~= "changed_move" then
    return nil
  end
  briefing.fetch(tab)
  return vim.iter(edits.all(tab)):find(function(edit)
    return edit.title == listed.title
  end)
end

---@param tab review-summary.ReadTab
---@param listed review-summary.ListedStop
---@return review-summary.ShownStop
local function fetch_files(tab, listed)
  for _, path in ipairs(listed.paths) do
    local buffer = sources.of_path(tab.root, path).buffer
    if buffer then
      workspaces.reload(buffer)
    end
  end
  local comment = listed.comment
  if comment then
    local source = at_cursor.source_of(comment, tab.list.location, { name = tab.root })
    return (sidecar.call("show_answer", source, { id = comment.id, kind = comment.kind }))
  end
  local params = { paths = listed.paths, digests = listed.digests }
  return (sidecar.call("show_changes", show.source(tab, listed.paths[1]), params))
end

--- Folds the mechanical lines that the stop is not about. At a file's remaining changes, those of an
--- edit that has been read are folded too, since the edit's own stop came first.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@param listed review-summary.ListedStop
local function fold_edits(tab, page, listed)
  local hunks, unread = edits.hunks_of(tab, page.file), edits.unread(tab, tab.list.files)
  page.file.hunks = hunks and vim.deepcopy(hunks) or page.file.hunks
  for _, hunk in ipairs(page.file.hunks) do
    local is_settled = listed.kind == "changes" and not unread[hunk.edit]
    if pages.is_unread(page, hunk) and not is_settled then
      hunk.edit = nil
    end
  end
end

---@param page review-summary.Page
---@param facts review-summary.AlertFact[]
local function add_alerts(page, facts)
  for _, fact in ipairs(facts) do
    if fact.path == page.file.path then
      table.insert(page.alerts, fact)
      for line = fact.line, fact.end_line do
        page[fact.side].unread[line] = pages.hunk_with(page, fact.side, line) and true
      end
    end
  end
end

--- The line at which a page is entered, which is where its card goes.
---@param page review-summary.Page
---@param comment? review-summary.Comment
---@return integer
local function first_line(page, comment)
  local lines = {}
  local function add(side, line)
    lines[#lines + 1] = line and (side == page.side and line or pages.partner(page, side, line))
  end
  local hunk = paging.first_hunk_left(page)
  if hunk and page.side == "new" and pages.first_unread(page, hunk, "old") then
    add("new", hunk.line)
  elseif hunk then
    add(page.side, pages.first_unread(page, hunk, page.side))
  end
  if comment and comment.path == page.file.path then
    local placed = vim.iter(page.file.comments):find(function(other)
      return other.id == comment.id
    end) or comment
    add(placed.side == "old" and "old" or page.side, placed.line)
  end
  for _, fact in ipairs(hunk and {} or page.alerts) do
    add(fact.side, fact.line)
  end
  -- A file's notes are at its very top.
  return (page.file.has_unread_note or #lines == 0) and 1 or math.min(unpack(lines))
end

--- Asks for a stop as the files are now.
---@param tab review-summary.ReadTab
---@param stop review-summary.Stop
---@return review-summary.Visit
---@return boolean is_whole false if some of the stop has gone, or cannot be shown
function Visit.fetch(tab, stop)
  local listed = stop.listed
  if not (tab.brief or tab.lacks_changeset) then
    -- Without it, the first stop would have every mechanical line of its file unfolded.
    task.try(briefing.fetch, tab)
  end
  local edit, shown = edit_of(tab, listed), { files = {}, digests = listed.digests }
  local is_whole = true
  if not edit then
    local ok, answer = task.try(fetch_files, tab, listed)
    shown = ok and answer
      or { files = {}, digests = {}, comment = listed.comment, note = task.need(answer.message) }
    is_whole = ok and #shown.digests >= #listed.digests
  end
  local fields = { tab = tab, stop = stop, shown = shown, pages = {}, edit = edit, is_opened = {} }
  local self = setmetatable(fields, Visit)
  for index, file in ipairs(shown.files) do
    local page = pages.new(file.view)
    add_alerts(page, listed.facts)
    fold_edits(tab, page, listed)
    page.card = { line = first_line(page, shown.comment), comment = shown.comment, leads = {} }
    self.pages[index] = page
  end
  self:write_cards()
  return self, is_whole
end

function Visit:write_cards()
  for index, page in ipairs(self.pages) do
    page.card.leads = views.leads(self, self.shown.files[index])
  end
end

--- Whether it shows the same changes as an earlier visit of the same stop.
---@param earlier review-summary.Visit
---@return boolean
function Visit:is_like(earlier)
  return self.stop == earlier.stop and vim.deep_equal(self.shown.digests, earlier.shown.digests)
end

---@param path? string
---@return review-summary.Page?
function Visit:page_of(path)
  return vim.iter(self.pages):find(function(page)
    return page.file.path == path
  end)
end

---@private
---@return fun(width: integer): review-summary.Row[]
function Visit:rows_without_code()
  return function(width)
    return views.stop_without_code(self, width)
  end
end

--- Takes over how far the reviewer had come in an earlier visit that is like this one.
---@param earlier review-summary.Visit
function Visit:go_on_from(earlier)
  self.is_opened, self.sheet, self.has_changed_on_screen =
    earlier.is_opened, earlier.sheet, earlier.has_changed_on_screen
  self:write_cards()
  if self.sheet and not self.edit then
    self.sheet.get_rows = self:rows_without_code()
  end
  for _, page in ipairs(self.pages) do
    local before = earlier:page_of(page.file.path)
    if before and before.file.digest == page.file.digest then
      page.old, page.new = before.old, before.new
      page.colours, page.revealed = before.colours, before.revealed
      page.shows_mechanical = before.shows_mechanical
    end
  end
end

---@param page? review-summary.Page its first by default
function Visit:display(page)
  local tab = self.tab
  page = page or self.pages[1]
  if page then
    page.card.is_ahead = not (self.is_opened[page.file.path] and paging.has_unseen_lines(page))
    self.is_opened[page.file.path] = true
    local buffer = sources.of_path(tab.root, page.file.path).buffer
    if buffer then
      workspaces.reload(buffer)
    end
    show.page(tab, page)
    return
  elseif self.edit then
    sheets.stop(tab, self.edit)
  else
    sheets.of_verify(tab, self:rows_without_code())
  end
  self.sheet = tab.sheet
end

--- False while the reviewer has gone elsewhere in the tab, as to a definition.
---@return boolean
function Visit:is_on_display()
  local sheet = state.sheet(self.tab)
  if sheet then
    return sheet == self.sheet
  end
  return self:page_of(show.path(self.tab)) ~= nil
end

--- The first page with something that has not been on screen.
---@return review-summary.Page?
function Visit:page_left()
  return vim.iter(self.pages):find(function(page)
    return not self.is_opened[page.file.path] or paging.has_unseen_lines(page)
  end)
end

--- Shows more of the stop, unless all of it has been on screen.
---@return boolean was_more
function Visit:show_more()
  local page = state.page(self.tab)
  if page and paging.show_unseen(self.tab, page) then
    return true
  end
  local left = self:page_left()
  if left then
    self:display(left)
  end
  return left ~= nil
end

--- The stop's change that is nearest to the cursor.
---@return review-summary.StopChange?
function Visit:change_at_cursor()
  local page = state.page(self.tab)
  local file = vim.iter(self.shown.files):find(function(other)
    return page ~= nil and other.view.path == page.file.path
  end)
  local window, side = state.focus(self.tab)
  local nearest, least = nil, math.huge
  for _, change in ipairs(file and file.changes or {}) do
    local distance = change.hunk and pages.distance(change.hunk, side, vim.fn.line(".", window))
    if not nearest or (distance and distance < least) then
      nearest, least = change, distance or math.huge
    end
  end
  return nearest
end

return Visit
