--- The triage float: its title, rows and footer.
local approved = require("review-summary.triage.views.approved")
local canvas = require("review-summary.ui.canvas")
local parts = require("review-summary.triage.views.parts")
local popup = require("review-summary.ui.popup")
local text = require("review-summary.ui.text")

local M = {}

local STAGES = { "Take in", "Themes", "Files", "Options", "Apply" }
local STAGE_OF =
  { clarify = 1, format = 1, themes = 2, files = 3, proposals = 4, chosen = 5, done = 5 }
local FLAGGED = "Flagged, and held unless you advance them"
local COUNTED = "Counted, and never advanced"

---@alias review-summary.Onward
---| "answer"
---| "confirm"
---| "approve"
---| "propose"
---| "choose"
---| "apply"
---| "review"
---| "leave"

---@type table<review-summary.TriageStep, review-summary.Onward>
local ONWARD = {
  clarify = "answer",
  format = "confirm",
  themes = "approve",
  files = "propose",
  proposals = "choose",
  chosen = "apply",
  done = "review",
}

---@type table<review-summary.TriageStep, [string, string][]>
local HINTS = {
  format = { { "s", "source column" }, { "t", "text column" } },
  themes = {
    { "<CR>", "items" },
    { "a", "advance/hold" },
    { "e", "relabel" },
    { "x", "mark" },
    { "m", "merge" },
  },
  files = {
    { "<CR>", "open" },
    { "a", "add" },
    { "D", "drop" },
    { "s", "skip" },
    { "Q", "quickfix" },
  },
  proposals = {
    { "A B C", "pick" },
    { "r", "ask again" },
    { "s", "skip" },
    { "!", "never again" },
  },
  chosen = { { "A B C", "pick another" }, { "s", "skip" }, { "!", "never again" } },
  done = { { "q", "close" }, { "!", "never again" } },
}

--- What going on does now. Picks that have not been sent come first.
---@param state review-summary.Panel
---@return review-summary.Onward
function M.onward(state)
  if next(state.unsent.picks) then
    return "choose"
  end
  local onward = ONWARD[state.triage.step]
  local has_edits = vim.iter(state.triage.themes):any(function(theme)
    return theme.applied
  end)
  -- A triage is also done when every theme is skipped.
  return onward == "review" and not has_edits and "leave" or onward
end

---@param triage? review-summary.Triage
---@return string
function M.title(triage)
  return "Triage" .. (triage and " — " .. vim.fs.basename(triage.reading.name) or "")
end

---@param triage? review-summary.Triage
---@param width integer
---@return review-summary.Row
local function stages(triage, width)
  local current, row = triage and STAGE_OF[triage.step] or 1, {}
  for stage, name in ipairs(STAGES) do
    if width >= 62 or stage == current then
      local label = (stage == current and " [%d %s]" or "  %d %s "):format(stage, name)
      table.insert(row, { label, stage == current and "Selected" or "Dim" })
    end
  end
  return canvas.clip(row, width)
end

---@param triage review-summary.Triage
---@param width integer
---@return review-summary.Row[]
local function reading(triage, width)
  local read, rows = triage.reading, {}
  local function fact(name, value)
    if value then
      local row = { { " " .. text.pad(name, 15), "Dim" }, { value } }
      table.insert(rows, canvas.clip(row, width - 1))
    end
  end
  if triage.question then
    local why = "None of this describes an action tried, a screen visited or an outcome expected."
    rows = vim.list_extend(
      canvas.paragraph(why, width),
      canvas.paragraph(triage.question, width, "Heading")
    )
    table.insert(rows, {})
  end
  fact("Read", ("%s, as %s"):format(text.counted(triage.item_count, "item"), read.format))
  fact("Columns", read.text_column and table.concat(read.columns, ", "))
  fact("Text column", read.text_column)
  fact("Title column", read.title_column)
  fact("Stars column", read.stars_column)
  fact("Source column", read.source_column or "none, so each item is its own source")
  if read.skipped > 0 then
    fact("Skipped", text.counted(read.skipped, "record") .. " with no text")
  end
  table.insert(rows, {})
  return vim.list_extend(rows, parts.items(triage.sample, width))
