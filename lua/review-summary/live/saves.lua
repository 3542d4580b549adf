--- Telling the sidecar what a save did to a file's markers, so that it knows them for the user's.
local sync = require("review-summary.sidecar.sync")
local task = require("review-summary.task")

local M = {}

--- By buffer, what its file held before the save that is under way.
---@type table<integer, string>
local texts_before = {}

--- A file that is missing or too large counts as empty.
---@param name string
---@return string
local function read(name)
  local stat = vim.uv.fs_stat(name)
  local is_readable = stat and stat.type == "file" and stat.size <= sync.MAX_BYTES
  local file = is_readable and io.open(name, "rb")
  if not file then
    return ""
  end
  local text = file:read("*a")
  file:close()
  return text or ""
end

---@param source review-summary.Source
function M.before(source)
  texts_before[source.buffer] = source.name and read(source.name)
end

---@param source review-summary.Source
function M.after(source)
  local before = texts_before[source.buffer]
  texts_before[source.buffer] = nil
  local now = before and read(source.name)
  if now == before or not (before:find("REVIEW", 1, true) or now:find("REVIEW", 1, true)) then
    return
  end
  -- This runs as a task of the user's, so that `:wq` waits for it. A marker needs no record to
  -- work, so a failure is not shown.
  task.run(task.try, function()
    -- Loaded lazily: most saves are of files with no marker.
    require("review-summary.sidecar").call("saved", source, { before = before })
  end)
end

return M
