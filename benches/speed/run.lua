-- Measures each speed target beside its peer, and prints Markdown rows.
-- Usage: nvim -l benches/speed/run.lua [PART...]
local here = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h")
local inputs = dofile(here .. "/inputs.lua")
local out = vim.fn.tempname()

---@param work string
---@param format string
---@param ... any
local function row(work, format, ...)
  io.write(("| %s | %s |\n"):format(work, format:format(...)))
  io.flush()
end

--- The median milliseconds and peak megabytes of a command. Each command is run on its own, because
--- the peak is reported for a whole run. Further arguments are hyperfine's.
---@param folder string
---@param command string
---@param runs integer
---@param warmups? integer
---@param ... string
---@return number milliseconds
---@return number megabytes
local function timed(folder, command, runs, warmups, ...)
  inputs.run(
    folder,
    "hyperfine",
    "-N",
    "--ignore-failure=1",
    "--warmup=" .. (warmups or 1),
    "--runs=" .. runs,
    "--output=pipe",
    "--export-json",
    out,
    command,
    ...
  )
  local result = vim.json.decode(table.concat(vim.fn.readfile(out))).results[1]
  return result.median * 1e3, result.memory_usage_byte[1] / 2 ^ 20
end

---@param count integer
---@param measure fun(index: integer): number Is given 0 to `count` - 1.
---@return number
local function median(count, measure)
  return vim.fn.sort(vim.tbl_map(measure, vim.fn.range(count)), "f")[math.ceil(count / 2)]
end

--- The median of each of two measures. They take turns, since a machine's speed drifts.
---@param ours fun(): number
---@param peer fun(): number
---@return number ours
---@return number peer
local function in_turns(ours, peer)
  local TURNS, peers = 15, {}
  local own = median(TURNS, function(turn)
    peers[turn] = peer()
    return ours()
  end)
  return own, median(TURNS, function(turn)
    return peers[turn]
  end)
end

--- Times a command of ours beside its peer, and prints their row.
---@param work string
---@param folder string
---@param ours string The binary's arguments.
---@param peer string
---@param runs integer For each turn.
---@return number milliseconds
---@return number megabytes
local function against(work, folder, ours, peer, runs)
  local memory
  local time, peer_time = in_turns(function()
    local of_turn
    of_turn, memory = timed(folder, inputs.binary .. " " .. ours, runs)
    return of_turn
  end, function()
    return timed(folder, peer, runs)
  end)
  row(
    work,
    "%.1f ms and %.0f MB; `%s` %.1f ms (%.2f times)",
    time,
    memory,
    peer,
    peer_time,
    time / peer_time
  )
  return time, memory
end

--- Runs a real Neovim in a terminal of 120 by 40 that answers its queries.
---@param folder string
---@param args string[]
---@param env? table<string, string>
local function neovim(folder, args, env)
  local job = vim.fn.jobstart(vim.list_extend({ "nvim", "--clean" }, args), {
    cwd = folder,
    env = vim.tbl_extend(
      "error",
      env or {},
      { TERM = "xterm-256color", BENCH_OUT = out, XDG_STATE_HOME = out .. ".state" }
    ),
    pty = true,
    width = 120,
    height = 40,
    on_stdout = function(channel, data)
      for query, answer in pairs({ ["\27[5n"] = "\27[0n", ["\27[c"] = "\27[?62c" }) do
        if table.concat(data):find(query, 1, true) then
          pcall(vim.fn.chansend, channel, answer)
        end
      end
    end,
  })
  assert(vim.fn.jobwait({ job }, 300000)[1] == 0, "Neovim did not finish")
end

--- Runs a scenario of editor.lua, and returns its figures.
---@param name string
---@param folder string
---@param env? table<string, string>
---@return any
local function scenario(name, folder, env)
  neovim(
    folder,
    { "-u", here .. "/editor.lua" },
    vim.tbl_extend("error", env or {}, { BENCH = name })
  )
  local result = vim.json.decode(vim.fn.readfile(out)[1])
  return assert(result.ok and result.figures, result.figures)
end

--- The median of three runs for each step of a scenario that measures blocks.
---@param work string
---@param run_once fun(): table<string, number>
local function blocks_row(work, run_once)
  local runs, blocks = { run_once(), run_once(), run_once() }, {}
  for step in vim.spairs(runs[1]) do
    local time = median(#runs, function(run)
      return runs[run + 1][step]
    end)
    table.insert(blocks, ("%s %.0f"):format(step, time))
  end
  row("Longest block, " .. work, "%s ms", table.concat(blocks, ", "))
