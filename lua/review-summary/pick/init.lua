--- `:ReviewSummary pick`: the comments in the user's picker.
local at_cursor = require("review-summary.comment.at_cursor")
local canvas = require("review-summary.ui.canvas")
local comment_views = require("review-summary.views.comment")
local highlights = require("review-summary.ui.highlights")
local notify = require("review-summary.ui.notify")
local pickers = require("review-summary.pick.pickers")
local preview = require("review-summary.pick.preview")
local query = require("review-summary.summary.query")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local summary_state = require("review-summary.summary.state")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")
local visit = require("review-summary.comment.visit")

local M = {}

--- A row has this much of a comment's text to search in.
local TEXT_WIDTH = 300

---@class review-summary.PickItem : review-summary.Found
---@field row review-summary.Row
---@field label string the row's text
---@field file? string with `line`, for the picker's own actions, such as filling quickfix
---@field line integer

--- `src/net.rs:40`
---@param comment review-summary.Comment
---@return string
local function place(comment)
  local file = comment.path or comment.line and "[No Name]" or "(review)"
  return text.clean(comment.line and file .. ":" .. comment.line or file)
end

---@param comment review-summary.Comment
---@return review-summary.Row
local function row(comment)
  local chunks = {
    { comment_views.sign(comment) .. " ", comment_views.group(comment) },
    { place(comment) .. "  ", "Line" },
    { text.cut(comment.short_text or comment.text, TEXT_WIDTH) .. "  " },
  }
  return vim.list_extend(chunks, comment_views.facts(comment))
end

---@param view review-summary.CommentView
---@param asked review-summary.Source
---@return review-summary.PickItem[]
local function items_of(view, asked)
  local items = {}
  for index, comment in ipairs(view.comments) do
    local item = at_cursor.found(comment, view.location, asked) --[[@as review-summary.PickItem]]
    item.row, item.line = row(comment), comment.line or 1
    item.label = canvas.line(item.row)
    item.file = comment.path and item.source.name
    items[index] = item
    task.yield_if_slow()
  end
  return items
end

---@param scope? review-summary.Scope
function M.pick(scope)
  local open, source, asked = pickers.find(), sources.current(), query.on(scope)
  asked.rescan = true
  local view = sidecar.call("list", source, asked) ---@type review-summary.CommentView
  local notes = table.concat(view.notes, "; ")
  if #view.comments == 0 then
    local none = ("there are no comments to pick in the %s"):format(view.scope)
    task.fail(notes == "" and none or none .. "; " .. notes)
  elseif notes ~= "" then
    notify.info(notes)
  end
  local items = items_of(view, source)
  summary_state.close_if_floating()
  highlights.define()
  -- Some pickers block until they close, and others run coroutines of their own.
  vim.schedule(task.bind(open, {
    title = "Review comments: " .. view.scope,
    items = items,
    preview = preview,
    choose = vim.schedule_wrap(function(item)
      task.run(visit, item)
    end),
  }))
end

return M
