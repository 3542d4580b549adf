--- `:ReviewSummary build` and `:ReviewSummary log`.
local cargo = require("review-summary.sidecar.cargo")
local changes = require("review-summary.live.changes")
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
  notify.info("building the sidecar, which takes a few minutes; keep Neovim open")
  local problem = task.await(function(done)
    cargo.build(process.PLUGIN_ROOT, vim.schedule_wrap(notify.progress), vim.schedule_wrap(done))
  end)
  building = false
  if problem then
    task.fail(problem)
  end
  process.stop()
  process.reset_failure()
  changes.announce()
  notify.info("the sidecar is built")
end

function M.log()
  if not vim.uv.fs_stat(process.LOG) then
    task.fail("there is no log yet: the sidecar has not run")
  end
  vim.cmd("botright sview " .. vim.fn.fnameescape(process.LOG))
  vim.cmd.normal({ "G", bang = true })
end

return M
