--- Drawing the tab from its state.
local bar = require("review-summary.read.views.bar")
local canvas = require("review-summary.ui.canvas")
local folds = require("review-summary.read.folds")
local footer = require("review-summary.read.views.footer")
local layout = require("review-summary.read.layout")
local options = require("review-summary.read.options")
local pages = require("review-summary.read.page")
local panel = require("review-summary.read.panel")
local scroll = require("review-summary.read.scroll")
local state = require("review-summary.read.state")
local syntax = require("review-summary.ui.syntax")
local task = require("review-summary.task")
local tints = require("review-summary.read.tints")
local unhide = require("review-summary.read.unhide")
local virtual_lines = require("review-summary.read.virtual_lines")

local M = {}

--- A window that is narrower than this gives its sign column to the code.
local MIN_WIDTH_FOR_SIGNS = 60
--- A window this wide always has a sign column, so that the first comment does not shift the code.
local WIDE = 90
--- On a wider sheet, the eye would lose its way from a name to the figures at the right.
local MAX_SHEET_WIDTH = 120
--- Deleted lines are coloured this many at a time, and no more than `LINES_OF_HUNK` from one hunk.
local LINES_TO_COLOUR, LINES_OF_HUNK = 300, 80

local CUT_OFF = "extends:›,precedes:‹"
local HIGHLIGHTS = "WinBar:ReviewSummaryWindowBar,WinBarNC:ReviewSummaryWindowBar"

--- An option that is a list, with more items.
---@param window integer
---@param name string
---@param more string
---@return string
local function extended(window, name, more)
  local own = options.users_own(window, name)
  return own == "" and more or own .. "," .. more
end

