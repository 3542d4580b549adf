--- `:ReviewSummary build` and `:ReviewSummary log`.
local changes = require("review-summary.live.changes")
local install = require("review-summary.install")
local notify = require("review-summary.ui.notify")
local process = require("review-summary.sidecar.process")
local task = require("review-summary.task")

local M = {}

local building = false

function M.build()
  if building then
    task.fail("the sidecar is being built already")
  end
  building = true
  task.mark_long_running()
  local ok, message = task.await(function(done)
    install.start(process.PLUGIN_ROOT, notify.progress, done)
  end)
  building = false
  task.need(ok, message)
  process.stop()
  process.reset_failure()
  changes.announce()
  notify.info(message)
end

function M.log()
  if not vim.uv.fs_stat(process.LOG) then
    task.fail("there is no log yet: the sidecar has not run")
  end
  vim.cmd("botright sview " .. vim.fn.fnameescape(process.LOG))
  vim.cmd.normal({ "G", bang = true })
end

return M
