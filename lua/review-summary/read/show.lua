--- Fetching the comparison's files, and putting one in the tab's window.
local briefing = require("review-summary.read.briefing")
local buffers = require("review-summary.buffer")
local cursor = require("review-summary.read.cursor")
local draw = require("review-summary.read.draw")
local edits = require("review-summary.read.edits")
local folds = require("review-summary.read.folds")
local history = require("review-summary.read.history")
local jump = require("review-summary.jump")
local on_disk = require("review-summary.read.on_disk")
local options = require("review-summary.read.options")
local pages = require("review-summary.read.page")
local panel = require("review-summary.read.panel")
local reloading = require("review-summary.read.reloading")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local state = require("review-summary.read.state")
local task = require("review-summary.task")
local texts = require("review-summary.read.texts")
local watch_files = require("review-summary.read.watch_files")
local windows = require("review-summary.ui.windows")
local workspaces = require("review-summary.live.workspaces")

local M = {}

--- The source for a call about a file: its buffer if it is loaded, so that the answer fits that
--- text, and else the workspace.
---@param tab review-summary.ReadTab
---@param path? string
---@return review-summary.Source
function M.source(tab, path)
  if path then
    local source = sources.of_path(tab.root, path)
    local is_plain_file = (vim.uv.fs_lstat(source.name) or {}).type == "file"
    if is_plain_file and source.buffer then
      return source
    end
  end
  return { name = tab.root }
end

--- The path of what the tab's window holds, if that is in the workspace.
---@param tab review-summary.ReadTab
---@return string?
function M.path(tab)
  local buffer = vim.api.nvim_win_get_buf(tab.code)
  local page, source = state.page(tab), sources.of_text(buffer)
  if texts.path(buffer) or not (source and source.name) then
    return texts.path(buffer)
  elseif page and source.name == tab.root .. "/" .. page.file.path then
    return page.file.path
  end
  local name = vim.uv.fs_realpath(source.name) or source.name
  local path = vim.fs.relpath(tab.root, name --[[@as string]])
  local is_nameable = path
    and path ~= "."
    and not ("/" .. path .. "/"):lower():find("/.git/", 1, true)
  return is_nameable and path or nil
end

--- Makes a page the tab's, with the right buffer in its window. Nothing is drawn yet.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@return boolean is_other_buffer
local function put_in_window(tab, page)
  local file, before = page.file, vim.api.nvim_win_get_buf(tab.code)
  local buffer
  if file.shows ~= "file" then
    buffer = texts.buffer(tab, file, page.side, before)
  elseif not texts.path(before) and M.path(tab) == file.path then
    buffer = before
  else
    buffer = sources.buffer(sources.of_path(tab.root, file.path))
  end
  local was_loaded = vim.api.nvim_buf_is_loaded(buffer)
  if buffer ~= before then
    options.restore(tab.code)
    folds.forget()
    local current = vim.api.nvim_get_current_win()
    windows.enter(tab.code)
    vim.wo.winfixbuf = false
    jump.show_here({ buffer = buffer })
    vim.bo.buflisted = file.shows == "file"
    options.restore(tab.code)
    texts.detect_filetype(buffer)
    if vim.api.nvim_win_is_valid(current) then
      windows.enter(current)
    end
  end
  page.buffer, page.tick = buffer, vim.api.nvim_buf_get_changedtick(buffer)
  if not was_loaded and (vim.bo[buffer].modified or sources.is_converted(buffer)) then
    -- The page knows nothing of a recovered swap file, nor of the encoding that Neovim has found.
    page.tick = nil
    M.refresh_soon()
  end
  tab.page = page
  if not page.card then
    tab.pages[file.path] = page
    briefing.add_to_page(tab, page)
  end
  return buffer ~= before
end

