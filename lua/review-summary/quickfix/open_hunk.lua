--- `<CR>` in the list of changes, which opens the round's diff at that hunk.
local diff_pane = require("review-summary.diff.pane")
local jump = require("review-summary.jump")
local keymaps = require("review-summary.ui.keymaps")
local read_state = require("review-summary.read.state")

local M = {}

M.TITLE = "Review Summary: changes since the last round"
local DESCRIPTION = "Open the round's diff at this hunk"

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

--- Every quickfix list shares one buffer, so the key is there only while that shows ours.
---@param buffer integer
local function update_key(buffer)
  local list = vim.fn.getqflist({ title = 0, qfbufnr = 0 })
  if list.qfbufnr ~= buffer or not vim.api.nvim_buf_is_valid(buffer) then
    return
  elseif list.title == M.TITLE then
    keymaps.map(buffer, { { { "<CR>" }, DESCRIPTION, open_hunk } })
    return
  end
  for _, map in ipairs(vim.api.nvim_buf_get_keymap(buffer, "n")) do
    if map.desc == DESCRIPTION then
      vim.keymap.del("n", map.lhs, { buffer = buffer })
    end
  end
end

--- Gives the list its key, from now on. `FileType` fires whenever the buffer shows another list.
function M.enable()
  vim.api.nvim_create_autocmd("FileType", {
    group = vim.api.nvim_create_augroup("review-summary.quickfix.hunk", {}),
    pattern = "qf",
    callback = function(event)
      update_key(event.buf)
    end,
  })
end

return M
