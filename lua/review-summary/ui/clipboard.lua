--- Copying text, and saying truly whether it reached the clipboard.
local notify = require("review-summary.ui.notify")
local task = require("review-summary.task")

local M = {}

--- A provider such as xclip runs for as long as it holds the text. If it has not failed within
--- this many milliseconds, it is taken to work.
local JOB_TIME = 300

---@return integer
local function newest_channel()
  return vim.iter(vim.api.nvim_list_chans()):fold(0, function(newest, channel)
    return math.max(newest, channel.id)
  end)
end

--- Puts register 0 on the clipboard. Each kind of provider fails in its own way: a function throws,
--- a command sets `v:shell_error`, and a job leaves a message later. Reading the clipboard back
--- would not do, since a terminal may ask the user first, or never answer.
---@return boolean ok
local function set_clipboard()
  if vim.v.shell_error ~= 0 then
    -- `v:shell_error` may be left from an earlier command, and only running another can reset it.
    vim.fn.system({ "true" })
  end
  local channel = newest_channel()
  if not pcall(vim.api.nvim_command, "silent let @+ = @0") or vim.v.shell_error ~= 0 then
    -- Neovim may have a message of its own on the way, and two at once bring up a prompt.
    task.sleep(1)
    return false
  end
  if newest_channel() <= channel then
    return true
  end
  task.mark_long_running()
  task.sleep(JOB_TIME)
  return not vim.fn.execute("1messages"):find("clipboard: error", 1, true)
end

---@param what string for the message
---@param content string
function M.copy(what, content)
  -- This sets register 0 too.
  vim.fn.setreg('"', content)
  if vim.fn.has("clipboard") == 0 then
    notify.info(("no clipboard provider: %s is in the unnamed register"):format(what))
  elseif set_clipboard() then
    notify.info(("copied %s to the clipboard"):format(what))
  else
    notify.error(("the clipboard failed: %s is in the unnamed register"):format(what))
  end
end

return M
