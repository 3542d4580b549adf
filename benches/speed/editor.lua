-- Runs the scenario named in $BENCH inside the measured Neovim, and writes its figures to the file
-- $BENCH_OUT as JSON.
local thread

---@param milliseconds integer
local function sleep(milliseconds)
  vim.defer_fn(function()
    assert(coroutine.resume(thread))
  end, milliseconds)
  coroutine.yield()
end

---@param condition fun(): any
local function await(condition)
  while not condition() do
    sleep(1)
  end
end

---@return number milliseconds
local function now()
  return vim.uv.hrtime() / 1e6
end

---@param count integer
---@param measure fun(): number
---@return number
local function median(count, measure)
  local all = {}
  for index = 1, count do
    all[index] = measure()
  end
  table.sort(all)
  return all[math.ceil(count / 2)]
end

--- The time from calling `act` until a redraw ends at which `is_shown` holds.
---@param act fun()
---@param is_shown fun(): any
---@return number milliseconds
local function time_until(act, is_shown)
  local started, drawn
  local namespace = vim.api.nvim_create_namespace("bench")
  vim.api.nvim_set_decoration_provider(namespace, {
    on_end = function()
      drawn = drawn or started and is_shown() and now()
    end,
  })
  -- Setting a provider has Neovim draw the whole screen again, which is no cost of `act`.
  sleep(20)
  started = now()
  act()
  await(function()
    return drawn
  end)
  vim.api.nvim_set_decoration_provider(namespace, {})
  return drawn - started
end

--- The time from a command until a redraw shows a window of ours with `text` in its first rows.
---@param command string
---@param text string
---@return number milliseconds
local function time_to_draw(command, text)
  return time_until(function()
    vim.cmd(command)
  end, function()
    local is_ours = vim.startswith(vim.bo.filetype, "review-summary")
    local rows = is_ours and vim.api.nvim_buf_get_lines(0, 0, 40, false) or { vim.wo.winbar }
    return table.concat(rows):find(text, 1, true)
  end)
end

--- The text of one of the sidecar's files under /proc.
---@param name string
---@return string
local function sidecar_file(name)
  local channel = vim.iter(vim.api.nvim_list_chans()):find(function(other)
    return other.stream == "job" and other.mode == "rpc"
  end)
  return table.concat(
    vim.fn.readfile(("/proc/%d/%s"):format(vim.fn.jobpid(channel.id), name)),
    "\n"
  )
end

---@return number milliseconds
local function own_cpu()
  local usage = vim.uv.getrusage()
  return (usage.utime.sec + usage.stime.sec) * 1e3 + (usage.utime.usec + usage.stime.usec) / 1e3
end

--- Fields 14 and 15 of `stat` are the user and the system time, in ticks of 10 ms.
---@return number milliseconds
local function sidecar_cpu()
  local fields = vim.split(sidecar_file("stat"), " ")
  return (fields[14] + fields[15]) * 10
end

--- The longest that the main loop is blocked, from now until Neovim and the sidecar are idle.
---@return number milliseconds
local function longest_block()
  local longest, busy_until, last_stat = 0, now() + 800, nil
  while now() < busy_until do
    local before = now()
    sleep(1)
    local waited = now() - before - 1
    local _, stat = pcall(sidecar_file, "stat")
    longest = math.max(longest, waited)
    local is_busy = waited > 2 or stat ~= last_stat
    if is_busy then
      busy_until = math.max(busy_until, now() + 500)
    end
    last_stat = stat
  end
  return longest
end

--- Loads a file without starting the plugin, so that Neovim's own reading and highlighting are not
--- counted.
---@param file string
local function load_without_plugin(file)
  vim.cmd("noautocmd edit " .. file)
  vim.cmd("filetype detect")
  sleep(300)
end

local scenarios = {}

function scenarios.cold_float()
  load_without_plugin("spec.md")
  assert(not package.loaded["review-summary.live"], "the plugin is running already")
  return time_to_draw("ReviewSummary", "Is line")
end

--- The median of `time_to_draw`, with the window closed after each run.
---@param command string
---@param text string
---@return number milliseconds
local function time_to_open(command, text)
  return median(9, function()
    local time = time_to_draw(command, text)
    vim.cmd.close()
    sleep(100)
    return time
  end)
end

function scenarios.inbox()
  return time_to_open("ReviewSummary inbox", "unresolved")
end

function scenarios.verify()
  return time_to_open("ReviewSummary verify", " 1 of ")
end

function scenarios.warm_float()
  scenarios.cold_float()
  return median(21, function()
    vim.cmd.ReviewSummary()
    sleep(50)
    return time_to_draw("ReviewSummary", "Is line")
  end)
