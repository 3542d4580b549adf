--- The summary's window: a float, or docked at the side.
local canvas = require("review-summary.ui.canvas")
local highlights = require("review-summary.ui.highlights")
local popup = require("review-summary.ui.popup")
local text = require("review-summary.ui.text")

local NAME = "review-summary://summary"
local FLOAT_WIDTH, MAX_DOCK_WIDTH = 116, 56

---@class review-summary.Window
---@field id integer
---@field buffer integer
---@field docked boolean
---@field origin integer the window that the cursor came from
local Window = {}
Window.__index = Window

---@param docked boolean
---@return review-summary.Window
function Window.open(docked)
  -- A session brings back a docked summary's window, empty.
  if vim.fn.bufexists(NAME) == 1 then
    vim.api.nvim_buf_delete(vim.fn.bufadd(NAME), { force = true })
  end
  local self = setmetatable({ docked = docked, origin = vim.api.nvim_get_current_win() }, Window)
  self.buffer = canvas.new("review-summary")
  vim.api.nvim_buf_set_name(self.buffer, NAME)
  if docked then
    highlights.define()
    local width = math.min(MAX_DOCK_WIDTH, math.floor(vim.o.columns * 0.45))
    self.id = vim.api.nvim_open_win(self.buffer, true, { split = "right", win = -1, width = width })
    popup.plain(self.id)
    local options = vim.wo[self.id][0]
    options.number, options.relativenumber, options.list, options.spell = false, false, false, false
    options.signcolumn, options.foldcolumn, options.statuscolumn, options.colorcolumn =
      "no", "0", "", ""
    options.winfixwidth, options.fillchars = true, "eob: "
  else
    self.id = popup.open(self.buffer, { width = FLOAT_WIDTH, height = 1, zindex = 45, hide = true })
  end
  vim.wo[self.id][0].cursorline = true
  return self
end

---@return boolean
function Window:is_open()
  return vim.api.nvim_win_is_valid(self.id) and vim.api.nvim_win_get_buf(self.id) == self.buffer
end

---@return boolean
function Window:is_in_this_tab()
  return vim.api.nvim_win_get_tabpage(self.id) == vim.api.nvim_get_current_tabpage()
end

--- The width that rows are made for.
---@return integer
function Window:width()
  return self.docked and vim.api.nvim_win_get_width(self.id) or popup.fit_width(FLOAT_WIDTH)
end

---@param title string
---@param footer review-summary.Row
---@param height integer
function Window:frame(title, footer, height)
  if not self.docked then
    return popup.reframe(
      self.id,
      { title = title, footer = footer, width = self:width(), height = height, zindex = 45 }
    )
  end
  local function line(row)
    return vim.iter(canvas.chunks(row, "ReviewSummaryDim")):fold("", function(all, chunk)
      return ("%s%%#%s#%s"):format(all, chunk[2], (chunk[1]:gsub("%%", "%%%%")))
    end) .. "%*"
  end
  local options = vim.wo[self.id][0]
  options.winbar = line({ { " " .. text.cut(title, self:width() - 1), "Title" } })
  options.statusline = line(footer)
end

--- A session holds no floats, and nothing of a scratch buffer's, so it gets the command that opens the summary again.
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
  -- Session managers know a session by its first line.
  table.insert(lines, 2, "silent! bwipeout! " .. NAME)
  table.insert(lines, go_to(vim.api.nvim_win_is_valid(self.origin) and self.origin or self.id))
  table.insert(lines, "silent! ReviewSummary " .. (self.docked and "dock " or "") .. scope)
  table.insert(lines, vim.fn.win_getid() ~= self.id and go_to(vim.fn.win_getid()) or nil)
  vim.fn.writefile(lines, vim.v.this_session)
end

function Window:close()
  if self:is_open() and self.docked and vim.fn.winlayout()[1] == "leaf" then
    return vim.api.nvim_buf_delete(self.buffer, { force = true })
  end
  popup.close(self.id, self.origin)
end

return Window
