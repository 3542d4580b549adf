--- Installing the sidecar: the release's binary if there is one, and otherwise a build.
---
--- `build.lua` runs this before the plugin is on 'runtimepath', so nothing here can `require`.
local here = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h")
local cargo = dofile(here .. "/cargo.lua")
local release = dofile(here .. "/release.lua")

local M = {}

--- What the steps are given. They run in a coroutine, and fail with a sentence.
---@class review-summary.Installation
---@field root string the plugin's folder
---@field say fun(line: string) reports progress
---@field run fun(argv: string[], options?: vim.SystemOpts): vim.SystemCompleted

---@param installation review-summary.Installation
---@param may_download boolean
---@return string outcome
local function install(installation, may_download)
  local is_downloaded, tag_or_reason = false, "the option `download` is off"
  if may_download then
    is_downloaded, tag_or_reason = pcall(release.install, installation)
  end
  if is_downloaded then
    return "the sidecar is installed from release " .. tag_or_reason
  end
  local reason = tag_or_reason
  installation.say(("building the sidecar, which takes a few minutes, since %s"):format(reason))
  local is_built, problem = pcall(cargo.build, installation)
  if not is_built then
    error(("%s\nIt was not downloaded, since %s."):format(problem, reason), 0)
  end
  return "the sidecar is built"
end

--- Starts the installation. Both callbacks run in the main loop.
---@param root string the plugin's folder
---@param on_line fun(line: string) each line of progress
---@param on_done fun(ok: boolean, message: string)
---@return fun() stop ends whichever program is running, with those that it started
function M.start(root, on_line, on_done)
  local running, is_stopped ---@type vim.SystemObj?, boolean?
  local function stop()
    is_stopped = true
    if running then
      vim.uv.kill(-running.pid, "sigterm")
    end
  end
  local on_leaving = vim.api.nvim_create_autocmd("VimLeavePre", { callback = stop })

  local function run(argv, options)
    if is_stopped then
      error("it was stopped", 0)
    elseif vim.fn.executable(argv[1]) == 0 then
      error(("`%s` is not on PATH"):format(argv[1]), 0)
    end
    local thread = coroutine.running()
    -- A detached program leads a process group, so cargo's compilers can be stopped with it.
    options = vim.tbl_extend("keep", options or {}, { cwd = root, detach = true })
    running = vim.system(argv, options, function(result)
      running = nil
      vim.schedule(function()
        assert(coroutine.resume(thread, result))
      end)
    end)
    return coroutine.yield()
  end

  local options = type(vim.g.review_summary) == "table" and vim.g.review_summary or {}
  local installation = { root = root, say = vim.schedule_wrap(on_line), run = run }
  coroutine.wrap(function()
    local ok, message = pcall(install, installation, options.download ~= false)
    vim.api.nvim_del_autocmd(on_leaving)
    vim.schedule(function()
      on_done(ok, is_stopped and "the sidecar's installation was stopped" or message)
    end)
  end)()
  return stop
end

return M
