--- Changing markers. The sidecar works out the lines, and they are set in the buffer as one undo step.
local changes = require("review-summary.live.changes")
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
    local reason = failure.message:find("^E325") and "it has a swap file, so open it first"
      or failure.message
    task.fail(("cannot edit %s: %s"):format(vim.fn.bufname(buffer), reason))
  end
  workspaces.reload(buffer)
  return buffer
end

--- Changes a buffer as one undo step. One that nobody sees and that had no other edits is saved, or it would be
--- left modified out of sight.
---@param buffer integer
---@param change fun()
local function edit(buffer, change)
  local options = vim.bo[buffer]
  local is_unseen = not options.modified
    and (#vim.fn.win_findbuf(buffer) == 0 or vim.v.exiting ~= vim.NIL)
    and vim.api.nvim_buf_get_name(buffer) ~= ""
  if not options.modifiable or is_unseen and options.readonly then
    task.fail(("%s is read-only"):format(vim.fn.bufname(buffer)))
  end
  vim.api.nvim_buf_call(buffer, function()
    -- Setting 'undolevels' ends the undo step that is under way.
    vim.cmd("let &l:undolevels = &l:undolevels")
    change()
    vim.cmd("let &l:undolevels = &l:undolevels")
    if is_unseen then
      -- Neither a formatter nor a last line end may change another byte.
      local fixes_end = options.fixendofline
      options.fixendofline = false
      vim.cmd("silent noautocmd write")
      options.fixendofline = fixes_end
    end
  end)
  if is_unseen then
    workspaces.reread({ vim.api.nvim_buf_get_name(buffer) })
  end
  changes.announce()
end

--- Calls a method that answers with lines to set, and sets them.
---@param method string
---@param source review-summary.Source
---@param params? table|fun(): table a function if they depend on the text
---@return (fun(): boolean)? undo none if nothing changed; it returns false if the buffer has moved on
function M.apply(method, source, params)
  require("review-summary.sidecar.process").reset_failure()
  local buffer = load(source)
  local answer, tick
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
        -- The API would delete the user's marks on the line. Vim's own functions take a NUL as a newline.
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
