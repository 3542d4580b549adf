--- Finding the sidecar, starting it, checking its version, and restarting it after a crash.
local calls = require("review-summary.sidecar.calls")
local changes = require("review-summary.live.changes")
local config = require("review-summary.config")
local notify = require("review-summary.ui.notify")
local protocol = require("review-summary.sidecar.protocol")
local sync = require("review-summary.sidecar.sync")
local task = require("review-summary.task")

local M = {}

M.VERSION = protocol:match("^[^+]+")
M.PLUGIN_ROOT = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h:h")
M.LOG = vim.fs.joinpath(vim.fn.stdpath("log") --[[@as string]], "review-summary.log")

local HANDSHAKE_TIMEOUT_MS = 5000
local FIRST_BACKOFF_MS = 200
local MAX_CRASHES = 5
--- A sidecar that lived this long was not in a crash loop.
local STABLE_MS = 30000

local job ---@type integer?
local waiting ---@type fun()[]? the tasks that wait for a start under way
local problem ---@type string? why it is not being started
local crashes = 0

--- The sidecar that would be run. Fails the task, with the remedy, if there is none.
---@return string
function M.binary()
  local chosen = config.get().binary
  local built = M.PLUGIN_ROOT .. "/target/release/review-summary"
  local preferred = chosen and vim.fs.normalize(chosen) or built
  if chosen and vim.fn.executable(preferred) == 0 then
    task.fail(("option `binary`: %s cannot be run; fix it or :ReviewSummary build"):format(chosen))
  end
  local found = vim.fn.exepath(vim.fn.executable(preferred) == 1 and preferred or "review-summary")
  if found == "" then
    task.fail("the sidecar is not built; run :ReviewSummary build")
  end
  return found
end

---@return boolean
function M.is_running()
  return job ~= nil
end

--- Lets the next call try again after a failure to start. Call it only for something that the user
--- did, or a broken sidecar would be restarted forever.
function M.reset_failure()
  if problem then
    problem, crashes = nil, 0
  end
end

function M.stop()
  local stopping = job
  job = nil
  if stopping then
    calls.fail_all()
    vim.fn.jobstop(stopping)
  end
end

---@param lived number milliseconds
local function recover(lived)
  crashes = lived > STABLE_MS and 1 or crashes + 1
  local message = "the sidecar stopped and is restarting; see :ReviewSummary log"
  if crashes >= MAX_CRASHES then
    message = "the sidecar keeps stopping; see :ReviewSummary log"
    problem = message
  end
  calls.fail_all(message)
  notify.once(message)
  task.background(function()
    M.channel()
    changes.announce()
  end)
end

local function start()
  local binary, started_at = M.binary(), nil
  vim.fn.mkdir(vim.fs.dirname(M.LOG), "p")
  local id = vim.fn.jobstart({ binary, "rpc", "--log", M.LOG }, {
    rpc = true,
    cwd = "/",
    -- Otherwise glibc keeps the memory of a large answer once for each thread that ever made one.
    env = { MALLOC_ARENA_MAX = "2" },
    on_exit = function(exited)
      if exited ~= job or vim.v.exiting ~= vim.NIL then
        return
      end
      job = nil
      if started_at then
        recover(vim.uv.now() - started_at)
      else
        -- The sidecar died during the handshake. The code below reports that.
        calls.fail_all()
      end
    end,
  })
  job = id
  sync.reset()
  vim.defer_fn(function()
    if job == id and not started_at then
      M.stop()
    end
  end, HANDSHAKE_TIMEOUT_MS)

  local answered, version = task.try(calls.make, id, "hello", vim.empty_dict())
  if vim.v.exiting ~= vim.NIL and not answered then
    task.fail()
  elseif version ~= protocol then
    M.stop()
    local fault = "did not answer"
    if answered then
      fault = ("is version %s, not %s"):format(version, protocol)
    end
    local path = vim.fn.fnamemodify(binary, ":~")
    task.fail(("the sidecar %s %s; run :ReviewSummary build"):format(path, fault))
  end
  started_at = vim.uv.now()
end

--- The channel to a running sidecar. Suspends the task while it starts.
---@return integer
function M.channel()
  if waiting then
    task.await(function(done)
      table.insert(waiting, done)
    end)
  elseif not job and not problem then
    waiting = {}
    if crashes > 0 then
      task.sleep(FIRST_BACKOFF_MS * 2 ^ (crashes - 1))
    end
    local ok, failure = task.try(start)
    problem = not ok and failure.message or nil
    vim.tbl_map(vim.schedule, waiting)
    waiting = nil
  end
  return task.need(job, problem)
end

return M
