--- `:ReviewSummary inbox`: every work tree of the repository, and whose turn it is there.
local canvas = require("review-summary.ui.canvas")
local entries = require("review-summary.inbox.entries")
local keymaps = require("review-summary.ui.keymaps")
local popup = require("review-summary.ui.popup")
local reading = require("review-summary.read")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local verify = require("review-summary.verify")
local views = require("review-summary.views.inbox")
local windows = require("review-summary.ui.windows")

local M = {}

local MIN_WIDTH, MAX_WIDTH = 44, 110

--- Nothing watches the files of other work trees, so an open inbox looks again this often.
local LOOK_AGAIN_MS = 5000

---@type { window: integer, buffer: integer, origin: integer, folder: string }?
local shown

local timer = assert(vim.uv.new_timer())

local function draw()
  local known = shown and entries.known(shown.folder)
  if not (shown and known and windows.shows(shown.window, shown.buffer)) then
    return
  end
  local rows = views.rows(known, popup.fit_width(MAX_WIDTH))
  local width = MIN_WIDTH
  for _, row in ipairs(rows) do
    width = math.max(width, canvas.width(row))
  end
  canvas.paint(shown.buffer, rows)
  local hints = { { "<CR>", "open" }, { "q", "close" }, { "g?", "help" } }
  local footer = popup.hints(hints, width)
  popup.reframe(shown.window, { title = "Inbox", footer = footer, width = width, height = #rows })
end

local function close()
  if shown then
    windows.close(shown.window, shown.origin)
  end
end

--- Goes to the tab that is in `root` already, or else to a new one.
---@param root string
---@return integer tab
local function enter_tab(root)
  for number, tab in ipairs(vim.api.nvim_list_tabpages()) do
    if vim.t[tab].review_summary_worktree == root and vim.fn.getcwd(-1, number) == root then
      vim.api.nvim_set_current_tabpage(tab)
      return tab
    end
  end
  vim.cmd.tabnew()
  vim.bo.bufhidden = "wipe"
  vim.cmd.tcd({ root, magic = { file = false, bar = false } })
  vim.t.review_summary_worktree = root
  return vim.api.nvim_get_current_tabpage()
end

local function open_worktree()
  ---@type review-summary.InboxEntry
  local entry = task.need(shown and canvas.target(shown.buffer))
  close()
  local tab = enter_tab(entry.root)
  local is_empty = vim.api.nvim_buf_get_name(0) == "" and vim.fn.winnr("$") == 1
  if entry.has_answers then
    verify.verify()
  else
    reading.read()
  end
  -- The reading tab has taken over the folder, so the one that only held it can go.
  if is_empty and tab ~= vim.api.nvim_get_current_tabpage() then
    vim.cmd.tabclose(vim.api.nvim_tabpage_get_number(tab))
  end
end

---@type review-summary.Key[]
local keys = {
  { { "<CR>" }, "Open the work tree in a tab, to verify or to read", open_worktree },
  { { "R" }, "Read the work trees again", entries.refresh },
  { { "q", "<Esc>" }, "Close", close },
}
table.insert(keys, { { "g?" }, "These keys", task.bind(keymaps.show_help, keys) })

---@param folder string
local function open_window(folder)
  local buffer, origin = canvas.new("review-summary-inbox"), vim.api.nvim_get_current_win()
  local function on_close()
    if shown and shown.buffer == buffer then
      shown = nil
      timer:stop()
      entries.follow("window", false)
    end
  end
  local frame = { width = MIN_WIDTH, height = 1, hide = true, on_close = on_close }
  local window = popup.open(buffer, frame)
  vim.wo[window][0].cursorline = true
  keymaps.map(buffer, keys)
  keymaps.ignore_editing(buffer)
  shown = { window = window, buffer = buffer, origin = origin, folder = folder }
  entries.follow("window", true)
  timer:start(LOOK_AGAIN_MS, LOOK_AGAIN_MS, vim.schedule_wrap(entries.refresh))
  draw()
end

function M.inbox()
  close()
  local name = sources.current().name or vim.fn.getcwd()
  local folder = vim.fn.isdirectory(name) == 1 and name or vim.fs.dirname(name)
  entries.read(folder)
  open_window(folder)
end

entries.listen(draw)
vim.api.nvim_create_autocmd(
  "VimResized",
  { group = vim.api.nvim_create_augroup("review-summary.inbox", {}), callback = draw }
)

return M
