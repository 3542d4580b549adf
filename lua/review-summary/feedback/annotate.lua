--- `:ReviewSummary annotate`: a comment that is kept in the store, outside the file.
local comment_views = require("review-summary.views.comment")
local editor = require("review-summary.ui.editor")
local origins = require("review-summary.feedback.origin")
local process = require("review-summary.sidecar.process")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local tags = require("review-summary.feedback.tags")
local target = require("review-summary.feedback.target")

local M = {}

---@class review-summary.Annotating : review-summary.Lines, review-summary.Tags
---@field text? string with it, nothing is asked

---@param what? "file"|"review" the lines by default
---@param options? review-summary.Annotating
function M.annotate(what, options)
  options = options or {}
  process.binary()
  local source = what == "review" and sources.current() or target.current_file(what == "file")
  local about = what and { what = what } or target.about_lines(source, options)
  local side = what ~= "review" and (about.side or "new") or nil
  local get_origin = not options.text and origins.note(source, side)
  local chosen = options.text and options or tags.ask(options)
  local function save(text)
    sidecar.write("annotate", source, {
      about = about,
      text = text,
      category = chosen.category,
      severity = chosen.severity,
      origin = get_origin and get_origin() or nil,
    })
  end
  if options.text then
    save(options.text)
    return
  end
  local place = what and "the " .. what or comment_views.lines(about)
  local owner = what == "review" and vim.fn.getcwd() or source.name
  editor({
    title = tags.title("Annotate " .. place, chosen),
    key = ("annotate %s %s %s"):format(owner, source.side, about.quote or what),
    save = save,
    retag = function()
      chosen = tags.ask(chosen)
      return tags.title("Annotate " .. place, chosen)
    end,
  })
end

return M
