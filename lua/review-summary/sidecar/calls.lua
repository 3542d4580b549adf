--- The calls in flight. The sidecar answers by running `extend`, `finish` or `fail`.
local task = require("review-summary.task")

local M = {}

---@class review-summary.Call
---@field done fun(failure?: review-summary.Failure, answer?: any)
---@field lists table<string, any[]> the long lists of the answer so far, by field

---@type table<integer, review-summary.Call>
local pending = {}
local last_id = 0

---@param channel integer
---@param method string
---@param params table
---@return any
function M.make(channel, method, params)
  last_id = last_id + 1
  if not pcall(vim.rpcnotify, channel, "call", last_id, method, params) then
    task.fail("the sidecar stopped; try again")
  end
  local failure, answer = task.await(function(done)
    -- Scheduled, so that the sidecar is not kept waiting while the task goes on.
    pending[last_id] = { done = vim.schedule_wrap(done), lists = {} }
  end)
  if failure then
    error(failure)
  end
  return answer
end

--- Takes one part of a long list in the answer.
---@param id integer
---@param field string
---@param items any[]
function M.extend(id, field, items)
  local lists = pending[id] and pending[id].lists or {}
  lists[field] = vim.list_extend(lists[field] or {}, items)
end

---@param id integer
---@param answer? any
function M.finish(id, answer)
  local call = pending[id]
  pending[id] = nil
  if call then
    for field, items in pairs(call.lists) do
      answer[field] = items
    end
    call.done(nil, answer)
  end
end

---@param id integer
---@param message? string
---@param kind? string
function M.fail(id, message, kind)
  local call = pending[id]
  pending[id] = nil
  if call then
    call.done({ message = message, kind = kind })
  end
end

---@param message? string
function M.fail_all(message)
  for id in pairs(pending) do
    M.fail(id, message)
  end
end

return M
