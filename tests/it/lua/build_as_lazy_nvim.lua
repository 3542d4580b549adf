-- Runs build.lua as lazy.nvim does: in a coroutine that is resumed on each tick, and whose yields
-- are its progress. Sets `g:build_progress` to the latest, and `g:is_built` at the end.
local build_file = ...
local build = coroutine.create(assert(loadfile(build_file)))

local function step()
  local _, progress = assert(coroutine.resume(build))
  if progress then
    vim.g.build_progress = progress.msg
  end
  if coroutine.status(build) == "dead" then
    vim.g.is_built = true
  else
    vim.defer_fn(step, 1)
  end
end

step()