end

function scenarios.blocks()
  load_without_plugin(vim.env.BENCH_FILE)
  local blocks = {}
  for _, step in ipairs({
    { "open", "<Cmd>doautocmd review-summary BufReadPost<CR>" },
    { "summary", "<Cmd>ReviewSummary dock " .. vim.env.BENCH_SCOPE .. "<CR>" },
    { "unfold", "zR" },
    { "sort", "s" },
    { "quickfix", "Q" },
    { "type", "<C-w>tOlet typed = 1;<Esc>" },
    { "resolve", "<Cmd>ReviewSummary next<CR>" },
    { "resolve", "<Cmd>ReviewSummary resolve<CR>" },
    { "reopen", "<Cmd>ReviewSummary reopen<CR>" },
  }) do
    vim.api.nvim_input(step[2])
    blocks[step[1]] = math.max(blocks[step[1]] or 0, longest_block())
  end
  return blocks
end

-- Another program rewrites every file, while each is loaded and the summary is open.
function scenarios.rewrite()
  local files = vim.fn.glob("*.rs", false, true)
  for _, file in ipairs(files) do
    vim.cmd.edit(file)
  end
  vim.cmd("ReviewSummary dock workspace")
  longest_block()

  local stamp = "// " .. now()
  local script = 'for file in *.rs; do echo "$0" >> "$file"; done'
  vim.system({ "sh", "-c", "sleep 0.2; " .. script, stamp })
  local longest = longest_block()
  for _, file in ipairs(files) do
    assert(vim.fn.getbufoneline(vim.fn.bufadd(file), "$") == stamp, file .. " was not reloaded")
  end
  return longest
end

-- From telling the sidecar of a save to its answer for the review, as the summary asks for it.
function scenarios.saved()
  local sidecar, task = require("review-summary.sidecar"), require("review-summary.task")
  local name = vim.fn.getcwd() .. "/src/00/0060.rs"
  local lines = vim.fn.readfile(name)
  local asked = { scope = "review", filter = "all", sort = "position", counts_lines = true }
  local usual = median(21, function()
    local time
    task.run(function()
      vim.fn.writefile(vim.list_extend({ "// saved at " .. now() }, lines), name, "S")
      local started = now()
      sidecar.call("reread", { name = name }, { names = { name } })
      sidecar.call("list", { name = name }, asked)
      time = now() - started
    end)
    await(function()
      return time
    end)
    return time
  end)
  vim.fn.writefile(lines, name, "S")
  return usual
end

function scenarios.workspace()
  local figures = { first = time_to_draw("ReviewSummary dock workspace", "planted") }
  local sidecar, task = require("review-summary.sidecar"), require("review-summary.task")
  local saved = vim.fn.getcwd() .. "/saved.rs"
  local asked = { scope = "workspace", filter = "mine", sort = "line" }
  vim.cmd.ReviewSummary()
  sleep(1000)
  -- This times only the sidecar, which reads the file again and gathers the scope. Drawing costs
  -- the same as after any other change.
  figures.refresh = median(11, function()
    vim.fn.writefile({ "// REVIEW: saved at " .. now() }, saved)
    local started, ended = now(), nil
    task.run(function()
      sidecar.call("reread", { name = saved }, { names = { saved } })
      sidecar.call("list", { name = saved }, asked)
      ended = now()
    end)
    await(function()
      return ended
    end)
    return ended - started
  end)

  vim.cmd.edit(saved)
  time_to_draw("ReviewSummary dock workspace", "planted")
  sleep(2000)
  local sidecar_before, own_before = sidecar_cpu(), own_cpu()
  sleep(10000)
  figures.idle_cpu = sidecar_cpu() - sidecar_before + own_cpu() - own_before
  figures.memory = sidecar_file("status"):match("VmRSS:%s*(%d+)") / 1024
  os.remove(saved)
  return figures
end

local here = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h")
local tools =
  { longest_block = longest_block, median = median, sleep = sleep, time_until = time_until }
loadfile(here .. "/reading.lua")(tools, scenarios)

vim.opt.runtimepath:prepend(vim.fn.fnamemodify(here, ":h:h"))
vim.g.review_summary = { binary = vim.env.BENCH_BINARY }
vim.o.swapfile = false
thread = coroutine.create(function()
  sleep(300)
  local ok, figures = xpcall(scenarios[vim.env.BENCH], debug.traceback)
  vim.fn.writefile({ vim.json.encode({ ok = ok, figures = figures }) }, vim.env.BENCH_OUT)
  vim.cmd("qall!")
end)
coroutine.resume(thread)
