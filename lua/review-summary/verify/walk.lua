--- The stops of one pass of `verify`, and which of them the reviewer is at.
---
--- The sidecar lists only what is left. A stop that is dealt with stays here, so that the count
--- holds still and there is a way back to it.

---@alias review-summary.Outcome "resolved"|"reopened"|"passed"|"commented on"|"dealt with"

---@class review-summary.Stop
---@field key string
---@field comment? review-summary.Comment an answer
---@field change? review-summary.ChangeStop or else a change that no answer shows
---@field outcome? review-summary.Outcome none while it waits
---@field shown? review-summary.Shown what was last drawn for it

---@class review-summary.Shown
---@field detail? review-summary.Detail of an answer
---@field excerpts review-summary.Excerpt[]
---@field digests string[]

---@class review-summary.Walk
---@field location review-summary.Location
---@field round integer
---@field stops review-summary.Stop[]
---@field index integer
local Walk = {}
Walk.__index = Walk

---@param listed review-summary.Stops
---@return review-summary.Stop[]
local function stops_of(listed)
  local stops = {}
  for _, comment in ipairs(listed.answers) do
    table.insert(stops, { key = "answer " .. comment.id, comment = comment })
  end
  for _, change in ipairs(listed.changes) do
    table.insert(stops, { key = "change " .. change.digest, change = change })
  end
  return stops
end

---@param listed review-summary.Stops
---@return review-summary.Walk
function Walk.new(listed)
  local walk =
    { location = listed.location, round = listed.round, stops = stops_of(listed), index = 1 }
  return setmetatable(walk, Walk)
end

---@return review-summary.Stop? stop none once the walk is past its last
function Walk:stop()
  return self.stops[self.index]
end

--- The index of the first stop that waits, from `start` on.
---@param start integer
---@return integer?
function Walk:waiting_from(start)
  for index = start, #self.stops do
    if not self.stops[index].outcome then
      return index
    end
  end
end

--- Goes to the first stop that waits from `start` on, or else past the last.
---@param start integer
function Walk:go_on(start)
  self.index = self:waiting_from(start) or #self.stops + 1
end

--- Drops the later stops that wait with one of these changes. A listing made in the middle of a
--- write can give a change a stop of its own although an answer shows it.
---@param digests string[]
function Walk:drop_changes(digests)
  for index = #self.stops, self.index + 1, -1 do
    local stop = self.stops[index]
    if stop.change and not stop.outcome and vim.list_contains(digests, stop.change.digest) then
      table.remove(self.stops, index)
    end
  end
end

--- Takes out of `new` the change that is nearest to one that is gone, in the same file.
---@param new review-summary.Stop[]
---@param gone review-summary.ChangeStop
---@return review-summary.Stop?
local function take_successor(new, gone)
  local nearest, least = nil, math.huge
  for index, stop in ipairs(new) do
    local change = stop.change
    if change and change.path == gone.path and math.abs(change.line - gone.line) < least then
      nearest, least = index, math.abs(change.line - gone.line)
    end
  end
  return nearest and table.remove(new, nearest)
end

--- Takes in what the sidecar lists now. A hunk that was edited keeps its place, a stop that is no
--- longer needed goes, and a new one comes last, where it cannot be missed.
---@param listed review-summary.Stops
function Walk:update(listed)
  local known, waiting, new = {}, {}, {}
  for _, stop in ipairs(self.stops) do
    known[stop.key] = true
  end
  for _, stop in ipairs(stops_of(listed)) do
    waiting[stop.key] = stop
    if not known[stop.key] then
      table.insert(new, stop)
    end
  end

  local kept, index = {}, nil
  for old_index, stop in ipairs(self.stops) do
    local is_current, fresh = old_index == self.index, waiting[stop.key]
    index = is_current and #kept + 1 or index
    if fresh then
      -- One that was dealt with waits again if the agent has answered anew.
      stop.comment, stop.change, stop.outcome = fresh.comment, fresh.change, nil
      table.insert(kept, stop)
    elseif stop.outcome or (is_current and stop.comment and stop.shown) then
      -- A reply takes an answer off the list too, and it should not vanish from the screen.
      stop.outcome = stop.outcome or "dealt with"
      table.insert(kept, stop)
    elseif stop.change then
      kept[#kept + 1] = take_successor(new, stop.change)
    end
  end
  self.index = index or #kept + 1
  self.stops = vim.list_extend(kept, new)
end

--- How many stops had each outcome. Those that have none are `skipped`.
---@return table<review-summary.Outcome|"skipped", integer>
function Walk:tally()
  local tally = {}
  for _, stop in ipairs(self.stops) do
    local outcome = stop.outcome or "skipped"
    tally[outcome] = (tally[outcome] or 0) + 1
  end
  return tally
end

return Walk
