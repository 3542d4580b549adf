-- Builds the sidecar and returns when it is done. lazy.nvim runs this file by itself, in a
-- coroutine whose yields it shows as progress. Anywhere else, `dofile` it.
local root = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h")
local lines, finished, problem = {}, false, nil

dofile(root .. "/lua/review-summary/sidecar/cargo.lua").build(root, function(line)
  table.insert(lines, line)
end, function(reason)
  finished, problem = true, reason
end)

while not finished or #lines > 0 do
  local line = table.remove(lines, 1)
  if coroutine.running() then
    coroutine.yield(line and { msg = line, level = vim.log.levels.TRACE })
  elseif line then
    vim.cmd.redraw()
    vim.api.nvim_echo({ { ("review-summary: " .. line):sub(1, vim.v.echospace) } }, false, {})
  else
    vim.wait(100)
  end
end
if problem then
  error("review-summary: " .. problem, 0)
end
