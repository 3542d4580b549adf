--- The window bar: where you are, against what, and how much is left.
local canvas = require("review-summary.ui.canvas")
local footer = require("review-summary.read.views.footer")
local key_names = require("review-summary.read.key_names")
local state = require("review-summary.read.state")
local text = require("review-summary.ui.text")

local M = {}

local SEPARATOR = { " · ", "Dim" }
--- A path is cut to this before anything else is left out.
local MIN_PATH = 22
--- A stop's bar needs this many cells for its number, its kind and the end of its path.
local MIN_STOP_BAR = 55
local EDIT_TITLES = { move = "A move", ["repeat"] = "A repeat", format = "A format" }

--- How much is unread, in words and in short.
---@param tab review-summary.ReadTab
---@return review-summary.Row long
---@return review-summary.Row short
local function progress(tab)
  local total, unread, notes = 0, 0, 0
  for _, file in ipairs(tab.list.files) do
    total, unread = total + file.added + file.deleted, unread + file.unread
    notes = notes + (file.has_unread_note and 1 or 0)
  end
  local all_lines = text.grouped(total) .. (total == 1 and " line" or " lines")
  if unread > 0 then
    local count = { text.grouped(unread), "Unread" }
    return { count, { (" of %s unread"):format(all_lines) } }, { count, { " unread" } }
  elseif notes > 0 then
    local row = { { text.counted(notes, "file") .. " unread" } }
    return row, row
  elseif #tab.unread_on_disk > 0 then
    local warning = { text.counted(#tab.unread_on_disk, "file") .. " unread on disk", "Unread" }
    return { { all_lines .. " read" }, SEPARATOR, warning }, { warning }
  elseif #tab.list.files == 0 and not state.shows_only_the_review(tab) then
    local row = { { "no file differs" } }
    return row, row
  elseif not state.shows_only_the_review(tab) then
    return { { ("none of %s left to review"):format(all_lines) } }, { { "none to review" } }
  end
  return { { ("✓ %s read"):format(all_lines), "Resolved" } }, { { "✓ read", "Resolved" } }
end

--- What the tab compares and what is left, from the fullest wording to the shortest.
---@param tab review-summary.ReadTab
---@return review-summary.Row[]
local function progress_texts(tab)
  local long, short = progress(tab)
  local hidden = 0
  for _, file in ipairs(tab.list.files) do
    hidden = hidden + file.whitespace
  end
  local function wording(left, whitespace, has_label)
    local row = has_label and { { text.cut(tab.list.label, 40) }, SEPARATOR } or {}
    vim.list_extend(row, left)
    if tab.hides_whitespace then
      vim.list_extend(row, { SEPARATOR, { whitespace:format(text.grouped(hidden)), "Warning" } })
    end
    return row
  end
  return {
    wording(long, "%s whitespace " .. (hidden == 1 and "change" or "changes") .. " hidden", true),
    wording(short, "%s whitespace hidden", true),
    wording(short, "%s hidden", true),
    wording(short, "%s hidden", false),
  }
end

--- `7/34 src/net.rs`, in `width` cells.
---@param tab review-summary.ReadTab
---@param path string
---@param width integer
---@return review-summary.Row
local function place(tab, path, width)
  local files = state.files(tab)
  local index = state.page(tab) and state.index_of(files, path)
  local count = tab.awaits_order and " " or (" %s/%d "):format(index or "–", #files)
  local folder, name = text.cut_left(path, width - text.width(count)):match("^(.-)([^/]*)$")
  return { { count, "Dim" }, { folder }, { name, "Heading" } }
end

---@param rows review-summary.Row[]
---@param width integer
---@return review-summary.Row
local function first_that_fits(rows, width)
  return vim.iter(rows):find(function(row)
    return canvas.width(row) <= width
  end) or rows[#rows]
end

--- Where there is no footer, adds as much of it at the right edge as there is room for.
---@param row review-summary.Row
---@param width integer
---@return review-summary.Row
local function with_hints(row, width)
  if footer.has_place() then
    return row
  end
  local room = width - canvas.width(row)
  local hints = first_that_fits(footer.abridgements(), room - 1)
  table.insert(row, { (" "):rep(room - canvas.width(hints)) })
  return vim.list_extend(row, hints)
end

--- A stop's path gives way to the keys that decide the stop, where no footer shows them.
---@param verifying review-summary.Verifying
---@param path? string
---@param width integer
---@return review-summary.Row
local function stop_bar(verifying, path, width)
  local for_keys = footer.has_place() and 0 or canvas.width(footer.essential()) + 1
  local room = math.min(width, math.max(width - for_keys, MIN_STOP_BAR))
  return with_hints(verifying:bar(path, room), width)
end

--- The bar of a window that has the tab's width to itself.
---@param tab review-summary.ReadTab
---@param path string
---@param width integer
---@return review-summary.Row
function M.whole(tab, path, width)
  if tab.verifying then
    return stop_bar(tab.verifying, path, width)
  end
  local least = canvas.width(place(tab, path, math.max(MIN_PATH + 7, width - 56)))
  local status = first_that_fits(progress_texts(tab), width - least - 4)
  local row = place(tab, path, math.max(width - canvas.width(status) - 4, 12))
  table.insert(row, SEPARATOR)
  return with_hints(vim.list_extend(row, status), width)
end

--- The bar of the brief, or of an edit's stop.
---@param tab review-summary.ReadTab
---@param sheet review-summary.Sheet
---@param width integer
---@return review-summary.Row
function M.sheet(tab, sheet, width)
  if tab.verifying then
    return stop_bar(tab.verifying, nil, width)
  end
  if sheet.name == "ordering" then
    return { { " Reading", "Heading" } }
  end
  local row =
    { { " " .. (sheet.edit and EDIT_TITLES[sheet.edit.kind] or "Brief"), "Heading" }, SEPARATOR }
  local status = first_that_fits(progress_texts(tab), width - canvas.width(row) - 1)
  return with_hints(vim.list_extend(row, status), width)
end

--- The bars of two windows side by side, which read as one.
---@param tab review-summary.ReadTab
---@param path string
---@param width integer of each
---@return review-summary.Row left
---@return review-summary.Row right
function M.halves(tab, path, width)
  if tab.verifying then
    return tab.verifying:bar(path, width), with_hints({}, width)
  end
  local status = first_that_fits(progress_texts(tab), width - 1)
  return place(tab, path, width), with_hints({ { " " }, unpack(status) }, width)
end

--- The bar of the old text, under the file.
---@param tab review-summary.ReadTab
---@param path string
---@param width integer
---@return review-summary.Row
function M.old_text(tab, path, width)
  local before = " before the changes " .. text.cut(tab.list.label, 30)
  local name = text.cut_left(path, math.max(width - text.width(before) - 13, 12))
  return { { " " .. name }, { before, "Dim" }, unpack(key_names.hint("quit", "closes")) }
end

--- A row as a value for the tab's 'winbar'.
---@param row review-summary.Row
---@return string
function M.as_option(row)
  return canvas.as_option(row, "ReviewSummaryWindowBar") .. "%<"
end

--- A row as a value for 'statusline'. It has the current window's colours in every window, since
--- the footers read as one, and many schemes fade the others until they cannot be read.
---@param row review-summary.Row
---@return string
function M.as_status_line(row)
  return "%#StatusLine#" .. canvas.line(row):gsub("%%", "%%%%") .. "%<"
end

return M
