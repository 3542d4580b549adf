--- The top of the Review scope, as rows: header, charts and trend.
local canvas = require("review-summary.ui.canvas")
local text = require("review-summary.ui.text")

local M = {}

local GAP, MIN_BAR, MAX_BAR = 3, 6, 24
local PERCENT_WIDTH = #" 100%"

---@class review-summary.Chart
---@field title string
---@field bars review-summary.Bar[]
---@field narrows? "category"|"severity" what <CR> on a bar narrows the list by
---@field group fun(bar: review-summary.Bar): string
---@field percent? boolean
---@field last? review-summary.Row a row under the bars

--- The cells that a chart's labels and its figures take.
---@param chart review-summary.Chart
---@return integer label
---@return integer count
local function column_widths(chart)
  local label, count = 0, 1
  for _, bar in ipairs(chart.bars) do
    label, count = math.max(label, #bar.name), math.max(count, #tostring(bar.count))
  end
  return label, count
end

--- The cells that a chart takes apart from its bars.
---@param chart review-summary.Chart
---@return integer
local function fixed_width(chart)
  local label, count = column_widths(chart)
  return label + count + 2 + (chart.percent and PERCENT_WIDTH or 0)
end

---@param chart review-summary.Chart
---@param length integer of a full bar
---@param query review-summary.Query
---@return review-summary.Row[]
local function chart_rows(chart, length, query)
  local label, count = column_widths(chart)
  local most = vim.iter(chart.bars):fold(1, function(largest, bar)
    return math.max(largest, bar.count)
  end)
  local rows = { { { chart.title, "Heading" } } }
  for _, bar in ipairs(chart.bars) do
    local filled, quiet = math.ceil(bar.count / most * length), bar.count == 0 and "Dim" or nil
    local is_selected = chart.narrows and query[chart.narrows] == bar.name
    table.insert(rows, {
      { text.pad(bar.name, label + 1), is_selected and "Selected" or quiet },
      { ("■"):rep(filled), chart.group(bar) },
      { ("·"):rep(length - filled), "Dim" },
      { text.align_right(bar.count, count + 1), quiet },
      { chart.percent and text.align_right(bar.percent .. "%", PERCENT_WIDTH) or "", "Dim" },
      target = chart.narrows and { [chart.narrows] = bar.name, is_chart = true },
    })
  end
  if chart.last then
    table.insert(rows, chart.last)
  end
  return rows
end

--- Charts side by side.
---@param charts review-summary.Chart[]
---@param length integer
---@param query review-summary.Query
---@return review-summary.Row[]
local function band(charts, length, query)
  local rows, start = {}, 1
  for _, chart in ipairs(charts) do
    for index, part in ipairs(chart_rows(chart, length, query)) do
      rows[index] = rows[index] or {}
      local gap = { (" "):rep(start - canvas.width(rows[index])) }
      -- The first chart's margin belongs to it, so that <CR> works from the start of the line.
      local owner = start == 1 and gap or part[1]
      owner.target = part.target or { is_chart = true }
      vim.list_extend(vim.list_extend(rows[index], { gap }), part)
    end
    start = start + fixed_width(chart) + length + GAP
  end
  return rows
end

---@param board review-summary.Dashboard
---@return review-summary.Chart[]
local function charts_of(board)
  local charts = {
    {
      title = "Categories",
      bars = board.categories,
      narrows = "category",
      group = function()
        return "Bar"
      end,
      last = board.untagged > 0 and {
        { "+ " .. text.counted(board.untagged, "untagged marker"), "Dim" },
      } or nil,
    },
    {
      title = "Severities",
      bars = board.severities,
      narrows = "severity",
      group = function(bar)
        return bar.name
      end,
    },
  }
  if #board.scores > 0 then
    table.insert(charts, {
      title = "Scores",
      bars = board.scores,
      percent = true,
      group = function(bar)
        return "Score" .. bar.name
      end,
      last = { { "Average ", "Dim" }, { ("%.1f"):format(board.average) } },
    })
  end
  return charts
end

--- As many charts in a band as leave room for their bars.
---@param charts review-summary.Chart[]
---@param width integer
---@param query review-summary.Query
---@return review-summary.Row[]
local function chart_bands(charts, width, query)
  local function bar_length(count)
    local spare = width - 2 - GAP * (count - 1)
    for index = 1, count do
      spare = spare - fixed_width(charts[index])
    end
    return math.max(1, math.min(MAX_BAR, math.floor(spare / count)))
  end
  local rows = {}
  while #charts > 0 do
    local count = #charts
    while count > 1 and bar_length(count) < MIN_BAR do
      count = count - 1
    end
    vim.list_extend(rows, band(vim.list_slice(charts, 1, count), bar_length(count), query))
    table.insert(rows, {})
    charts = vim.list_slice(charts, count + 1)
  end
  return rows
end

---@param width integer
---@return string[]
local function trend_titles(width)
  if width >= 92 then
    return {
      "Round",
      "Raised",
      "Resolved",
      "Reopened",
      "Critical",
      "Major",
      "Minor",
      "Info",
      "Scores",
      "Average",
    }
  elseif width >= 64 then
    return { "Round", "Raised", "Resolved", "Reopened", "Crit", "Maj", "Min", "Info", "Sco", "Avg" }
  end
  return { "#", "New", "Res", "Reo", "C", "M", "m", "I", "S", "Avg" }
end

---@param trend review-summary.TrendRow[]
---@param width integer
---@return review-summary.Row[]
local function trend_rows(trend, width)
  local titles = trend_titles(width)
  local gap = width >= 76 and "  " or " "
  local verdicts = { accept = "Resolved", revise = "Warning", reject = "Critical" }
  local rows = { { { " " .. table.concat(titles, gap) .. gap .. "Verdict", "Dim" } } }
  for _, round in ipairs(trend) do
    local cells = { { round.round }, { round.raised }, { round.resolved }, { round.reopened } }
    for _, bar in ipairs(round.severities) do
      table.insert(cells, { bar.count, bar.name })
    end
    table.insert(cells, { round.scores })
    table.insert(cells, round.average and { ("%.1f"):format(round.average) } or { "·", "Dim" })
    local row = { { " " } }
    for index, cell in ipairs(cells) do
      table.insert(
        row,
        { text.align_right(cell[1], #titles[index]) .. gap, cell[1] == 0 and "Dim" or cell[2] }
      )
    end
    table.insert(row, { round.verdict or "under way", verdicts[round.verdict] or "Dim" })
    table.insert(rows, row)
    for _, intervention in ipairs(round.interventions) do
      table.insert(rows, { { "   " .. intervention, "Warning" } })
    end
  end
  return vim.list_extend(rows, { {} })
end

--- The row that stands for the charts and the trend while they are folded.
---@param board review-summary.Dashboard
---@param width integer
---@return review-summary.Row
local function folded_row(board, width)
  local row = { { " ▸ ", "Dim" }, { "Charts", "Heading" }, target = { is_chart = true } }
  vim.list_extend(row, { { " (", "Dim" }, { "C", "Key" }, { ")", "Dim" } })
  for _, bar in ipairs(board.severities) do
    if bar.count > 0 then
      table.insert(row, { ("  %d %s"):format(bar.count, bar.name), bar.name })
    end
  end
  if #board.scores > 0 then
    table.insert(row, { ("  average %.1f"):format(board.average), "Dim" })
  end
  while #row > 1 and canvas.width(row) > width do
    table.remove(row)
  end
  return row
end

---@param lines review-summary.LineCounts
---@return review-summary.Row
local function lines_row(lines)
  local unread = lines.unread == 1 and "1 line" or text.grouped(lines.unread) .. " lines"
  return {
    { " +" .. text.grouped(lines.added), "Added" },
    { " −" .. text.grouped(lines.deleted), "Removed" },
    { " · " .. unread .. " unread" },
  }
end

--- After an accept the summary is that of the next review, which must not look like lost work.
---@param board review-summary.Dashboard
---@param how_to_begin string
---@return string
local function without_feedback(board, how_to_begin)
  local last = board.trend[#board.trend]
  if last and last.verdict == "accept" then
    return ("Accepted in round %d. The next feedback starts another review."):format(last.round)
  end
  return "No feedback yet. " .. how_to_begin
end

---@param board review-summary.Dashboard
---@param options review-summary.ListOptions
---@param how_to_begin string
---@return review-summary.Row[]
function M.rows(board, options, how_to_begin)
  local width = options.width
  local against = board.base and " against " .. board.base or ""
  local rows = {
    {
      { " " .. board.name, "Heading" },
      { ("%s · round %d"):format(against, board.round), "Dim" },
    },
  }
  vim.list_extend(rows, canvas.paragraph(board.totals, width))
  if board.lines.added + board.lines.deleted + board.lines.unread > 0 then
    table.insert(rows, lines_row(board.lines))
  end
  table.insert(rows, {})
  if not board.has_feedback then
    vim.list_extend(rows, canvas.paragraph(without_feedback(board, how_to_begin), width, "Dim"))
    table.insert(rows, {})
  elseif options.shows_charts then
    vim.list_extend(rows, chart_bands(charts_of(board), width, options.query))
  end
  if options.shows_charts and #board.trend > 0 then
    vim.list_extend(rows, trend_rows(board.trend, width))
  elseif not options.shows_charts and (board.has_feedback or #board.trend > 0) then
    table.insert(rows, folded_row(board, width - 1))
    -- What an agent did in the reviewer's place is a warning, which no fold may hide.
    for _, round in ipairs(board.trend) do
      for _, intervention in ipairs(round.interventions) do
        table.insert(rows, { { ("   round %d, %s"):format(round.round, intervention), "Warning" } })
      end
    end
    table.insert(rows, {})
  end
  for _, row in ipairs(rows) do
    canvas.clip(row, width - 1)
  end
  return rows
end

return M
