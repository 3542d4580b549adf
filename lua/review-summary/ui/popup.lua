--- Floating windows, in one style.
local canvas = require("review-summary.ui.canvas")
local highlights = require("review-summary.ui.highlights")
local text = require("review-summary.ui.text")
local windows = require("review-summary.ui.windows")

local M = {}

--- Which float is drawn over which. Each must cover those that it can be opened from.
M.ZINDEX = {
  summary = 45,
  triage = 46,
  default = 50,
  evidence = 55,
  sheet = 70,
  help = 70,
  editor = 75,
  question = 80,
  toast = 90,
}

--- A float that is put beside some lines wants at least this many rows to grow into.
local LEAST_ROOM = 5

---@class review-summary.Frame
---@field width integer of the content; both are reduced to what the screen has
---@field height integer
---@field title? string
---@field footer? review-summary.Row
---@field at? "center"|"cursor"|"bottom"|"corner"|"top corner"
---@field lines? { line: integer, end_line: integer } at the cursor, those that stay on show
---@field zindex? integer
---@field hide? boolean until it is next framed, so that it does not show empty and then jump
---@field on_close? fun() runs soon after it has closed, by whatever means

--- The most content that a float can show.
---@return integer width
---@return integer height
function M.max_size()
  return math.max(1, vim.o.columns - 2), math.max(1, vim.o.lines - vim.o.cmdheight - 3)
end

--- `preferred`, or the whole width if only a sliver of the text behind would show on either side.
---@param preferred integer
---@return integer
function M.fit_width(preferred)
  local room = M.max_size()
  return room < preferred + 8 and room or preferred
end

--- A row as a title or a footer. Each highlight is combined with the border's, or it would take
--- the background of the text behind the float.
---@param row review-summary.Row
---@param width integer
---@return [string, string[]][]
local function on_border(row, width)
  return vim.tbl_map(function(chunk)
    return { chunk[1], { "ReviewSummaryFooter", chunk[2] } }
  end, canvas.chunks(canvas.clip(row, width)))
end

--- The first and the last screen row of some lines of the current window, counted from 1. A line
--- that is off screen counts as the window's edge.
---@param lines { line: integer, end_line: integer }
---@return integer top
---@return integer bottom
local function screen_rows(lines)
  local window = vim.api.nvim_get_current_win()
  local last = math.min(lines.end_line, vim.fn.line("$"))
  local top = vim.fn.screenpos(window, math.min(lines.line, last), 1).row
  local bottom = vim.fn.screenpos(window, last, math.max(vim.fn.col({ last, "$" }) - 1, 1)).row
  if not vim.wo.wrap then
    -- The line's end may be scrolled out of view, and so may its start.
    local column = vim.fn.virtcol2col(window, last, vim.fn.winsaveview().leftcol + 1)
    bottom = vim.fn.screenpos(window, last, math.max(column, 1)).row
  end
  local info = vim.fn.getwininfo(window)[1]
  local first_row = info.winrow + info.winbar
  return top > 0 and top or first_row, bottom > 0 and bottom or first_row + info.height - 1
end

--- Where a float goes so as to cover none of some lines: under them if it fits there, and else on
--- the side with more room.
---@param lines? { line: integer, end_line: integer } the cursor's line by default
---@param height integer
---@return integer row
---@return "NW"|"SW" anchor above the lines it hangs from its foot, so that it grows away from them
local function beside(lines, height)
  local _, most_height = M.max_size()
  local line = vim.fn.line(".")
  local top, bottom = screen_rows(lines or { line = line, end_line = line })
  if math.max(top - 3, most_height - bottom) < math.min(height, LEAST_ROOM) then
    -- The lines fill the screen, so only the cursor's row can stay on show.
    top = vim.fn.screenpos(0, line, vim.fn.col(".")).row
    bottom = top
  end
  local above, below = top - 3, most_height - bottom
  if below >= math.max(height, LEAST_ROOM) or below >= above then
    return bottom, "NW"
  end
  return top - 1, "SW"
end

--- The most rows of content that fit from a float's anchor to the edge of the screen.
---@param row number
---@param anchor string
---@return integer
local function room_from(row, anchor)
  local _, most_height = M.max_size()
  return math.max(math.floor(anchor == "SW" and row - 2 or most_height - row), 1)
end

