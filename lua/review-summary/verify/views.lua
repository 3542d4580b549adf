--- What `verify` says in the reading tab: above a stop's code, in the window bar, and at the end.
local canvas = require("review-summary.ui.canvas")
local comments = require("review-summary.views.comment")
local detail_views = require("review-summary.views.detail")
local key_names = require("review-summary.read.key_names")
local parts = require("review-summary.read.views.sheet_parts")
local text = require("review-summary.ui.text")

local M = {}

local OUTCOMES = {
  "resolved",
  "reopened",
  "passed",
  "commented on",
  "left open",
  "dealt with",
  "skipped",
  "waiting",
}

--- By kind of stop.
---@type table<string, review-summary.Chunk>
local LABELS = {
  flagged = { "flagged answer", "Warning" },
  alert = { "alert", "Warning" },
  changed_move = { "changed on the way", "Warning" },
  ignored = { "ignored comment", "Warning" },
  answer = { "answer" },
  edit = { "mechanical edit" },
  changes = { "no answer accounts for this" },
  on_review = { "answer" },
}

---@param listed review-summary.ListedStop
---@return review-summary.Chunk
local function label(listed)
  local is_only_changed = listed.is_unanswered and listed.kind ~= "ignored"
  return is_only_changed and { "unanswered comment" } or vim.deepcopy(LABELS[listed.kind])
end

