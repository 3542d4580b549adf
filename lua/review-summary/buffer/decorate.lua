--- Drawing one buffer's feedback: highlights, signs and virtual lines.
local canvas = require("review-summary.ui.canvas")
local comments = require("review-summary.views.comment")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

---@class review-summary.Look
---@field width integer of the narrowest window's text
---@field in_diff boolean virtual lines would push one pane out of step with the other
---@field virtual_lines boolean
---@field header boolean
---@field priority integer

local namespace = vim.api.nvim_create_namespace("review-summary")
---@type table<integer, integer>
local highest_ids = {}

---@param feedback review-summary.BufferFeedback
---@return [string, string?][]
local function header(feedback)
  local how = require("review-summary.views.summary").way_to("s", "toggle")
  local count = text.counted(#feedback.comments, "review comment")
  return canvas.chunks({
    { count .. " · ", "Dim" },
    { how, "Key" },
    { " opens the summary", "Dim" },
  })
end

--- Returns false if the text changed before all was drawn.
---@param buffer integer
---@param feedback review-summary.BufferFeedback
---@param look review-summary.Look
---@return boolean
return function(buffer, feedback, look)
  require("review-summary.ui.highlights").define()
  local tick, last_row =
    vim.api.nvim_buf_get_changedtick(buffer), vim.api.nvim_buf_line_count(buffer) - 1
  local function is_overtaken()
    return task.yield_if_slow()
      and not (
        vim.api.nvim_buf_is_loaded(buffer) and vim.api.nvim_buf_get_changedtick(buffer) == tick
      )
  end
  -- Marks are overwritten by number and the rest removed, so nothing flickers however long the drawing takes.
  local count = 0
  ---@param row integer
  ---@param column integer
  ---@param mark vim.api.keyset.set_extmark
  local function set(row, column, mark)
    count = count + 1
    highest_ids[buffer] = math.max(highest_ids[buffer] or 0, count)
    mark.id, mark.strict, mark.end_row =
      count, false, mark.end_row and math.min(mark.end_row, last_row)
    vim.api.nvim_buf_set_extmark(buffer, namespace, math.min(row, last_row), column, mark)
  end
  ---@param first integer
  ---@param last integer
  ---@param symbol string
  ---@param group string
  ---@param priority integer
  local function sign(first, last, symbol, group, priority)
    local end_row = last > first and last - 1 or nil
    set(first - 1, 0, {
      end_row = end_row,
      sign_text = symbol,
      sign_hl_group = "ReviewSummary" .. group,
      priority = priority,
    })
  end

  local markers = {}
  for _, marker in ipairs(feedback.markers) do
    markers[marker.id] = marker
  end
  for _, comment in ipairs(feedback.comments) do
    local marker, line, last = markers[comment.id], comment.line or 1, comment.end_line or 1
    local is_resolved = comment.status == "resolved"
    local priority = math.max(0, look.priority - (is_resolved and 1 or 0))
    sign(line, line, comments.sign(comment), comments.group(comment), priority)
    if not marker and not is_resolved and last > line then
      sign(line + 1, last, "▌", comments.group(comment), priority)
    end
    for _, span in ipairs(marker and marker.spans or {}) do
      local whole = is_resolved and "ReviewSummaryDim" or "ReviewSummaryMarker"
      set(
        span.row,
        span.col,
        { end_row = span.end_row, end_col = span.end_col, hl_group = whole, priority = 150 }
      )
      if not is_resolved then
        set(
          span.row,
          span.col,
          { end_col = span.head_end_col, hl_group = "ReviewSummaryMarkerHead", priority = 151 }
        )
      end
    end
    if not marker and look.virtual_lines and (look.in_diff or is_resolved) then
      set(
        last - 1,
        0,
        { virt_text = canvas.chunks(comments.inline(comment, look.width)), hl_mode = "combine" }
      )
    elseif not marker and look.virtual_lines then
      set(
        last - 1,
        0,
        { virt_lines = vim.tbl_map(canvas.chunks, comments.block(comment, look.width)) }
      )
    end
    if is_overtaken() then
      return false
    end
  end
  for _, scored in ipairs(feedback.scores) do
    sign(scored.line, scored.end_line, "●", "Score" .. scored.score, look.priority + 1)
    if is_overtaken() then
      return false
    end
  end
  if look.header and not look.in_diff and #feedback.comments > 0 then
    set(0, 0, { virt_lines = { header(feedback) }, virt_lines_above = true, right_gravity = false })
    -- A line above the first shows only if the window is scrolled to it.
    for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
      vim.fn.win_execute(window, "if line('w0') == 1 | call winrestview({'topfill': 1}) | endif")
    end
  end

  for id = highest_ids[buffer] or 0, count + 1, -1 do
    vim.api.nvim_buf_del_extmark(buffer, namespace, id)
    if is_overtaken() then
      return false
    end
  end
  highest_ids[buffer] = count
  return true
end
