-- Lists the review, writes `files`, and lists it again: first as after a save, and then afresh.
-- `g:listings` gets the three answers, and `g:git_runs` how often git ran for the second.
local files = ...
local sidecar = require("review-summary.sidecar")
local task = require("review-summary.task")

local here = { name = vim.fn.getcwd() }

local function list(is_after_save)
  local query = { scope = "review", filter = "all", sort = "position", counts_lines = true }
  query.is_after_save = is_after_save
  return vim.inspect(sidecar.call("list", here, query))
end

local function git_runs()
  return #vim.fn.readfile(vim.env.GIT_TRACE)
end

task.run(function()
  local before = list(false)
  for path, lines in pairs(files) do
    vim.fn.writefile(lines, path)
    sidecar.call("reread", here, { names = { here.name .. "/" .. path } })
  end
  local runs = git_runs()
  local after_save = list(true)
  vim.g.git_runs = git_runs() - runs
  vim.g.listings = { before, after_save, list(false) }
end)
