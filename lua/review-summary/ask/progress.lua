--- One row that says that an agent is being asked. It lies over the status line, so that it hides
--- no code from the reader.
local canvas = require("review-summary.ui.canvas")
local highlights = require("review-summary.ui.highlights")
local popup = require("review-summary.ui.popup")
local sidecar = require("review-summary.sidecar")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")
local windows = require("review-summary.ui.windows")

local M = {}

local TICK_MS = 250
--- The sidecar is asked for the step once in this many ticks.
local TICKS_PER_STEP = 4

---@class review-summary.UnderWay
---@field key string names what is being asked
---@field source review-summary.Source
---@field started_at integer

--- Oldest first.
---@type review-summary.UnderWay[]
local under_way = {}
local window, buffer ---@type integer?, integer?

local function hide()
  if windows.shows(window, buffer) then
    windows.close(window)
  end
  window = nil
end

---@param row review-summary.Row
local function draw(row)
  row = canvas.clip(row, vim.o.columns)
  local width = canvas.width(row)
  local config = {
    relative = "editor",
    row = vim.o.lines - vim.o.cmdheight - 1,
    col = vim.o.columns - width,
    width = width,
    height = 1,
  }
  if window and windows.shows(window, buffer) and windows.is_in_this_tab(window) then
    vim.api.nvim_win_set_config(window, config)
  else
    hide()
    highlights.define()
    buffer = canvas.new()
    window = windows.open(
      buffer,
      false,
      vim.tbl_extend("error", config, {
        style = "minimal",
        border = "none",
        focusable = false,
        noautocmd = true,
        zindex = popup.ZINDEX.toast,
      })
    )
    popup.reset_options(window)
  end
  canvas.paint(buffer --[[@as integer]], { row })
end

---@param ticks integer
---@param step string
---@return review-summary.Row
local function row_of(ticks, step)
  local seconds = math.floor((vim.uv.now() - under_way[1].started_at) / 1000)
  local others = #under_way > 1 and (" and %d more"):format(#under_way - 1) or ""
  return {
    { " " .. text.spinner(ticks) .. " ", "Warning" },
    { text.clean(step) .. others },
    { (" · %d s · "):format(seconds), "Dim" },
    { ":ReviewSummary ask cancel ", "Key" },
  }
end

local follow = task.coalesced(function()
  local ticks, step = 0, "Asking"
  while #under_way > 0 do
    draw(row_of(ticks, step))
    task.sleep(TICK_MS)
    if under_way[1] and ticks % TICKS_PER_STEP == 0 then
      local ok, answer = task.try(sidecar.call, "asking_step", under_way[1].source)
      step = ok and answer or step
    end
    ticks = ticks + 1
  end
  hide()
end)

---@param key string
---@return boolean
function M.is_under_way(key)
  return vim.iter(under_way):any(function(job)
    return job.key == key
  end)
end

--- Makes a call that waits for an agent, and shows its progress meanwhile.
---@param key string
---@param method string
---@param source review-summary.Source
---@param params table
---@return boolean ok
---@return any answer or the failure
function M.call(key, method, source, params)
  task.mark_long_running()
  local job = { key = key, source = source, started_at = vim.uv.now() }
  table.insert(under_way, job)
  follow()
  local ok, answer = task.try(sidecar.write, method, source, params)
  under_way = vim.tbl_filter(function(other)
    return other ~= job
  end, under_way)
  return ok, answer
end

function M.cancel()
  sidecar.call("asking_cancel", task.need(under_way[1], "no agent is being asked").source)
end

return M