---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@param window integer
local function set_options(tab, page, window)
  local most_lines = math.max(#page.file.old_lines, scroll.last_line(tab.code))
  local width = vim.api.nvim_win_get_width(window)
  local has_list = options.users_own(window, "list")
  options.set(window, {
    statuscolumn = tints.GUTTER,
    number = page.file.shows ~= "notes",
    numberwidth = math.max(#tostring(most_lines), 2) + #" + ",
    signcolumn = width >= WIDE and "yes" or width >= MIN_WIDTH_FOR_SIGNS and "auto" or "no",
    -- Wrapped lines would put two sides out of step.
    wrap = not tab.is_paired,
    linebreak = true,
    -- A line that is cut off must say so.
    list = has_list or tab.is_paired == true,
    listchars = has_list and extended(window, "listchars", CUT_OFF) or "tab:  ," .. CUT_OFF,
    -- Neovim would draw no tint behind a wrapped line's indent.
    breakindent = false,
    -- A large 'scrolloff' would push a deletion off the top as soon as the cursor is under it.
    scrolloff = tab.is_paired and 0 or math.min(options.users_own(window, "scrolloff"), 2),
    foldexpr = options.FOLD_MARK,
    foldcolumn = "0",
    foldminlines = 1,
    foldenable = true,
    foldlevel = vim.wo[window].foldlevel,
    fillchars = extended(window, "fillchars", "fold: ,eob: "),
    winhighlight = extended(window, "winhighlight", HIGHLIGHTS .. ",Folded:ReviewSummaryFold"),
  })
  options.set(window, unhide.OPTIONS)
end

---@param tab review-summary.ReadTab
local function footers(tab)
  if not footer.has_place() then
    return
  end
  local function set(window, row, ending)
    options.set(window, { statusline = bar.as_status_line(row) .. ending })
  end
  local old, width = state.windows(tab).old, vim.api.nvim_win_get_width(tab.code)
  local is_shared = vim.o.laststatus == 3
  local whole = footer.whole((is_shared and vim.o.columns or width) - #" [+]")
  local left, right = whole, whole
  if tab.is_paired and not is_shared then
    left, right = footer.halves(width)
  end
  set(tab.code, right, state.sheet(tab) and "" or "%=%m ")
  if old and old ~= tab.code then
    set(old, left, "")
  end
end

---@param tab review-summary.ReadTab
local function window_bars(tab)
  local function set(window, row)
    options.set(window, { winbar = options.BAR_START .. bar.as_option(row) })
  end
  local page, width = state.page(tab), vim.api.nvim_win_get_width(tab.code)
  local sheet = state.sheet(tab)
  if sheet then
    options.set(tab.code, { winhighlight = extended(tab.code, "winhighlight", HIGHLIGHTS) })
    set(tab.code, bar.sheet(tab, sheet, width))
    return
  elseif not page then
    local name = vim.api.nvim_buf_get_name(vim.api.nvim_win_get_buf(tab.code))
    options.set(tab.code, { winhighlight = extended(tab.code, "winhighlight", HIGHLIGHTS) })
    set(tab.code, bar.whole(tab, vim.fs.relpath(tab.root, name) or name, width))
    return
  end
  local path, old = page.file.path, page.side == "new" and state.windows(tab).old
  if old and tab.is_paired then
    local left, right = bar.halves(tab, path, math.min(width, vim.api.nvim_win_get_width(old)))
    set(old, left)
    set(tab.code, right)
    return
  end
  set(tab.code, bar.whole(tab, path, width))
  if old then
    set(old, bar.old_text(tab, path, width))
  end
end

--- Draws the window bars and the footers.
---@param tab review-summary.ReadTab
function M.bars(tab)
  -- The window bars come first, since `options` tells our windows by their 'winbar'.
  window_bars(tab)
  footers(tab)
end

--- Finds the syntax colours of the deleted lines from one hunk on, as many as make one batch.
---@param page review-summary.Page
---@param from integer a line of the new text
---@param lines? integer[] old lines that must be among them
function M.find_colours(page, from, lines)
  local is_wanted, count = {}, 0
  local function want(line)
    if not (page.colours[line] or is_wanted[line]) then
      is_wanted[line], count = true, count + 1
    end
  end
  vim.iter(lines or {}):each(want)
  for _, hunk in ipairs(page.side == "new" and page.file.hunks or {}) do
    if hunk.line >= from and not pages.is_folded(page, hunk) then
      for offset = 0, math.min(hunk.old_count, LINES_OF_HUNK) - 1 do
        want(hunk.old_line + offset)
      end
    end
    if count >= LINES_TO_COLOUR then
      break
    end
  end
  local wanted = vim.tbl_keys(is_wanted)
  table.sort(wanted)
  local found = syntax.colours(page.file.path, page.file.old_lines, wanted)
  for _, line in ipairs(wanted) do
    page.colours[line] = found[line] or {}
  end
end

--- The deleted lines near the screen that have no colours yet.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@return integer[]
local function plain_lines(tab, page)
  local lines = {}
  for _, slot in ipairs(virtual_lines.draw_around(page, "new", vim.fn.line("w0", tab.code))) do
    for _, old in ipairs(slot.lines) do
      if not page.colours[old.line] then
        table.insert(lines, old.line)
      end
    end
  end
  return lines
end

local colour_deletions = task.coalesced(function()
  -- The page is shown first.
  task.pause()
  local tab = state.here()
  local page = tab and state.page(tab)
  if not (tab and page) then
    return
  end
  local lines = plain_lines(tab, page)
  if #lines > 0 then
    M.find_colours(page, vim.fn.line("w0", tab.code), lines)
    if state.here() == tab then
      M.lines(tab)
    end
  end
end)

--- Draws what has scrolled near the screen, and keeps the other side level.
---@param tab review-summary.ReadTab
---@param lead? review-summary.Side the side that stays as it is; that of the cursor by default
function M.screen(tab, lead)
  local page = state.page(tab)
  if not page then
    return
  end
  local function prepare(side, line)
    virtual_lines.draw_around(page, side, line)
  end
  for side, window in pairs(state.windows(tab)) do
    prepare(side, scroll.view(window).topline)
  end
  lead = lead or select(2, state.focus(tab))
  folds.follow(tab, lead)
  scroll.level(tab, lead, prepare)
  if page.side == "new" and #plain_lines(tab, page) > 0 then
    colour_deletions()
  end
end

--- Draws the virtual lines afresh, and leaves the windows scrolled as they were.
---@param tab review-summary.ReadTab
function M.lines(tab)
  local page, by_side = state.page(tab), state.windows(tab)
  local views = vim.tbl_map(scroll.view, by_side)
  virtual_lines.reset(tab)
  if not page then
    return
  end
  for side, window in pairs(by_side) do
    local view = views[side]
    virtual_lines.draw_around(page, side, view.topline)
    -- What is above the first line shows only if the window is scrolled to it.
    local fill = scroll.rows_of(window, view.topline)
    view.topfill = view.topline == 1 and view.lnum == 1 and fill or math.min(view.topfill, fill)
    vim.api.nvim_win_call(window, task.bind(vim.fn.winrestview, view))
    -- Neovim does not know that the tints have changed. Setting this has it draw every line again.
    vim.wo[window][0].statuscolumn = vim.wo[window].statuscolumn
  end
  M.screen(tab)
end

--- Draws everything. The tab must be the current one.
---@param tab review-summary.ReadTab
---@param arrival? integer the line that the cursor is about to go to, in a newly opened file
function M.all(tab, arrival)
  layout.arrange(tab)
  local page, sheet = state.page(tab), state.sheet(tab)
  if page then
    page.is_inline = page.side == "new" and not tab.is_paired
    for _, window in pairs(state.windows(tab)) do
      set_options(tab, page, window)
    end
  elseif sheet then
    local width = math.min(vim.api.nvim_win_get_width(tab.code), MAX_SHEET_WIDTH)
    local rows = sheet.get_rows(width)
    -- A long sheet is made in several slices, and a key may have come in between.
    task.need(state.here() == tab and state.sheet(tab) == sheet)
    canvas.paint(sheet.buffer, rows)
  else
    options.restore(tab.code)
  end
  M.bars(tab)
  -- Folds move with the text as it is typed, and making them anew would end a selection.
  local is_editing = vim.api.nvim_get_current_win() == tab.code and vim.fn.mode():find("^[^nc]")
  if arrival or not is_editing then
    folds.update(tab, arrival or vim.fn.line(".", tab.code), not arrival)
  end
  M.lines(tab)
  panel.point_at_file(tab, arrival ~= nil)
end

return M
