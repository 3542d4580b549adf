--- The approved themes, each as far as it has come: its files, its options, or what it answered.
local canvas = require("review-summary.ui.canvas")
local detours = require("review-summary.triage.views.detours")
local parts = require("review-summary.triage.views.parts")
local text = require("review-summary.ui.text")

local M = {}

--- Highlight groups.
local COVERAGE = { covered = "Resolved", partial = "Dim", none = "Warning" }
local DEEPER = parts.INDENT .. "  "

--- A label and a path, which loses its start if it is too long.
---@param indent string
---@param label string
---@param target review-summary.TriageTarget
---@param width integer
---@return review-summary.Row
local function labelled(indent, label, target, width)
  local path = text.cut_left(target.path or "", width - #indent - #label - 1)
  return { { indent .. label, "Dim" }, { path }, target = target }
end

--- One file of a theme: its coverage, why it matters, its TODO comments and its tests.
---@param theme review-summary.Theme
---@param file review-summary.ThemeFile
---@param width integer
---@return review-summary.Row[]
local function file_rows(theme, file, width)
  local target = { theme = theme, path = file.path, line = file.line }
  local coverage = ("coverage: %s (from %s)"):format(file.coverage, file.coverage_from)
  local room = math.max(width - #parts.INDENT - #coverage - 3, 12)
  local heading = {
    { parts.INDENT },
    { text.pad(text.cut_left(file.path, room), room + 2), "Author" },
    { coverage, COVERAGE[file.coverage] },
    key = parts.key(theme) .. file.path,
    target = target,
  }
  local rows = { canvas.clip(heading, width) }
  vim.list_extend(rows, parts.prose(file.reason, width, nil, target, DEEPER))
  if vim.list_contains(theme.in_parts or {}, file.path) then
    local note = "Read in parts, for its size. Press a to read it whole."
    local whole_file = { theme = theme, path = file.path }
    vim.list_extend(rows, parts.prose(note, width, "Dim", whole_file, DEEPER))
  end
  for _, todo in ipairs(file.todos) do
    local at = { theme = theme, path = file.path, line = todo.line }
    local row = { { DEEPER .. "L" .. todo.line .. " ", "Line" }, { todo.text }, target = at }
    table.insert(rows, canvas.clip(row, width - 1))
  end
  if #file.tests > 0 then
    local tests = "Tests: " .. table.concat(file.tests, ", ")
    vim.list_extend(rows, parts.prose(tests, width, "Dim", target, DEEPER))
  end
  return rows
end

---@param theme review-summary.Theme
---@param is_unfolded? boolean whether to list the files that were set aside
---@param width integer
---@return review-summary.Row[]
local function files(theme, is_unfolded, width)
  local rows = {}
  for _, file in ipairs(theme.files) do
    vim.list_extend(rows, file_rows(theme, file, width))
  end
  if #rows == 0 then
    rows = parts.prose("No file matches; add one with a.", width, "Warning", { theme = theme })
  end
  if #theme.set_aside > 0 then
    local label = ("%s %s read and set aside"):format(
      is_unfolded and "▾" or "▸",
      text.counted(#theme.set_aside, "file")
    )
    table.insert(rows, { { parts.INDENT:sub(3) .. label, "Dim" }, target = { theme = theme } })
  end
  for _, path in ipairs(is_unfolded and theme.set_aside or {}) do
    table.insert(rows, labelled(DEEPER, "", { theme = theme, path = path }, width))
  end
  for _, path in ipairs(theme.left_out) do
    local target = { theme = theme, path = path }
    table.insert(rows, labelled(parts.INDENT, "left out for size, so not read  ", target, width))
  end
  return rows
end

---@param theme review-summary.Theme
---@param option review-summary.ThemeOption
---@param width integer
---@return review-summary.Row[]
local function changes(theme, option, width)
  local rows = {}
  local function add(label, path)
    local target = { theme = theme, option = option, path = path }
    table.insert(rows, labelled(DEEPER, text.pad(label, 9), target, width))
  end
  for _, change in ipairs(option.changes) do
    add(change.kind, change.path)
    if change.to then
      add("  to", change.to)
    end
  end
  return rows
end

---@param theme review-summary.Theme
---@param pick? string
---@param width integer
---@return review-summary.Row[]
local function options(theme, pick, width)
  local rows = {}
  for _, option in ipairs(theme.options) do
    local is_taken = option.option == (pick or theme.chosen)
    local target = { theme = theme, option = option }
    local heading = {
      { parts.INDENT:sub(3) .. (is_taken and "● " or "○ "), is_taken and "Selected" or "Dim" },
      { option.option .. " ", "Key" },
      { option.approach, is_taken and "Selected" or nil },
      key = parts.key(theme) .. option.option,
      target = target,
    }
    table.insert(rows, canvas.clip(heading, width))
    if is_taken or not theme.chosen then
      vim.list_extend(rows, parts.prose(option.reason, width, nil, target, DEEPER))
      vim.list_extend(rows, changes(theme, option, width))
      for _, flag in ipairs(option.flags) do
        vim.list_extend(rows, parts.prose("! " .. flag, width, "Warning", target, DEEPER))
      end
    end
  end
  return rows
end

---@param theme review-summary.Theme
---@param width integer
---@return review-summary.Row[]
local function applied(theme, width)
  local option = M.chosen(theme)
  local rows = parts.prose(
    ("Applied %s, the %s"):format(option.option, option.approach),
    width,
    "Resolved",
    { theme = theme }
  )
  vim.list_extend(rows, changes(theme, option, width))
  vim.list_extend(rows, parts.prose("It answers", width, "Dim", { theme = theme }))
  return vim.list_extend(rows, parts.items(theme.said, width, theme))
end

---@param theme review-summary.Theme one with a choice
---@return review-summary.ThemeOption
function M.chosen(theme)
  return vim.iter(theme.options):find(function(option)
    return option.option == theme.chosen
  end)
end

---@param triage review-summary.Triage
---@param unsent review-summary.UnsentChoices
---@param width integer
---@return review-summary.Row[]
function M.rows(triage, unsent, width)
  local rows = { parts.header(width) }
  for index, theme in ipairs(triage.themes) do
    if theme.advance then
      if index > 1 then
        table.insert(rows, {})
      end
      table.insert(rows, parts.theme(theme, { theme.applied and "✓" or " ", "Resolved" }, width))
      if theme.applied then
        vim.list_extend(rows, applied(theme, width))
      elseif theme.skipped then
        vim.list_extend(rows, detours.skipped(theme, width))
      elseif #theme.options > 0 then
        vim.list_extend(rows, options(theme, unsent.picks[theme.id], width))
      else
        vim.list_extend(rows, files(theme, unsent.unfolded[theme.id], width))
      end
      vim.list_extend(rows, detours.looked(theme, width))
    end
  end
  return vim.list_extend(rows, detours.held(triage, unsent, width))
end

return M
