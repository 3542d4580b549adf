--- Keeping the reading tab on its walk's current stop, as the reviewer and the agent work.
local Visit = require("review-summary.verify.visit")
local Walk = require("review-summary.verify.walk")
local at_cursor = require("review-summary.comment.at_cursor")
local draw = require("review-summary.read.draw")
local sheets = require("review-summary.read.sheets")
local shortfalls = require("review-summary.round.shortfalls")
local show = require("review-summary.read.show")
local sidecar = require("review-summary.sidecar")
local state = require("review-summary.read.state")
local task = require("review-summary.task")
local views = require("review-summary.verify.views")

---@class review-summary.Loop : review-summary.Verifying
---@field tab review-summary.ReadTab
---@field walk review-summary.Walk
---@field visit? review-summary.Visit the stop that was drawn last; none at the tally
---@field tally? review-summary.Sheet
---@field unread? string what the tally says of the files that are unread
---@field changed_at? integer when the files last changed under the reviewer's eyes, at this stop
---@field is_busy? boolean whether a key's work is under way
---@field keys_handled integer so that a refresh can tell that a key has overtaken it
local Loop = {}
Loop.__index = Loop

--- A key pressed this soon after the page changed by itself was meant for the page before.
Loop.reaction_ms = 1000

---@param tab review-summary.ReadTab
---@param walk review-summary.Walk
---@param actions review-summary.TabAction[]
---@return review-summary.Loop
function Loop.new(tab, walk, actions)
  local self = setmetatable({ tab = tab, walk = walk, actions = actions, keys_handled = 0 }, Loop)
  self.refresh_soon = task.coalesced(task.bind(Loop.refresh, self))
  return self
end

---@return review-summary.Source
function Loop:workspace()
  return { name = self.tab.root }
end

---@param path? string
---@return review-summary.Page?
function Loop:page_of(path)
  return self.visit and self.visit:page_of(path)
end

---@return boolean
function Loop:is_on_display()
  if self.visit then
    return self.visit:is_on_display()
  end
  return self.tally == nil or state.sheet(self.tab) == self.tally
end

---@return review-summary.Found?
function Loop:comment()
  local comment = self.visit and self:is_on_display() and self.visit.shown.comment or nil
  return comment and at_cursor.found(comment, self.walk.location, self:workspace())
end

---@param path? string
---@param width integer
---@return review-summary.Row
function Loop:bar(path, width)
  return views.bar(self.visit, path, not self:is_on_display(), width)
end

---@return review-summary.NamedHint[]
function Loop:hints()
  local visit, hints = self.visit, { { "read_on", "pass" }, { "comment", "comment" } }
  local comment = visit and visit.shown.comment
  if not self:is_on_display() then
    return { { "read_on", "back to the stop" }, { "quit", "close" }, { "help", "keys" } }
  elseif not (visit or self.tally) then
    return {}
  elseif not visit then
    local next_step = self.walk:waiting_from(1) and "verify" or self.unread and "read on"
    hints = { { "submit", "submit" }, { "prev_comment", "back" }, { "quit", "close" } }
    return next_step and { { "read_on", next_step }, unpack(hints) } or hints
  elseif comment and comment.is_removed then
    hints = { { "resolve", "let it go" }, { "reopen", "write it back" } }
  elseif visit.stop.listed.kind == "ignored" then
    hints = { { "read_on", "leave it open" }, { "reply", "reply" }, { "resolve", "resolve" } }
  elseif comment then
    hints = { { "resolve", "resolve" }, { "reopen", "reopen" }, { "reply", "reply" } }
  end
  if visit:page_left() then
    hints[1] = { hints[1][1], "next page" }
  end
  local moves = { { "next_comment", "skip" }, { "quit", "close" }, { "help", "keys" } }
  return vim.list_extend(hints, moves)
end

--- Whether the cursor is where the tab may turn to another page without taking it from the user.
---@private
---@return boolean
function Loop:has_focus()
  local tab, window = self.tab, vim.api.nvim_get_current_win()
  return tab.verifying == self and (window == tab.code or window == tab.old or window == tab.panel)
