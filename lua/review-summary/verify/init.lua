--- `:ReviewSummary verify`: the reading tab goes through the answers, the alerts and the changes.
local Loop = require("review-summary.verify.loop")
local Walk = require("review-summary.verify.walk")
local actions = require("review-summary.verify.keys")
local canvas = require("review-summary.ui.canvas")
local choices = require("review-summary.read.choices")
local config = require("review-summary.config")
local keymaps = require("review-summary.ui.keymaps")
local notify = require("review-summary.ui.notify")
local popup = require("review-summary.ui.popup")
local reading = require("review-summary.read")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local windows = require("review-summary.ui.windows")

local M = {}

--- The float that waits stays hidden this long, so that a quick answer does not make it flash.
local LONGEST_WAIT_MS = 150

--- By work tree, the latest loop. A loop outlasts its tab, so that `verify` goes on from where it
--- was left.
---@type table<string, review-summary.Loop>
local loops = {}

--- Runs work with the cursor in a float, so that no key that is meant for the first stop goes to a
--- file. Leaving the float ends the task.
---@param work fun()
local function in_waiting_float(work)
  local buffer, origin = canvas.new(), vim.api.nvim_get_current_win()
  canvas.paint(buffer, { { { " Looking for answers and changes…", "Dim" } } })
  local frame = { title = "Verify", width = 40, height = 1, zindex = popup.ZINDEX.evidence }
  local window = popup.open(buffer, vim.tbl_extend("error", frame, { hide = true }))
  local function close()
    windows.close(window, origin)
  end
  keymaps.map(buffer, { { { "q", "<Esc>" }, "Close", close } })
  keymaps.ignore_editing(buffer)
  vim.defer_fn(function()
    if windows.shows(window, buffer) then
      popup.reframe(window, frame)
    end
  end, LONGEST_WAIT_MS)

  local ok, failure = task.try(work)
  local is_still_wanted = vim.api.nvim_get_current_win() == window
  close()
  if not ok then
    error(failure)
  end
  task.need(is_still_wanted)
end

--- Goes on with a walk that was left halfway through this round, or else makes a new one.
---@param listed review-summary.Stops
---@return review-summary.Walk
local function walk_of(listed)
  local left = (loops[listed.location.root] or {}).walk
  if not (left and left.round == listed.round and left:stop()) then
    return Walk.new(listed)
  end
  left:update(listed)
  left:go_on(left:waiting_from(left.index) or 1)
  return left
end

--- The files for the tab's panel.
---@param tab review-summary.ReadTab
---@param listed review-summary.Stops
---@return review-summary.FileList
local function files_of(tab, listed)
  tab.lacks_changeset = not listed.since
  if listed.since then
    return choices.fetch(tab, { since = listed.since }, { name = tab.root })
  end
  return {
    location = listed.location,
    label = "",
    files = {},
    unread_elsewhere = 0,
    warnings = {},
    rounds_ended = 0,
    is_untouched = true,
  }
end

function M.verify()
  local source = sources.current()
  local listed, tab, list ---@type review-summary.Stops, review-summary.ReadTab, review-summary.FileList
  in_waiting_float(function()
    listed = sidecar.call("verify", source, { order = config.get().order })
    if #listed.stops > 0 then
      tab = reading.tab_for(listed.location.root)
      list = files_of(tab, listed)
    end
  end)
  if #listed.stops == 0 then
    local why = listed.round == 1 and "no comment has an answer yet"
      or "no answer or change is left"
    local run = listed.runs[1] and "; " .. listed.runs[1].text or ""
    notify.info("nothing to verify: " .. why .. run)
    return
  end
  local loop = Loop.new(tab, walk_of(listed), actions)
  loops[tab.root] = loop
  loop:handle(function()
    reading.start_verifying(tab, loop, { since = listed.since or "base" }, list)
    loop:draw(true)
  end)
end

return M
