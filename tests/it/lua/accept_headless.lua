-- Runs `:ReviewSummary submit accept` with no UI, and prints the first message.
local project, binary = unpack(arg)
vim.opt.runtimepath:prepend(project)
vim.g.review_summary = { binary = binary }
vim.cmd.runtime("plugin/review-summary.lua")

local said
vim.notify = function(message) ---@diagnostic disable-line: duplicate-set-field
  said = said or message
end
vim.cmd("ReviewSummary submit accept")
vim.wait(60000, function()
  return said ~= nil
end)
io.write(said or "")
