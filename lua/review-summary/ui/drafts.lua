--- Text that was typed in the editor and is not saved yet. A key names what it is about.
--- The drafts on a file's lines share a key, and their places tell them apart.
---
--- Each draft is a JSON file, so that it outlasts Neovim. One that cannot be written, as when the
--- disk is full, stays in memory.
local places = require("review-summary.ui.draft_place")

local M = {}

local FOLDER = vim.fs.joinpath(vim.fn.stdpath("state") --[[@as string]], "review-summary", "drafts")
--- A draft is on disk at most this many milliseconds after it changes.
local WRITE_DELAY = 200
--- Of several drafts that belong to the same lines, the lowest comes back first.
---@type table<review-summary.LinesState, integer>
local RANKS = { unchanged = 1, changed = 2, deleted = 3 }

---@class review-summary.Draft
---@field file string
---@field lines? string[] none while there is nothing to keep
---@field tags? review-summary.PickedTags
---@field place? review-summary.DraftPlace
---@field plain_file? string where an earlier release kept it, which goes once `file` is written

--- By file.
---@type table<string, review-summary.Draft>
local unwritten = {}
local timer = assert(vim.uv.new_timer())

--- What the path of each of a key's drafts starts with.
---@param key string
---@return string
local function stem_of(key)
  -- A key quotes its line, and Neovim 0.11 hashes no string that has a NUL.
  local hashable = key:gsub("%z", "\n")
  return vim.fs.joinpath(FOLDER, vim.fn.sha256(hashable))
end

---@param file string
---@return string?
local function content_of(file)
  local handle = io.open(file, "rb")
  if not handle then
    return nil
  end
  local content = handle:read("*a")
  handle:close()
  return content
end

--- Writes a new file and renames it, so that a kill or a full disk leaves the earlier draft whole.
---@param file string
---@param content string
---@return boolean is_written
local function replace(file, content)
  local descriptor, partial = vim.uv.fs_mkstemp(file .. ".XXXXXX")
  if not descriptor then
    return false
  end
  local is_whole = vim.uv.fs_write(descriptor, content) == #content
  vim.uv.fs_close(descriptor)
  if is_whole and vim.uv.fs_rename(partial, file) then
    return true
  end
  os.remove(partial)
  return false
end

---@param draft review-summary.Draft
local function remove_plain_file(draft)
  if draft.plain_file then
    os.remove(draft.plain_file)
    draft.plain_file = nil
  end
end

---@param file string
---@return review-summary.Draft? draft nil if the file is gone or damaged
local function read(file)
  local ok, kept = pcall(vim.json.decode, content_of(file) or "")
  if ok and type(kept) == "table" and type(kept.lines) == "table" then
    return { file = file, lines = kept.lines, tags = kept.tags, place = kept.place }
  end
end

--- A key's drafts, in the order of their files' names.
---@param key string
---@return review-summary.Draft[]
local function list(key)
  local stem, by_file = stem_of(key), {}
  for name in vim.fs.dir(FOLDER) do
    local file = vim.fs.joinpath(FOLDER, name)
    if vim.startswith(file, stem) and vim.endswith(file, ".json") then
      by_file[file] = read(file)
    end
  end
  for file, draft in pairs(unwritten) do
    if vim.startswith(file, stem) then
      by_file[file] = draft
    end
  end
  local all = vim.tbl_values(by_file)
  table.sort(all, function(a, b)
    return a.file < b.file
  end)
  return all
end

--- A draft that has no file yet. An earlier release kept only the text, in a file named after
--- `plain_key`, and the new draft starts from that.
---@param key string
---@param plain_key string
---@return review-summary.Draft
local function new(key, plain_key)
  local file = ("%s-%d-%d.json"):format(stem_of(key), os.time(), vim.uv.hrtime() % 1e9)
  local plain_file = stem_of(plain_key)
  local text = content_of(plain_file)
  if not text then
    return { file = file }
  end
  local lines = vim.split((text:gsub("\n$", "")), "\n")
  return { file = file, lines = lines, plain_file = plain_file }
end

--- The draft that best belongs to some lines.
---@param key string
---@param here review-summary.DraftPlace
---@return review-summary.Draft?
---@return review-summary.LinesState?
local function best_at(key, here)
  local matches = {}
  for _, draft in ipairs(list(key)) do
    local state, distance = places.match(draft.place or here, here)
    if state then
      table.insert(matches, { draft = draft, state = state, distance = distance })
    end
  end
  table.sort(matches, function(a, b)
    if a.state ~= b.state then
      return RANKS[a.state] < RANKS[b.state]
    end
    return a.distance < b.distance
  end)
  local best = matches[1] or {}
  return best.draft, best.state
end

--- The draft to go on with, or else an empty one.
---@param key string
---@param here? review-summary.DraftPlace
---@return review-summary.Draft
---@return review-summary.LinesState? state of the lines that it was begun on
function M.find(key, here)
  if not here then
    return list(key)[1] or new(key, key)
  end
  local draft, state = best_at(key, here)
  return draft or new(key, key .. " " .. places.quote(here)), state
end

--- Writes the drafts that have changed. It uses nothing of the editor's, so the timer can run it
--- even while Neovim waits for the rest of a key sequence.
function M.flush()
  timer:stop()
  for file, draft in pairs(unwritten) do
    local kept = { lines = draft.lines, tags = draft.tags, place = draft.place }
    if replace(file, vim.json.encode(kept)) then
      unwritten[file] = nil
      remove_plain_file(draft)
    end
  end
end

---@param draft review-summary.Draft
function M.write(draft)
  unwritten[draft.file] = draft
  -- The timer is not restarted, or steady typing would put the write off for ever.
  if not timer:is_active() then
    pcall(vim.fn.mkdir, FOLDER, "p", "0o700")
    timer:start(WRITE_DELAY, 0, M.flush)
  end
end

---@param draft review-summary.Draft
function M.delete(draft)
  draft.lines, unwritten[draft.file] = nil, nil
  os.remove(draft.file)
  remove_plain_file(draft)
end

return M
