--- The float that shows a comment with its code. Only one is open at a time.
local canvas = require("review-summary.ui.canvas")
local colours_of = require("review-summary.comment.colours")
local excerpt_views = require("review-summary.views.excerpt")
local popup = require("review-summary.ui.popup")
local suggestion_views = require("review-summary.views.suggestion")
local windows = require("review-summary.ui.windows")

--- The window is wider than this where the code needs it and the screen has room.
local MIN_WIDTH = 90
local ZINDEX = popup.ZINDEX.evidence

---@class review-summary.EvidencePage
---@field title string
---@field hints [string, string][]
---@field width integer
---@field rows review-summary.Row[]

---@class review-summary.EvidenceWindow
---@field id integer
---@field buffer integer
---@field origin integer
---@field page? review-summary.EvidencePage
---@field changed_lines integer[] the buffer's lines that show an added or a removed line
---@field seen table<integer, true> by index in `changed_lines`, which a new reply does not shift
local Window = {}
Window.__index = Window

local latest ---@type review-summary.EvidenceWindow?

--- The width and the colours for some excerpts. It may suspend the task.
---@param root string
---@param excerpts review-summary.Excerpt[]
---@param comment? review-summary.Comment its suggestions count too
---@return review-summary.CodeLayout
function Window.layout(root, excerpts, comment)
  excerpts = vim.list_extend(suggestion_views.excerpts(comment), excerpts)
  local width, digits = excerpt_views.measure(excerpts)
  local colours = colours_of(root, excerpts)
  return { width = popup.fit_width(math.max(width, MIN_WIDTH)), digits = digits, colours = colours }
end

--- Opens the window, hidden until its first page is drawn.
---@return review-summary.EvidenceWindow
function Window.open()
  if latest then
    latest:close()
  end
  local buffer, origin = canvas.new(), vim.api.nvim_get_current_win()
  local frame = { width = MIN_WIDTH, height = 1, zindex = ZINDEX, hide = true }
  local id = popup.open(buffer, frame)
  local fields = { id = id, buffer = buffer, origin = origin, changed_lines = {}, seen = {} }
  local self = setmetatable(fields, Window)
  latest = self

  local group = vim.api.nvim_create_augroup("review-summary.evidence", {})
  vim.api.nvim_create_autocmd("WinEnter", {
    group = group,
    -- The editor and the questions open above this window. Entering any other window closes it.
    callback = vim.schedule_wrap(function()
      if (vim.api.nvim_win_get_config(0).zindex or 0) < ZINDEX then
        self:close()
      end
    end),
  })
  vim.api.nvim_create_autocmd("WinScrolled", {
    group = group,
    callback = function()
      if self:is_open() and self.page then
        self:frame()
      end
    end,
  })
  return self
end

---@return boolean
function Window:is_open()
  return windows.shows(self.id, self.buffer)
end

function Window:close()
  if self:is_open() then
    windows.close(self.id, self.origin)
  end
end

--- Fits the window to its page, notes what is on screen, and says in the footer how much is below.
function Window:frame()
  local page = assert(self.page, "nothing is drawn")
  local frame = { title = page.title, width = page.width, height = #page.rows, zindex = ZINDEX }
  local height = windows.is_floating(self.id) and popup.config(frame).height
    or vim.api.nvim_win_get_height(self.id)
  local top = vim.fn.line("w0", self.id)
  local bottom = top + height - 1
  for index, line in ipairs(self.changed_lines) do
    if top <= line and line <= bottom then
      self.seen[index] = true
    end
  end

  local below = #page.rows - bottom
  local more = below > 0 and { { (" ↓ %d more "):format(below), "Warning" }, { "·" } } or {}
  frame.footer = vim.list_extend(more, popup.hints(page.hints, page.width - canvas.width(more)))
  popup.reframe(self.id, frame)
end

---@param page review-summary.EvidencePage
---@param is_new boolean whether it shows other changes than before, and so starts at its top
function Window:draw(page, is_new)
  local changed_lines = {}
  for line, row in ipairs(page.rows) do
    if row.is_change then
      table.insert(changed_lines, line)
    end
  end
  -- At another width long lines wrap elsewhere, so the rows that were seen are other rows now.
  if is_new or #changed_lines ~= #self.changed_lines then
    self.seen = {}
  end
  self.page, self.changed_lines = page, changed_lines
  canvas.paint(self.buffer, page.rows)
  if is_new then
    vim.api.nvim_win_call(self.id, function()
      vim.fn.winrestview({ lnum = 1, col = 0, topline = 1 })
    end)
  end
  self:frame()
end

--- False if a changed line has never been on screen, as after a jump over it.
---@return boolean
function Window:has_shown_every_change()
  return vim.tbl_count(self.seen) == #self.changed_lines
end

return Window