end

---@param work string
---@param small { time: number, memory: number }
---@param large { time: number, memory: number }
local function growth_row(work, small, large)
  local time, memory = large.time / small.time, large.memory / small.memory
  row(work, "%.1f times the time, %.1f the memory", time, memory)
end

local parts = {}

function parts.scan()
  local figures = vim.tbl_map(function(folder)
    local work = ("Cold scan, %d files"):format(#inputs.files(folder))
    local time, memory = against(work, folder, "list --format json", "rg --hidden -n REVIEW .", 1)
    local inside = scenario("workspace", folder)
    row(
      "Refresh after one save",
      "%.1f ms (1/%.0f of the scan)",
      inside.refresh,
      time / inside.refresh
    )
    row(
      "Idle for 10 s, summary open",
      "%.0f ms of CPU; sidecar %.0f MB",
      inside.idle_cpu,
      inside.memory
    )
    return { time = time, memory = memory }
  end, { inputs.tree(), inputs.large_tree() })
  growth_row("Ten times the tree", figures[1], figures[2])
end

function parts.summary()
  local figures = vim.tbl_map(function(count)
    local work = ("Summary of %d edited files, %d annotations"):format(count, count * 10)
    local folder = inputs.review(count)
    local time, memory = against(work, folder, "summary --format json", "git diff --numstat", 1)
    return { time = time, memory = memory }
  end, { 1000, 10000 })
  growth_row("Ten times the review", figures[1], figures[2])
end

function parts.usual()
  for round = 1, 2 do
    local folder, work = inputs.usual(round), ("Round %d, 34 files among 3,000"):format(round)
    against(work .. ": summary", folder, "summary --format json", "git diff --numstat", 5)
    local saved, peer = in_turns(function()
      return scenario("saved", folder)
    end, function()
      return timed(folder, "git diff --numstat", 5)
    end)
    row(work .. ": after one save", "%.1f ms; git %.1f ms (%.2f times)", saved, peer, saved / peer)
  end
  row("To the first stop of `verify`", "%.0f ms", scenario("verify", inputs.usual(2)))
end

function parts.patch()
  against("A patch of 1,000 files", inputs.review(1000), "diff --format patch", "git diff", 3)
end

-- $REPOSITORIES names checkouts, with spaces between.
function parts.public()
  for folder in (vim.env.REPOSITORIES or ""):gmatch("%S+") do
    local work = ("Cold scan of %s"):format(vim.fs.basename(folder))
    against(work, folder, "list --format json", "rg --hidden -n REVIEW .", 5)
  end
end

function parts.inbox()
  local folder = inputs.worktrees()
  local time = timed(folder, inputs.binary .. " inbox", 11)
  row("The inbox, 20 work trees", "%.0f ms; drawn in %.0f ms", time, scenario("inbox", folder))
  against("Summary in one of them", folder, "summary --format json", "git diff --numstat", 3)
end

-- Each command runs once and in turn, since the writes change what the later ones find.
function parts.cost()
  local folder = inputs.untracked()
  local store = folder .. "/.git/review-summary"
  vim.fn.delete(store, "rf")
  inputs.run(folder, "git", "checkout", "--quiet", "a.py")
  inputs.run(folder, inputs.binary, "annotate", "a.py:20", "--message=Is this right?")
  local lines = vim.fn.readfile(folder .. "/a.py")
  table.remove(lines, 20)
  vim.fn.writefile(lines, folder .. "/a.py")
  -- Only a file that was written after the comment is searched for its line.
  inputs.run(folder, "find", "deps", "-type", "f", "-exec", "touch", "{}", "+")

  for _, command in ipairs({
    "list",
    "summary",
    "check",
    "diff --format stat",
    "reviewed .",
    "submit --verdict accept",
    "prune --all",
  }) do
    local time, memory = timed(folder, inputs.binary .. " " .. command, 1, 0)
    local size = vim.uv.fs_stat(store .. "/store.sqlite3").size / 2 ^ 20
    local work = ("`%s`, 50,000 untracked files"):format(command)
    row(work, "%.0f ms and %.0f MB; the store has %.1f MB", time, memory, size)
  end
end

-- Each run follows a turn that changed a file, in a store that has its full number of turns.
function parts.hook()
  local function event(name)
    local file = out .. "." .. name
    local fields = { hook_event_name = name, session_id = "bench", prompt = "Go on" }
    if name == "PostToolUse" then
      fields.tool_name, fields.tool_use_id, fields.tool_input = "Bash", "1", { command = "ls" }
    end
    vim.fn.writefile({ vim.json.encode(fields) }, file)
    return file
  end
  local hook, prompt, stop = inputs.binary .. " hook", event("UserPromptSubmit"), event("Stop")
  local edit = "echo line >> agent.txt"
  for _, folder in ipairs({ inputs.edited(1000), inputs.edited(15000) }) do
    vim.fn.delete(folder .. "/.git/review-summary", "rf")
    local function after(earlier, input)
      local prepare = ("--prepare=sh -c '%s'"):format(earlier)
      return (timed(folder, hook, 21, 50, prepare, "--input=" .. input))
    end
    row(
      ("Hooks, %d files, 30 uncommitted"):format(#inputs.files(folder, "*.rs")),
      "prompt %.0f ms, stop %.0f ms; `git status` %.0f ms",
      after(("%s; %s < %s"):format(edit, hook, stop), prompt),
      after(("%s < %s; %s"):format(hook, prompt, edit), stop),
      timed(folder, "git status --porcelain", 21)
    )
  end
  local listing = "--input=" .. event("PostToolUse")
  local time = timed(inputs.edited(15000), hook .. " --agent claude", 21, 1, listing)
  row("The hook after a command that is no check", "%.1f ms", time)
end

function parts.float()
  local cold = median(9, function()
    return scenario("cold_float", inputs.buffers())
  end)
  row(
    "To a drawn float, 400 lines",
    "%.1f ms with the sidecar running, %.1f ms without",
    scenario("warm_float", inputs.buffers()),
    cold
  )
end

function parts.blocks()
  for _, case in ipairs({
    { "100,000 lines", inputs.buffers(), "long.rs", "file" },
    { "10,000 markers in one buffer", inputs.buffers(), "dense.rs", "file" },
    { "10,000 annotations in 1,000 files", inputs.review(1000), "1/1.rs", "review" },
  }) do
    blocks_row(case[1], function()
      return scenario("blocks", case[2], { BENCH_FILE = case[3], BENCH_SCOPE = case[4] })
    end)
  end
  parts.rewrite()
end

function parts.rewrite()
  local time = median(5, function()
    return scenario("rewrite", inputs.many_files())
  end)
  row("Longest block, 200 loaded buffers rewritten", "%.0f ms", time)
end

function parts.read()
  local ours, peer = scenario("read", inputs.change(34)), scenario("own_diff", inputs.change(34))
  row(
    "To a drawn reading tab, 34 files",
    "%.0f ms, or %.0f ms with no sidecar running; Neovim's own diff %.0f ms",
    ours.warm,
    ours.cold,
    peer.warm
  )
  row("To its next file", "%.1f ms; Neovim's own diff %.1f ms", ours.next, peer.next)
  for work, folder in
    vim.spairs({
      ["reading 1,000 changed files"] = inputs.change(1000),
      ["reading 20,000 lines"] = inputs.long_change(),
    })
  do
    blocks_row(work, function()
      vim.fn.delete(folder .. "/.git/review-summary", "rf")
      return scenario("read_blocks", folder)
    end)
  end
end

function parts.start()
  local time = median(21, function()
    os.remove(out)
    neovim(
      inputs.buffers(),
      { "--cmd", "set rtp^=" .. inputs.root, "--startuptime", out, "-c", "quit" }
    )
    local log = table.concat(vim.fn.readfile(out), "\n")
    return tonumber(log:match("([%d.]+) +[%d.]+: sourcing [^\n]*review%-summary.lua"))
  end)
  row("Cost at Neovim's start", "%.2f ms", time)
end

function parts.build()
  local folder = inputs.folder .. "/build"
  vim.fn.delete(folder, "rf")
  local started = vim.uv.hrtime()
  inputs.run(inputs.root, "cargo", "build", "--release", "--locked", "--target-dir", folder)
  row("Clean release build", "%.0f s", (vim.uv.hrtime() - started) / 1e9)
  vim.fn.delete(folder, "rf")
end

local ALL_PARTS =
  vim.split("scan public summary usual patch inbox cost hook float blocks read start build", " ")
for _, name in ipairs(#arg > 0 and arg or ALL_PARTS) do
  assert(parts[name], "no such part: " .. name)()
end