--- Gets the files ready that a key is likely to go to next, and lets go of the others.
local prefetch = task.coalesced(function()
  -- The page is shown first.
  task.sleep(20)
  local tab = state.here()
  if not tab or tab.verifying then
    return
  end
  local path, version = M.path(tab), tab.version
  local likely, kept = {}, { [path or ""] = tab.page }
  table.insert(likely, state.file_after(tab, path, 1))
  table.insert(likely, edits.next_file_to_read(tab, path))
  table.insert(likely, state.file_after(tab, path, -1))
  for _, file in ipairs(likely) do
    kept[file.path] = tab.pages[file.path]
  end
  tab.pages = kept
  for _, file in ipairs(likely) do
    local earlier = tab.pages[file.path]
    if file.path ~= path and (not earlier or earlier.is_stale) then
      local params = state.params(tab, { path = file.path })
      local ok, answer = task.try(sidecar.call, "read_file", M.source(tab, file.path), params)
      if not ok or tab.version ~= version or tab.writes > 0 or state.here() ~= tab then
        return
      end
      local page = answer and pages.new(answer, earlier)
      -- The user may have gone to this file meanwhile, and the page on display must stay.
      local is_on_display = earlier ~= nil and tab.page == earlier
      if tab.pages[file.path] == earlier and not is_on_display then
        tab.pages[file.path] = page
      end
      if page and not tab.is_side_by_side then
        draw.find_colours(page, 1)
      end
    end
  end
end)

--- Shows a page from its first unread hunk, or from the hunk that `pick` gives.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@param pick? fun(page: review-summary.Page): review-summary.ReadHunk?
function M.page(tab, page, pick)
  put_in_window(tab, page)
  local hunk = (pick or cursor.first_hunk)(page)
  vim.api.nvim_win_set_cursor(tab.code, { 1, 0 })
  draw.all(tab, hunk and hunk.line or 1)
  if hunk then
    cursor.to_hunk(tab, hunk, { from_unread = not pick, must_scroll = true })
  end
  buffers.update()
  prefetch()
end

--- Draws a newer page of the file in the window. The cursor stays where it is.
---@param tab review-summary.ReadTab
---@param page? review-summary.Page none if the file is not in the comparison
function M.again(tab, page)
  tab.page = nil
  if page and put_in_window(tab, page) then
    M.page(tab, page)
  end
  -- A file that was stashed or deleted may come back, so its view is kept until it has a page again.
  if page then
    reloading.follow(tab)
  end
  draw.all(tab)
  buffers.update()
  prefetch()
end

--- A file's page, if it is ready. Its buffer is reloaded first, if the file has changed.
---@param tab review-summary.ReadTab
---@param path string
---@return review-summary.Page?
local function ready_page(tab, path)
  local buffer = M.source(tab, path).buffer
  if buffer then
    local tick = vim.api.nvim_buf_get_changedtick(buffer)
    workspaces.reload(buffer)
    if vim.api.nvim_buf_get_changedtick(buffer) ~= tick then
      return nil
    end
  end
  return tab.verifying and tab.verifying:page_of(path) or tab.pages[path]
end

--- Fetches the file that the tab is heading to. If keys change that meanwhile, it fetches the last
--- one, and none in between.
---@param tab review-summary.ReadTab
---@return review-summary.Page
local function fetch_destination(tab)
  while true do
    local path = task.need(tab.heading_to)
    local page = ready_page(tab, path)
    if page then
      return page
    end
    local file = sidecar.call("read_file", M.source(tab, path), state.params(tab, { path = path }))
    if tab.heading_to == path then
      return pages.new(task.need(file, path .. " no longer differs"))
    end
  end
end

