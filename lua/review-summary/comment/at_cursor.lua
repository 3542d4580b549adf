--- The comment at the cursor, in whichever kind of buffer that is.
local buffers = require("review-summary.buffer")
local choose = require("review-summary.ui.choose")
local sources = require("review-summary.source")
local task = require("review-summary.task")

local M = {}

---@class review-summary.Found
---@field comment review-summary.Comment
---@field source review-summary.Source its file; for a comment on the review, its workspace

--- By buffer. The summary and the detail window say for themselves which comment is at the cursor.
---@type table<integer, fun(): review-summary.Found?>
local providers = {}

---@param buffer integer
---@param provider fun(): review-summary.Found?
function M.provide(buffer, provider)
  providers[buffer] = provider
  vim.api.nvim_create_autocmd("BufWipeout", {
    buffer = buffer,
    callback = function()
      providers[buffer] = nil
    end,
  })
end

--- The source that holds `place`, which came in the sidecar's answer to a call about `asked`.
---@param place review-summary.Place
---@param location review-summary.Location
---@param asked review-summary.Source
---@return review-summary.Source
function M.source_of(place, location, asked)
  if place.path == location.path and asked.buffer then
    return asked
  end
  if place.path then
    return sources.of_path(location.root, place.path)
  end
  return { name = location.root }
end

---@param comment review-summary.Comment
---@param location review-summary.Location
---@param asked review-summary.Source
---@return review-summary.Found
function M.found(comment, location, asked)
  return { comment = comment, source = M.source_of(comment, location, asked) }
end

--- The comments that a line is part of; failing those, the markers that are about it.
---@param feedback review-summary.BufferFeedback
---@param line integer
---@return review-summary.Comment[]
local function comments_at(feedback, line)
  local markers, written_here, annotating, about = {}, {}, {}, {}
  for _, marker in ipairs(feedback.markers) do
    markers[marker.id] = marker
  end
  for _, comment in ipairs(feedback.comments) do
    local marker = markers[comment.id]
    if
      (comment.line or 1) <= line
      and line <= (marker and marker.last_line or comment.end_line or 1)
    then
      table.insert(marker and marker.subject ~= line and written_here or annotating, comment)
    elseif marker and marker.subject == line then
      table.insert(about, comment)
    end
  end
  return written_here[1] and written_here or annotating[1] and annotating or about
end

--- Asks which if there are several, and fails the task if there is none.
---@param fits? fun(comment: review-summary.Comment): boolean narrows several, unless none fits
---@return review-summary.Found
function M.comment(fits)
  local buffer, line = vim.api.nvim_get_current_buf(), vim.fn.line(".")
  if providers[buffer] then
    return task.need(providers[buffer](), "there is no comment on this line")
  end
  local feedback = buffers.feedback(buffer)
  local comments = feedback and comments_at(feedback, line) or {}
  local fitting = fits and vim.tbl_filter(fits, comments) or {}
  if #fitting > 0 then
    comments = fitting
  end

  local comment = task.need(comments[1], "there is no comment on this line")
  if #comments > 1 then
    local choices = {}
    for index, other in ipairs(vim.list_slice(comments, 1, 9)) do
      choices[index] = { tostring(index), other.text }
    end
    local key = choose({ title = "Which comment?", choices = choices })[1]
    comment = comments[tonumber(key)]
  end
  return { comment = comment, source = task.need(buffers.source(buffer)) }
end

return M
