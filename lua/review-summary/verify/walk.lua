--- The stops of one pass of `verify`, and which of them the reviewer is at.
---
--- The sidecar lists only what is left. A stop that is dealt with stays here, so that the count
--- holds still and there is a way back to it.

---@alias review-summary.Outcome
---| "resolved"
---| "reopened"
---| "passed"
---| "commented on"
---| "left open"
---| "dealt with"

---@class review-summary.Stop
---@field listed review-summary.ListedStop
---@field outcome? review-summary.Outcome none while it waits
---@field is_visited? boolean
---@field has_comment? boolean whether the reviewer has commented on one of its changes

---@class review-summary.Walk
---@field location review-summary.Location
---@field round integer
---@field stops review-summary.Stop[]
---@field runs review-summary.RunPhrase[]
---@field index integer one past the last stop at the tally
local Walk = {}
Walk.__index = Walk

---@param listed review-summary.Stops
---@return review-summary.Walk
function Walk.new(listed)
  local stops = {}
  for index, stop in ipairs(listed.stops) do
    stops[index] = { listed = stop }
  end
  local walk = { location = listed.location, round = listed.round, stops = stops, index = 1 }
  walk.runs = listed.runs
  return setmetatable(walk, Walk)
end

---@return review-summary.Stop? stop none once the walk is past its last
function Walk:stop()
  return self.stops[self.index]
end

--- Whether the reviewer has been to any of its stops.
---@return boolean
function Walk:is_begun()
  return vim.iter(self.stops):any(function(stop)
    return stop.is_visited
  end)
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

--- Takes some changes out of the stops that wait, and drops a file's stop that has no others. An
--- answer may have come to show them since the stops were listed.
---@param digests string[]
function Walk:drop_changes(digests)
  local is_dropped = {}
  for _, digest in ipairs(digests) do
    is_dropped[digest] = true
  end
  for index = #self.stops, self.index, -1 do
    local stop = self.stops[index]
    local listed = stop.listed
    if not stop.outcome then
      listed.digests = vim.tbl_filter(function(digest)
        return not is_dropped[digest]
      end, listed.digests)
    end
    if listed.kind == "changes" and #listed.digests == 0 then
      table.remove(self.stops, index)
    end
  end
end

--- Takes in what the sidecar lists now. A stop that is no longer needed goes, and a new one comes
--- last, where it cannot be missed. That is also where a stop waits again after the agent's next
--- answer or edit.
---@param listed review-summary.Stops
function Walk:update(listed)
  self.runs = listed.runs
  local unplaced = {}
  for _, stop in ipairs(listed.stops) do
    unplaced[stop.key] = stop
  end
  local kept, index = {}, nil
  for old_index, stop in ipairs(self.stops) do
    local key, is_current = stop.listed.key, old_index == self.index
    index = is_current and #kept + 1 or index
    if stop.outcome then
      table.insert(kept, stop)
    elseif unplaced[key] then
      stop.listed, unplaced[key] = unplaced[key], nil
      table.insert(kept, stop)
    elseif is_current and stop.listed.comment then
      -- A reply takes an answer off the list too, and it should not vanish from the screen.
      stop.outcome = "dealt with"
      table.insert(kept, stop)
    end
  end
  for _, stop in ipairs(listed.stops) do
    kept[#kept + 1] = unplaced[stop.key] and { listed = stop }
  end
  self.stops, self.index = kept, index or #kept + 1
end

return Walk
