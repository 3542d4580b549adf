--- The public Lua interface: `setup`, `comments`, two functions for statuslines, and one for each
--- subcommand. See `:help review-summary-lua`.
---
--- A config or a statusline requires this at start-up, so the other modules are loaded lazily.
local actions = require("review-summary.actions")

local M = {}

--- Sets options. Never required: `vim.g.review_summary` does the same.
---@param options? review-summary.Options
function M.setup(options)
  vim.g.review_summary = vim.tbl_deep_extend("force", vim.g.review_summary or {}, options or {})
  require("review-summary.config").get()
  if vim.g.loaded_review_summary then
    vim.api.nvim_exec_autocmds("VimEnter", { group = "review-summary", modeline = false })
  end
  require("review-summary.live.changes").announce()
end

--- A buffer's comments, for a statusline: `2/3 unresolved`, or nothing when it has none.
---@param buffer? integer the current one by default
---@return string
function M.status(buffer)
  return vim.b[buffer or 0].review_summary_status or ""
end

--- How many of the repository's work trees wait on the reviewer, for a statusline.
---@return integer
function M.inbox_count()
  return require("review-summary.inbox.count")()
end

--- Gives `callback` the comments as in the JSON, or nil and an error.
---@param query? review-summary.CommentsQuery
---@param callback review-summary.OnComments
function M.comments(query, callback)
  require("review-summary.comments")(query, callback)
end

for name, action in pairs(actions) do
  if action.from_lua then
    action = vim.tbl_extend("force", action, { [2] = action.from_lua })
  end
  M[name] = function(...)
    local command = require("review-summary.command")
    local first = ...
    if action.range and (action.words or action.rest) and type(first) == "table" then
      -- The optional first argument was left out, as in `annotate({ line = 3 })`.
      command.start(action, nil, ...)
    else
      command.start(action, ...)
    end
  end
end

return M
