--- The comment at the cursor, in whichever kind of buffer that is.
local buffers = require("review-summary.buffer")
local read_state = require("review-summary.read.state")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")

local M = {}

local NO_COMMENT = "there is no comment on this line"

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

--- Asks which if there are several, and fails the task if there is none.
---@param comments review-summary.Comment[]
---@return review-summary.Comment
function M.one_of(comments)
  task.need(comments[1], NO_COMMENT)
  if #comments == 1 then
    return comments[1]
  end
  local choices = {}
  for index, comment in ipairs(vim.list_slice(comments, 1, 9)) do
    choices[index] = { tostring(index), comment.short_text or comment.text }
  end
  -- Loaded lazily, so that the summary opens sooner.
  local choose = require("review-summary.ui.choose")
  return comments[tonumber(choose({ title = "Which comment?", choices = choices })[1])]
end

--- The comment at the cursor. If there are several, the user is asked which. At a stop of `verify`,
--- it is the stop's comment on any line.
---@param giving? "resolved"|"open" the status to be given; comments that lack it are preferred
---@param is_preferred? fun(comment: review-summary.Comment): boolean narrows them, if any passes
---@return review-summary.Found
function M.comment(giving, is_preferred)
  local buffer, line = vim.api.nvim_get_current_buf(), vim.fn.line(".")
  local tab, window = read_state.here(), vim.api.nvim_get_current_win()
  local is_in_tab = tab and (window == tab.code or window == tab.old or window == tab.panel)
  local of_stop = tab and is_in_tab and tab.verifying and tab.verifying:comment()
  if of_stop then
    return of_stop
  elseif providers[buffer] then
    return task.need(providers[buffer](), NO_COMMENT)
  end
  local source = task.need(buffers.source(buffer), NO_COMMENT)
  if source.base_lines then
    line = source.base_lines[line] or 0
    task.need(line > 0, NO_COMMENT)
  end
  local place = { side = source.side or "new", line = math.max(line, 1), giving = giving }
  ---@type review-summary.Comment[]
  local comments = sidecar.call("comments_at", source, place)
  if is_preferred and vim.iter(comments):any(is_preferred) then
    comments = vim.tbl_filter(is_preferred, comments)
  end
  return { comment = M.one_of(comments), source = source }
end

--- Like `comment`, but nil if there is none.
---@param giving? "resolved"|"open"
---@return review-summary.Found?
function M.comment_if_any(giving)
  local ok, found = task.try(M.comment, giving)
  if not ok and found.message ~= NO_COMMENT then
    error(found)
  end
  return ok and found or nil
end

return M
