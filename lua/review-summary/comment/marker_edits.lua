--- Making the sidecar's edits: to markers, and those of `apply` and `revert`. In a buffer that the
--- user is working in, an edit is one undo step. Any other file is changed on disk by the sidecar,
--- since loading and saving it could change more than was asked.
local changes = require("review-summary.live.changes")
local process = require("review-summary.sidecar.process")
local read_state = require("review-summary.read.state")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local swap_files = require("review-summary.comment.swap_files")
local sync = require("review-summary.sidecar.sync")
local task = require("review-summary.task")
local workspaces = require("review-summary.live.workspaces")

local M = {}

--- Whether the user is working in a buffer. An edit to any other buffer would be left unsaved where
--- nobody sees it.
---@param buffer integer
---@return boolean
function M.is_in_use(buffer)
  local is_visible = #vim.fn.win_findbuf(buffer) > 0 and vim.v.exiting == vim.NIL
  return is_visible or vim.bo[buffer].modified or vim.api.nvim_buf_get_name(buffer) == ""
end

--- The buffer that has a source's text now. It may have been wiped out or loaded meanwhile.
---@param source review-summary.Source
---@return integer?
local function loaded_buffer(source)
  if source.buffer and vim.api.nvim_buf_is_loaded(source.buffer) then
    return source.buffer
  end
  return sources.loaded_buffer(task.need(source.name, "that buffer is gone"))
end

--- The 'commentstring' that a file would get if it were loaded. This runs its file type's plugins.
---@param name string
---@return string?
local function commentstring_of(name)
  local filetype = vim.filetype.match({ filename = name })
  return filetype and vim.filetype.get_option(filetype, "commentstring") --[[@as string?]]
end

--- Reads a buffer's file afresh after we edited it. `:checktime` would need 'autoread', and would
--- read the file in the encoding that EditorConfig wants it saved in.
---@param buffer integer
local function follow_disk(buffer)
  if not vim.bo[buffer].modified then
    vim.api.nvim_buf_call(buffer, task.bind(vim.cmd --[[@as function]], "silent! keepalt edit"))
  end
end

--- Calls a method that changes the source's file on disk.
---@param method string
---@param source review-summary.Source
---@param params table
---@return any answer
local function write_file(method, source, params)
  local name, buffer = task.need(source.name, "that buffer is gone"), loaded_buffer(source)
  local short_name = vim.fn.fnamemodify(name, ":~:.")
  if buffer and (vim.bo[buffer].readonly or not vim.bo[buffer].modifiable) then
    task.fail(short_name .. " is read-only")
  elseif not buffer and swap_files.has_foreign(name) then
    task.fail(("cannot edit %s: it has a swap file, so open it first"):format(short_name))
  end
  -- A watcher may see the edit before the answer comes, and must leave it to `follow_disk`.
  local release = workspaces.hold_reloads(name)
  local ok, answer = task.try(sidecar.write, method, { name = name }, params)
  release()
  if not ok then
    error(answer)
  end
  buffer = loaded_buffer(source)
  if buffer then
    follow_disk(buffer)
  end
  return answer
end

---@param source review-summary.Source
---@param undo table the sidecar's
---@return boolean is_undone
local function undo_on_disk(source, undo)
  local buffer = loaded_buffer(source)
  if buffer and vim.bo[buffer].modified then
    return false
  end
  write_file("restore_marker", source, { undo = undo })
  return true
end

---@param buffer integer
---@param splices review-summary.Splice[]
local function set_lines(buffer, splices)
  vim.api.nvim_buf_call(buffer, function()
    -- Setting 'undolevels' ends the undo step that is under way.
    vim.cmd("let &l:undolevels = &l:undolevels")
    for _, splice in ipairs(splices) do
      if #splice.lines == 1 and splice.stop == splice.start + 1 then
        -- `nvim_buf_set_lines` would delete the user's marks on the line. `setbufline` keeps
        -- them, and wants each NUL written as a newline.
        vim.fn.setbufline(buffer, splice.stop, (splice.lines[1]:gsub("%z", "\n")))
      else
        vim.api.nvim_buf_set_lines(buffer, splice.start, splice.stop, true, splice.lines)
      end
    end
    vim.cmd("let &l:undolevels = &l:undolevels")
  end)
end

---@param buffer integer
---@param step integer
---@return boolean is_undone
local function undo_in_buffer(buffer, step)
  if not vim.api.nvim_buf_is_loaded(buffer) or vim.fn.undotree(buffer).seq_cur ~= step then
    return false
  end
  -- The user has saved the edit and left the buffer, so its undoing is saved too.
  local must_save = not M.is_in_use(buffer)
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd("silent undo")
    if must_save then
      vim.cmd("silent noautocmd write")
    end
  end)
  workspaces.reread({ vim.api.nvim_buf_get_name(buffer) })
  changes.announce()
  return true
end

--- Has the sidecar make an edit on disk. It returns what `M.apply` does.
---@param method string
---@param source review-summary.Source
---@param params table
---@return (fun(): boolean)? undo
---@return table answer
local function apply_on_disk(method, source, params)
  local ok, answer = task.try(write_file, method, source, params)
  if not ok and answer.kind == "marker_does_not_fit" and not params.commentstring then
    -- Only a language that the sidecar does not know needs this, and it is slow to find out.
    params.commentstring = commentstring_of(source.name)
    answer = write_file(method, source, params)
  elseif not ok then
    error(answer)
  end
  local function undo()
    return undo_on_disk(source, answer.undo)
  end
  return answer.undo and undo, answer
end

--- Calls a method that edits a file, and makes the edit where it belongs.
---@param method string
---@param source review-summary.Source
---@param params? table
---@return (fun(): boolean)? undo nil if nothing changed; it returns false after a later edit
---@return table answer
function M.apply(method, source, params)
  process.reset_failure()
  local buffer = loaded_buffer(source)
  local commentstring = buffer and vim.bo[buffer].commentstring
  params = vim.tbl_extend("error", params or {}, { commentstring = commentstring })

  -- `verify` turns to another file next, and would leave a decision unsaved where nobody sees it.
  local is_verify_decision = method == "act" and (read_state.here() or {}).verifying ~= nil
  while buffer and M.is_in_use(buffer) and (vim.bo[buffer].modified or not is_verify_decision) do
    workspaces.reload(buffer)
    task.need(sync.is_within_limit(buffer), "that buffer is gone, or over the size limit")
    source = task.need(sources.of_text(buffer), "that buffer is gone")
    local answer, tick = sidecar.call(method, source, params)
    ---@cast answer review-summary.EditMade
    task.need(tick, "that buffer is gone, or over the size limit")
    buffer = loaded_buffer(source)
    -- If the user typed while the sidecar worked, its line numbers are stale and it is asked again.
    local is_fresh = buffer and tick == vim.api.nvim_buf_get_changedtick(buffer)
    if buffer and is_fresh and M.is_in_use(buffer) then
      set_lines(buffer, answer.splices)
      changes.announce()
      if #answer.splices == 0 then
        return nil, answer
      end
      local step = vim.fn.undotree(buffer).seq_cur
      local function undo()
        return undo_in_buffer(buffer, step)
      end
      return undo, answer
    end
  end
  return apply_on_disk(method, source, params)
end

return M
