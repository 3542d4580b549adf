--- The calls in flight. The sidecar answers by running `extend`, `finish` or `fail`.
local task = require("review-summary.task")

local M = {}

---@class review-summary.Call
---@field done fun(failure?: review-summary.Failure, answer?: any)
---@field parts { keys: (string|integer)[], items: table }[] those of the answer so far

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
    pending[last_id] = { done = vim.schedule_wrap(done), parts = {} }
  end)
  if failure then
    error(failure)
  end
  return answer
end

--- Takes one part of a long list or map in the answer.
---@param id integer
---@param keys (string|integer)[] they lead to its place in the answer
---@param items table
function M.extend(id, keys, items)
  if pending[id] then
    table.insert(pending[id].parts, { keys = keys, items = items })
  end
end

---@param whole table a list or a map
---@param items table
local function add_items(whole, items)
  if #items > 0 then
    vim.list_extend(whole, items)
    return
  end
  for key, item in pairs(items) do
    whole[key] = item
  end
end

---@param id integer
---@param answer? any
function M.finish(id, answer)
  local call = pending[id]
  pending[id] = nil
  if call then
    for _, part in ipairs(call.parts) do
      add_items(#part.keys > 0 and vim.tbl_get(answer, unpack(part.keys)) or answer, part.items)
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
