--- Coroutines, so that a flow of questions and sidecar calls reads top to bottom and never blocks.
local notify = require("review-summary.ui.notify")

local M = {}

--- A task gives the editor a turn after this many nanoseconds of work.
local SLICE = 3e6
--- Keys typed ahead wait at most this many milliseconds.
local TURN = 500

---@class review-summary.Failure an expected one, as opposed to a bug
---@field message? string none if there is nothing to say

local resumed_at = 0
--- The tasks that the user started and that are not done. True for one that waits for the sidecar, not for the user.
---@type table<thread, boolean>
local asked = setmetatable({}, { __mode = "k" })

---@param thread thread
---@param ... any
local function resume(thread, ...)
  resumed_at = vim.uv.hrtime()
  assert(coroutine.resume(thread, ...))
end

---@param problem any
---@return review-summary.Failure
local function as_failure(problem)
  if type(problem) == "table" then
    return problem
  end
  local from_vim = tostring(problem):match("(E%d+: [^\n]*)")
  return { message = from_vim or debug.traceback(tostring(problem), 2) }
end

---@param is_asked boolean
---@param work function
---@param ... any
local function spawn(is_asked, work, ...)
  local thread = coroutine.create(function(...)
    local ok, failure = M.try(work, ...)
    if not ok and failure.message then
      (is_asked and notify.error or notify.once)(failure.message)
    end
  end)
  if is_asked then
    asked[thread] = false
  end
  resume(thread, ...)
end

--- Starts work that the user asked for. A failure is shown.
---@param work function
---@param ... any
function M.run(work, ...)
  spawn(true, work, ...)
end

--- Starts work that nobody asked for. Each failure is shown only the first time.
---@param work function
---@param ... any
function M.background(work, ...)
  spawn(false, work, ...)
end

--- Lets what the user asked for finish, for at most this long, because what comes next depends on it.
---@param milliseconds integer
function M.settle(milliseconds)
  vim.wait(milliseconds, function()
    return not vim.tbl_contains(asked, true)
  end, 1)
end

--- Like `run`, for a key or a command. Keys that are already typed, as in a macro, must find its work done.
---@param work function
---@param ... any
function M.run_from_key(work, ...)
  M.run(work, ...)
  if vim.tbl_contains(asked, true) and (vim.fn.state("m") ~= "" or vim.fn.getchar(1) ~= 0) then
    M.settle(TURN)
  end
end

--- Says that this task may take long, so that nothing waits for it.
function M.unhurried()
  asked[coroutine.running()] = nil
end

--- A function that starts `work` in the background. Calls made while it runs are answered by one more run.
---@param work fun()
---@return fun()
function M.coalesced(work)
  local running, again = false, false
  local function start()
    again = running
    if running then
      return
    end
    running = true
    M.background(function()
      local ok, failure = M.try(work)
      running = false
      if again then
        vim.schedule(start)
      end
      return ok or error(failure)
    end)
  end
  return start
end

--- `work` with its argument given, for a table of keys.
---@generic T
---@param work fun(argument: T): any
---@param argument T
---@return fun()
function M.bind(work, argument)
  return function()
    work(argument)
  end
end

--- Like `pcall`, but what it gives back on an error is always a failure.
---@param work function
---@param ... any
---@return boolean ok
---@return any ... the results, or a review-summary.Failure
function M.try(work, ...)
  return xpcall(work, as_failure, ...)
end

--- Ends the task, with a message for the user or, as when they cancel, without.
---@param message? string
function M.fail(message)
  error({ message = message })
end

--- `value`, unless it is nil, which ends the task as `fail` does.
---@generic T
---@param value T?
---@param message? string
---@return T
function M.need(value, message)
  return value or error({ message = message })
end

--- Suspends the task until `done` is first called, which must be later and on the main loop.
---@param begin fun(done: fun(...: any))
---@param is_for_user? boolean whether it is the user who is waited for
---@return any ... what `done` was given
function M.await(begin, is_for_user)
  local thread, waiting = assert(coroutine.running(), "not in a task"), true
  local function note(is_busy)
    if asked[thread] ~= nil then
      asked[thread] = is_busy
    end
  end
  begin(function(...)
    if waiting then
      waiting = false
      note(false)
      resume(thread, ...)
    end
  end)
  note(not is_for_user)
  return coroutine.yield()
end

---@param milliseconds integer
function M.sleep(milliseconds)
  M.await(function(done)
    vim.defer_fn(done, milliseconds)
  end)
end

--- The tasks that paused. They go on one at a time, or their slices would add up to a long block.
---@type fun()[]
local paused = {}

local function wake_one()
  local go_on = table.remove(paused, 1)
  if #paused > 0 then
    vim.defer_fn(wake_one, 1)
  end
  go_on()
end

--- Lets the editor handle input if this task has worked for long. Call it in any loop that grows with the input.
---@return boolean paused whether anything may have changed meanwhile
function M.yield_if_slow()
  if vim.uv.hrtime() - resumed_at < SLICE or not coroutine.running() then
    return false
  end
  M.await(function(done)
    table.insert(paused, done)
    if #paused == 1 then
      vim.defer_fn(wake_one, 1)
    end
  end)
  return true
end

--- Runs a program to its end.
---@param argv string[]
---@param options? vim.SystemOpts
---@return vim.SystemCompleted
function M.system(argv, options)
  return M.await(function(done)
    vim.system(argv, options or {}, vim.schedule_wrap(done))
  end)
end

return M
