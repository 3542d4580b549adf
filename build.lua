-- Installs the sidecar and returns when that is done. lazy.nvim runs this file by itself, in a
-- coroutine whose yields it shows as progress. Anywhere else, `dofile` it.
local root = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h")
local lines, is_finished, problem = {}, false, nil

local stop = dofile(root .. "/lua/review-summary/install/init.lua").start(root, function(line)
  table.insert(lines, line)
end, function(ok, message)
  is_finished, problem = true, not ok and message or nil
end)

--- What `vim.wait` gives as its reason after <C-c>.
local INTERRUPTED = -2

--- Shows a line, or else waits a moment. Returns false if the user has aborted.
---@param line? string
---@return boolean
local function show_or_wait(line)
  if coroutine.running() then
    return coroutine.yield(line and { msg = line, level = vim.log.levels.TRACE }) ~= "abort"
  elseif line then
    vim.cmd.redraw()
    vim.api.nvim_echo({ { ("review-summary: " .. line):sub(1, vim.v.echospace) } }, false, {})
    return true
  end
  local _, reason = vim.wait(100)
  return reason ~= INTERRUPTED
end

while not is_finished or #lines > 0 do
  if not show_or_wait(table.remove(lines, 1)) then
    stop()
    error("review-summary: the sidecar's installation was stopped", 0)
  end
end
if problem then
  error("review-summary: " .. problem, 0)
end
