--- Whether a buffer could have anything to show. Until one does, no sidecar is started.
local has_store = require("review-summary.live.has_store")
local sync = require("review-summary.sidecar.sync")
local task = require("review-summary.task")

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

---@param source review-summary.Source
---@return boolean
return function(source)
  if source.buffer and may_hold_markers(source.buffer) then
    return true
  end
  local name = source.name
  return name ~= nil and has_store(vim.fs.dirname(vim.uv.fs_realpath(name) or name))
end
