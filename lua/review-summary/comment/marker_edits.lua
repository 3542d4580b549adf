--- Changing markers. The sidecar works out the new lines, and they are set as one undo step.
local changes = require("review-summary.live.changes")
local process = require("review-summary.sidecar.process")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local workspaces = require("review-summary.live.workspaces")

local M = {}

---@param source review-summary.Source
---@return integer
local function load(source)
  local buffer = sources.buffer(source)
  local is_loaded, failure =
    task.try(vim.api.nvim_command, ("silent call bufload(%d)"):format(buffer))
  if not is_loaded then
    pcall(vim.api.nvim_buf_delete, buffer, { unload = true })
    local reason = failure.message
    if reason:find("^E325") then
      reason = "it has a swap file, so open it first"
    end
    task.fail(("cannot edit %s: %s"):format(vim.fn.bufname(buffer), reason))
  end
  workspaces.reload(buffer)
  return buffer
end

--- Changes a buffer as one undo step. If the buffer is in no window and had no unsaved edits, it
--- is also saved. Otherwise it would be left modified where the user cannot see it.
---@param buffer integer
---@param change fun()
local function edit(buffer, change)
  local options = vim.bo[buffer]
  local is_hidden = #vim.fn.win_findbuf(buffer) == 0 or vim.v.exiting ~= vim.NIL
  local has_file = vim.api.nvim_buf_get_name(buffer) ~= ""
  local must_save = is_hidden and has_file and not options.modified
  if not options.modifiable or (must_save and options.readonly) then
    task.fail(("%s is read-only"):format(vim.fn.bufname(buffer)))
  end
  vim.api.nvim_buf_call(buffer, function()
    -- Setting 'undolevels' ends the undo step that is under way.
    vim.cmd("let &l:undolevels = &l:undolevels")
    change()
    vim.cmd("let &l:undolevels = &l:undolevels")
    if must_save then
      -- Only the marker may change, so no format-on-save runs and no last line end is added.
      local fixes_end = options.fixendofline
      options.fixendofline = false
      vim.cmd("silent noautocmd write")
      options.fixendofline = fixes_end
    end
  end)
  if must_save then
    workspaces.reread({ vim.api.nvim_buf_get_name(buffer) })
  end
  changes.announce()
end

--- Calls a method that answers with lines to set, and sets them.
---@param method string
---@param source review-summary.Source
---@param params? table|fun(): table a function if they depend on the text
---@return (fun(): boolean)? undo nil if nothing changed; it returns false after a later edit
function M.apply(method, source, params)
  process.reset_failure()
  local buffer = load(source)
  local answer, tick
  -- If the user types while the sidecar works, its line numbers are stale and it is asked again.
  repeat
    source = task.need(sources.of_text(buffer), "that buffer is gone")
    answer, tick = sidecar.call(
      method,
      source,
      type(params) == "function" and params() or params --[[@as table?]]
    )
    if not tick or not vim.api.nvim_buf_is_loaded(buffer) then
      task.fail("that buffer is gone, or over the size limit")
    end
  until tick == vim.api.nvim_buf_get_changedtick(buffer)
  if #answer.splices == 0 then
    changes.announce()
    return nil
  end

  edit(buffer, function()
    for _, splice in ipairs(answer.splices) do
      if #splice.lines == 1 and splice.stop == splice.start + 1 then
        -- `nvim_buf_set_lines` would delete the user's marks on the line. `setbufline` keeps
        -- them, and wants each NUL written as a newline.
        vim.fn.setbufline(buffer, splice.stop, (splice.lines[1]:gsub("%z", "\n")))
      else
        vim.api.nvim_buf_set_lines(buffer, splice.start, splice.stop, true, splice.lines)
      end
    end
  end)
  local step = vim.fn.undotree(buffer).seq_cur
  return function()
    local is_last = vim.api.nvim_buf_is_loaded(buffer) and vim.fn.undotree(buffer).seq_cur == step
    if is_last then
      edit(buffer, task.bind(vim.cmd --[[@as function]], "silent undo"))
    end
    return is_last
  end
end

return M
