--- The summary's window: a float, or docked at the side.
local canvas = require("review-summary.ui.canvas")
local highlights = require("review-summary.ui.highlights")
local popup = require("review-summary.ui.popup")
local scratch = require("review-summary.ui.scratch")
local text = require("review-summary.ui.text")
local windows = require("review-summary.ui.windows")

local NAME = scratch.SCHEME .. "summary"
local FLOAT_WIDTH, MAX_DOCK_WIDTH = 116, 56
local ZINDEX = popup.ZINDEX.summary

---@class review-summary.Window
---@field id integer
---@field buffer integer
---@field docked boolean
---@field origin integer the window that the cursor came from
local Window = {}
Window.__index = Window

---@param docked boolean
---@param on_close fun(window: review-summary.Window)
---@return review-summary.Window
function Window.open(docked, on_close)
  local self = setmetatable({ docked = docked }, Window)
  local function closed()
    on_close(self)
  end
  self.buffer = canvas.new("review-summary", "summary")
  self.origin = vim.api.nvim_get_current_win()
  if docked then
    highlights.define()
    local width = math.min(MAX_DOCK_WIDTH, math.floor(vim.o.columns * 0.45))
    self.id = windows.open(self.buffer, true, { split = "right", win = -1, width = width })
    windows.tie(self.id, closed)
    popup.set_sidebar_options(self.id)
    -- A split of a given width takes it all from its neighbour, which may be half of a diff.
    if vim.o.equalalways then
      vim.cmd("horizontal wincmd =")
    end
  else
    local frame =
      { width = FLOAT_WIDTH, height = 1, zindex = ZINDEX, hide = true, on_close = closed }
    self.id = popup.open(self.buffer, frame)
  end
  vim.wo[self.id][0].cursorline = true
  return self
end

---@return boolean
function Window:is_open()
  return windows.shows(self.id, self.buffer)
end

---@return boolean
function Window:is_in_this_tab()
  return vim.api.nvim_win_get_tabpage(self.id) == vim.api.nvim_get_current_tabpage()
end

--- The width that rows are made for.
---@param wanted? integer a float grows to this, as far as the screen allows
---@return integer
function Window:width(wanted)
  if self.docked then
    return vim.api.nvim_win_get_width(self.id)
  end
  return popup.fit_width(math.max(wanted or 0, FLOAT_WIDTH))
end

--- Sets the title and the footer, and the size of a float.
---@param title string
---@param footer review-summary.Row
---@param width integer
---@param height integer
function Window:frame(title, footer, width, height)
  if self.docked then
    local options = vim.wo[self.id][0]
    local heading = { { " " .. text.cut(title, width - 1), "Title" } }
    options.winbar = canvas.as_option(heading, "ReviewSummaryDim")
    options.statusline = canvas.as_option(footer, "ReviewSummaryDim")
  else
    popup.reframe(
      self.id,
      { title = title, footer = footer, width = width, height = height, zindex = ZINDEX }
    )
  end
end

--- A session file keeps neither floats nor a scratch buffer's text, so this appends the command
--- that opens the summary again.
---@param scope review-summary.Scope
function Window:add_to_session(scope)
  local lines = vim.tbl_map(function(line)
    -- Naming the docked buffer prints a message, and one too many brings up a prompt.
    return line == "file " .. NAME and "silent " .. line or line
  end, vim.fn.readfile(vim.v.this_session))
  local function go_to(window)
    local tab, number = unpack(vim.fn.win_id2tabwin(window))
    return ("silent! %dtabnext | silent! %dwincmd w"):format(tab, number)
  end
  -- This goes second, because session managers recognize a session by its first line.
  table.insert(lines, 2, "silent! bwipeout! " .. NAME)
  table.insert(lines, go_to(vim.api.nvim_win_is_valid(self.origin) and self.origin or self.id))
  table.insert(lines, "silent! ReviewSummary " .. (self.docked and "dock " or "") .. scope)
  if vim.fn.win_getid() ~= self.id then
    table.insert(lines, go_to(vim.fn.win_getid()))
  end
  vim.fn.writefile(lines, vim.v.this_session)
end

function Window:close()
  if self:is_open() then
    windows.close(self.id, self.origin)
  end
end

return Window
