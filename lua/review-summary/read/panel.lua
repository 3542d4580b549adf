--- The panel at the tab's left. It is made of sections, each a function from the tab to rows.
local bar = require("review-summary.read.views.bar")
local canvas = require("review-summary.ui.canvas")
local file_tree = require("review-summary.read.views.file_tree")
local footer = require("review-summary.read.views.footer")
local history_views = require("review-summary.read.views.history")
local keymaps = require("review-summary.ui.keymaps")
local popup = require("review-summary.ui.popup")
local sources = require("review-summary.source")
local state = require("review-summary.read.state")
local task = require("review-summary.task")
local windows = require("review-summary.ui.windows")

local M = {}

---@type (fun(tab: review-summary.ReadTab, width: integer): review-summary.Row[])[]
local SECTIONS = { file_tree.rows, history_views.turns, history_views.commits }

--- With more than this, the panel is drawn after the code and not with it.
local MANY_FILES = 100

local namespace = vim.api.nvim_create_namespace("review-summary.read.panel")

---@param tab review-summary.ReadTab
---@return boolean
function M.is_open(tab)
  return windows.shows(tab.panel, tab.panel_buffer)
end

--- The line of a file's row, or of the folded row that it is in.
---@param tab review-summary.ReadTab
---@param path string
---@return integer?
local function line_of(tab, path)
  for line, row in ipairs(canvas.rows(tab.panel_buffer)) do
    local node = row.target
    local is_leaf = node and (not node.children or file_tree.is_folded(tab, node))
    if node and is_leaf and state.index_of(node.files, path) then
      return line
    end
  end
end

--- Highlights the row of the file on display. The panel's cursor goes there too, unless the user is
--- in the panel.
---@param tab review-summary.ReadTab
---@param takes_cursor? boolean even then
function M.point_at_file(tab, takes_cursor)
  if not M.is_open(tab) then
    return
  end
  vim.api.nvim_buf_clear_namespace(tab.panel_buffer, namespace, 0, -1)
  local page = state.page(tab)
  local line = page and line_of(tab, page.file.path)
  if not line then
    return
  end
  local mark = { line_hl_group = "ReviewSummaryCurrent" }
  vim.api.nvim_buf_set_extmark(tab.panel_buffer, namespace, line - 1, 0, mark)
  if takes_cursor or vim.api.nvim_get_current_win() ~= tab.panel then
    vim.api.nvim_win_set_cursor(tab.panel, { line, 0 })
  end
end

--- Draws the panel, if it is open. With many files, it yields to the editor meanwhile.
M.paint = task.coalesced(function()
  local tab = state.get()
  if tab and #tab.list.files > MANY_FILES then
    task.pause()
  end
  if not (tab and M.is_open(tab)) then
    return
  end
  local width, rows, lines = vim.api.nvim_win_get_width(tab.panel), {}, {}
  for _, section in ipairs(SECTIONS) do
    vim.list_extend(rows, section(tab, width))
  end
  for index, row in ipairs(rows) do
    lines[index] = canvas.line(row)
    task.yield_if_slow()
  end
  if M.is_open(tab) then
    local is_first = #canvas.rows(tab.panel_buffer) == 0
    canvas.paint(tab.panel_buffer, rows, lines)
    vim.wo[tab.panel][0].winbar = bar.as_option(file_tree.heading(tab, width))
    M.point_at_file(tab, is_first)
  end
end)

---@param tab review-summary.ReadTab
---@param width integer
function M.open(tab, width)
  local buffer = canvas.new("review-summary-files")
  keymaps.ignore_editing(buffer)
  tab.panel_buffer = buffer
  tab.panel = windows.open(buffer, false, { split = "left", win = -1, width = width })
  popup.set_sidebar_options(tab.panel)
  local options = vim.wo[tab.panel][0]
  options.scrolloff, options.cursorline = 2, false
  options.statusline = bar.as_status_line(footer.panel(width))
  options.winhighlight = "WinBar:ReviewSummaryWindowBar,WinBarNC:ReviewSummaryWindowBar"
  sources.stand_in(buffer, function()
    local page = state.page(tab)
    return page and page.file.shows == "file" and sources.of_text(page.buffer)
      or { name = tab.root }
  end)
  windows.tie(tab.panel)
  M.paint()
end

---@param tab review-summary.ReadTab
function M.close(tab)
  local window = M.is_open(tab) and tab.panel or nil
  tab.panel, tab.panel_buffer = nil, nil
  windows.close(window, tab.code)
end

--- The node at the cursor.
---@param tab review-summary.ReadTab
---@return review-summary.TreeNode
function M.node(tab)
  return task.need(canvas.target(tab.panel_buffer))
end

--- The row at the cursor, or those of the Visual range, which this ends.
---@param tab review-summary.ReadTab
---@return review-summary.Row[]
function M.chosen_rows(tab)
  local lines = keymaps.selected_lines() or { line = vim.fn.line("."), end_line = vim.fn.line(".") }
  return vim.list_slice(canvas.rows(tab.panel_buffer), lines.line, lines.end_line)
end

--- The files of those rows.
---@param tab review-summary.ReadTab
---@return review-summary.ListedFile[]
function M.chosen_files(tab)
  local rows, is_chosen = M.chosen_rows(tab), {}
  for _, row in ipairs(rows) do
    local node = row.target
    -- A range that runs over an open folder's row takes only the files that it reaches.
    local is_open_folder = node and node.children and not file_tree.is_folded(tab, node)
    if node and not (is_open_folder and #rows > 1) then
      for _, file in ipairs(node.files) do
        is_chosen[file.path] = true
      end
    end
  end
  return vim.tbl_filter(function(file)
    return is_chosen[file.path]
  end, tab.list.files)
end

--- Folds or unfolds the folder at the cursor, or folds the one that the file is in.
---@param tab review-summary.ReadTab
function M.toggle_fold(tab)
  local node, rows = M.node(tab), canvas.rows(tab.panel_buffer)
  local file, line = node.files[1], vim.fn.line(".")
  while not (node and node.children and state.index_of(node.files, file.path)) do
    line = line - 1
    node = rows[line].target
  end
  tab.folded[node.key] = not file_tree.is_folded(tab, node)
  vim.api.nvim_win_set_cursor(0, { line, 0 })
  M.paint()
end

return M
