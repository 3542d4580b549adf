--- The public `comments()`: the comments as data, for the user's own code.
local live = require("review-summary.live")
local process = require("review-summary.sidecar.process")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")

---@class review-summary.CommentsQuery
---@field scope? review-summary.Scope the workspace by default
---@field filter? "all"|"unresolved"|"mine"
---@field sort? "position"|"author"|"line"
---@field category? string
---@field severity? string

---@class review-summary.CommentsInfo
---@field root? string what the comments' paths start from
---@field notes? string[] what could not be looked at
---@field error? string why there is no answer

---@alias review-summary.OnComments fun(comments?: table[], info: review-summary.CommentsInfo)

local KEYS = { "scope", "filter", "sort", "category", "severity" }

---@param query review-summary.CommentsQuery
---@return review-summary.CommentList
local function fetch(query)
  local asked = { scope = "workspace", filter = "all", sort = "line", rescan = true }
  for key, value in pairs(query) do
    if not vim.list_contains(KEYS, key) then
      task.fail(("a query has %s, not %q"):format(table.concat(KEYS, ", "), tostring(key)))
    end
    asked[key] = value
  end
  live.start()
  process.reset_failure()
  return (sidecar.call("comments", sources.current(), asked))
end

---@param query? review-summary.CommentsQuery
---@param callback review-summary.OnComments
return function(query, callback)
  vim.validate("query", query, "table", true)
  vim.validate("callback", callback, "callable")
  task.background(function()
    local ok, answer = task.try(fetch, query or {})
    -- Scheduled, so that it always runs later, and an error in it is reported as its own.
    vim.schedule(function()
      if ok then
        callback(answer.comments, { root = answer.location.root, notes = answer.notes })
      else
        callback(nil, { error = answer.message or "cancelled" })
      end
    end)
  end)
end
