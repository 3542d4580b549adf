--- Messages. None ever asks the user to press Enter.
local text = require("review-summary.ui.text")

local M = {}

local PREFIX = "review-summary: "
local TOAST_TIME = 10000
--- The same message within this many milliseconds is one fault, reported by several tasks.
local REPEAT_TIME = 500
local HIGHLIGHTS = { [vim.log.levels.ERROR] = "ErrorMsg", [vim.log.levels.WARN] = "WarningMsg" }

---@type table<string, integer>
local last_shown = {}
local toast ---@type integer?

--- Shows a message that is too long for the command line in a corner, until the user moves on.
---@param message string
---@param level integer
local function show_toast(message, level)
  -- Loaded lazily: this module is loaded with the first file, and most sessions show no toast.
  local canvas = require("review-summary.ui.canvas")
  local popup = require("review-summary.ui.popup")
  local windows = require("review-summary.ui.windows")
  local width, buffer = math.min(popup.max_size(), 76), canvas.new()
  local rows = canvas.paragraph(message, width, level >= vim.log.levels.WARN and "Warning" or nil)
  canvas.paint(buffer, rows)
  windows.close(toast)
  local frame = {
    title = "review-summary",
    width = width,
    height = #rows,
    at = "corner",
    zindex = popup.ZINDEX.toast,
  }
  local window = popup.open(buffer, frame, false)
  local function dismiss()
    pcall(windows.close, window)
  end
  toast = window
  vim.defer_fn(dismiss, TOAST_TIME)
  vim.defer_fn(function()
    vim.api.nvim_create_autocmd(
      { "CursorMoved", "CursorMovedI", "CmdlineEnter" },
      { once = true, callback = dismiss }
    )
  end, REPEAT_TIME)

  -- `:echomsg` puts all of it in `:messages`, while 'shortmess' keeps it to a line on screen.
  local shortmess = vim.o.shortmess
  vim.opt.shortmess:append("T")
  vim.cmd("echomsg " .. vim.fn.string(PREFIX .. text.clean(message)))
  vim.o.shortmess = shortmess
  vim.cmd("redraw | echo ''")
end

---@param message string
---@param level integer
local function show(message, level)
  local is_builtin = debug.getinfo(vim.notify, "S").source:match("^@?vim[/.]")
  if not is_builtin then
    -- A plugin shows messages in its own way, often in a narrow box that a prefix would half fill.
    vim.notify(message, level, { title = "review-summary" })
    return
  elseif #vim.api.nvim_list_uis() == 0 then
    vim.notify(PREFIX .. message, level)
    return
  end
  -- Without a redraw, a second message would scroll the first and bring up the prompt.
  vim.cmd.redraw()
  local line = PREFIX .. text.clean(message)
  local is_long = message:find("\n") or text.width(line) > vim.v.echospace
  -- No float can open over the command-line window.
  if is_long and vim.fn.getcmdwintype() == "" then
    show_toast(message, level)
  else
    vim.api.nvim_echo({ { text.cut(line, vim.v.echospace), HIGHLIGHTS[level] } }, true, {})
  end
end

---@param message string
function M.info(message)
  show(message, vim.log.levels.INFO)
end

---@param message string
function M.warn(message)
  show(message, vim.log.levels.WARN)
end

---@param message string
function M.error(message)
  local is_repeat = vim.uv.now() - (last_shown[message] or -math.huge) < REPEAT_TIME
  last_shown[message] = vim.uv.now()
  if not is_repeat then
    show(message, vim.log.levels.ERROR)
  end
end

--- A warning that is never repeated.
---@param message string
function M.once(message)
  if not last_shown[message] then
    last_shown[message] = vim.uv.now()
    show(message, vim.log.levels.WARN)
  end
end

--- A line that the next one replaces, and that is not kept.
---@param message string
function M.progress(message)
  if vim.fn.mode() == "n" then
    vim.cmd.redraw()
    vim.api.nvim_echo({ { text.cut(PREFIX .. message, vim.v.echospace) } }, false, {})
  end
end

return M
