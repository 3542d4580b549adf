--- The places that a prompt can be sent to: Neovim's terminals, and tmux's panes.
local platform = require("review-summary.platform")
local task = require("review-summary.task")

local M = {}

local PASTE_START, PASTE_END = "\27[200~", "\27[201~"

---@class review-summary.Destination
---@field id string
---@field name string
---@field folder string
---@field command string what runs there now
---@field device string its terminal, such as /dev/pts/3
---@field send fun(text: string, is_bracketed: boolean)

---@param channel integer
---@param text string
---@param is_bracketed boolean
local function send_to_terminal(channel, text, is_bracketed)
  local bytes = is_bracketed and PASTE_START .. text .. PASTE_END or text
  task.need(pcall(vim.api.nvim_chan_send, channel, bytes), "that terminal has closed")
end

---@return review-summary.Destination[]
local function terminals()
  local all = {}
  for _, channel in ipairs(vim.api.nvim_list_chans()) do
    local is_terminal = channel.mode == "terminal" and channel.argv
    local is_running = is_terminal and vim.fn.jobwait({ channel.id }, 0)[1] == -1
    if is_running and vim.api.nvim_buf_is_valid(channel.buffer) then
      local pid = vim.fn.jobpid(channel.id)
      local child = vim.api.nvim_get_proc_children(pid)[1]
      local named_folder = vim.api.nvim_buf_get_name(channel.buffer):match("^term://(.-)//%d+:")
      table.insert(all, {
        id = "terminal " .. channel.id,
        name = "terminal " .. channel.buffer,
        folder = platform.folder_of(pid) or named_folder or "",
        command = (vim.api.nvim_get_proc(child or pid) or {}).name or channel.argv[1],
        device = channel.pty,
        send = function(...)
          send_to_terminal(channel.id, ...)
        end,
      })
    end
  end
  return all
end

---@param pane string
---@param text string
---@param is_bracketed boolean
local function send_to_pane(pane, text, is_bracketed)
  local buffer = "review-summary-" .. vim.uv.os_getpid()
  local steps = {
    { "load-buffer", "-b", buffer, "-" },
    { "copy-mode", "-q", "-t", pane },
    -- Without -r, tmux would turn each line end into Enter.
    { "paste-buffer", "-d", "-r", "-b", buffer, "-t", pane },
  }
  if is_bracketed then
    table.insert(steps, #steps, { "send-keys", "-t", pane, "-l", PASTE_START })
    table.insert(steps, { "send-keys", "-t", pane, "-l", PASTE_END })
  end
  local argv = { "tmux" }
  for index, step in ipairs(steps) do
    if index > 1 then
      table.insert(argv, ";")
    end
    vim.list_extend(argv, step)
  end
  local result = task.system(argv, { stdin = text })
  if result.code ~= 0 then
    task.fail("tmux did not take the prompt: " .. vim.trim(result.stderr or ""))
  end
end

---@return review-summary.Destination[]
local function panes()
  if vim.fn.executable("tmux") == 0 then
    return {}
  end
  local format = "#{pane_id} #{pane_tty} #{session_name}:#{window_index}.#{pane_index}"
    .. ":#{pane_current_command}:#{pane_current_path}"
  local pattern = "(%%%d+) (%S+) ([^:\n]*:[%d.]+):([^:\n]*):([^\n]*)"
  local listing = task.system({ "tmux", "list-panes", "-a", "-F", format }).stdout or ""
  local all = {}
  for pane, device, name, command, folder in listing:gmatch(pattern) do
    if pane ~= vim.env.TMUX_PANE then
      table.insert(all, {
        id = pane,
        name = "tmux " .. name,
        folder = folder,
        command = command,
        device = device,
        send = function(...)
          send_to_pane(pane, ...)
        end,
      })
    end
  end
  return all
end

---@return review-summary.Destination[]
function M.all()
  return vim.list_extend(terminals(), panes())
end

return M
