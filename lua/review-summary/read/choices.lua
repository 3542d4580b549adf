--- What the reader can change about the tab: the comparison, the layout, the order and the filter.
local briefing = require("review-summary.read.briefing")
local choose = require("review-summary.ui.choose")
local cursor = require("review-summary.read.cursor")
local draw = require("review-summary.read.draw")
local history = require("review-summary.read.history")
local layout = require("review-summary.read.layout")
local notify = require("review-summary.ui.notify")
local pages = require("review-summary.read.page")
local panel = require("review-summary.read.panel")
local scroll = require("review-summary.read.scroll")
local sheets = require("review-summary.read.sheets")
local show = require("review-summary.read.show")
local sidecar = require("review-summary.sidecar")
local state = require("review-summary.read.state")
local task = require("review-summary.task")
local windows = require("review-summary.ui.windows")

local M = {}

local ORDERS = { reading = "by the agent's guide", unguided = "for reading", path = "by path" }

--- Reads `base`, `read`, `round`, `turn`, `REV` or `REV..REV`. As in git, a missing end is `HEAD`.
---@param words string
---@return review-summary.Comparison
function M.parse(words)
  local is_given = type(words) == "string" and words ~= ""
  task.need(is_given, "expected base, read, round, turn, REV or REV..REV")
  task.need(not words:find("...", 1, true), "use two dots; base..BRANCH is a branch's own work")
  local since, to = words:match("^(.-)%.%.(.*)$")
  if not since then
    return { since = words }
  end
  return { since = since ~= "" and since or "HEAD", to = to ~= "" and to or "HEAD" }
end

--- Asks for a comparison's files, and for the one to start at. The task fails if there is none.
---@param tab review-summary.ReadTab
---@param comparison review-summary.Comparison
---@param source review-summary.Source the reading starts at this file, if it has anything unread
---@return review-summary.FileList
function M.fetch(tab, comparison, source)
  local wanted = setmetatable({ comparison = comparison }, { __index = tab })
  return (sidecar.call("read", source, state.params(wanted, { is_starting = true })))
end

--- Like `fetch`, with the files in the order of their paths, which needs no parsing.
---@param tab review-summary.ReadTab
---@param comparison review-summary.Comparison
---@param source review-summary.Source
---@return review-summary.FileList
---@return boolean awaits_order whether the tab's order may be another
function M.fetch_by_path(tab, comparison, source)
  local answer = M.fetch(setmetatable({ order = "path" }, { __index = tab }), comparison, source)
  if tab.order ~= "path" and #answer.files == 1 then
    -- This needs no parsing either, and it keeps the file ahead of any that come later.
    return M.fetch(tab, comparison, source), false
  end
  return answer, tab.order ~= "path"
end

--- Shows the file to start at, of a list that the tab has just taken. Unless the reader came from
--- that file, it depends on the order, and the tab says so meanwhile.
---@param tab review-summary.ReadTab
---@param source review-summary.Source
function M.show_start(tab, source)
  local answer = tab.list --[[@as review-summary.ReadFile]]
  if not tab.awaits_order or source.name == tab.root .. "/" .. answer.path then
    show.page(tab, pages.new(answer))
    return
  end
  sheets.ordering(tab)
  local sheet, version = tab.sheet, tab.version
  local list = M.fetch(tab, tab.comparison, source)
  task.need(state.here() == tab and tab.version == version)
  show.take_list(tab, list)
  if state.sheet(tab) ~= sheet then
    -- The reader has gone on by a key, perhaps to the brief, whose outline waited for the order.
    draw.all(tab)
    task.fail()
  end
  M.need_files(list, tab.comparison)
  show.page(tab, pages.new(list --[[@as review-summary.ReadFile]]))
end

--- Fails the task if a comparison has no files.
---@param answer review-summary.FileList
---@param comparison review-summary.Comparison
function M.need_files(answer, comparison)
  if #answer.files > 0 then
    return
  elseif answer.label == "since last read" then
    task.fail("nothing is unread")
  elseif comparison.since == "base" and not comparison.to then
    -- The work may be committed on the default branch, where it is the base itself.
    local hint = "to review commits, :ReviewSummary start REV"
    task.fail(("no file has changed %s; %s"):format(answer.label, hint))
  elseif vim.startswith(answer.label, "since") then
    task.fail("no file has changed " .. answer.label)
  else
    task.fail("no file differs in " .. answer.label)
  end
end

--- Gives the tab another comparison, whose files are at hand. That ends verifying.
---@param tab review-summary.ReadTab
---@param comparison review-summary.Comparison
---@param list review-summary.FileList
---@param awaits_order? boolean
function M.take(tab, comparison, list, awaits_order)
  tab.comparison, tab.pages, tab.version = comparison, {}, tab.version + 1
  tab.verifying = nil
  briefing.forget(tab)
  show.take_list(tab, list, awaits_order)
