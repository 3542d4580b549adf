--- Drawing one buffer's feedback: highlights, signs and virtual lines.
local canvas = require("review-summary.ui.canvas")
local comments = require("review-summary.views.comment")
local highlights = require("review-summary.ui.highlights")
local key_hint = require("review-summary.views.key_hint")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

---@class review-summary.Look
---@field width integer of the narrowest window's text
---@field in_diff boolean virtual lines would push one pane out of step with the other
---@field virtual_lines boolean
---@field header boolean
---@field priority integer

local namespace = vim.api.nvim_create_namespace("review-summary")
--- By buffer, the highest id that one of our extmarks may have.
---@type table<integer, integer>
local highest_ids = {}

---@param feedback review-summary.BufferFeedback
---@return [string, string?][]
local function header(feedback)
  local how = key_hint("s", "toggle")
  local count = text.counted(#feedback.comments, "review comment")
  return canvas.chunks({
    { count .. " · ", "Dim" },
    { how, "Key" },
    { " opens the summary", "Dim" },
  })
end

--- One pass of drawing. It overwrites the extmarks of the pass before in order of id, and then
--- deletes the rest. Clearing them first would flicker, since a long pass yields to the editor.
---@class review-summary.Pass
---@field buffer integer
---@field look review-summary.Look
---@field last_row integer
---@field count integer the extmarks set so far

---@param pass review-summary.Pass
---@param row integer
---@param column integer
---@param mark vim.api.keyset.set_extmark
local function set_mark(pass, row, column, mark)
  pass.count = pass.count + 1
  highest_ids[pass.buffer] = math.max(highest_ids[pass.buffer] or 0, pass.count)
  mark.id, mark.strict = pass.count, false
  if mark.end_row then
    mark.end_row = math.min(mark.end_row, pass.last_row)
  end
  vim.api.nvim_buf_set_extmark(pass.buffer, namespace, math.min(row, pass.last_row), column, mark)
end

---@param pass review-summary.Pass
---@param first integer
---@param last integer
---@param symbol string
---@param group string
---@param priority integer
local function set_sign(pass, first, last, symbol, group, priority)
  set_mark(pass, first - 1, 0, {
    end_row = last > first and last - 1 or nil,
    sign_text = symbol,
    sign_hl_group = "ReviewSummary" .. group,
    priority = priority,
  })
end

---@param pass review-summary.Pass
---@param marker review-summary.Marker
---@param is_resolved boolean
local function highlight_marker(pass, marker, is_resolved)
  for _, span in ipairs(marker.spans) do
    set_mark(pass, span.row, span.col, {
      end_row = span.end_row,
      end_col = span.end_col,
      hl_group = is_resolved and "ReviewSummaryDim" or "ReviewSummaryMarker",
      priority = 150,
    })
    if not is_resolved then
      set_mark(pass, span.row, span.col, {
        end_col = span.head_end_col,
        hl_group = "ReviewSummaryMarkerHead",
        priority = 151,
      })
    end
  end
end

---@param pass review-summary.Pass
---@param comment review-summary.Comment
---@param marker? review-summary.Marker nil for an annotation
local function draw_comment(pass, comment, marker)
  local look, line, last = pass.look, comment.line or 1, comment.end_line or 1
  local is_resolved = comment.status == "resolved"
  -- On a line with several comments, an unresolved one gets the sign.
  local priority = is_resolved and math.max(0, look.priority - 1) or look.priority
  set_sign(pass, line, line, comments.sign(comment), comments.group(comment), priority)
  if marker then
    highlight_marker(pass, marker, is_resolved)
    return
  end

  if not is_resolved and last > line then
    set_sign(pass, line + 1, last, "▌", comments.group(comment), priority)
  end
  if not look.virtual_lines then
    return
  end
  if look.in_diff or is_resolved then
    local chunks = canvas.chunks(comments.inline(comment, look.width))
    set_mark(pass, last - 1, 0, { virt_text = chunks, hl_mode = "combine" })
  else
    local lines = vim.tbl_map(canvas.chunks, comments.block(comment, look.width))
    set_mark(pass, last - 1, 0, { virt_lines = lines })
  end
end

---@param pass review-summary.Pass
---@param feedback review-summary.BufferFeedback
local function draw_header(pass, feedback)
  local mark = { virt_lines = { header(feedback) }, virt_lines_above = true, right_gravity = false }
  set_mark(pass, 0, 0, mark)
  -- A line above the first shows only if the window is scrolled to it.
  for _, window in ipairs(vim.fn.win_findbuf(pass.buffer)) do
    vim.fn.win_execute(window, "if line('w0') == 1 | call winrestview({'topfill': 1}) | endif")
  end
end

---@param buffer integer
---@param feedback review-summary.BufferFeedback
---@param look review-summary.Look
---@return boolean is_complete false if the text changed before all was drawn
return function(buffer, feedback, look)
  highlights.define()
  local tick = vim.api.nvim_buf_get_changedtick(buffer)
  local last_row = vim.api.nvim_buf_line_count(buffer) - 1
  local pass = { buffer = buffer, look = look, last_row = last_row, count = 0 }
  local function changed_while_yielding()
    if not task.yield_if_slow() then
      return false
    end
    return not vim.api.nvim_buf_is_loaded(buffer)
      or vim.api.nvim_buf_get_changedtick(buffer) ~= tick
  end

  local markers = {}
  for _, marker in ipairs(feedback.markers) do
    markers[marker.id] = marker
  end
  for _, comment in ipairs(feedback.comments) do
    draw_comment(pass, comment, markers[comment.id])
    if changed_while_yielding() then
      return false
    end
  end
  for _, scored in ipairs(feedback.scores) do
    set_sign(pass, scored.line, scored.end_line, "●", "Score" .. scored.score, look.priority + 1)
    if changed_while_yielding() then
      return false
    end
  end
  if look.header and not look.in_diff and #feedback.comments > 0 then
    draw_header(pass, feedback)
  end

  for id = highest_ids[buffer] or 0, pass.count + 1, -1 do
    vim.api.nvim_buf_del_extmark(buffer, namespace, id)
    if changed_while_yielding() then
      return false
    end
  end
  highest_ids[buffer] = pass.count
  return true
end
