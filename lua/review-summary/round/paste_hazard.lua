--- Whether text that is pasted into a terminal might be run, as a shell or a REPL would run it.
---
--- An agent takes every key itself, so its terminal is in raw mode. Most shells and REPLs leave
--- line editing or <C-c> to the terminal, which gives them away whatever they are called. The few
--- that do not, and the programs that pass keys on to another terminal, are known by name.
local task = require("review-summary.task")

---@class review-summary.Hazard
---@field reason string a sentence for the user
---@field is_relay? boolean the program passes keys on, and what takes them cannot be seen

---@class review-summary.Process
---@field pid string
---@field parent string
---@field device string
---@field is_foreground boolean
---@field program string
---@field operand? string its first argument that is not a flag, which is often a script
---@field is_interactive boolean it was given nothing to run, or `-i`

---@param names string
---@return table<string, true>
local function set_of(names)
  local set = {}
  for name in names:gmatch("%S+") do
    set[name] = true
  end
  return set
end

local SHELLS = set_of([[
  sh ash bash rbash dash zsh ksh mksh oksh csh tcsh yash fish nu elvish xonsh pwsh powershell
  osh ysh murex ion rc busybox cmd
]])
--- These run a script, which may be an agent, or else are a REPL.
local INTERPRETERS = set_of("node nodejs deno bun python pypy ruby perl php lua luajit")
local REPLS = set_of([[
  repl ipython bpython ptpython jupyter jupyter-console ts-node tsx irb pry psysh julia r radian
  ghci ghc iex erl beam.smp jshell scala clj evcxr utop sqlite duckdb psql pgcli mysql mycli
  litecli mongosh redis-cli gdb lldb
]])
local RELAYS = set_of([[
  ssh autossh mosh mosh-client et telnet nc ncat socat sudo doas su run machinectl systemd-run
  docker podman nerdctl kubectl oc lxc incus adb wsl session-manager-plugin
  tmux screen zellij dtach abduco script expect rlwrap asciinema minicom picocom vi vim nvim emacs
]])

--- A program's name without its folder, its version, or the dash of a login shell.
---@param word string
---@return string
local function plain_name(word)
  local name = vim.fs.basename(word):lower():gsub("^%-", ""):gsub("%.exe$", "")
  return (name:gsub("[%d.:-]+$", ""))
end

---@param listing string from `ps`
---@return review-summary.Process[]
local function parse_processes(listing)
  local all = {}
  for pid, parent, state, tty, command in listing:gmatch("(%d+) +(%d+) +(%S+) +(%S+) +([^\n]+)") do
    local has_terminal = not tty:find("?", 1, true)
    if has_terminal then
      local operand = command:match("%s([^%s-]%S*)")
      table.insert(all, {
        pid = pid,
        parent = parent,
        device = "/dev/" .. tty,
        is_foreground = state:find("+", 1, true) ~= nil,
        program = plain_name(command:match("%S+")),
        operand = operand and plain_name(operand),
        is_interactive = not operand or (command .. " "):find(" -i ", 1, true) ~= nil,
      })
    end
  end
  return all
end

--- An agent's own tools and servers share its terminal, but read from pipes. Only Linux tells.
---@param process review-summary.Process
---@return boolean
local function may_read_terminal(process)
  local input = vim.uv.fs_readlink(("/proc/%s/fd/0"):format(process.pid))
  return input == nil or input == process.device or input == "/dev/tty"
end

---@param name string
---@return review-summary.Hazard
local function relay(name)
  return { reason = name .. " passes keys on, perhaps to a shell.", is_relay = true }
end

---@param process review-summary.Process
---@param all review-summary.Process[]
---@return review-summary.Hazard?
local function hazard_of(process, all)
  local program = process.program
  local runs_scripts = SHELLS[program] or INTERPRETERS[program]
  local name = runs_scripts and process.operand or program
  local is_wrapper = false
  for _, child in ipairs(all) do
    if child.parent == process.pid and child.device == process.device then
      is_wrapper = is_wrapper or child.is_foreground
    elseif child.parent == process.pid and child.is_interactive then
      -- It has made a terminal of its own, and something there waits for input.
      return relay(program)
    end
  end

  if RELAYS[name] then
    return relay(name)
  elseif SHELLS[program] and not is_wrapper then
    return { reason = program .. " is a shell." }
  elseif REPLS[name] or (INTERPRETERS[program] and process.is_interactive) then
    return { reason = name .. " is a REPL." }
  end
  return nil
end

--- Runs a command by `sh`, so that a missing program is a failure like any other.
---@param command string
---@param argument? string its `$1`
---@return string? output nil if it failed
local function output_of(command, argument)
  local result = task.system({ "sh", "-c", command, "sh", argument })
  return result.code == 0 and result.stdout or nil
end

---@param device string
---@return review-summary.Hazard? hazard nil if the program there behaves as an agent does
return function(device)
  local all = parse_processes(output_of("ps -A -o pid= -o ppid= -o stat= -o tty= -o args=") or "")
  local settings = output_of('stty -a < "$1"', device)
  local readers = vim.tbl_filter(function(process)
    return process.device == device and process.is_foreground and may_read_terminal(process)
  end, all)
  if not settings or #readers == 0 then
    return { reason = "ps and stty cannot tell what runs there, and it may be a shell." }
  end

  for _, reader in ipairs(readers) do
    local hazard = hazard_of(reader, all)
    if hazard then
      return hazard
    end
  end
  if settings:find("%sicanon") or settings:find("%sisig") then
    return { reason = readers[#readers].program .. " reads lines, as a shell does." }
  end
  return nil
end
