--- A question answered with one key. It is an ordinary window, so it does not block the editor.
local canvas = require("review-summary.ui.canvas")
local keymaps = require("review-summary.ui.keymaps")
local popup = require("review-summary.ui.popup")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")
local windows = require("review-summary.ui.windows")

---@class review-summary.Choice
---@field [1] string its key
---@field [2] string its label
---@field group? string the label's highlight

---@class review-summary.Question
---@field title string
---@field body? string
---@field choices review-summary.Choice[]
---@field default? integer where the cursor starts, and so what Enter takes
---@field at? "cursor"|"bottom"|"center"|"corner"|"top corner"

--- Maps the keys that answer or cancel.
---@param buffer integer
---@param choices review-summary.Choice[]
---@param done fun(answer?: review-summary.Choice)
local function map_answers(buffer, choices, done)
  local function map(keys, description, callback)
    keymaps.map(buffer, { { keys, description, callback } })
  end
  local function cancel()
    done(nil)
  end
  map({ "<Esc>", "<C-c>", "q" }, "Cancel", cancel)
  map({ "<CR>" }, "Take", function()
    local choice = canvas.target(buffer)
    if choice then
      done(choice)
    end
  end)
  local global_maps = vim.api.nvim_get_keymap("n")
  for _, choice in ipairs(choices) do
    map({ choice[1] }, choice[2], task.bind(done, choice))
    -- Typed fast, `g` and the next answer `c` arrive together and would run the user's `gc`. So
    -- each longer mapping is shadowed by one that answers, and feeds its other keys back.
    for _, longer in ipairs(global_maps) do
      if #longer.lhsraw > 1 and vim.startswith(longer.lhsraw, choice[1]) then
        map({ longer.lhs }, choice[2], function()
          vim.api.nvim_feedkeys(longer.lhsraw:sub(2), "it", false)
          done(choice)
        end)
      end
    end
  end
  keymaps.ignore_editing(buffer)
  vim.api.nvim_create_autocmd(
    { "WinLeave", "BufWipeout" },
    { buffer = buffer, callback = vim.schedule_wrap(cancel) }
  )
end

--- Asks, and suspends the task until the answer. Leaving the window or <Esc> ends the task.
---@param question review-summary.Question
---@return review-summary.Choice
return function(question)
  local room = math.min(popup.max_size(), 72)
  local rows = {}
  if question.body then
    rows = canvas.paragraph(question.body, room)
    table.insert(rows, {})
  end
  local first = #rows + 1
  for _, choice in ipairs(question.choices) do
    local label = text.cut(choice[2], room - 5)
    table.insert(
      rows,
      { { " " }, { choice[1], "Key" }, { "  " }, { label, choice.group }, target = choice }
    )
  end
  local footer = popup.hints({ { "<CR>", "take" }, { "<Esc>", "cancel" } })
  local width = math.max(text.width(question.title) + 2, canvas.width(footer))
  for _, row in ipairs(rows) do
    width = math.max(width, canvas.width(row) + 1)
  end

  local buffer, origin = canvas.new(), vim.api.nvim_get_current_win()
  canvas.paint(buffer, rows)
  local window = popup.open(buffer, {
    title = question.title,
    footer = footer,
    width = width,
    height = #rows,
    at = question.at or "cursor",
    zindex = popup.ZINDEX.question,
  })
  vim.wo[window][0].cursorline = true
  vim.api.nvim_win_set_cursor(window, { first + (question.default or 1) - 1, 0 })
  vim.cmd.stopinsert()

  local answer = task.await(function(done)
    map_answers(buffer, question.choices, done)
  end, true)
  windows.close(window, origin)
  return task.need(answer)
end
