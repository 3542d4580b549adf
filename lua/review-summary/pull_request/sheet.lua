--- A float with something to read before a decision. It may be longer than the screen.
local canvas = require("review-summary.ui.canvas")
local keymaps = require("review-summary.ui.keymaps")
local popup = require("review-summary.ui.popup")
local task = require("review-summary.task")
local windows = require("review-summary.ui.windows")

local M = {}

local WIDTH = 100
local ZINDEX = popup.ZINDEX.sheet

---@class review-summary.QuestionSheet
---@field title string
---@field rows fun(width: integer): review-summary.Row[]
---@field answers [string, string|fun(): string][] the keys that end it, and their labels
---@field changes? [string, string, fun(target?: table)][] keys after which it is drawn again

---@param sheet review-summary.QuestionSheet
---@param is_cut boolean whether some rows are out of sight
---@return [string, string][]
local function hints(sheet, is_cut)
  local all = {}
  for _, key in ipairs(vim.list_extend(vim.list_slice(sheet.answers), sheet.changes or {})) do
    local label = key[2]
    table.insert(all, { key[1], type(label) == "string" and label or label() })
  end
  table.insert(all, { "q", "close" })
  if is_cut then
    table.insert(all, { "<C-d>", "read on" })
  end
  return all
end

--- Suspends the task until the user answers or closes it.
---@param sheet review-summary.QuestionSheet
---@return string? key nil if it was closed
function M.ask(sheet)
  local buffer, origin = canvas.new(), vim.api.nvim_get_current_win()
  local function draw()
    local width = popup.fit_width(WIDTH)
    local _, max_height = popup.max_size()
    local rows = sheet.rows(width)
    canvas.paint(buffer, rows)
    local footer = popup.hints(hints(sheet, #rows > max_height), width)
    return { title = sheet.title, footer = footer, width = width, height = #rows, zindex = ZINDEX }
  end

  local window
  local answer = task.await(function(done)
    local close = task.bind(done, nil)
    window = popup.open(buffer, vim.tbl_extend("error", draw(), { on_close = close }))
    vim.wo[window][0].cursorline = sheet.changes ~= nil
    local function redraw()
      popup.reframe(window, draw())
    end
    keymaps.map(buffer, { { { "q", "<Esc>" }, "Close", close } })
    for _, key in ipairs(sheet.answers) do
      keymaps.map(buffer, { { { key[1] }, "Answer", task.bind(done, key[1]) } })
    end
    for _, key in ipairs(sheet.changes or {}) do
      local function change()
        key[3](canvas.target(buffer))
        redraw()
      end
      keymaps.map(buffer, { { { key[1] }, key[2], change } })
    end
    keymaps.ignore_editing(buffer)
    vim.api.nvim_create_autocmd("VimResized", { buffer = buffer, callback = redraw })
  end, true)
  windows.close(window, origin)
  return answer
end

return M
