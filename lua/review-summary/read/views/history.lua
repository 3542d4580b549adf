--- The panel's sections of turns and of commits. A row that can be read has a `comparison`.
local canvas = require("review-summary.ui.canvas")
local text = require("review-summary.ui.text")

local M = {}

--- Of a commit that is being read, the panel shows this many rows of its message.
local MAX_MESSAGE_ROWS = 40

---@param title string
---@param count integer
---@return review-summary.Row[]
local function heading(title, count)
  return { {}, { { ("   %s (%d)"):format(title, count), "Heading" } } }
end

--- A row that offers a comparison, with an arrow if that is the one being read.
---@param key string
---@param comparison review-summary.Comparison
---@param is_shown boolean
---@param chunks review-summary.Row the last is cut to fit
---@param width integer
---@return review-summary.Row
local function offer_row(key, comparison, is_shown, chunks, width)
  local row = { { is_shown and " → " or "   ", "Selected" }, key = key, comparison = comparison }
  local last = table.remove(chunks)
  vim.list_extend(row, chunks)
  table.insert(row, { text.cut(last[1], width - canvas.width(row) - 1), last[2] })
  return row
end

---@param turn review-summary.Turn
---@return string
local function remarks_on(turn)
  local words = { turn.agent and turn.agent.program or "checkpoint" }
  if turn.is_running then
    table.insert(words, "running")
  elseif turn.is_waiting then
    table.insert(words, "waits")
  end
  if turn.is_overlapping then
    table.insert(words, "overlaps another")
  end
  return table.concat(words, " · ")
end

--- Newest first, each under its prompt's first line. One that changed nothing is left out.
---@param tab review-summary.ReadTab
---@param width integer
---@return review-summary.Row[]
function M.turns(tab, width)
  local turns = vim.tbl_filter(function(turn)
    return turn.has_changes ~= false
  end, tab.history and tab.history.turns or {})
  local rows = #turns > 0 and heading("Turns", #turns) or {}
  for _, turn in ipairs(turns) do
    local since, title = "turn:" .. turn.id, turn.label or "(no prompt)"
    local comparison = { since = since, label = "turn: " .. title }
    local is_shown = tab.comparison.since == since
    table.insert(rows, offer_row(since, comparison, is_shown, { { title } }, width))
    local remarks = text.cut(remarks_on(turn), width - 6)
    table.insert(rows, { { "     " .. remarks, "Dim" }, comparison = comparison })
  end
  return rows
end

--- The commits that the tab compares, if it was given them by their ids.
---@param tab review-summary.ReadTab
---@return table<string, true> by id
local function shown_commits(tab)
  local shown, is_within = {}, false
  for _, commit in ipairs(tab.history.commits) do
    is_within = is_within or commit.id == tab.comparison.to
    shown[commit.id] = is_within or nil
    is_within = is_within and commit.parent ~= tab.comparison.since
  end
  return shown
end

--- Newest first. The one that is being read has its whole message under it.
---@param tab review-summary.ReadTab
---@param width integer
---@return review-summary.Row[]
function M.commits(tab, width)
  local commits = tab.history and tab.history.commits or {}
  if #commits == 0 then
    return {}
  end
  local rows, shown = heading("Commits", #commits), shown_commits(tab)
  for _, commit in ipairs(commits) do
    local short, subject = commit.id:sub(1, 7), commit.message:match("^[^\n]*")
    local comparison = {
      since = commit.parent,
      to = commit.id,
      tip = tab.comparison.tip or tab.comparison.to,
      label = short .. " " .. subject,
    }
    local chunks = { { short .. " ", "Line" }, { subject } }
    table.insert(rows, offer_row(commit.id, comparison, shown[commit.id] == true, chunks, width))
    if shown[commit.id] and vim.tbl_count(shown) == 1 then
      local message = commit.message .. "\n— " .. commit.author
      for _, line in ipairs(text.wrap(message, width - 6, MAX_MESSAGE_ROWS)) do
        table.insert(rows, { { "     " .. line, "Dim" }, comparison = comparison })
      end
    end
  end
  return rows
end

return M
