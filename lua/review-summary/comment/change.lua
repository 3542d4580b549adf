--- Replying to, editing and deleting a comment, whichever kind it is.
local at_cursor = require("review-summary.comment.at_cursor")
local changes = require("review-summary.live.changes")
local editor = require("review-summary.ui.editor")
local marker_edits = require("review-summary.comment.marker_edits")
local notify = require("review-summary.ui.notify")
local origins = require("review-summary.feedback.origin")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local tags = require("review-summary.feedback.tags")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")
local workspaces = require("review-summary.live.workspaces")

local M = {}

--- Set if the last deletion was of a marker. A deleted annotation is restored from the store.
local undo_marker_deletion ---@type (fun(): boolean)?

---@param found review-summary.Found
---@param action { verb: string, text?: string, category?: string, severity?: string }
---@param origin? review-summary.Origin
---@return (fun(): boolean)? undo for a marker
function M.apply(found, action, origin)
  local params =
    { id = found.comment.id, kind = found.comment.kind, action = action, origin = origin }
  if params.kind == "marker" then
    return (marker_edits.apply("act", found.source, params))
  end
  sidecar.write("act", found.source, params)
end

---@param reply? string asked for if not given
function M.reply(reply)
  local found = at_cursor.comment()
  if reply then
    M.apply(found, { verb = "reply", text = reply })
    return
  end
  local get_origin = origins.note(found.source)
  local function save(typed)
    M.apply(found, { verb = "reply", text = typed }, get_origin())
  end
  editor({
    title = "Reply to: " .. (found.comment.short_text or found.comment.text),
    key = "reply " .. found.comment.id,
    save = save,
  })
end

---@param new_text? string asked for if not given
function M.edit(new_text)
  local found = at_cursor.comment()
  local comment = found.comment
  if new_text then
    M.apply(found, { verb = "edit", text = new_text })
    return
  end
  local get_origin = origins.note(found.source)
  local tagging = tags.while_typing("Edit", comment --[[@as review-summary.Tags]], comment.text)
  local function save(typed)
    local tagged, rest = tagging.split(typed)
    local action = { verb = "edit", text = rest }
    -- A tag that was left alone is not sent, or it would undo a change made meanwhile.
    for name, tag in pairs(tagged) do
      if tag ~= (comment[name] or false) then
        action[name] = tag
      end
    end
    M.apply(found, action, get_origin())
  end
  editor({
    title = tagging.title,
    key = "edit " .. comment.id,
    text = comment.text,
    save = save,
    tagging = tagging,
    toggle_private = comment.kind == "annotation" and tagging.toggle_private or nil,
  })
end

function M.delete()
  local found = at_cursor.comment()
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

--- The buffers of files, by where their markers are edited.
---@return string[] in_use the names of those that are edited as buffers
---@return integer[] idle
local function partition_buffers()
  local in_use, idle = {}, {}
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    local name = (sources.of_text(buffer) or {}).name
    if name and marker_edits.is_in_use(buffer) then
      table.insert(in_use, name)
    elseif name then
      table.insert(idle, buffer)
    end
  end
  return in_use, idle
end

---@param scope? review-summary.Scope the current file by default
function M.clean(scope)
  local source = sources.current()
  local in_use, idle = partition_buffers()
  ---@type review-summary.Cleaned
  local cleaned = sidecar.write("clean", source, { scope = scope or "file", loaded = in_use })
  for _, file in ipairs(cleaned.left) do
    marker_edits.apply("clean_one", at_cursor.source_of(file, cleaned.location, source))
  end
  for _, buffer in ipairs(idle) do
    task.yield_if_slow()
    if vim.api.nvim_buf_is_loaded(buffer) then
      workspaces.reload(buffer)
    end
  end
  changes.announce({ anywhere = true })
  notify.info("removed " .. text.counted(cleaned.count, "resolved marker"))
end

return M
