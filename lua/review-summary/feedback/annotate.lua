--- `:ReviewSummary comment` and `annotate`: a comment that is kept in the store, outside the file.
local comment_views = require("review-summary.views.comment")
local drafts = require("review-summary.ui.drafts")
local editor = require("review-summary.ui.editor")
local notify = require("review-summary.ui.notify")
local origins = require("review-summary.feedback.origin")
local process = require("review-summary.sidecar.process")
local read_state = require("review-summary.read.state")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local tags = require("review-summary.feedback.tags")
local target = require("review-summary.feedback.target")
local task = require("review-summary.task")

local M = {}

---@class review-summary.Annotating : review-summary.Lines, review-summary.Tags
---@field text? string with it, nothing is asked

---@class review-summary.Subject what a new annotation is about
---@field source review-summary.Source
---@field about table
---@field place string as a title names it
---@field draft_place? review-summary.DraftPlace if it is about lines
---@field get_origin? fun(): review-summary.Origin?

--- Notes what is being commented on, before the user types and the file has time to change.
---@param what? "file"|"review" the lines by default
---@param options review-summary.Annotating
---@return review-summary.Subject
function M.subject(what, options)
  process.binary()
  local reading = read_state.here()
  if reading and read_state.sheet(reading) and vim.api.nvim_get_current_win() == reading.code then
    -- The brief and an edit's stop are about no one file.
    what = "review"
  end
  local source = what == "review" and sources.current() or target.current_file(what == "file")
  source = what and source or target.source_of_lines(source, options)
  local about = what and { what = what } or target.about_lines(source, options)
  local side = what ~= "review" and (about.side or "new") or nil
  return {
    source = source,
    about = about,
    place = what and "the " .. what or comment_views.lines(about),
    draft_place = not what and target.draft_place(options) or nil,
    get_origin = not options.text and origins.note(source, side) or nil,
  }
end

---@param subject review-summary.Subject
---@param chosen review-summary.Tags
---@param text string
---@return string id
function M.save(subject, chosen, text)
  local id = sidecar.write("annotate", subject.source, {
    about = subject.about,
    text = text,
    category = chosen.category,
    severity = chosen.severity,
    private = chosen.private,
    origin = subject.get_origin and subject.get_origin() or nil,
  })
  if subject.source.copy then
    local ok, copy = task.try(sidecar.call, "copy_side", subject.source)
    if ok and copy.elsewhere then
      notify.info("saved in the review of " .. copy.elsewhere)
    end
  end
  return id
end

---@param subject review-summary.Subject
---@return string
local function draft_key(subject)
  local source, about = subject.source, subject.about
  local owner = about.what == "review" and vim.fn.getcwd() or source.name
  local key = ("annotate %s %s"):format(owner, source.side)
  return subject.draft_place and key or key .. " " .. about.what
end

--- How the editor writes an annotation on `subject`.
---@param verb string starts the title
---@param subject review-summary.Subject
---@param chosen review-summary.Tags
---@return review-summary.Editing
function M.editing(verb, subject, chosen)
  local tagging = tags.while_typing(verb .. " " .. subject.place, chosen)
  return {
    title = tagging.title,
    key = draft_key(subject),
    place = subject.draft_place,
    tagging = tagging,
    toggle_private = tagging.toggle_private,
    save = function(text)
      M.save(subject, tagging.split(text))
    end,
  }
end

--- Opens the editor at once.
---@param what? "file"|"review" the lines by default
---@param options? review-summary.Annotating
function M.comment(what, options)
  options = options or {}
  local subject = M.subject(what, options)
  local editing = M.editing("Comment on", subject, options)
  if options.text then
    editing.save(options.text)
  else
    editor(editing)
  end
end

--- Asks for a category and a severity first.
---@param what? "file"|"review" the lines by default
---@param options? review-summary.Annotating
function M.annotate(what, options)
  options = options or {}
  local subject = M.subject(what, options)
  if options.text then
    M.save(subject, options, options.text)
  else
    -- Enter keeps the draft's tags.
    local draft = drafts.find(draft_key(subject), subject.draft_place)
    local offered = vim.tbl_extend("keep", options, draft.tags or {})
    local chosen = vim.tbl_extend("force", options, tags.ask(offered))
    editor(M.editing("Annotate", subject, chosen))
  end
end

return M
