--- Commenting on the change at a stop.
local annotate = require("review-summary.feedback.annotate")
local detail_views = require("review-summary.views.detail")
local draft_places = require("review-summary.ui.draft_place")
local editor = require("review-summary.ui.editor")
local origins = require("review-summary.feedback.origin")
local sources = require("review-summary.source")
local task = require("review-summary.task")

--- A comment on a deletion quotes at most this many of its lines, and characters of each.
local MAX_QUOTED_LINES, MAX_QUOTED_WIDTH = 10, 200

--- What the comment is stored against: the added lines, else a line beside the deletion, else
--- the file.
---@param change review-summary.ChangeStop
---@param lines review-summary.CodeLine[]
---@return table
local function about(change, lines)
  local first, last, quote = change.line, change.end_line or change.line, {}
  for _, line in ipairs(lines) do
    if line.line and first <= line.line and line.line <= last then
      table.insert(quote, line.text)
    end
  end
  if #quote == 0 then
    return { what = "file" }
  end
  local text = table.concat(quote, "\n")
  return { what = "lines", line = first, end_line = last, side = "new", quote = text }
end

---@param source review-summary.Source
---@param target table some of its lines
---@return review-summary.DraftPlace
local function draft_place(source, target)
  if source.buffer then
    return draft_places.in_buffer(source.buffer, target)
  end
  return draft_places.new(target, function(first, last)
    local is_there = vim.fn.filereadable(source.name) == 1
    return is_there and vim.list_slice(vim.fn.readfile(source.name, "", last), first) or {}
  end)
end

--- A deletion leaves no line to comment on, so the comment has to say which one it means.
---@param lines review-summary.CodeLine[]
---@return string
local function quote_deleted(lines)
  local quoted = {}
  for _, line in ipairs(lines) do
    if line.sign == "removed" and #quoted < MAX_QUOTED_LINES then
      table.insert(quoted, "> " .. vim.fn.strcharpart(line.text, 0, MAX_QUOTED_WIDTH))
    end
  end
  return #quoted > 0 and "\n\nDeleted here:\n" .. table.concat(quoted, "\n") or ""
end

---@param root string
---@param change review-summary.ChangeStop
---@param excerpt review-summary.Excerpt what is on screen
---@param after fun() runs once the comment is stored
return function(root, change, excerpt, after)
  local source, lines = sources.of_path(root, change.path), excerpt.passages[1] or {}
  local target = about(change, lines)
  local subject = {
    source = source,
    about = target,
    place = detail_views.title(target.line and change or { path = change.path }),
    draft_place = target.line and draft_place(source, target),
    get_origin = origins.note(source, target.side),
  }
  local editing = annotate.editing("Comment on", subject, {})
  local save = editing.save
  function editing.save(typed)
    if target.line then
      save(change.end_line and typed or typed .. quote_deleted(lines))
    elseif vim.uv.fs_lstat(source.name) then
      save(typed)
    elseif not task.try(save, typed) then
      -- A file that came and went within the review is in none of its revisions.
      subject.about = { what = "review" }
      save(("%s\n\nDeleted: %s"):format(typed, change.path))
    end
  end
  editing.at, editing.after = "bottom", after
  editor(editing)
end