--- Sets a float's height, as far as that does not move it over the lines that it is beside.
---@param window integer
---@param height integer
function M.set_height(window, height)
  local config = vim.api.nvim_win_get_config(window)
  vim.api.nvim_win_set_height(window, math.min(height, room_from(config.row, config.anchor)))
end

---@param frame review-summary.Frame
---@return vim.api.keyset.win_config
function M.config(frame)
  local most_width, most_height = M.max_size()
  local width = math.max(1, math.min(frame.width, most_width))
  local height = math.max(1, math.min(frame.height, most_height))
  local spare_rows, spare_columns = most_height - height, vim.o.columns - width - 2
  -- A little above the middle, where the eye expects it.
  local row, col = math.floor(spare_rows / 3), math.floor(spare_columns / 2)
  local anchor = "NW"
  if frame.at == "cursor" then
    local origin = vim.fn.win_screenpos(0)
    row, anchor = beside(frame.lines, height)
    height = math.min(height, room_from(row, anchor))
    col = math.min(
      origin[2] + vim.fn.getwininfo(vim.api.nvim_get_current_win())[1].textoff - 1,
      spare_columns
    )
  elseif frame.at == "bottom" then
    row, anchor = most_height + 2, "SW"
  elseif frame.at == "corner" then
    row, col = spare_rows, spare_columns
  elseif frame.at == "top corner" then
    row, col = math.min(4, spare_rows), math.max(spare_columns - 1, 0)
  end
  local has_border = not vim.list_contains({ "", "none", "shadow" }, vim.o.winborder)
  local title
  if frame.title then
    title = on_border({ { " " .. text.cut(frame.title, width - 2) .. " ", "Title" } }, width)
  end
  return {
    relative = "editor",
    anchor = anchor,
    row = row,
    col = col,
    width = width,
    height = height,
    zindex = frame.zindex or M.ZINDEX.default,
    -- Startup would take the cursor out of a hidden window.
    hide = frame.hide == true and vim.v.vim_did_enter == 1,
    border = not has_border and "rounded" or nil,
    title = title or "",
    footer = frame.footer and on_border(frame.footer, width) or "",
  }
end

--- Opens a float on `buffer`.
---@param buffer integer
---@param frame review-summary.Frame
---@param enter? boolean true by default
---@return integer window
function M.open(buffer, frame, enter)
  highlights.define()
  local config =
    vim.tbl_extend("error", M.config(frame), { style = "minimal", focusable = enter ~= false })
  local window = windows.open(buffer, enter ~= false, config)
  M.reset_options(window)
  windows.tie(window, frame.on_close)
  return window
end

--- Moves and resizes a float, and sets its title and footer. One that the user has made into a
--- split, as with <C-w>L, stays where it is.
---@param window integer
---@param frame review-summary.Frame
function M.reframe(window, frame)
  if windows.is_floating(window) then
    vim.api.nvim_win_set_config(window, M.config(frame))
  end
end

--- Undoes what a new window inherits from the one that it was opened in.
---@param window integer
function M.reset_options(window)
  local options = vim.wo[window][0]
  options.wrap, options.foldenable, options.winfixbuf, options.sidescrolloff = false, false, true, 0
  options.diff, options.scrollbind, options.cursorbind, options.winbar = false, false, false, ""
end

--- Makes a split look like a sidebar: it keeps its width, and shows nothing but its rows.
---@param window integer
function M.set_sidebar_options(window)
  M.reset_options(window)
  local options = vim.wo[window][0]
  options.number, options.relativenumber, options.list, options.spell = false, false, false, false
  options.signcolumn, options.foldcolumn = "no", "0"
  options.statuscolumn, options.colorcolumn = "", ""
  options.winfixwidth, options.fillchars = true, "eob: "
end

--- A footer that names keys: `x resolve · q close`. Those that do not fit `width` are left out.
---@param hints [string, string][]
---@param width? integer
---@return review-summary.Row
function M.hints(hints, width)
  local row = {}
  for index, hint in ipairs(hints) do
    local more = { { index == 1 and " " or "· " }, { hint[1], "Key" }, { " " .. hint[2] .. " " } }
    if index > 1 and canvas.width(row) + canvas.width(more) > (width or M.max_size()) then
      break
    end
    vim.list_extend(row, more)
  end
  return row
end

return M
