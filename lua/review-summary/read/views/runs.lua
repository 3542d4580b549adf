--- The brief's rows on whether the code ever ran: each command's latest run, and coverage.
local canvas = require("review-summary.ui.canvas")
local parts = require("review-summary.read.views.sheet_parts")
local text = require("review-summary.ui.text")
local tints = require("review-summary.read.tints")

local M = {}

local MAX_RUNS, MAX_OUTPUT_LINES, MAX_UNCOVERED = 5, 3, 6
local INDENT = "    "

--- A sign and its highlight, by outcome.
local SIGNS = {
  passed = { "  ✓ ", "Resolved" },
  outdated = { "  ~ ", "Warning" },
  unknown = { "  ? ", "Warning" },
  failed = { "  ✗ ", "Critical" },
}

--- The outcome is beside the command if both fit, and else under it.
---@param run review-summary.Run
---@param width integer
---@return review-summary.Row[]
local function run_rows(run, width)
  local sign = SIGNS[run.outcome]
  local remark = text.clean(run.by .. (run.folder and " in " .. run.folder or ""))
  local row = { { unpack(sign) }, { text.clean(run.command) }, key = "run " .. run.command }
  local rows, outcome = { row }, "  " .. text.clean(run.text)
  if canvas.width(row) + text.width(outcome .. remark) + 3 <= width then
    table.insert(row, { outcome, sign[2] })
  else
    vim.list_extend(rows, canvas.paragraph(run.text, width, sign[2], INDENT))
  end
  parts.with_remark(row, remark, width)
  return rows
end

--- A test runner's summary is at the end of its output, so the start is what is cut.
---@param tab review-summary.ReadTab
---@param run review-summary.Run
---@param width integer
---@return review-summary.Row[]
local function output_rows(tab, run, width)
  local key, margin = "output " .. run.command, INDENT .. "│ "
  local lines, rows = vim.split(run.output, "\n", { trimempty = true }), {}
  local first = 1
  if not tab.expanded[key] and #lines > MAX_OUTPUT_LINES + 1 then
    first = #lines - MAX_OUTPUT_LINES + 1
    local earlier = ("%s… %d earlier"):format(margin, first - 1)
    rows[1] = { { earlier, "Dim" }, target = { expands = key } }
  end
  for index = first, #lines do
    table.insert(rows, canvas.clip({ { margin .. text.clean(lines[index]), "Dim" } }, width - 1))
  end
  return rows
end

---@param brief review-summary.TabBrief
---@return boolean
function M.has_failure(brief)
  return vim.iter(brief.runs):any(function(run)
    return run.outcome == "failed"
  end)
end

--- Failures are first and are never cut short.
---@param rows review-summary.Row[]
---@param tab review-summary.ReadTab
---@param width integer
function M.add_runs(rows, tab, width)
  local brief = tab.brief --[[@as review-summary.TabBrief]]
  if #brief.runs > 0 or brief.no_run then
    parts.add_heading(rows, "Runs")
  end
  if brief.no_run then
    vim.list_extend(rows, canvas.paragraph(brief.no_run, width, "Warning", "  "))
  end
  local others = {}
  for _, run in ipairs(brief.runs) do
    if run.outcome == "failed" then
      vim.list_extend(rows, run_rows(run, width))
      vim.list_extend(rows, #run.changed_since == 0 and output_rows(tab, run, width) or {})
    else
      table.insert(others, run)
    end
  end
  local shown = tab.expanded.runs and #others or math.min(#others, MAX_RUNS)
  for index = 1, shown do
    vim.list_extend(rows, run_rows(others[index], width))
  end
  if shown < #others then
    local more = ("  … %d more"):format(#others - shown)
    table.insert(rows, { { more, "Dim" }, target = { expands = "runs" } })
  end
end

---@param rows review-summary.Row[]
---@param tab review-summary.ReadTab
---@param width integer
function M.add_coverage(rows, tab, width)
  local brief = tab.brief
  if not (brief and brief.coverage) then
    return
  end
  parts.add_heading(rows, "Coverage")
  vim.list_extend(rows, canvas.paragraph(brief.coverage.text, width, nil, "  "))
  local places = {}
  for index, lines in ipairs(brief.uncovered) do
    local place = ("%s:%d"):format(lines.path, lines.line)
    place = lines.end_line > lines.line and place .. "-" .. lines.end_line or place
    places[index] = {
      { "  " .. tints.UNCOVERED .. " ", "Uncovered" },
      { text.cut_left(place, width - #INDENT - 1) },
      key = "uncovered " .. place,
      target = { place = { path = lines.path, side = "new", line = lines.line } },
    }
  end
  local how = { tab = tab, key = "uncovered", limit = MAX_UNCOVERED, indent = INDENT }
  parts.add_cut_short(rows, places, how)
end

return M
