-- Colours one line of a text. Returns its chunks as `text=group+group`, and what that left behind.
local path, lines, line, backdrop = ...
local syntax = require("review-summary.ui.syntax")

local filetype_events, buffers = 0, #vim.api.nvim_list_bufs()
vim.api.nvim_create_autocmd("FileType", {
  callback = function()
    filetype_events = filetype_events + 1
  end,
})
local colours
require("review-summary.task").run(function()
  colours = syntax.colours(path, lines, { line })
end)
vim.wait(60000, function()
  return colours ~= nil
end, 1)

return {
  chunks = vim.tbl_map(function(chunk)
    return chunk[1] .. "=" .. table.concat(chunk[2], "+")
  end, syntax.chunks(lines[line], colours[line], backdrop)),
  filetype_events = filetype_events,
  new_buffers = #vim.api.nvim_list_bufs() - buffers,
}
