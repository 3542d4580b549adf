--- Pasting the prompt where the agent runs: a Neovim terminal, a tmux pane, or the user's own function.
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

--- By workspace root. One is used again only while the same command runs there, so never a shell that an agent left.
---@type table<string, review-summary.Destination>
local remembered = {}

---@return review-summary.Destination[]
local function terminals()
  local all = {}
  for _, channel in ipairs(vim.api.nvim_list_chans()) do
    if
      channel.mode == "terminal"
      and channel.argv
      and vim.fn.jobwait({ channel.id }, 0)[1] == -1
    then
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
  local argv = vim.iter(steps):fold({ "tmux" }, function(all, step)
    return vim.list_extend(vim.list_extend(all, step), { ";" })
  end)
  local result = task.system(vim.list_slice(argv, 1, #argv - 1), { stdin = prompt })
  if result.code ~= 0 then
    task.fail("tmux did not take the prompt: " .. vim.trim(result.stderr or ""))
  end
end

---@return review-summary.Destination[]
local function panes()
  local format =
    "#{pane_id} #{session_name}:#{window_index}.#{pane_index}:#{pane_current_command}:#{pane_current_path}"
  local listing = vim.fn.executable("tmux") == 1
    and task.system({ "tmux", "list-panes", "-a", "-F", format }).stdout
  local all = {}
  for pane, name, command, folder in
    (listing or ""):gmatch("(%%%d+) ([^:\n]*:[%d.]+):([^:\n]*):([^\n]*)")
  do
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

---@param root string
---@param asks boolean
---@return review-summary.Destination
local function destination(root, asks)
  local all, last = vim.list_extend(terminals(), panes()), not asks and remembered[root]
  if #all == 0 then
    task.fail(
      "there is no terminal or tmux pane to send to; :ReviewSummary export prompt copies it"
    )
  end
  remembered[root] = vim.iter(all):find(function(other)
    return last and other.id == last.id and other.command == last.command
  end) or task.await(function(done)
    vim.ui.select(all, {
      prompt = "Send the review to",
      format_item = function(item)
        return text.clean(
          ("%s  %s  %s"):format(item.command, vim.fn.fnamemodify(item.folder, ":~"), item.name)
        )
      end,
    }, vim.schedule_wrap(done))
  end, true)
  return task.need(remembered[root])
end

---@param workspace review-summary.Source named by its root
---@param asks boolean whether to ask where to, even if that is remembered
return function(workspace, asks)
  local send = not asks and config.get().send
  local to = send and { name = "your `send` function", paste = send }
    or destination(workspace.name, asks)
  -- The sidecar has made every control character harmless. A last line end could be taken for Enter.
  local prompt = sidecar.call("export", workspace, { format = "prompt" }):gsub("\n$", "")
  to.paste(prompt)
  notify.info(("sent to %s%s"):format(to.name, send and "" or "; press Enter there"))
end