---@param listed review-summary.ListedStop
---@return string
local function place(listed)
  if #listed.paths > 1 then
    return text.counted(#listed.paths, "file")
  end
  return detail_views.title({ path = listed.paths[1], line = listed.line })
end

--- Why a comment has a stop, where its thread does not say it.
---@param listed review-summary.ListedStop
---@param comment review-summary.Comment
---@return review-summary.Chunk?
local function reason(listed, comment)
  if comment.flag then
    return { "! No change bears this out.", "Warning" }
  elseif listed.kind == "ignored" then
    return { "! The agent ignored this: it gave no answer, and left the code as it was.", "Warning" }
  elseif listed.is_unanswered then
    return { "The agent did not answer, but the code has changed." }
  elseif comment.is_removed then
    return { "This marker was removed." }
  elseif comment.status == "resolved" then
    return { "! You did not resolve this; the agent may have.", "Warning" }
  end
end

--- The remarks on a file's evidence, as one sentence.
---@param remarks review-summary.FileRemark[]
---@return review-summary.Chunk
local function remarks_lead(remarks)
  local texts, group = {}, "Dim"
  for index, remark in ipairs(remarks) do
    texts[index] = remark.text
    group = remark.kind == "warning" and "Warning" or group
  end
  return { table.concat(texts, " · "), group }
end

--- The sentences above a stop's code.
---@param visit review-summary.Visit
---@param file? review-summary.StopFile
---@return review-summary.Chunk[]
function M.leads(visit, file)
  local stop, shown, leads = visit.stop, visit.shown, {}
  if visit.has_changed_on_screen then
    leads[1] = { "! The files changed while you were looking. This is how it is now.", "Warning" }
  end
  if stop.outcome then
    local what = stop.outcome == "left open" and "left this open" or stop.outcome .. " this"
    table.insert(leads, { ("✓ You %s."):format(what), "Resolved" })
  elseif shown.comment then
    leads[#leads + 1] = reason(stop.listed, shown.comment)
  elseif #stop.listed.facts > 1 then
    table.insert(leads, { "! " .. stop.listed.title, "Warning" })
  end
  if shown.note and not stop.outcome then
    table.insert(leads, { "Changes may be missing: " .. shown.note .. ".", "Warning" })
  end
  if file and #file.remarks > 0 then
    table.insert(leads, remarks_lead(file.remarks))
  end
  return leads
end

--- A stop that has no file to show, such as an answer to a comment on the whole review.
---@param visit review-summary.Visit
---@param width integer
---@return review-summary.Row[]
function M.stop_without_code(visit, width)
  local rows = { {} }
  for _, lead in ipairs(M.leads(visit)) do
    vim.list_extend(rows, canvas.paragraph(lead[1], width, lead[2], "  "))
  end
  local comment = visit.shown.comment
  return vim.list_extend(rows, comment and comments.block(comment, width, true) or {})
end

--- The window bar, such as `2 of 3 · src/net.rs L5 · alert`.
---@param visit? review-summary.Visit none at the tally
---@param path? string the file on display
---@param is_away boolean whether the window shows something other than the stop
---@param width integer
---@return review-summary.Row
function M.bar(visit, path, is_away, width)
  local stop, separator = visit and visit.stop, " · "
  local row = { { " " .. (visit and visit.position or "Verify"), "Heading" } }
  local after = stop and { { separator, "Dim" }, label(stop.listed) } or {}
  if is_away then
    after = key_names.hint("read_on", "goes back")
  elseif stop and (#stop.listed.paths == 1 or not path) then
    path = (not path or path == stop.listed.paths[1]) and place(stop.listed) or path
  end
  if path and path ~= "" then
    local room = math.max(width - canvas.width(row) - canvas.width(after) - 4, 12)
    vim.list_extend(row, { { separator, "Dim" }, { text.cut_left(path, room) } })
  end
  return canvas.clip(vim.list_extend(row, after), width)
end

---@param stop review-summary.Stop
---@return string
local function outcome_of(stop)
  return stop.outcome or stop.is_visited and "skipped" or "waiting"
end

---@param walk review-summary.Walk
---@return string
local function outcome_counts(walk)
  local counts, phrases = {}, {}
  for _, stop in ipairs(walk.stops) do
    local outcome = outcome_of(stop)
    counts[outcome] = (counts[outcome] or 0) + 1
  end
  for _, outcome in ipairs(OUTCOMES) do
    phrases[#phrases + 1] = counts[outcome] and ("%d %s"):format(counts[outcome], outcome)
  end
  return table.concat(phrases, " · ")
end

---@param stop review-summary.Stop
---@param width integer
---@return review-summary.Row
local function stop_row(stop, width)
  local listed, is_agreed = stop.listed, stop.outcome == "resolved" or stop.outcome == "passed"
  local outcome = text.pad(outcome_of(stop), #"commented on  ")
  local row = {
    { "  " .. outcome, is_agreed and "Resolved" or not stop.outcome and "Warning" or nil },
    listed.title and { text.cut(listed.title, width) } or { "other changes", "Dim" },
  }
  return parts.with_remark(row, text.cut_left(place(listed), math.floor(width / 3)), width)
end

--- The last page: what became of each stop, and what is left.
---@param walk review-summary.Walk
---@param unread? string such as `2 of 9 files unread`
---@param width integer
---@return review-summary.Row[]
function M.tally(walk, unread, width)
  local title = walk:waiting_from(1) and "That was the last stop" or "Everything is verified"
  if not walk:is_begun() then
    title = #walk.stops > 0 and "The agent has been at work" or "Nothing is left to verify"
  end
  local rows = { { { " " .. title, "Heading" } } }
  local function add(words, group)
    vim.list_extend(rows, words ~= "" and canvas.paragraph(words, width, group) or {})
  end
  add(outcome_counts(walk))
  local ignored = #vim.tbl_filter(function(stop)
    return stop.listed.kind == "ignored"
  end, walk.stops)
  if ignored > 0 then
    add(("The agent ignored %s."):format(text.counted(ignored, "comment")), "Warning")
  end
  for _, run in ipairs(walk.runs) do
    add(run.text, run.outcome ~= "passed" and "Warning" or nil)
  end
  if unread then
    add(("Left: %s."):format(unread))
  end
  table.insert(rows, {})
  for index, stop in ipairs(walk.stops) do
    table.insert(rows, stop_row(stop, width))
    rows[#rows].stop_index = index
  end
  return rows
end

return M
