--- The editor's events, turned into announcements that the views follow.
local buffers = require("review-summary.buffer")
local changes = require("review-summary.live.changes")
local config = require("review-summary.config")
local news = require("review-summary.turns.news")
local saves = require("review-summary.live.saves")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local workspaces = require("review-summary.live.workspaces")

local M = {}

local is_started = false

--- The buffers that were read, renamed or unloaded, and are not announced yet.
---@type table<integer, true>
local replaced = {}

--- One reload fires several events, and `:checktime` or `:bufdo` may reload hundreds of buffers.
local announce_replaced = task.coalesced(function()
  local batch = replaced
  replaced = {}
  if next(batch) then
    workspaces.watch_buffers()
  end
  for buffer in pairs(batch) do
    changes.announce({ buffer = buffer })
    task.yield_if_slow()
  end
end)

--- The buffers that were typed in, and are not announced yet.
---@type table<integer, true>
local typed_in = {}

local function announce_typing()
  for buffer in pairs(typed_in) do
    typed_in[buffer] = nil
    changes.announce({ buffer = buffer })
  end
end

--- Starts to follow the editor's events. Only the first call does anything.
function M.start()
  if is_started then
    return
  end
  is_started = true
  local group = vim.api.nvim_create_augroup("review-summary.live", {})
  ---@param events vim.api.keyset.events[]
  ---@param callback fun(source: review-summary.Source)
  local function on_text(events, callback)
    vim.api.nvim_create_autocmd(events, {
      group = group,
      callback = function(event)
        local source = sources.of_text(event.buf)
        if source then
          callback(source)
        end
      end,
    })
  end
  ---@param events vim.api.keyset.events[]
  ---@param callback fun()
  ---@param pattern? string
  local function on(events, callback, pattern)
    vim.api.nvim_create_autocmd(
      events,
      { group = group, pattern = pattern, callback = vim.schedule_wrap(callback) }
    )
  end

  local debounce = assert(vim.uv.new_timer())
  on_text({ "TextChanged", "TextChangedI" }, function(source)
    typed_in[source.buffer] = true
    debounce:start(config.get().debounce, 0, vim.schedule_wrap(announce_typing))
  end)
  on_text({ "BufWritePre" }, saves.before)
  on_text({ "BufWritePost" }, function(source)
    saves.after(source)
    workspaces.reread({ source.name })
  end)
  on_text({ "BufReadPost", "BufFilePost", "FileType", "BufUnload" }, function(source)
    replaced[source.buffer] = true
    vim.schedule(announce_replaced)
  end)
  on({ "FocusGained", "DirChanged" }, function()
    changes.announce({ anywhere = true })
  end)
  on({ "BufWinEnter", "TabEnter", "WinResized" }, buffers.update)
  on({ "OptionSet" }, buffers.update, "diff,scrollbind")
  vim.schedule(buffers.update)
  news.start()
end

return M
