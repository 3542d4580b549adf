--- Showing how a plan differs from its version before, with the reading tab's tints and deleted
--- lines. Nothing is folded, since a verdict is on the whole plan.
local changes = require("review-summary.live.changes")
local deleted = require("review-summary.read.views.deleted")
local key_names = require("review-summary.read.key_names")
local keymaps = require("review-summary.ui.keymaps")
local pages = require("review-summary.read.page")
local scroll = require("review-summary.read.scroll")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local tints = require("review-summary.read.tints")

local M = {}

local GUTTER = "%!v:lua.require'review-summary.turns.plan_changes'.gutter()"

local namespace = vim.api.nvim_create_namespace("review-summary.plan")

--- By buffer, a plan's page, or false until that has come.
---@type table<integer, review-summary.Page|false>
local shown = {}

--- The value of 'statuscolumn'.
---@return string
function M.gutter()
  return tints.gutter_of("new", shown[vim.api.nvim_win_get_buf(vim.g.statusline_winid)] or nil)
end

---@param buffer integer
---@param window integer
---@param page review-summary.Page
local function draw(buffer, window, page)
  local last_line = vim.api.nvim_buf_line_count(buffer)
  local options = vim.wo[window][0]
  options.numberwidth = math.max(#tostring(math.max(last_line, #page.file.old_lines)), 2) + #" + "
  -- Setting this also has Neovim draw every line again, with its new tint.
  options.statuscolumn = GUTTER
  local measures = scroll.measure(window)
  -- Neovim skips the middle of a block that is more than twice as tall as the window.
  local room = math.max(2 * measures.height - 4, 2)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for _, hunk in ipairs(page.file.hunks) do
    if hunk.old_count > 0 then
      vim.api.nvim_buf_set_extmark(buffer, namespace, math.min(hunk.line, last_line) - 1, 0, {
        virt_lines = deleted.block(page, hunk, measures, room).rows,
        virt_lines_above = hunk.line <= last_line,
        virt_lines_leftcol = true,
      })
    end
  end
  local view = scroll.view(window)
  if view.topline == 1 and view.lnum == 1 then
    -- What is above the first line shows only if the window is scrolled to it.
    view.topfill = scroll.rows_of(window, 1)
    vim.api.nvim_win_call(window, task.bind(vim.fn.winrestview, view))
  end
end

---@param step 1|-1
local function go_to_hunk(step)
  local page, line = task.need(shown[vim.api.nvim_get_current_buf()] or nil), vim.fn.line(".")
  local index = step > 0 and pages.hunk_from(page, "new", line) + 1
    or pages.hunk_from(page, "new", line - 1)
  local hunk = task.need(page.file.hunks[index], "there are no more changes")
  vim.fn.cursor(hunk.line, 1)
end

---@param buffer integer
local function refresh(buffer)
  local file, tick = sidecar.call("plan_changes", task.need(sources.of_text(buffer)))
  local window = vim.fn.win_findbuf(buffer)[1]
  -- An edit that has come meanwhile leads here again.
  if not (file and window and tick == vim.api.nvim_buf_get_changedtick(buffer)) then
    return
  end
  local first = not shown[buffer] and file.hunks[1]
  if first and vim.deep_equal(vim.api.nvim_win_get_cursor(window), { 1, 0 }) then
    vim.api.nvim_win_set_cursor(window, { math.min(first.line, scroll.last_line(window)), 0 })
  end
  local page = pages.new(file)
  shown[buffer] = page
  draw(buffer, window, page)
end

local refresh_all = task.coalesced(function()
  for _, buffer in ipairs(vim.tbl_keys(shown)) do
    if vim.api.nvim_buf_is_loaded(buffer) then
      refresh(buffer)
    else
      shown[buffer] = nil
    end
  end
end)

--- Shows the changes in the current window's plan, and goes to the first.
function M.show()
  local buffer, options = vim.api.nvim_get_current_buf(), vim.wo[0][0]
  shown[buffer] = false
  -- Concealed text or a fold could hide a change, and Neovim draws no tint behind a wrap's indent.
  options.conceallevel, options.foldenable, options.breakindent = 0, false, false
  options.number, options.signcolumn = true, "yes"
  keymaps.map(buffer, {
    { key_names.all("next_hunk"), "Next hunk", task.bind(go_to_hunk, 1) },
    { key_names.all("prev_hunk"), "Previous hunk", task.bind(go_to_hunk, -1) },
  })
  refresh_all()
end

vim.api.nvim_set_decoration_provider(namespace, {
  on_win = function(_, _, buffer)
    return shown[buffer] ~= nil
  end,
  on_line = function(_, _, buffer, row)
    tints.draw_line("new", shown[buffer] or nil, buffer, row)
  end,
})

changes.listen(refresh_all)
vim.api.nvim_create_autocmd({ "TextChanged", "TextChangedI", "WinResized" }, {
  group = vim.api.nvim_create_augroup("review-summary.plan", {}),
  callback = function(event)
    if shown[event.buf] ~= nil or event.event == "WinResized" then
      refresh_all()
    end
  end,
})

return M
