--- Replying to, editing, resolving, reopening and deleting a comment, whichever kind it is.
local changes = require("review-summary.live.changes")
local cursor = require("review-summary.comment.at_cursor")
local editor = require("review-summary.ui.editor")
local marker_edits = require("review-summary.comment.marker_edits")
local notify = require("review-summary.ui.notify")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local tags = require("review-summary.feedback.tags")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

local M = {}

--- Set if the last deletion was of a marker. A deleted annotation is restored from the store.
local undo_marker_deletion ---@type (fun(): boolean)?

---@param found review-summary.Found
---@param action { verb: string, text?: string, category?: string, severity?: string }
---@return (fun(): boolean)? undo for a marker
function M.apply(found, action)
  local params = { id = found.comment.id, kind = found.comment.kind, action = action }
  if params.kind == "marker" then
    return marker_edits.apply("act", found.source, params)
  end
  sidecar.write("act", found.source, params)
end

---@param reply? string asked for if not given
function M.reply(reply)
  local found = cursor.comment()
  local function save(typed)
    M.apply(found, { verb = "reply", text = typed })
  end
  if reply then
    save(reply)
    return
  end
  editor({
    title = "Reply to: " .. found.comment.text,
    key = "reply " .. found.comment.id,
    save = save,
  })
end

---@param new_text? string asked for if not given
function M.edit(new_text)
  local found, changed = cursor.comment(), {}
  local comment = found.comment
  local function save(typed)
    M.apply(
      found,
      { verb = "edit", text = typed, category = changed.category, severity = changed.severity }
    )
  end
  if new_text then
    save(new_text)
    return
  end
  editor({
    title = tags.title("Edit", comment --[[@as review-summary.Tags]]),
    key = "edit " .. comment.id,
    text = comment.text,
    save = save,
    retag = function()
      changed = tags.ask(changed.category and changed or comment)
      return tags.title("Edit", changed)
    end,
  })
end

function M.resolve()
  local found = cursor.comment("resolved")
  M.apply(found, { verb = "resolve" })
end

function M.reopen()
  local found = cursor.comment("open")
  M.apply(found, { verb = "reopen" })
end

function M.delete()
  local found = cursor.comment()
  undo_marker_deletion = M.apply(found, { verb = "delete" })
  if undo_marker_deletion or found.comment.kind == "annotation" then
    local how = vim.bo.filetype == "review-summary" and "u" or ":ReviewSummary restore"
    notify.info(("deleted; %s brings it back"):format(how))
  end
end

function M.restore()
  local undo = undo_marker_deletion
  undo_marker_deletion = nil
  if not undo then
    sidecar.write("restore", sources.current())
  elseif not undo() then
    task.fail("that buffer has changed since; use its own undo")
  end
  notify.info("restored")
end

--- The files that have a buffer.
---@return string[]
local function loaded_names()
  local names = {}
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    local source = sources.of_text(buffer)
    if source and source.name then
      table.insert(names, source.name)
    end
  end
  return names
end

---@param scope? review-summary.Scope the current file by default
function M.clean(scope)
  local source = sources.current()
  local params = { scope = scope or "file", loaded = loaded_names() }
  ---@type review-summary.Cleaned
  local cleaned = sidecar.write("clean", source, params)
  for _, file in ipairs(cleaned.left) do
    marker_edits.apply("clean_buffer", cursor.source_of(file, cleaned.location, source))
  end
  changes.announce({ anywhere = true })
  notify.info("removed " .. text.counted(cleaned.count, "resolved marker"))
end

return M
