--- The tab's pages that are no file: the brief, the stop of a mechanical edit, and those of `verify`.
local brief_view = require("review-summary.read.views.brief")
local briefing = require("review-summary.read.briefing")
local canvas = require("review-summary.ui.canvas")
local draw = require("review-summary.read.draw")
local edit_stop = require("review-summary.read.views.edit_stop")
local edits = require("review-summary.read.edits")
local folds = require("review-summary.read.folds")
local key_names = require("review-summary.read.key_names")
local keymaps = require("review-summary.ui.keymaps")
local options = require("review-summary.read.options")
local pages = require("review-summary.read.page")
local sources = require("review-summary.source")
local state = require("review-summary.read.state")
local steps = require("review-summary.read.steps")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")
local windows = require("review-summary.ui.windows")

local M = {}

---@alias review-summary.SheetName "brief"|"edit"|"verify"|"ordering"

---@class review-summary.Sheet
---@field buffer integer
---@field name review-summary.SheetName
---@field get_rows fun(width: integer): review-summary.Row[]
---@field edit? review-summary.TabEdit

--- Where a sheet's row leads. It has one of these.
---@class review-summary.SheetTarget
---@field place? review-summary.ChangedPlace
---@field edit? review-summary.TabEdit
---@field expands? string the key of a passage that is cut short

local OPTIONS = {
  number = false,
  relativenumber = false,
  signcolumn = "no",
  statuscolumn = "",
  foldcolumn = "0",
  foldenable = false,
  colorcolumn = "",
  list = false,
  spell = false,
  wrap = false,
  fillchars = "eob: ",
}

--- The buffer on display serves the next sheet of its kind too, which so keeps its name.
---@param tab review-summary.ReadTab
---@param name review-summary.SheetName
---@return integer
local function buffer_for(tab, name)
  local shown = state.sheet(tab)
  if shown and shown.name == name then
    canvas.paint(shown.buffer, { {} })
    return shown.buffer
  end
  local buffer = canvas.new("review-summary-brief", name)
  keymaps.ignore_editing(buffer)
  sources.stand_in(buffer, function()
    return { name = tab.root, revision = tab.comparison.to }
  end)
  return buffer
end

---@param tab review-summary.ReadTab
---@param name review-summary.SheetName
---@param get_rows fun(width: integer): review-summary.Row[]
---@param edit? review-summary.TabEdit
local function show(tab, name, get_rows, edit)
  local buffer = buffer_for(tab, name)
  options.restore(tab.code)
  folds.forget()
  windows.enter(tab.code)
  tab.sheet = { buffer = buffer, name = name, get_rows = get_rows, edit = edit }
  tab.page, tab.heading_to = nil, nil
  vim.wo.winfixbuf = false
  vim.cmd("hide buffer " .. buffer)
  for option, value in pairs(OPTIONS) do
    vim.wo[tab.code][0][option] = value
  end
  draw.all(tab)
end

--- Shows the brief, with the cursor on the row that it was last left by.
---@param tab review-summary.ReadTab
function M.brief(tab)
  show(tab, "brief", function(width)
    return brief_view(tab, width)
  end)
  local line = tab.brief_row and canvas.find(tab.sheet.buffer, tab.brief_row)
  vim.api.nvim_win_set_cursor(tab.code, { line or 1, 0 })
  if tab.brief then
    -- Some alerts may have been settled since.
    briefing.refresh_soon()
  else
    briefing.follow(tab, tab.list.files)
  end
end

---@param tab review-summary.ReadTab
---@param edit review-summary.TabEdit
function M.stop(tab, edit)
  show(tab, "edit", function(width)
    return edit_stop(tab, edit, width)
  end, edit)
end

---@param tab review-summary.ReadTab
---@param get_rows fun(width: integer): review-summary.Row[]
function M.of_verify(tab, get_rows)
  show(tab, "verify", get_rows)
end

--- Stands in for the first file, until the order says which that is.
---@param tab review-summary.ReadTab
function M.ordering(tab)
  show(tab, "ordering", function()
    local files = text.counted(#tab.list.files, "file")
    if tab.awaits_order then
      return { { { (" Finding the order in which to read %s…"):format(files), "Dim" } } }
    end
    -- The order came while the reader was in another tab page.
    return { { { " " .. files }, unpack(key_names.hint("read_on", "starts reading")) } }
  end)
end

--- Goes where the row at the cursor leads.
---@param tab review-summary.ReadTab
---@param sheet review-summary.Sheet
---@return boolean leads_anywhere
function M.follow_row(tab, sheet)
  local row = task.need(canvas.rows(sheet.buffer)[vim.fn.line(".", tab.code)])
  local target = row.target ---@type review-summary.SheetTarget?
  if sheet.name == "brief" then
    tab.brief_row = target and row.key
  end
  if not target then
    return false
  elseif target.expands then
    tab.expanded[target.expands] = true
    draw.all(tab)
  elseif target.edit then
    M.stop(tab, target.edit)
  else
    steps.place(tab, target.place)
  end
  return true
end

--- Goes from the nearest mechanical lines to the other end of their move, or else to their stop.
---@param tab review-summary.ReadTab
function M.other_end(tab)
  local nothing = "no line of this file is mechanical"
  local page = task.need(state.page(tab), nothing)
  local window, side = state.focus(tab)
  local index = pages.nearest_hunk(page, side, vim.fn.line(".", window), function(hunk)
    return hunk.edit ~= nil
  end)
  local hunk = page.file.hunks[task.need(index, nothing)]
  local edit = task.need(edits.by_id(tab, hunk.edit), nothing)
  if edit.kind == "move" then
    steps.place(tab, edit.places[hunk.count == 0 and #edit.places or 1])
  else
    M.stop(tab, edit)
  end
end

return M
