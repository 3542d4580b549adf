--- Undoing what other plugins do to hide a page's text: concealing it, drawing over it, and folding
--- it. They act whenever they like, so the page is checked each time that it has been drawn.
local folds = require("review-summary.read.folds")
local options = require("review-summary.read.options")
local pages = require("review-summary.read.page")
local scroll = require("review-summary.read.scroll")
local state = require("review-summary.read.state")
local text = require("review-summary.ui.text")

local M = {}

--- The options that the tab's windows keep, whoever sets them.
M.OPTIONS = { conceallevel = 0, foldmethod = "manual", foldtext = folds.TEXT }

--- The namespaces that are kept out of the tab, each with the windows that it had before.
---@type table<integer, integer[]>
local kept_out = {}

--- The column of its line at which an extmark's virtual text starts, if that is drawn over the line.
---@param window integer
---@param mark vim.api.keyset.get_extmark_item
---@param width integer of the virtual text
---@return integer?
local function overlay_start(window, mark, width)
  local details = mark[4] or {}
  if details.virt_text_win_col then
    return details.virt_text_win_col + 1
  elseif details.virt_text_pos == "overlay" then
    return vim.fn.virtcol({ mark[2] + 1, mark[3] + 1 }, true, window)[1]
  elseif details.virt_text_pos == "right_align" then
    local info = vim.fn.getwininfo(window)[1]
    return math.max(info.width - info.textoff - width, 0) + 1
  end
end

--- Whether an extmark's virtual text is drawn over more than blanks. An indent guide's is not.
---@param window integer
---@param mark vim.api.keyset.get_extmark_item
---@return boolean
local function covers_text(window, mark)
  local line, details, width = mark[2] + 1, mark[4] or {}, 0
  for _, chunk in ipairs(details.virt_text or {}) do
    width = width + text.width(chunk[1])
  end
  local first = overlay_start(window, mark, width)
  if not first then
    return false
  end
  local covered = ([[\%%>%dv\%%<%dv\S]]):format(first - 1, first + width)
  local content = vim.fn.getbufoneline(vim.api.nvim_win_get_buf(window), line)
  return vim.fn.match(content, covered) >= 0
end

--- Keeps out of the tab each namespace that draws over a changed line on screen.
---@param page review-summary.Page
---@param side review-summary.Side
---@param window integer
---@return boolean was_covered
local function remove_overlays(page, side, window)
  local top, bottom = scroll.lines_on_screen(window)
  local buffer, wanted = vim.api.nvim_win_get_buf(window), { type = "virt_text", details = true }
  local marks = vim.api.nvim_buf_get_extmarks(
    buffer,
    -1,
    { top - 1, 0 },
    { bottom - 1, -1 },
    wanted
  )
  local was_covered = false
  for _, mark in ipairs(marks) do
    local namespace = mark[4].ns_id
    local is_suspect = not kept_out[namespace] and pages.hunk_with(page, side, mark[2] + 1)
    if is_suspect and covers_text(window, mark) then
      -- Limiting a namespace to some windows is experimental.
      was_covered = pcall(function()
        kept_out[namespace] = vim.api.nvim__ns_get(namespace).wins
        local elsewhere = vim.tbl_filter(function(other)
          return state.side_of(other) == nil
        end, vim.api.nvim_list_wins())
        vim.api.nvim__ns_set(namespace, { wins = elsewhere })
      end)
    end
  end
  return was_covered
end

--- Lets the other plugins' marks show everywhere again.
function M.release()
  for namespace, windows in pairs(kept_out) do
    local wins = vim.tbl_filter(vim.api.nvim_win_is_valid, windows)
    vim.api.nvim__ns_set(namespace, { wins = wins })
  end
  kept_out = {}
end

---@param tab review-summary.ReadTab
---@return boolean was_covered if so, the screen is yet to show the result
function M.page(tab)
  local page, was_covered = state.page(tab), false
  for side, window in pairs(state.windows(tab)) do
    ---@cast page review-summary.Page
    for name, value in pairs(M.OPTIONS) do
      if vim.wo[window][name] ~= value then
        options.set(window, { [name] = value })
        was_covered = true
      end
    end
    -- Making folds anew would end a selection, and an edit moves them until the next page comes.
    if vim.fn.mode() == "n" and not pages.is_edited(page) then
      was_covered = folds.repair(tab, side) or was_covered
      was_covered = remove_overlays(page, side, window) or was_covered
    end
  end
  return was_covered
end

return M
