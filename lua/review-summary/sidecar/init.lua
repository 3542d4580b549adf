--- Calling the sidecar.
local calls = require("review-summary.sidecar.calls")
local changes = require("review-summary.live.changes")
local config = require("review-summary.config")
local process = require("review-summary.sidecar.process")
local sources = require("review-summary.source")
local sync = require("review-summary.sidecar.sync")
local task = require("review-summary.task")

local M = {}

--- The longest that a save and a quit wait for running actions.
local SAVE_WAIT_MS, QUIT_WAIT_MS = 1000, 3000

--- Any call may give these beside its own parameters.
local ABOUT_THE_EDITOR = { revision = true, origin = true, commentstring = true }

--- A source as the sidecar takes it. If it has a buffer, that text is sent first.
---@param channel integer
---@param source review-summary.Source
---@return table
local function describe(channel, source)
  local buffer = source.buffer
  if not (buffer and sync.flush(channel, buffer)) then
    return { name = source.name or vim.NIL }
  end
  local options = vim.bo[buffer]
  local has_last_line_end = options.endofline or (options.fixendofline and not options.binary)
  return {
    name = source.name,
    buffer = buffer,
    filetype = options.filetype ~= "" and options.filetype or nil,
    is_locked = not options.modifiable,
    layout = {
      bom = options.bomb,
      crlf = options.fileformat == "dos",
      last_line_end = has_last_line_end,
      encoding = options.fileencoding,
    },
  }
end

--- Calls a method about `source`, and suspends the task until the answer comes. An error from the
--- sidecar fails the task.
---@param method string
---@param source review-summary.Source
---@param params? table
---@return any answer
---@return integer? tick the `changedtick` of the source's buffer that the answer is for
function M.call(method, source, params)
  local channel, unsaved = process.channel(), {}
  for index, other in ipairs(source.ignores_buffers and {} or sources.unsaved()) do
    unsaved[index] = describe(channel, other)
  end
  local copy = source.copy and describe(channel, { name = source.name, buffer = source.copy })
  local options, at = config.get(), describe(channel, source)
  local tick = at.buffer and vim.api.nvim_buf_get_changedtick(at.buffer)
  local context = {
    cwd = vim.fn.getcwd(),
    at = at,
    copy = copy,
    unsaved = unsaved,
    encodings = sources.encodings(),
    revision = source.revision,
    author = options.author,
    globs = { include = options.include, exclude = options.exclude },
  }
  local own = vim.empty_dict()
  for key, value in pairs(params or {}) do
    local destination = ABOUT_THE_EDITOR[key] and context or own
    destination[key] = value
  end
  return calls.make(channel, method, { context, own }), tick
end

--- Like `call`, for a method that stores something. Every view is refreshed.
---@param method string
---@param source review-summary.Source
---@param params? table
---@return any answer
function M.write(method, source, params)
  process.reset_failure()
  local ok, answer = pcall(M.call, method, source, params)
  changes.announce()
  if not ok then
    error(answer, 0)
  end
  return answer
end

-- A save or a quit waits for running actions, or a comment given just before it would be lost.
vim.api.nvim_create_autocmd({ "BufWritePre", "QuitPre", "VimLeavePre" }, {
  group = vim.api.nvim_create_augroup("review-summary.sidecar", {}),
  callback = function(event)
    task.wait_for_user_tasks(event.event == "BufWritePre" and SAVE_WAIT_MS or QUIT_WAIT_MS)
  end,
})

return M --[[@as review-summary.Sidecar]]
