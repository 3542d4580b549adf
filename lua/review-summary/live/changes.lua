--- The announcement that feedback may have changed. Each view listens, and refreshes itself.
local M = {}

---@class review-summary.Change
---@field buffer? integer only this buffer's text changed
---@field anywhere? boolean files that nobody watches may have changed too

---@type fun(change: review-summary.Change)[]
local listeners = {}

---@param listener fun(change: review-summary.Change)
function M.listen(listener)
  table.insert(listeners, listener)
end

---@param change? review-summary.Change
function M.announce(change)
  for _, listener in ipairs(listeners) do
    listener(change or {})
  end
end

return M