end

--- Runs work that suspends, and ends the task if the user left or a key came meanwhile.
---@private
---@param work function
---@param ... any
---@return any ...
function Loop:await(work, ...)
  local keys_handled = self.keys_handled
  local results = vim.F.pack_len(work(...))
  if not (self:has_focus() and self.keys_handled == keys_handled) then
    self.is_outdated = true
    task.fail()
  end
  return vim.F.unpack_len(results)
end

--- Asks the sidecar which stops are left. Once the round has ended, they are a new walk's, which
--- waits at its tally while the agent works.
function Loop:list()
  self.is_outdated = false
  local listed = self:await(sidecar.call, "verify", self:workspace(), { order = self.tab.order })
  local is_waiting = self.tally and not self.walk:is_begun() and not self.walk:stop()
  if listed.round == self.walk.round and not is_waiting then
    self.walk:update(listed)
  else
    self.walk = Walk.new(listed)
    self.walk.index = #self.walk.stops + 1
  end
end

--- The current stop as the files are now. If it has changed, the walk is brought up to date first.
---@private
---@return review-summary.Visit? visit nil past the last stop
function Loop:fetch()
  local stop = self.walk:stop()
  if not stop then
    return nil
  end
  local visit, is_whole = self:await(Visit.fetch, self.tab, stop)
  if is_whole or stop.outcome then
    return visit
  end
  self:list()
  stop = self.walk:stop()
  return stop and (self:await(Visit.fetch, self.tab, stop))
end

---@private
---@param has_moved? boolean whether the reviewer went there
function Loop:draw_tally(has_moved)
  local tab, was_at_stop = self.tab, self.visit ~= nil
  self.unread = self:await(shortfalls.of, self:workspace()).unread
  self.visit = nil
  if has_moved or was_at_stop or not self.tally then
    self.tally = nil
    sheets.of_verify(tab, function(width)
      return views.tally(self.walk, self.unread, width)
    end)
    self.tally = tab.sheet
    draw.bars(tab)
  elseif self:is_on_display() then
    draw.all(tab)
  end
end

--- Draws the current stop, or the tally.
---@param has_moved? boolean whether the reviewer went there; if not, a difference is pointed out
function Loop:draw(has_moved)
  local visit, before = self:fetch(), self.visit
  if not visit then
    self:draw_tally(has_moved)
    return
  end
  local tab, was_on_display = self.tab, self:is_on_display()
  local is_same = before ~= nil and not has_moved and visit:is_like(before)
  if before and is_same then
    visit:go_on_from(before)
  else
    visit.has_changed_on_screen = not (has_moved or visit.stop.outcome)
    visit:write_cards()
    self.changed_at = visit.has_changed_on_screen and vim.uv.now() or nil
  end
  visit.position = ("%d of %d"):format(self.walk.index, #self.walk.stops)
  self.visit, visit.stop.is_visited = visit, true
  local page = visit:page_of(show.path(tab))
  if is_same and page then
    show.again(tab, page)
  elseif is_same and was_on_display then
    draw.all(tab)
  elseif not is_same and (has_moved or was_on_display or page) then
    visit:display()
  end
  draw.bars(tab)
end

--- Follows a change that no key of the loop made. While the user is elsewhere, as in the comment
--- editor, that waits until the tab calls again.
---@private
function Loop:refresh()
  if self.is_busy or not self:has_focus() then
    self.is_outdated = true
    return
  end
  self:list()
  self:draw()
end

--- Ends the task unless what is on screen is still true, and has been there long enough to read.
---@return review-summary.Visit
function Loop:ensure_seen()
  -- Not every file is watched, so the stop is fetched once more.
  self:draw()
  local is_fresh = self.changed_at and vim.uv.now() - self.changed_at < Loop.reaction_ms
  return task.need(not is_fresh and self.visit or nil, "this has just changed; look again")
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
