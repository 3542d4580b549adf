--- A picker's preview: a comment as `K` shows it, drawn in a buffer of the picker's.
local Window = require("review-summary.comment.window")
local canvas = require("review-summary.ui.canvas")
local sidecar = require("review-summary.sidecar")
local task = require("review-summary.task")
local views = require("review-summary.views.detail")

local MAX_ROWS = 300
--- For a buffer that is in no window yet.
local DEFAULT_WIDTH = 72

local namespace = vim.api.nvim_create_namespace("review-summary.preview")

--- Only the last preview that was asked for is still wanted.
---@type { buffer: integer, item: review-summary.PickItem }
local wanted

---@param buffer integer
---@param detail review-summary.Detail
---@return review-summary.Row[]
local function rows_of(buffer, detail)
  local layout = Window.layout(detail.location.root, detail.excerpts, detail.comment)
  local window = vim.fn.getwininfo(vim.fn.win_findbuf(buffer)[1] or -1)[1]
  layout.width = math.max(window and window.width - window.textoff or DEFAULT_WIDTH, 20)
  local rows = views.rows(detail, layout)
  if #rows > MAX_ROWS then
    local rest = { { (" … %d more rows"):format(#rows - MAX_ROWS), "Dim" } }
    rows = vim.list_extend(vim.list_slice(rows, 1, MAX_ROWS), { rest })
  end
  return rows
end

---@param buffer integer
---@param rows review-summary.Row[]
local function paint(buffer, rows)
  local was_modifiable = vim.bo[buffer].modifiable
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.tbl_map(canvas.line, rows))
  vim.bo[buffer].modifiable = was_modifiable
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for line, row in ipairs(rows) do
    local column = 0
    for _, chunk in ipairs(row) do
      local groups = vim.list_slice(chunk.groups or {})
      groups[#groups + 1] = chunk[2] and "ReviewSummary" .. chunk[2]
      local mark = { end_col = column + #chunk[1], hl_group = groups }
      vim.api.nvim_buf_set_extmark(buffer, namespace, line - 1, column, mark)
      column = column + #chunk[1]
    end
  end
end

--- However fast the user moves through the list, one call is in flight at a time.
local add_code = task.coalesced(function()
  local asked = wanted
  local comment = asked.item.comment
  local params = { id = comment.id, kind = comment.kind }
  local ok, detail = task.try(sidecar.call, "show", asked.item.source, params)
  local rows = ok and rows_of(asked.buffer, detail)
  if rows and wanted == asked and vim.api.nvim_buf_is_loaded(asked.buffer) then
    paint(asked.buffer, rows)
    -- A picker that waits for a key with `getchar` draws nothing meanwhile.
    vim.cmd.redraw()
  end
end)

--- Draws the thread at once, and its code when the sidecar has answered.
---@param buffer integer
---@param item review-summary.PickItem
return function(buffer, item)
  wanted = { buffer = buffer, item = item }
  local thread = { location = { root = "" }, comment = item.comment, excerpts = {} }
  task.background(function()
    paint(buffer, rows_of(buffer, thread --[[@as review-summary.Detail]]))
    add_code()
  end)
end
