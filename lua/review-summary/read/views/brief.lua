--- The brief: how much needs reading, why the change was made, its alerts and its outline.
local canvas = require("review-summary.ui.canvas")
local chapters = require("review-summary.read.chapters")
local edits = require("review-summary.read.edits")
local file_tree = require("review-summary.read.views.file_tree")
local key_names = require("review-summary.read.key_names")
local parts = require("review-summary.read.views.sheet_parts")
local runs = require("review-summary.read.views.runs")
local state = require("review-summary.read.state")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

--- Few enough that the alerts begin on the first screen.
local MAX_QUOTED_ROWS = 3
local MAX_DEFINITIONS, MAX_EDITS = 6, 8

local SOURCES = {
  { "prompt", "Asked" },
  { "plan", "The approved plan" },
  { "pull-request", "The pull request" },
  { "commit", "Commits" },
}
local CHANGES =
  { added = "Added", removed = "Removed", signature = "Warning", changed = "Dim", moved = "Dim" }

---@param tab review-summary.ReadTab
---@return review-summary.Row
local function totals(tab)
  local row = { { " " .. text.counted(#tab.list.files, "file"), "Heading" } }
  local function add(words, group)
    vim.list_extend(row, { { " · ", "Dim" }, { words, group } })
  end
  local brief = tab.brief
  if not brief then
    add("looking for alerts…", "Dim")
  elseif #brief.alerts == 0 then
    add("no alerts")
    if #brief.unparsed > 0 then
      add(("%d not parsed"):format(#brief.unparsed), "Warning")
    end
  else
    add(text.counted(#brief.alerts, "alert"), "Warning")
  end
  if brief and runs.has_failure(brief) then
    add("a run failed", "Critical")
  end
  if brief and brief.lines.mechanical > 0 then
    add(text.counted(brief.lines.mechanical, "mechanical line"))
  end
  if tab.list.rounds_ended > 0 then
    vim.list_extend(row, key_names.hint("verify", "verifies"))
  end
  return vim.list_extend(row, key_names.hint("read_on", "starts reading"))
end

--- The margin keeps somebody's text from passing for a part of the brief.
---@param said string
---@param width integer
---@return review-summary.Row[]
local function quoted_rows(said, width)
  local rows = {}
  for _, line in ipairs(text.wrap(said, width - 5)) do
    rows[#rows + 1] = line ~= "" and { { "  │ ", "Dim" }, { line } } or nil
  end
  return rows
end

---@param rows review-summary.Row[]
---@param tab review-summary.ReadTab
---@param title string
---@param texts string[]
---@param width integer
local function add_quote(rows, tab, title, texts, width)
  local quoted = quoted_rows(table.concat(texts, "\n"), width)
  if #quoted > 0 then
    parts.add_heading(rows, title)
    local how = { tab = tab, key = title, limit = MAX_QUOTED_ROWS, indent = "  │ " }
    parts.add_cut_short(rows, quoted, how)
  end
end

---@param rows review-summary.Row[]
---@param tab review-summary.ReadTab
---@param width integer
local function add_why(rows, tab, width)
  for _, source in ipairs(SOURCES) do
    local texts = {}
    for _, asked in ipairs(tab.why.asked) do
      texts[#texts + 1] = asked.source == source[1] and asked.text or nil
    end
    if source[1] == "commit" and tab.list.rounds_ended > 0 and #texts > 1 then
      add_quote(rows, tab, "Commits, newest first", vim.fn.reverse(texts), width)
    else
      add_quote(rows, tab, source[2], texts, width)
    end
  end
  add_quote(rows, tab, "The agent's own account", { tab.why.account }, width)
end

--- An alert's text, with what happened in the warning's colour and the names that it quotes plain.
--- Test names are long, and would otherwise bury the few words that matter.
---@param lines string[]
---@return review-summary.Row[]
local function with_plain_names(lines)
  local rows, is_name = {}, false
  for index, line in ipairs(lines) do
    rows[index] = {}
    for words, tick in line:gmatch("([^`]*)(`?)") do
      vim.list_extend(rows[index], { { words, not is_name and "Warning" or nil }, { tick, "Dim" } })
      is_name = is_name ~= (tick == "`")
    end
  end
  return rows
end

---@param fact review-summary.AlertFact|review-summary.Alert
---@param start review-summary.Row
---@param width integer
---@return review-summary.Row[]
local function fact_rows(fact, start, width)
  local place, indent = ("%s:%d"):format(fact.path, fact.line), canvas.width(start)
  local rows = with_plain_names(text.wrap(fact.text, width - indent - 1))
  for index, row in ipairs(rows) do
    for _, chunk in ipairs(fact.unread and {} or row) do
      chunk[2] = "Dim"
    end
    rows[index] = vim.list_extend(index == 1 and start or { { (" "):rep(indent) } }, row)
  end
  if canvas.width(rows[#rows]) + text.width(place) + 3 > width then
    table.insert(rows, { { (" "):rep(indent) }, { text.cut_left(place, width - indent), "Dim" } })
  else
    vim.list_extend(rows[#rows], { { "  " .. text.clean(place), "Dim" } })
  end
  for index, row in ipairs(rows) do
    row.key, row.target = place .. fact.text .. index, { place = fact }
  end
  return rows
end

---@param rows review-summary.Row[]
---@param tab review-summary.ReadTab
---@param width integer
local function add_alerts(rows, tab, width)
  for index, alert in ipairs(tab.brief.alerts) do
    if index == 1 then
      parts.add_heading(rows, "Alerts")
    end
    local sign = alert.unread and { "  ! ", "Warning" } or { "  ✓ ", "Dim" }
    vim.list_extend(rows, fact_rows(alert, { sign }, width))
    local each = {}
    for _, fact in ipairs(alert.each) do
      vim.list_extend(each, fact_rows(fact, { { "      " } }, width))
    end
    parts.add_cut_short(rows, each, { tab = tab, key = alert.text, limit = 0, indent = "      " })
  end
end

---@param rows review-summary.Row[]
---@param tab review-summary.ReadTab
---@param width integer
local function add_edits(rows, tab, width)
  local unread, exact, changed = edits.unread(tab, state.files(tab)), {}, {}
  for _, edit in ipairs(edits.all(tab)) do
    local is_changed, group = #edit.changes > 0, not unread[edit.id] and "Dim" or nil
    local row = {
      { "  " .. text.pad(edit.kind, #"repeat "), "Dim" },
      { is_changed and "changed on the way: " or "", "Warning" },
      { text.clean(edits.short_title(edit)), group },
      key = edit.id,
      target = { edit = edit },
    }
    table.insert(is_changed and changed or exact, parts.with_remark(row, parts.extent(edit), width))
  end
  if #changed + #exact > 0 then
    parts.add_heading(rows, "Mechanical edits")
    vim.list_extend(rows, changed)
    parts.add_cut_short(rows, exact, { tab = tab, key = "edits", limit = MAX_EDITS, indent = "  " })
  end
end

---@param file review-summary.BriefFile
---@param width integer
---@return review-summary.Row[]
local function definition_rows(file, width)
  local rows = {}
  for index, definition in ipairs(file.definitions) do
    rows[index] = canvas.clip({
      { "      " .. text.pad(definition.change, #"signature "), CHANGES[definition.change] },
      { text.clean(definition.name) },
      { "  " .. text.clean(definition.note or ""), "Dim" },
      key = file.path .. "\n" .. index,
      target = { place = { path = file.path, side = definition.side, line = definition.line } },
    }, width - 1)
  end
  return rows
end

--- The heading of a file's group or chapter. A chapter with anything unread has its text too.
---@param rows review-summary.Row[]
---@param tab review-summary.ReadTab
---@param first review-summary.ListedFile
---@param width integer
local function add_group(rows, tab, first, width)
  local chapter = chapters.of(tab, first)
  if not chapter or chapter.is_left_out then
    parts.add_heading(rows, file_tree.title(tab, first))
    return
  end
  parts.add_heading(rows, text.cut("The agent's guide · " .. chapter.title, width - 2))
  local has_unread = vim.iter(tab.list.files):any(function(file)
    return file.chapter == first.chapter and state.has_unread(file)
  end)
  vim.list_extend(rows, has_unread and quoted_rows(chapter.text, width) or {})
end

---@param rows review-summary.Row[]
---@param tab review-summary.ReadTab
---@param width integer
local function add_outline(rows, tab, width)
  local outlines, unparsed, title = {}, {}, nil
  for _, file in ipairs(tab.brief.files) do
    outlines[file.path] = file
  end
  for _, file in ipairs(tab.brief.unparsed) do
    unparsed[file.path] = file.why
  end
  for _, file in ipairs(state.files(tab)) do
    if file_tree.title(tab, file) ~= title then
      title = file_tree.title(tab, file)
      add_group(rows, tab, file, width)
    end
    local kind, size = file_tree.KINDS[file.kind], text.counted(file.added + file.deleted, "line")
    local row = {
      { "  " .. kind[1], kind[2] },
      { text.cut_left(file.path, width - #size - 8), file.is_read and "Dim" or "Folder" },
      { unparsed[file.path] and "  " .. text.clean(unparsed[file.path]) or "", "Dim" },
      key = file.path,
      target = { place = { path = file.path } },
    }
    table.insert(rows, parts.with_remark(row, size, width))
    local definitions = outlines[file.path] and definition_rows(outlines[file.path], width) or {}
    local how = { tab = tab, key = file.path, limit = MAX_DEFINITIONS, indent = "      " }
    parts.add_cut_short(rows, definitions, how)
    task.yield_if_slow()
  end
end

---@param tab review-summary.ReadTab
---@param width integer
---@return review-summary.Row[]
return function(tab, width)
  local rows = { canvas.clip(totals(tab), width) }
  if tab.why then
    add_why(rows, tab, width)
  end
  if tab.brief then
    add_alerts(rows, tab, width)
    runs.add_runs(rows, tab, width)
    runs.add_coverage(rows, tab, width)
    add_edits(rows, tab, width)
    add_outline(rows, tab, width)
  end
  return rows
end
