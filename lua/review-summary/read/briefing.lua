--- Keeping the tab's brief up to date. Its alerts and its mechanical edits need every file parsed,
--- so they are fetched in the background, and drawn when they come.
local chapters = require("review-summary.read.chapters")
local draw = require("review-summary.read.draw")
local edits = require("review-summary.read.edits")
local pages = require("review-summary.read.page")
local panel = require("review-summary.read.panel")
local sidecar = require("review-summary.sidecar")
local state = require("review-summary.read.state")
local task = require("review-summary.task")

local M = {}

--- How long the files must have been left alone before they are parsed again.
local PAUSE_MS = 300

--- What a brief was made for. Another comparison or another text needs another brief.
---@class review-summary.Briefed
---@field comparison review-summary.Comparison
---@field hides_whitespace boolean
---@field runs_version? string
---@field digests table<string, string> by path

---@param tab review-summary.ReadTab
---@return review-summary.Briefed
local function on_display(tab)
  local digests = {}
  for _, file in ipairs(tab.list.files) do
    digests[file.path] = file.digest
  end
  return {
    comparison = tab.comparison,
    hides_whitespace = tab.hides_whitespace,
    runs_version = tab.list.runs_version,
    digests = digests,
  }
end

---@param alerts review-summary.Alert[]
---@return table<string, review-summary.AlertFact[]> by path
local function facts_by_path(alerts)
  local by_path = {}
  for _, alert in ipairs(alerts) do
    for _, fact in ipairs(#alert.each > 0 and alert.each or { alert }) do
      by_path[fact.path] = by_path[fact.path] or {}
      table.insert(by_path[fact.path], fact)
    end
  end
  return by_path
end

--- Gives a page its chapter's text and, if the brief is of the page's texts, its alerts and its
--- mechanical hunks.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
function M.add_to_page(tab, page)
  local file = page.file
  local is_briefed = tab.briefed and tab.briefed.digests[file.path] == file.digest
  page.alerts = is_briefed and tab.alerts[file.path] or {}
  file.hunks = edits.hunks_of(tab, file) or page.whole_hunks
  page.chapter = chapters.heading(tab, file.path)
end

--- Drops the brief, for one of another comparison or of other hunks.
---@param tab review-summary.ReadTab
function M.forget(tab)
  tab.why, tab.brief, tab.briefed, tab.brief_asked_for = nil, nil, nil, nil
  tab.alerts = {}
end

--- Asks for the brief and waits for it. Nothing is drawn.
---@param tab review-summary.ReadTab
function M.fetch(tab)
  while tab.writes > 0 do
    task.sleep(5)
  end
  local wanted, version = on_display(tab), tab.version
  local ok, brief = task.try(sidecar.call, "brief", { name = tab.root }, state.params(tab))
  if not ok and tab.version ~= version then
    -- A mark was stored meanwhile, and may have changed what the request was reading.
    M.fetch(tab)
  elseif not ok then
    error(brief)
  elseif
    wanted.comparison == tab.comparison and wanted.hides_whitespace == tab.hides_whitespace
  then
    tab.why, tab.brief, tab.briefed = brief, brief, wanted
    tab.alerts = facts_by_path(brief.alerts)
  end
end

--- Briefs the page on display. If the reader has gone to lines that now turn out to be mechanical,
--- they stay unfolded.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
local function add_to_shown_page(tab, page)
  local was_whole = page.file.hunks == page.whole_hunks
  M.add_to_page(tab, page)
  local index, distance = pages.nearest_hunk(page, page.side, vim.fn.line(".", tab.code))
  if was_whole and distance == 0 and page.file.hunks[index].edit then
    page.shows_mechanical = true
  end
end

---@param tab review-summary.ReadTab
local function redraw(tab)
  local page = state.page(tab)
  local before = page and { page.alerts, page.file.hunks, page.chapter }
  -- A stop's page has the stop's own alerts, and none of its evidence may be folded.
  if page and not page.card then
    add_to_shown_page(tab, page)
  end
  local is_same = page and vim.deep_equal(before, { page.alerts, page.file.hunks, page.chapter })
  if state.here() == tab and not is_same then
    draw.all(tab)
  end
  panel.paint()
end

M.refresh_soon = task.coalesced(function()
  local tab = state.get()
  if not tab then
    return
  end
  task.sleep(tab.brief and PAUSE_MS or 1)
  if state.sheet(tab) and not tab.why then
    -- This part needs no parsing, so it need not wait for the rest.
    local comparison = tab.comparison
    local why = sidecar.call("why", { name = tab.root }, state.params(tab))
    tab.why = tab.comparison == comparison and why or tab.why
    redraw(tab)
  end
  M.fetch(tab)
  redraw(tab)
  if tab.when_briefed then
    tab.when_briefed()
  end
end)

--- Asks for the brief again if the tab's new list of files has outdated it.
---@param tab review-summary.ReadTab
---@param earlier review-summary.ListedFile[] the list before
function M.follow(tab, earlier)
  local unread_before = {}
  for _, file in ipairs(earlier) do
    unread_before[file.path] = file.unread
  end
  local has_lost_marks = vim.iter(tab.list.files):any(function(file)
    return file.unread > (unread_before[file.path] or math.huge)
  end)
  local now = on_display(tab)
  if has_lost_marks or not vim.deep_equal(now, tab.brief_asked_for) then
    tab.brief_asked_for = now
    M.refresh_soon()
  end
end

return M