end

---@param triage review-summary.Triage
---@param unsent review-summary.UnsentChoices
---@param width integer
---@return review-summary.Row[]
local function board(triage, unsent, width)
  local rows, last_heading = { parts.header(width) }, nil
  for _, theme in ipairs(triage.themes) do
    local heading = not theme.advance and (parts.may_advance(theme) and FLAGGED or COUNTED) or nil
    if heading and heading ~= last_heading then
      last_heading = heading
      table.insert(rows, {})
      local group = heading == FLAGGED and "Warning" or "Dim"
      vim.list_extend(rows, canvas.paragraph(heading, width, group))
    end
    local is_unfolded = unsent.unfolded[theme.id]
    local sign = { is_unfolded and "▾" or "▸", "Dim" }
    if unsent.marked[parts.key(theme)] then
      sign = { "●", "Selected" }
    end
    table.insert(rows, parts.theme(theme, sign, width))
    if is_unfolded then
      vim.list_extend(rows, parts.prose(theme.intent, width, "Dim", { theme = theme }))
      vim.list_extend(rows, parts.items(theme.said, width, theme, unsent.marked))
    else
      local intent = { { parts.INDENT }, { theme.intent, "Dim" }, target = { theme = theme } }
      table.insert(rows, canvas.clip(intent, width - 1))
    end
  end
  return rows
end

---@param state review-summary.Panel
---@param width integer
---@return review-summary.Row[]
function M.rows(state, width)
  local triage, rows = state.triage, { stages(state.triage, width), {} }
  local function note(prose, group)
    vim.list_extend(rows, canvas.paragraph(prose, width, group))
    table.insert(rows, {})
  end
  if state.problem then
    note(state.problem, "Warning")
  end
  if not triage then
    if not state.problem then
      vim.list_extend(rows, canvas.paragraph("Reading…", width, "Dim"))
    end
    return rows
  elseif STAGE_OF[triage.step] == 1 then
    return vim.list_extend(rows, reading(triage, width))
  end
  if triage.draft and STAGE_OF[triage.step] <= 3 then
    note("A draft by the built-in analyst, which goes by words alone.", "Dim")
  end
  if triage.batches then
    local progress = "%d of %d batches are answered. Copy the next prompt with y; "
      .. "the table stays until the last answer is in."
    note(progress:format(triage.batches.answered, triage.batches.total), "Selected")
  end
  local theme_rows = triage.step == "themes" and board or approved.rows
  vim.list_extend(rows, theme_rows(triage, state.unsent, width))
  if triage.theme_count > #triage.themes then
    local more = "and %d more themes, which `review-summary triage show` lists"
    vim.list_extend(
      rows,
      canvas.paragraph(more:format(triage.theme_count - #triage.themes), width, "Dim")
    )
  end
  return rows
end

---@param state review-summary.Panel
---@param width integer
---@return review-summary.Row
function M.footer(state, width)
  local job = state.work
  if job and job.progress then
    local doing = job.progress --[[@as string]]
    if job.is_cancelled then
      doing = "Cancelling"
    elseif doing == "" then
      doing = "Working"
    end
    local status = (" %s %s ·"):format(text.spinner(job.ticks), text.cut(doing, width - 20))
    return { { status, "Selected" }, unpack(popup.hints({ { "<C-c>", "cancel" } })) }
  elseif not state.triage then
    return popup.hints({ { "q", "close" } })
  end
  local onward = M.onward(state) --[[@as string]]
  if onward == "choose" then
    for theme, letter in vim.spairs(state.unsent.picks) do
      onward = ("%s %d:%s"):format(onward, theme, letter)
    end
  end
  local help = { { "· " }, { "g?", "Key" }, { " help " } }
  local hints = { { ">", onward }, unpack(HINTS[state.triage.step] or {}) }
  return vim.list_extend(popup.hints(hints, width - canvas.width(help)), help)
end

return M
