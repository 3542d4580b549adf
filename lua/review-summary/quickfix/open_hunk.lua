--- `<CR>` in the list of changes, which opens the round's diff at that hunk.
local diff_pane = require("review-summary.diff.pane")
local enter_key = require("review-summary.quickfix.enter_key")
local jump = require("review-summary.jump")
local read_state = require("review-summary.read.state")

local M = {}

M.TITLE = "Review Summary: changes since the last round"

local function open_hunk()
  local index = vim.fn.line(".")
  local entry = vim.fn.getqflist({ idx = index, items = 0 }).items[1]
  if not entry then
    return
  end
  vim.fn.setqflist({}, "a", { idx = index })
  local source = { buffer = entry.bufnr, name = vim.api.nvim_buf_get_name(entry.bufnr) }
  jump.open(source)
  if read_state.here() then
    -- Loaded lazily: only the reading tab needs it.
    require("review-summary.read").read("round")
  else
    diff_pane.open("round")
  end
  jump.to(source, { line = entry.lnum, end_line = math.max(entry.lnum, entry.end_lnum) })
end

--- Gives the list its key, from now on.
function M.enable()
  enter_key(M.TITLE, open_hunk)
end

return M
