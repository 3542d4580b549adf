--- Pasting the prompt to the agent: in a Neovim terminal, a tmux pane, or by the user's function.
local config = require("review-summary.config")
local notify = require("review-summary.ui.notify")
local sidecar = require("review-summary.sidecar")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

local PASTE_START, PASTE_END = "\27[200~", "\27[201~"

---@class review-summary.Destination
---@field id string
---@field name string
---@field folder string
---@field command string what runs there now
---@field paste fun(prompt: string)

--- By workspace root. A destination is reused only while the same command runs there. Otherwise
--- the prompt could land in the shell that is left after the agent exits.
---@type table<string, review-summary.Destination>
local remembered = {}

---@return review-summary.Destination[]
local function terminals()
  local all = {}
  for _, channel in ipairs(vim.api.nvim_list_chans()) do
    local is_terminal = channel.mode == "terminal" and channel.argv
    local is_running = is_terminal and vim.fn.jobwait({ channel.id }, 0)[1] == -1
    if is_running then
      local pid = vim.fn.jobpid(channel.id)
      local child = vim.api.nvim_get_proc_children(pid)[1]
      local named_folder = vim.api.nvim_buf_get_name(channel.buffer):match("^term://(.-)//%d+:")
      table.insert(all, {
        id = "terminal " .. channel.id,
        name = "terminal " .. channel.buffer,
        folder = vim.uv.fs_readlink(("/proc/%d/cwd"):format(pid)) or named_folder or "",
        command = (vim.api.nvim_get_proc(child or pid) or {}).name or channel.argv[1],
        paste = function(prompt)
          vim.api.nvim_chan_send(channel.id, PASTE_START .. prompt .. PASTE_END)
        end,
      })
    end
  end
  return all
end

---@param pane string
---@param prompt string
local function paste_in_pane(pane, prompt)
  local buffer = "review-summary-" .. vim.uv.os_getpid()
  local steps = {
    { "load-buffer", "-b", buffer, "-" },
    { "copy-mode", "-q", "-t", pane },
    { "send-keys", "-t", pane, "-l", PASTE_START },
    -- Without -r, tmux would turn each line end into Enter.
    { "paste-buffer", "-d", "-r", "-b", buffer, "-t", pane },
    { "send-keys", "-t", pane, "-l", PASTE_END },
  }
  local argv = { "tmux" }
  for index, step in ipairs(steps) do
    if index > 1 then
      table.insert(argv, ";")
    end
    vim.list_extend(argv, step)
  end
  local result = task.system(argv, { stdin = prompt })
  if result.code ~= 0 then
    task.fail("tmux did not take the prompt: " .. vim.trim(result.stderr or ""))
  end
end

---@return review-summary.Destination[]
local function panes()
  if vim.fn.executable("tmux") == 0 then
    return {}
  end
  local format = "#{pane_id} #{session_name}:#{window_index}.#{pane_index}"
    .. ":#{pane_current_command}:#{pane_current_path}"
  local pattern = "(%%%d+) ([^:\n]*:[%d.]+):([^:\n]*):([^\n]*)"
  local listing = task.system({ "tmux", "list-panes", "-a", "-F", format }).stdout or ""
  local all = {}
  for pane, name, command, folder in listing:gmatch(pattern) do
    if pane ~= vim.env.TMUX_PANE then
      local function paste(prompt)
        paste_in_pane(pane, prompt)
      end
      table.insert(
        all,
        { id = pane, name = "tmux " .. name, folder = folder, command = command, paste = paste }
      )
    end
  end
  return all
end

---@param all review-summary.Destination[]
---@return review-summary.Destination? chosen nil if the user cancels
local function ask_which(all)
  local function label(item)
    local folder = vim.fn.fnamemodify(item.folder, ":~")
    return text.clean(("%s  %s  %s"):format(item.command, folder, item.name))
  end
  local options = { prompt = "Send the review to", format_item = label }
  return task.await(function(done)
    vim.ui.select(all, options, vim.schedule_wrap(done))
  end, true)
end

---@param root string
---@param always_ask boolean
---@return review-summary.Destination
local function find_destination(root, always_ask)
  local all = vim.list_extend(terminals(), panes())
  if #all == 0 then
    task.fail(
      "there is no terminal or tmux pane to send to; :ReviewSummary export prompt copies it"
    )
  end
  local last = remembered[root]
  if last and not always_ask then
    for _, other in ipairs(all) do
      if other.id == last.id and other.command == last.command then
        return other
      end
    end
  end
  remembered[root] = ask_which(all)
  return task.need(remembered[root])
end

---@param workspace review-summary.Source named by its root
---@return string
local function prompt_of(workspace)
  -- The sidecar has made every control character harmless. The last line end is dropped here,
  -- because a terminal could take it for Enter.
  local prompt = sidecar.call("export", workspace, { format = "prompt" })
  return (prompt:gsub("\n$", ""))
end

---@param workspace review-summary.Source named by its root
---@param always_ask boolean whether to ask where to, even if that is remembered
return function(workspace, always_ask)
  local send = config.get().send
  if send and not always_ask then
    send(prompt_of(workspace))
    notify.info("sent to your `send` function")
    return
  end
  local destination = find_destination(workspace.name, always_ask)
  destination.paste(prompt_of(workspace))
  notify.info(("sent to %s; press Enter there"):format(destination.name))
end
