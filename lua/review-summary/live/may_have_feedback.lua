--- Whether a buffer could have anything to show. Until one does, no sidecar is started.
local changes = require("review-summary.live.changes")
local sync = require("review-summary.sidecar.sync")
local task = require("review-summary.task")
local watch = require("review-summary.live.watch")

---@param buffer integer
---@return boolean
local function may_hold_markers(buffer)
  local top = 0
  while sync.is_within_limit(buffer) and top < vim.api.nvim_buf_line_count(buffer) do
    local last = sync.part_end(buffer, top, vim.api.nvim_buf_line_count(buffer))
    local part = table.concat(vim.api.nvim_buf_get_lines(buffer, top, last, false))
    if part:find("REVIEW", 1, true) then
      return true
    end
    top = last
    task.yield_if_slow()
  end
  return false
end

--- A cheap guess that errs towards yes, since only the sidecar knows where a store really is.
--- It also watches the place, so that a store made later is noticed.
---@param name string
---@return boolean
local function may_have_store(name)
  local git = vim.fs.find(
    ".git",
    { path = vim.fs.dirname(vim.uv.fs_realpath(name) or name), upward = true }
  )[1]
  if git and vim.fn.isdirectory(git) == 0 then
    return true
  end
  local stores = (git or vim.env.XDG_DATA_HOME or vim.fs.normalize("~/.local/share"))
    .. "/review-summary"
  watch.set(stores, { stores }, function()
    changes.announce()
  end)
  return vim.uv.fs_stat(stores) ~= nil
end

---@param source review-summary.Source
---@return boolean
return function(source)
  if source.name and may_have_store(source.name) then
    return true
  end
  return may_hold_markers(source.buffer)
end