end

--- Changes the comparison. The file on display stays if the new one has it.
---@param tab review-summary.ReadTab
---@param comparison review-summary.Comparison
function M.compare(tab, comparison)
  local path = show.path(tab)
  local source = show.source(tab, path)
  local answer, awaits_order = M.fetch_by_path(tab, comparison, source)
  M.need_files(answer, comparison)
  task.need(state.here() == tab)
  M.take(tab, comparison, answer, awaits_order)
  local file = answer --[[@as review-summary.ReadFile]]
  if not state.index_of(answer.files, path) then
    M.show_start(tab, source)
  elseif file.path == path then
    show.page(tab, pages.new(file))
  else
    show.file(tab, path --[[@as string]])
  end
  if tab.awaits_order then
    show.refresh_soon()
  end
end

--- Asks for a line of text. The task ends if the user cancels.
---@param prompt string
---@param default? string
---@return string
function M.input(prompt, default)
  local typed = task.await(function(done)
    vim.ui.input({ prompt = prompt, default = default }, vim.schedule_wrap(done))
  end)
  vim.api.nvim_echo({}, false, {})
  return vim.trim(task.need(typed))
end

---@param tab review-summary.ReadTab
function M.ask_comparison(tab)
  local choices = {
    { "u", "What is unread", since = "read" },
    { "b", "Everything since the base", since = "base" },
    { "r", "What changed since the last round", since = "round" },
    { "t", "What the agent's last turn changed", since = "turn" },
    { "c", "A commit, or two…" },
  }
  local current = #choices
  for index, choice in ipairs(choices) do
    if choice.since == tab.comparison.since and not tab.comparison.to then
      current = index
    end
  end
  local choice = choose({ title = "Read", choices = choices, default = current })
  M.compare(tab, M.parse(choice["since"] or M.input("REV or REV..REV: ")))
end

--- Goes from inline to side by side, or back. The cursor keeps its row on the screen.
---@param tab review-summary.ReadTab
function M.flip(tab)
  local line = vim.fn.line(".", tab.code)
  local rows = scroll.rows_above(tab.code, line)
  local page = state.page(tab)
  local hunk = page and page.file.hunks[pages.hunk_from(page, page.side, line)]
  tab.is_side_by_side = not tab.is_side_by_side
  draw.all(tab)
  scroll.place(tab.code, line, math.max(rows, 0))
  draw.screen(tab, "new")
  if hunk and hunk.line == line then
    -- Its deleted lines take other rows now, and their start may have gone off the top.
    cursor.to_hunk(tab, hunk, { from_unread = true })
  end
end

---@param tab review-summary.ReadTab
function M.toggle_whitespace(tab)
  tab.hides_whitespace = not tab.hides_whitespace
  briefing.forget(tab)
  tab.pages, tab.version = {}, tab.version + 1
  show.refresh_soon()
end

--- Goes from the guide's order, if there is a guide, to our own, and from that to the paths'.
---@param tab review-summary.ReadTab
function M.next_order(tab)
  local after = { reading = tab.list.guide and "unguided" or "path", unguided = "path" }
  tab.order = after[tab.order] or "reading"
  if tab.list.guide then
    notify.info("ordered " .. ORDERS[tab.order])
  end
  tab.version = tab.version + 1
  show.refresh_soon()
end

--- Goes to the panel, which opens if it is hidden. From there, it hides the panel.
---@param tab review-summary.ReadTab
function M.toggle_panel(tab)
  local is_leaving = vim.api.nvim_get_current_win() == tab.panel
  tab.wants_panel = not is_leaving
  if tab.wants_panel == layout.has_room_for_panel(tab) then
    -- That is the default, so the panel goes back to following the screen's width.
    tab.wants_panel = nil
  end
  draw.all(tab)
  if panel.is_open(tab) and not is_leaving then
    windows.enter(tab.panel)
  end
end

--- Opens the panel's file, turn or commits, or folds its folder. A panel that is in the way closes.
---@param tab review-summary.ReadTab
function M.open_row(tab)
  local comparison = history.chosen(tab)
  if comparison then
    M.compare(tab, comparison)
    windows.enter(tab.code)
    return
  end
  local node = panel.node(tab)
  if node.children then
    panel.toggle_fold(tab)
    return
  end
  tab.wants_panel = nil
  windows.enter(tab.code)
  show.file(tab, node.files[1].path)
end

---@param tab review-summary.ReadTab
function M.ask_filter(tab)
  tab.filter = M.input("Only paths with: ", tab.filter)
  task.need(state.here() == tab)
  panel.paint()
  draw.bars(tab)
end

return M
