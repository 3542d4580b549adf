--- `:ReviewSummary run`: a command in a terminal, through the sidecar's `run`, which records it.
local changes = require("review-summary.live.changes")
local choose = require("review-summary.ui.choose")
local process = require("review-summary.sidecar.process")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local windows = require("review-summary.ui.windows")

local M = {}

local MAX_HEIGHT = 15

--- The buffer of the last run that has ended. The next run takes its place.
---@type integer?
local ended

--- Ends the task unless the user agrees. An agent's command needs more than Enter.
---@param last review-summary.OfferedRun
local function confirm(last)
  local answer = choose({
    title = last.agent and ("Run %s's command?"):format(last.agent) or "Run it again?",
    body = last.shown,
    choices = { { "y", "Yes" }, { "n", "No" } },
    default = last.agent and 2 or 1,
    at = "bottom",
  })
  task.need(answer[1] == "y")
end

---@param command string
---@param folder string
local function start(command, folder)
  local argv = { process.binary(), "run", "--shell", "--", command }
  if ended and vim.api.nvim_buf_is_valid(ended) then
    vim.api.nvim_buf_delete(ended, { force = true })
  end
  local buffer = vim.api.nvim_create_buf(false, true)
  local height = math.min(MAX_HEIGHT, math.floor(vim.o.lines / 3))
  windows.open(buffer, true, { split = "below", win = -1, height = height })
  vim.fn.jobstart(argv, {
    term = true,
    cwd = folder,
    on_exit = function()
      changes.announce()
      if vim.api.nvim_buf_is_valid(buffer) then
        ended = buffer
        vim.keymap.set("n", "q", "<Cmd>bwipeout!<CR>", { buffer = buffer, desc = "Close" })
      end
    end,
  })
  -- With the cursor on the last line, the window follows the output.
  vim.cmd.normal({ "G", bang = true })
end

---@param command? string for the user's shell, at the top of the workspace
function M.run(command)
  local offer = sidecar.call("last_run", sources.current())
  if command then
    start(command, offer.root)
    return
  end
  local last = task.need(offer.last, "nothing has run here yet; try :ReviewSummary run make test")
  confirm(last)
  start(last.command, last.folder)
end

return M
