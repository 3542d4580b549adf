--- `:ReviewSummary diff`: opening the diff, and stepping through the changed files.
local config = require("review-summary.config")
local jump = require("review-summary.jump")
local notify = require("review-summary.ui.notify")
local pane = require("review-summary.diff.pane")
local read_state = require("review-summary.read.state")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local summary_state = require("review-summary.summary.state")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")
local windows = require("review-summary.ui.windows")

local M = {}

--- The index of the file `step` away from `path`, wrapping around. From a file that has not
--- changed, it is the first, or the last when going backwards.
---@param files string[]
---@param path? string
---@param step -1|0|1
---@return integer
local function index_after_step(files, path, step)
  local offset = vim.fn.index(files, path or "")
  if offset >= 0 then
    return (offset + step) % #files + 1
  end
  return step < 0 and #files or 1
end

--- Names the first of the changed links and submodules, and counts the others.
---@param unshown string[]
---@return string
local function name_unshown(unshown)
  local others = #unshown > 1 and (" and %d more"):format(#unshown - 1) or ""
  return text.cut_left(unshown[1], 24) .. others
end

--- Without an argument it opens the diff, and once that is open it steps to the next changed file.
---@param how? "next"|"prev"|"base"|"round"|"close"
function M.diff(how)
  local reading = read_state.here()
  if reading then
    -- Loaded lazily: only the reading tab needs it.
    require("review-summary.read").diff(reading, how)
    return
  elseif how == "close" then
    pane.close()
    return
  end
  local layout = pane.layout()
  local since, step = layout and layout.since or "base", 0
  if how == "base" or how == "round" then
    since = how
  elseif how == "prev" then
    step = -1
  elseif how == "next" or layout then
    step = 1
  end

  local params = { since = since, order = config.get().order }
  local answer = sidecar.call("compare", sources.current(), params)
  local files = answer.files
  if #files == 0 and #answer.unshown > 0 then
    task.fail("only links or submodules changed: " .. name_unshown(answer.unshown))
  elseif #files == 0 and since == "base" then
    task.fail("no file has changed since the base; to review commits, :ReviewSummary start REV")
  elseif #files == 0 then
    task.fail("no file has changed since the last round")
  end
  local index = index_after_step(files, answer.location.path, step)

  local target = sources.of_path(answer.location.root, files[index])
  -- Fetched before the file is shown, so that both panes change in one redraw.
  local earlier = sidecar.call("compare", target, { since = since })
  if layout and pane.layout() ~= layout then
    -- The user has closed the diff, or left its tab.
    return
  end

  summary_state.close_if_floating()
  if layout then
    windows.enter(layout.file_window)
    jump.show_here(target)
  else
    jump.open(target)
  end
  pane.open(since --[[@as "base"|"round"]], earlier)
  local skipped = #answer.unshown > 0 and "; no diff for " .. name_unshown(answer.unshown) or ""
  local room = math.max(vim.v.echospace - 30 - vim.fn.strdisplaywidth(skipped), 12)
  notify.info(("%d/%d %s%s"):format(index, #files, text.cut_left(files[index], room), skipped))
end

return M
