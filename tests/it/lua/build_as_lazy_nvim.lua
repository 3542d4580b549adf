-- Runs build.lua as lazy.nvim does: in a coroutine that is resumed on each tick, and whose yields
-- are its progress. Sets `g:build_progress` to the latest, `g:build_log` to all, and at the end
-- `g:is_built` or `g:build_error`. Setting `g:aborts_build` does what lazy.nvim's <C-c> does.
local build_file = ...
local build, log = coroutine.create(assert(loadfile(build_file))), {}

local function step()
  local ok, result = coroutine.resume(build, vim.g.aborts_build and "abort" or nil)
  if not ok then
    vim.g.build_error = result
    return
  end
  if result then
    table.insert(log, result.msg)
    vim.g.build_progress, vim.g.build_log = result.msg, log
  end
  if coroutine.status(build) == "dead" then
    vim.g.is_built = true
  else
    vim.defer_fn(step, 1)
  end
end

step()
