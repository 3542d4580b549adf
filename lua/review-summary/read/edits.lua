--- The tab's mechanical edits, and which of their lines are unread. There are none until the brief
--- has come.
local state = require("review-summary.read.state")

local M = {}

local LONG_TITLE = 56

--- What `read_on` is told of one file.
---@class review-summary.SeenFile
---@field path string
---@field digest string
---@field lines? table<review-summary.Side, integer[]> all of the file by default

---@param tab review-summary.ReadTab
---@return review-summary.TabEdit[]
function M.all(tab)
  return tab.brief and tab.brief.mechanical.edits or {}
end

---@param tab review-summary.ReadTab
---@param id? string
---@return review-summary.TabEdit?
function M.by_id(tab, id)
  return vim.iter(M.all(tab)):find(function(edit)
    return edit.id == id
  end)
end

--- A move's two ends without their folders. Two files of one name keep a folder each.
---@param from string such as `src/net.rs:40`
---@param to string
---@return string from
---@return string to
local function without_folders(from, to)
  local is_same_name = from:match("([^/]*):%d+$") == to:match("([^/]*):%d+$")
  local is_ambiguous = is_same_name and vim.fs.dirname(from) ~= vim.fs.dirname(to)
  local ending = is_ambiguous and "[^/]*/?[^/]*$" or "[^/]*$"
  return from:match(ending), to:match(ending)
end

--- An edit's title for a row of its own, where a move's two ends must fit.
---@param edit review-summary.TabEdit
---@return string
function M.short_title(edit)
  local what, from, to = edit.title:match("^(.*): (.-:%d+) → (.*:%d+)$")
  if edit.kind ~= "move" or not what then
    return edit.title
  end
  if #edit.title > LONG_TITLE then
    from, to = without_folders(from, to)
  end
  -- Each row has its own count of lines.
  local name = what:find("^[%d,]+ lines?$") and "" or what .. ": "
  return ("%s%s → %s"):format(name, from, to)
end

--- Whether an edit is one of the present brief's. An id holds only within one brief, and a stop may
--- have been drawn from an earlier one.
---@param tab review-summary.ReadTab
---@param edit review-summary.TabEdit
---@return boolean
function M.is_current(tab, edit)
  return vim.deep_equal(edit, M.by_id(tab, edit.id))
end

--- What the brief has of a file's mechanical lines, unless the file has changed since.
---@param tab review-summary.ReadTab
---@param file { path: string, digest: string }
---@return review-summary.SplitFile?
local function split_of(tab, file)
  local split = tab.brief and tab.brief.mechanical.files[file.path]
  return split and split.digest == file.digest and split or nil
end

--- A file's hunks, cut into those that an edit explains and the rest. Nil if there is only the rest.
---@param tab review-summary.ReadTab
---@param file review-summary.ReadFile
---@return review-summary.ReadHunk[]?
function M.hunks_of(tab, file)
  local split = split_of(tab, file)
  return split and split.hunks
end

--- Whether mechanical edits explain every changed line of a file.
---@param tab review-summary.ReadTab
---@param file review-summary.ListedFile
---@return boolean
function M.explain_all_of(tab, file)
  local split = split_of(tab, file)
  return split ~= nil
    and vim.iter(split.hunks):all(function(hunk)
      return hunk.edit ~= nil
    end)
end

--- By edit, the unread lines that it explains in a file.
---@param tab review-summary.ReadTab
---@param file review-summary.ListedFile
---@return table<string, review-summary.UnreadLines>
local function unread_in(tab, file)
  local split = file.unread > 0 and split_of(tab, file)
  return split and split.unread or {}
end

--- Whether reading on stops at a file, and not only at the edits that were made in it.
---@param tab review-summary.ReadTab
---@param file review-summary.ListedFile
---@return boolean
local function needs_reading(tab, file)
  local unexplained = file.unread
  for _, lines in pairs(unread_in(tab, file)) do
    unexplained = unexplained - #lines.old - #lines.new
  end
  return unexplained > 0 or file.has_unread_note
end

--- The next file after `path` that has anything unread which no edit explains.
---@param tab review-summary.ReadTab
---@param path? string
---@return review-summary.ListedFile?
function M.next_file_to_read(tab, path)
  return state.file_after(tab, path, 1, function(file)
    return needs_reading(tab, file)
  end)
end

--- The unread lines of each edit that has any in these files.
---@param tab review-summary.ReadTab
---@param files review-summary.ListedFile[]
---@return table<string, review-summary.SeenFile[]> by the edit's id
function M.unread(tab, files)
  local by_edit = {}
  for _, file in ipairs(files) do
    for id, lines in pairs(unread_in(tab, file)) do
      if #lines.old + #lines.new > 0 then
        by_edit[id] = by_edit[id] or {}
        local own = { old = lines.old, new = lines.new }
        table.insert(by_edit[id], { path = file.path, digest = file.digest, lines = own })
      end
    end
  end
  return by_edit
end

--- Leaves out the files whose rename is unread, since marking their lines would mark that too.
---@param tab review-summary.ReadTab
---@param seen review-summary.SeenFile[]
---@return review-summary.SeenFile[]
---@return boolean has_all
function M.markable(tab, seen)
  local has_note = {}
  for _, file in ipairs(tab.list.files) do
    has_note[file.path] = file.has_unread_note
  end
  local markable = vim.tbl_filter(function(file)
    return not has_note[file.path]
  end, seen)
  return markable, #markable == #seen
end

--- Takes some lines that were marked off their edits' unread ones.
---@param tab review-summary.ReadTab
---@param seen review-summary.SeenFile
function M.note_marked(tab, seen)
  local split = split_of(tab, seen)
  for side, marked in pairs(split and seen.lines or {}) do
    local is_marked = {}
    for _, line in ipairs(marked) do
      is_marked[line] = true
    end
    for _, lines in pairs(split and split.unread or {}) do
      lines[side] = vim.tbl_filter(function(line)
        return not is_marked[line]
      end, lines[side])
    end
  end
end

return M