--- Goes to a file of the comparison. If another task is fetching a file already, that task is
--- redirected to this file, and this one ends.
---@param tab review-summary.ReadTab
---@param path string
---@param pick? fun(page: review-summary.Page): review-summary.ReadHunk?
function M.file(tab, path, pick)
  local is_under_way = tab.heading_to ~= nil
  tab.heading_to = path
  task.need(not is_under_way)
  local ok, page = task.try(fetch_destination, tab)
  tab.heading_to = nil
  if not ok then
    error(page)
  end
  task.need(state.here() == tab)
  M.page(tab, page, page.file.path == path and pick or nil)
  if page.is_stale then
    M.refresh_file_soon()
  end
end

--- Takes the list of files from an answer, and drops the pages that it shows to be out of date.
---@param tab review-summary.ReadTab
---@param answer review-summary.FileList
---@param awaits_order? boolean
function M.take_list(tab, answer, awaits_order)
  answer.label = tab.comparison.label or answer.label
  local earlier = tab.list and tab.list.files or {}
  tab.list, tab.awaits_order = answer, awaits_order
  local ready = {}
  for _, file in ipairs(answer.files) do
    local page = tab.pages[file.path]
    if page and page.file.digest == file.digest then
      page.is_stale, ready[file.path] = true, page
    end
  end
  tab.pages = ready
  panel.paint()
  if awaits_order then
    -- The reader is waiting, so no other request competes with the one for the order.
    return
  end
  watch_files.follow(tab)
  if not tab.lacks_changeset then
    history.refresh()
    briefing.follow(tab, earlier)
  end
end

--- Asks again about the file in the window and, unless `is_file_only`, about the others. The cursor
--- stays where it is.
---@param tab review-summary.ReadTab
---@param is_file_only? boolean
---@return boolean is_done false if something changed meanwhile, so that the answer was of no use
function M.refresh(tab, is_file_only)
  if tab.verifying then
    tab.verifying:refresh_soon()
  end
  if tab.lacks_changeset then
    if not (tab.verifying or state.sheet(tab)) then
      M.again(tab)
    end
    return true
  end
  local version = tab.version
  local unread_on_disk = is_file_only and tab.unread_on_disk or on_disk.unread(tab)
  if state.here() ~= tab then
    return true
  end
  local path, buffer = M.path(tab), vim.api.nvim_win_get_buf(tab.code)
  local source = not texts.path(buffer) and path and sources.of_text(buffer) or { name = tab.root }
  if source.buffer then
    workspaces.reload(buffer)
  end
  local method = is_file_only and path and "read_file" or "read"
  local answer, tick = sidecar.call(method, source, state.params(tab, { path = path }))
  ---@cast answer any a list of files also has the fields of the one file that was asked for
  local page = answer and answer.path and pages.new(answer, tab.page) or nil
  task.yield_if_slow()
  if state.here() ~= tab or tab.writes > 0 then
    -- Coming back to the tab asks again, and so does the end of a write.
    return true
  elseif tab.version ~= version then
    return false
  end
  if method == "read" then
    tab.unread_on_disk = unread_on_disk
    M.take_list(tab, answer)
  end
  local is_same_text = vim.api.nvim_win_get_buf(tab.code) == buffer
    and (not tick or tick == vim.api.nvim_buf_get_changedtick(buffer))
  if not is_same_text then
    return false
  end
  -- A stop has pages of its own.
  if not (tab.verifying and tab.verifying:page_of(path)) then
    M.again(tab, page)
  end
  return true
end

--- Suspends the task until the order of reading is known.
---@param tab review-summary.ReadTab
function M.await_order(tab)
  while tab.awaits_order do
    if tab.writes > 0 then
      task.sleep(5)
    else
      M.refresh(tab)
    end
    task.need(state.here() == tab)
  end
end

---@param is_file_only boolean
---@return fun()
local function in_background(is_file_only)
  return task.coalesced(function()
    -- Whatever caused this has usually just drawn, so the editor handles input first.
    task.pause()
    repeat
      local tab = state.here()
    until not tab or M.refresh(tab, is_file_only)
  end)
end

M.refresh_soon = in_background(false)
M.refresh_file_soon = in_background(true)

return M
