--- Keeping the window of `verify` on its walk's current stop, as the reviewer and the agent work.
local Window = require("review-summary.comment.window")
local cursor = require("review-summary.comment.at_cursor")
local ending = require("review-summary.verify.ending")
local notify = require("review-summary.ui.notify")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local views = require("review-summary.views.stop")
local workspaces = require("review-summary.live.workspaces")

--- The window stays hidden this long, so that a quick first page does not follow an empty one.
local LONGEST_WAIT_MS = 150

---@class review-summary.Loop
---@field walk review-summary.Walk from `begin` on
---@field window review-summary.EvidenceWindow
---@field drawn? review-summary.Stop the one on screen
---@field changed_at? integer when the files last changed under the reviewer's eyes, at this stop
---@field is_busy? boolean whether a key's work is under way
---@field is_outdated? boolean whether something has changed since the stops were listed
---@field keys_handled integer so that a refresh can tell that a key has overtaken it
local Loop = {}
Loop.__index = Loop

--- A key pressed this soon after the page changed by itself was meant for the page before.
Loop.reaction_ms = 1000

---@return review-summary.Loop
function Loop.open()
  local window = Window.open(function()
    workspaces.watch_view("verify", nil)
  end)
  vim.defer_fn(function()
    if window:is_open() and not window.page then
      window:draw(views.WAITING, true)
    end
  end, LONGEST_WAIT_MS)
  return setmetatable({ window = window, keys_handled = 0 }, Loop)
end

--- Gives the loop its walk. If there is none to be had, the window closes.
---@param get_walk fun(): review-summary.Walk
function Loop:begin(get_walk)
  local ok, result = task.try(self.await, self, get_walk)
  if not ok then
    self.window:close()
    error(result)
  end
  self.walk = result
  sources.stand_in(self.window.buffer, function()
    return self:workspace()
  end)
  cursor.provide(self.window.buffer, function()
    local detail = self.drawn and self.drawn.shown.detail
    return detail and self:found(detail.comment)
  end)
end

---@return review-summary.Source
function Loop:workspace()
  return { name = self.walk.location.root }
end

---@param comment review-summary.Comment
---@return review-summary.Found
function Loop:found(comment)
  return cursor.found(comment, self.walk.location, self:workspace())
end

--- Runs work that suspends, and ends the task if the window closed or a key came meanwhile.
---@private
---@param work function
---@param ... any
---@return any
function Loop:await(work, ...)
  local keys_handled = self.keys_handled
  local ok, result = task.try(work, ...)
  task.need(self.window:is_open() and self.keys_handled == keys_handled)
  if not ok then
    error(result)
  end
  return result
end

--- Asks the sidecar which stops are left.
function Loop:list()
  self.walk:update(self:await(sidecar.call, "verify", self:workspace()))
  self.is_outdated = false
end

--- What a stop shows as the files are now.
---@private
---@param stop review-summary.Stop
---@return review-summary.Shown
function Loop:fetch(stop)
  local change, comment = stop.change, stop.comment
  if change then
    local params = { path = change.path, digest = change.digest }
    local excerpt = sidecar.call("show_change", self:workspace(), params)
    return { excerpts = { excerpt }, digests = { change.digest } }
  end
  ---@cast comment review-summary.Comment
  local params = { id = comment.id, kind = comment.kind }
  local detail = sidecar.call("show", self:found(comment).source, params)
  return { detail = detail, excerpts = detail.excerpts, digests = detail.digests }
end

--- What the current stop shows. If that stop has gone, the walk is brought up to date first.
---@private
---@param is_retry? boolean
---@return review-summary.Shown? shown nil past the last stop
function Loop:load(is_retry)
  local stop = self.walk:stop()
  if not stop then
    return nil
  end
  local shown, problem = unpack(self:await(function()
    local ok, result = task.try(self.fetch, self, stop)
    return ok and { result } or { false, result.message }
  end))
  if shown or (stop.outcome and stop.shown) then
    return shown or stop.shown
  elseif is_retry then
    return views.unshown(stop, problem)
  end
  self:list()
  return self:load(true)
end

--- Draws the current stop.
---@param has_moved? boolean whether the reviewer went there; if not, a difference is pointed out
---@return boolean is_drawn false past the last stop
function Loop:draw(has_moved)
  local shown, walk = self:load(), self.walk
  if not shown then
    return false
  end
  local stop, before = task.need(walk:stop()), self.drawn
  local is_same = stop == before and vim.deep_equal(shown.digests, stop.shown.digests)
  local has_changed = not (has_moved or is_same or stop.outcome)
  local is_warned = has_changed or (not has_moved and self.changed_at ~= nil)
  local page = self:await(function()
    local comment = shown.detail and shown.detail.comment
    local layout = Window.layout(walk.location.root, shown.excerpts, comment)
    return views.page(walk, shown, layout, is_warned)
  end)

  self.window:draw(page, not is_same)
  self.drawn, stop.shown = stop, shown
  self.changed_at = has_changed and vim.uv.now() or is_warned and self.changed_at or nil
  local places = vim.list_extend({ stop.change or stop.comment }, shown.excerpts)
  workspaces.watch_view("verify", { location = walk.location, groups = places })
  return true
end

--- Draws the stop that the reviewer has moved to. Past the last, it ends the loop.
---@param reopen fun(walk: review-summary.Walk) opens another, if they choose to go back
function Loop:arrive(reopen)
  if not self:draw(true) then
    self:finish(reopen)
  end
end

--- Closes the window, and says what was done and what can come next.
---@private
---@param reopen fun(walk: review-summary.Walk)
function Loop:finish(reopen)
  self.window:close()
  local index = ending(self.walk)
  if index then
    self.walk.index = index
    reopen(self.walk)
  end
end

--- Follows a change that no key of this window made.
---@param reopen fun(walk: review-summary.Walk) as for `arrive`
function Loop:refresh(reopen)
  self.is_outdated = true
  if self.is_busy or not self.window:is_open() then
    return
  end
  self:list()
  if not self.walk:stop() then
    self.walk:go_on(1)
  end
  if self:draw() then
    return
  end
  -- The stops that remain have all been dealt with, so the reviewer is owed their tally.
  if #self.walk.stops > 0 then
    self:finish(reopen)
  else
    self.window:close()
    notify.info("nothing is left to verify")
  end
end

--- Ends the task unless what is on screen is still true, and has been there long enough to read.
function Loop:ensure_seen()
  -- Not every file is watched, so it is looked at once more.
  local is_drawn = self:draw()
  local is_fresh = self.changed_at and vim.uv.now() - self.changed_at < Loop.reaction_ms
  task.need(is_drawn and not is_fresh, "this has just changed; look again")
end

--- Runs a key's work. A key that comes meanwhile is dropped: it would act on a stop not yet seen.
---@param work fun()
function Loop:handle(work)
  if self.is_busy then
    return
  end
  self.is_busy, self.keys_handled = true, self.keys_handled + 1
  local ok, failure = task.try(work)
  self.is_busy = false
  if not ok then
    error(failure)
  end
end

return Loop
