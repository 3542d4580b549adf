--- Views are lists of rows. This puts them in a buffer, and says what is under the cursor.
local scratch = require("review-summary.ui.scratch")
local text = require("review-summary.ui.text")

local M = {}

---@class review-summary.Chunk
---@field [1] string clean text
---@field [2]? string a highlight group, less its `ReviewSummary`
---@field groups? string[] more groups, by their full names, each drawn over the one before
---@field target? table what a key acts on when the cursor is on this chunk

---@class review-summary.Row
---@field [integer] review-summary.Chunk
---@field is_change? boolean whether it shows an added or a removed line
---@field key? string identifies the row across redraws, so that the cursor stays on it
---@field target? table what a key acts on when the cursor is on this row
---@field comparison? review-summary.Comparison what it offers to read, in the reading tab's panel
---@field stop_index? integer the stop that it leads to, in the tally of `verify`

local NO_GROUPS = {}

local namespace = vim.api.nvim_create_namespace("review-summary.canvas")

---@type table<integer, review-summary.Row[]>
local painted = {}

-- Only the lines on screen are highlighted, as they are drawn, so a long list costs nothing extra.
vim.api.nvim_set_decoration_provider(namespace, {
  on_win = function(_, _, buffer)
    return painted[buffer] ~= nil
  end,
  on_line = function(_, _, buffer, row)
    local column = 0
    for _, chunk in ipairs(painted[buffer][row + 1] or {}) do
      local function highlight(group, priority)
        local mark =
          { end_col = column + #chunk[1], hl_group = group, priority = priority, ephemeral = true }
        vim.api.nvim_buf_set_extmark(buffer, namespace, row, column, mark)
      end
      for priority, group in ipairs(chunk.groups or NO_GROUPS) do
        highlight(group, priority)
      end
      if chunk[2] then
        highlight("ReviewSummary" .. chunk[2])
      end
      column = column + #chunk[1]
    end
  end,
})

--- A read-only scratch buffer that goes with its window.
---@param filetype? string
---@param name? string the last word of its 'filetype' by default
---@return integer
function M.new(filetype, name)
  filetype = filetype or "review-summary-popup"
  local buffer
  buffer = scratch.new(function()
    return vim.tbl_map(M.line, M.rows(buffer))
  end, name or filetype:match("%a+$"))
  vim.bo[buffer].undolevels = -1
  vim.bo[buffer].filetype = filetype
  vim.api.nvim_create_autocmd("BufWipeout", {
    buffer = buffer,
    callback = function()
      painted[buffer] = nil
    end,
  })
  return buffer
end

--- A row as one line of text.
---@param row review-summary.Row
---@return string
function M.line(row)
  local line = ""
  for _, chunk in ipairs(row) do
    line = line .. chunk[1]
  end
  return line
end

--- The window in which the user looks at a buffer. After a `:split` there is more than one.
---@param buffer integer
---@return integer
function M.window(buffer)
  if vim.api.nvim_get_current_buf() == buffer then
    return vim.api.nvim_get_current_win()
  end
  return vim.fn.win_findbuf(buffer)[1]
end

--- Replaces what a buffer shows. The cursor stays on the row with the same key, at the same
--- height in the window.
---@param buffer integer
---@param rows review-summary.Row[]
---@param lines? string[] the rows as text, if the caller has worked that out already
function M.paint(buffer, rows, lines)
  lines = lines or vim.tbl_map(M.line, rows)
  local window = M.window(buffer)
  local view = window and vim.api.nvim_win_call(window, vim.fn.winsaveview)
  local before = view and M.rows(buffer)[view.lnum]

  painted[buffer] = rows
  scratch.set_lines(buffer, lines)

  if view then
    local same_row = before and before.key and M.find(buffer, before.key)
    local line = same_row or math.min(view.lnum, #rows)
    -- A window that is scrolled to the top stays there.
    if view.topline > 1 then
      local lowest_top = #rows - vim.api.nvim_win_get_height(window) + 1
      view.topline = math.max(1, math.min(view.topline + line - view.lnum, lowest_top))
    end
    view.lnum = line
    vim.api.nvim_win_call(window, function()
      vim.fn.winrestview(view)
    end)
  end
end

---@param buffer integer
---@return review-summary.Row[]
function M.rows(buffer)
  return painted[buffer] or {}
end

--- The line of the row with this key.
---@param buffer integer
---@param key string
---@return integer?
function M.find(buffer, key)
  for line, row in ipairs(M.rows(buffer)) do
    if row.key == key then
      return line
    end
  end
end

--- What a key acts on at a buffer's cursor. That is the nearest chunk's target at or before the
--- cursor, or else the row's.
---@param buffer integer
---@return table?
function M.target(buffer)
  local line, column = unpack(vim.api.nvim_win_get_cursor(M.window(buffer)))
  local row = M.rows(buffer)[line] or {}
  local start, target = 0, row.target
  for _, chunk in ipairs(row) do
    if chunk.target and start <= column then
      target = chunk.target
    end
    start = start + #chunk[1]
  end
  return target
end

---@param row review-summary.Row
---@return integer
function M.width(row)
  return text.width(M.line(row))
end

--- Cuts a row to `width` cells, in place.
---@param row review-summary.Row
---@param width integer
---@return review-summary.Row
function M.clip(row, width)
  for _, chunk in ipairs(row) do
    chunk[1] = text.cut(chunk[1], width)
    width = width - text.width(chunk[1])
  end
  return row
end

--- A row for each wrapped line of `prose`, each after `indent`.
---@param prose string
---@param width integer
---@param group? string
---@param indent? string
---@return review-summary.Row[]
function M.paragraph(prose, width, group, indent)
  indent = indent or " "
  return vim.tbl_map(function(line)
    return { { indent }, { line, group } }
  end, text.wrap(prose, width - text.width(indent) - 1))
end

--- A row as the chunks that virtual text, a title or a footer takes.
---@param row review-summary.Row
---@param default? string the full name of the group for chunks without one
---@return [string, string?][]
function M.chunks(row, default)
  local chunks = {}
  for index, chunk in ipairs(row) do
    chunks[index] = { chunk[1], chunk[2] and "ReviewSummary" .. chunk[2] or default }
  end
  return chunks
end

--- A row as a value for 'winbar' or 'statusline'. Each `%` is escaped, so text stays text.
---@param row review-summary.Row
---@param default string the full name of the group for chunks without one
---@return string
function M.as_option(row, default)
  local parts = {}
  for index, chunk in ipairs(M.chunks(row, default)) do
    parts[index] = "%#" .. chunk[2] .. "#" .. chunk[1]:gsub("%%", "%%%%")
  end
  return table.concat(parts) .. "%*"
end

return M
