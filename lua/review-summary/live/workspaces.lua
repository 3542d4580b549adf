--- Following what happens outside Neovim in the workspaces that it has open.
local changes = require("review-summary.live.changes")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local watch = require("review-summary.live.watch")

local M = {}

--- A store may be written just before its watch begins, so the views look again after this long.
local SECOND_LOOK_MS = 200
--- Only this many of a view's files are watched, since the system's watches are few.
local MAX_VIEW_FILES = 300

---@type table<string, true>
local roots = {}

--- The workspaces that are followed.
---@return string[]
function M.roots()
  return vim.tbl_keys(roots)
end

--- Tells the sidecar that files changed on disk, and then the views.
---@param names string[]
function M.reread(names)
  task.background(function()
    for root in pairs(vim.deepcopy(roots)) do
      -- Loaded lazily: with no known workspace, the sidecar has not been needed yet.
      require("review-summary.sidecar").call("reread", { name = root }, { names = names })
    end
    changes.announce()
  end)
end

--- By file, how many of our own edits are under way.
---@type table<string, integer>
local holds = {}

--- Keeps a file's buffer from being reloaded, until the returned function is called.
---@param name string
---@return fun() release
function M.hold_reloads(name)
  holds[name] = (holds[name] or 0) + 1
  return function()
    holds[name] = holds[name] > 1 and holds[name] - 1 or nil
  end
end

--- Reloads a buffer whose file changed, unless that would lose unsaved edits or ask a question.
---@param buffer integer
function M.reload(buffer)
  local options, name = vim.bo[buffer], vim.api.nvim_buf_get_name(buffer)
  local may_reload = vim.F.if_nil(options.autoread, vim.go.autoread)
  if not may_reload or holds[name] or options.modified or vim.fn.filereadable(name) == 0 then
    return
  end
  -- Running the file type's plugins again is most of a reload's cost, and changes nothing unless
  -- the type does.
  local filetype, ignored = options.filetype, vim.o.eventignore
  vim.opt.eventignore:append("FileType")
  pcall(vim.api.nvim_command, "silent! checktime " .. buffer)
  vim.o.eventignore = ignored
  if vim.api.nvim_buf_is_loaded(buffer) and options.filetype ~= filetype then
    -- Setting it fires the `FileType` that was ignored.
    options.filetype = options.filetype
  end
end

--- The files that changed on disk and are not reloaded yet, each with its buffer.
---@type table<string, integer>
local outdated = {}

--- An agent may rewrite hundreds of loaded files at once, so this yields to the editor in between.
local reload_outdated = task.coalesced(function()
  local batch = outdated
  outdated = {}
  for _, buffer in pairs(batch) do
    task.yield_if_slow()
    if vim.api.nvim_buf_is_loaded(buffer) then
      M.reload(buffer)
    end
  end
  M.reread(vim.tbl_keys(batch))
end)

--- The files that are watched, each with its buffer.
---@type table<string, integer>
local watched = {}

--- Watches the files of the loaded buffers, once any workspace is known.
M.watch_buffers = task.coalesced(function()
  local buffers = {}
  for _, buffer in ipairs(next(roots) and vim.api.nvim_list_bufs() or {}) do
    local source = sources.of_text(buffer)
    if source and source.name then
      buffers[vim.uv.fs_realpath(source.name) or source.name] = buffer
    end
    task.yield_if_slow()
  end
  watch.set("buffers", vim.fn.sort(vim.tbl_keys(buffers)), function(names)
    for _, name in ipairs(names) do
      outdated[name] = buffers[name]
    end
    reload_outdated()
  end)
  local watched_before = watched
  watched = buffers
  for name, buffer in pairs(buffers) do
    -- The file may have changed between its loading and the start of its watch.
    if not watched_before[name] and vim.api.nvim_buf_is_loaded(buffer) then
      M.reload(buffer)
      task.yield_if_slow()
    end
  end
end)

--- Watches a workspace's store and its HEAD from now on.
---@param location review-summary.Location
function M.add(location)
  if not roots[location.root] then
    roots[location.root] = true
    local signals = { location.store_stamp, unpack(location.checkout_files) }
    watch.set(location.root, signals, function(paths)
      -- A checkout can change any file, and not only those that are watched.
      changes.announce({ anywhere = not vim.deep_equal(paths, { location.store_stamp }) })
    end)
    M.watch_buffers()
    vim.defer_fn(changes.announce, SECOND_LOOK_MS)
  end
end

--- Watches the files that a view lists, although no buffer has them.
---@param key string names the view
---@param view? { location: review-summary.Location, groups: { path?: string }[] } nil to stop
function M.watch_view(key, view)
  local names = {}
  if view then
    M.add(view.location)
    for _, group in ipairs(vim.list_slice(view.groups, 1, MAX_VIEW_FILES)) do
      if group.path then
        table.insert(names, view.location.root .. "/" .. group.path)
      end
    end
  end
  watch.set(key, names, M.reread)
end

return M
