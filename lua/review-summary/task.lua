--- Tasks are coroutines: a flow of questions and sidecar calls reads top to bottom, and the editor
--- never blocks on it.
local notify = require("review-summary.ui.notify")
local windows = require("review-summary.ui.windows")

local M = {}

--- After this long at work, `yield_if_slow` lets the editor handle input.
local TIME_SLICE_NS = 3e6
--- Keys that are typed ahead wait at most this long for the key before them to finish.
local TYPEAHEAD_WAIT_MS = 500

---@class review-summary.Failure an expected one, as opposed to a bug
---@field message? string nil if there is nothing to say, as when the user cancels
---@field kind? string set by the sidecar for a failure that can be told from others

local resumed_at = 0
--- The tasks that the user started. One is busy while it waits for anything but the user.
---@type table<thread, "busy"|"idle">
local user_tasks = setmetatable({}, { __mode = "k" })

---@return boolean
function M.is_any_user_task_busy()
  return vim.tbl_contains(user_tasks, "busy")
end

---@param thread thread
---@param ... any
local function resume(thread, ...)
  -- One task may start another, which must not give the first a new time slice.
  local outer_resumed_at = resumed_at
  resumed_at = vim.uv.hrtime()
  assert(coroutine.resume(thread, ...))
  resumed_at = outer_resumed_at
end

--- Vim's own errors keep their message. Anything else is a bug, and gets a traceback.
---@param problem any
---@return review-summary.Failure
local function as_failure(problem)
  if type(problem) == "table" then
    return problem
  end
  if tostring(problem):find("Keyboard interrupt", 1, true) then
    -- <C-c> cancels.
    return {}
  end
  local from_vim = tostring(problem):match("(E%d+: [^\n]*)")
  return { message = from_vim or debug.traceback(tostring(problem), 2) }
end

---@param is_from_user boolean
---@param work function
---@param ... any
local function spawn(is_from_user, work, ...)
  local report = is_from_user and notify.error or notify.once
  local thread = coroutine.create(function(...)
    local ok, failure = M.try(work, ...)
    if not ok and failure.message then
      report(failure.message)
    end
  end)
  if is_from_user then
    user_tasks[thread] = "idle"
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

--- Blocks until no task of the user's is busy, or the time is up. It is for a save, a quit or a
--- next key, which must come after that work.
---@param milliseconds integer
function M.wait_for_user_tasks(milliseconds)
  vim.wait(milliseconds, function()
    return not M.is_any_user_task_busy()
  end, 1)
end

---@return boolean
local function has_typeahead()
  local is_in_mapping_or_macro = vim.fn.state("m") ~= ""
  return is_in_mapping_or_macro or vim.fn.getchar(1) ~= 0
end

--- Like `run`, for a key or a command. If more keys are already typed, as in a macro, they wait
--- for the work so that they see its result.
---@param work function
---@param ... any
function M.run_from_key(work, ...)
  M.run(work, ...)
  if M.is_any_user_task_busy() and has_typeahead() then
    M.wait_for_user_tasks(TYPEAHEAD_WAIT_MS)
  end
end

--- Says that this task may take long, so that no key, save or quit waits for it.
function M.mark_long_running()
  user_tasks[coroutine.running()] = nil
end

--- A function that starts `work` in the background. However often it is called while `work`
--- runs, `work` then runs just once more.
---@param work fun()
---@return fun()
function M.coalesced(work)
  local is_running, must_run_again = false, false
  local function start()
    if is_running then
      must_run_again = true
      return
    end
    is_running, must_run_again = true, false
    M.background(function()
      local ok, failure = M.try(work)
      is_running = false
      if must_run_again then
        vim.schedule(start)
      end
      if not ok then
        error(failure)
      end
    end)
  end
  return start
end

--- A callback that calls `work(argument)`.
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

--- Ends the task. The user is shown the message, if there is one.
---@param message? string
function M.fail(message)
  error({ message = message })
end

--- Returns `value`. If that is nil or false, it ends the task as `fail` does.
---@generic T
---@param value T?
---@param message? string
---@return T
function M.need(value, message)
  if not value then
    error({ message = message })
  end
  return value
end

--- Suspends the task until `done` is first called, which must be later and on the main loop.
--- While the command-line window is open, the task stays suspended.
---@param begin fun(done: fun(...: any))
---@param is_for_user? boolean whether it is the user who is waited for
---@return any ... what `done` was given
function M.await(begin, is_for_user)
  local thread = assert(coroutine.running(), "not in a task")
  local function set_status(status)
    if user_tasks[thread] then
      user_tasks[thread] = status
    end
  end
  local is_waiting = true
  begin(function(...)
    if is_waiting then
      is_waiting = false
      set_status("idle")
      local results = vim.F.pack_len(...)
      windows.when_unlocked(function()
        resume(thread, vim.F.unpack_len(results))
      end)
    end
  end)
  set_status(is_for_user and "idle" or "busy")
  return coroutine.yield()
end

---@param milliseconds integer
function M.sleep(milliseconds)
  M.await(function(done)
    vim.defer_fn(done, milliseconds)
  end)
end

--- The tasks that yielded. They resume one at a time, or their slices would add up to a long block.
---@type fun()[]
local paused = {}

local function wake_one()
  local go_on = table.remove(paused, 1)
  if #paused > 0 then
    vim.defer_fn(wake_one, 1)
  end
  go_on()
end

--- Lets the editor handle input and draw, and the tasks that paused earlier take their turns.
function M.pause()
  M.await(function(done)
    table.insert(paused, done)
    if #paused == 1 then
      vim.defer_fn(wake_one, 1)
    end
  end)
end

--- Pauses if this task has used up its time slice. Call it in any loop that grows with the input.
---@return boolean paused whether anything may have changed meanwhile
function M.yield_if_slow()
  if vim.uv.hrtime() - resumed_at < TIME_SLICE_NS or not coroutine.running() then
    return false
  end
  M.pause()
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
