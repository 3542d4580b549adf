--- The open reading tabs, one for each work tree. Any feature may require this, as it requires none
--- of them.
local windows = require("review-summary.ui.windows")

local M = {}

---@class review-summary.Comparison
---@field since string `base`, `read`, `round` or a commit
---@field to? string a commit; the work tree by default
---@field tip? string what was being read when this commit was picked, so its branch stays listed
---@field label? string in place of the sidecar's

--- What the tab asks of `verify` while that leads it from stop to stop.
---@class review-summary.Verifying
---@field actions review-summary.TabAction[] they come before the tab's own
---@field page_of fun(self, path?: string): review-summary.Page? in place of the comparison's
---@field comment fun(self): review-summary.Found? the one that the stop on display is about
---@field bar fun(self, path?: string, width: integer): review-summary.Row
---@field hints fun(self): review-summary.NamedHint[]
---@field refresh_soon fun(self)
---@field is_outdated? boolean whether a refresh had to wait

---@class review-summary.ReadTab
---@field number integer tells the sidecar that this is not an earlier tab
---@field root string
---@field origin integer the window that it was opened from
---@field code integer the window with the file
---@field old? integer the window with the old text: beside the file, or under it
---@field old_buffer? integer
---@field panel? integer
---@field panel_buffer? integer
---@field comparison review-summary.Comparison
---@field list review-summary.FileList
---@field awaits_order? boolean whether `list` is only by path so far
---@field lacks_changeset? boolean outside version control, where only `verify` opens a tab
---@field verifying? review-summary.Verifying
---@field unread_on_disk string[] the files whose buffer hides an unread text on disk
---@field history? review-summary.History
---@field page? review-summary.Page none while the window has a file that is not in the comparison
---@field pages table<string, review-summary.Page> by path, those that are ready to be shown
---@field sheet? review-summary.Sheet the last page shown that is no file
---@field why? review-summary.Why the part of the brief that comes first
---@field brief? review-summary.TabBrief
---@field briefed? review-summary.Briefed what `brief` is of
---@field brief_asked_for? review-summary.Briefed
---@field when_briefed? fun() is called once the brief has come
---@field brief_row? string the key of the row that the brief was last left by
---@field alerts table<string, review-summary.AlertFact[]> those of `brief`, by path
---@field expanded table<string, true> the sheets' passages that are shown whole, by key
---@field heading_to? string the path that is being fetched, to be shown
---@field is_side_by_side boolean as the user chose; an added file has one side all the same
---@field is_paired boolean whether `old` is beside the file now
---@field hides_whitespace boolean
---@field order "reading"|"unguided"|"path"
---@field wants_panel? boolean as the user chose; by default it depends on the room
---@field filter string
---@field folded table<string, boolean> the panel's rows, by key
---@field writes integer the marks that are on their way to the store
---@field version integer counts the changes that make an answer on its way out of date
---@field marks { path: string, line: integer, edit?: review-summary.TabEdit }[] where each mark was made, to go back there
---@field enter_base fun(line?: integer): integer? goes to the old text; gives that base line there

--- The tab that was entered last comes first.
---@type review-summary.ReadTab[]
local open = {}

---@param is_wanted fun(tab: review-summary.ReadTab): boolean
---@return review-summary.ReadTab?
local function find(is_wanted)
  for _, tab in ipairs(open) do
    if vim.api.nvim_win_is_valid(tab.code) and is_wanted(tab) then
      return tab
    end
  end
end

--- The tab that was entered last, if any is open.
---@return review-summary.ReadTab?
function M.get()
  return find(function()
    return true
  end)
end

--- The current tab, if it is a reading tab.
---@return review-summary.ReadTab?
function M.here()
  return find(function(tab)
    return windows.is_in_this_tab(tab.code)
  end)
end

---@param root string
---@return review-summary.ReadTab?
function M.of_root(root)
  return find(function(tab)
    return tab.root == root
  end)
end

---@param tab review-summary.ReadTab
function M.remove(tab)
  open = vim.tbl_filter(function(other)
    return other ~= tab
  end, open)
end

--- Notes that a tab has been opened or entered.
---@param tab review-summary.ReadTab
function M.put_first(tab)
  M.remove(tab)
  table.insert(open, 1, tab)
end

--- The parameters that every call from the tab has, with `more` added.
---@param tab review-summary.ReadTab
---@param more? table
---@return table
function M.params(tab, more)
  return vim.tbl_extend("force", {
    tab = {
      number = tab.number,
      since = tab.comparison.since,
      ["until"] = tab.comparison.to,
      hides_whitespace = tab.hides_whitespace,
      order = tab.order,
    },
    revision = tab.comparison.to,
  }, more or {})
end

--- What this tab compares, if it is the reading tab.
---@return review-summary.Comparison?
function M.comparison()
  local tab = M.here()
  return tab and tab.comparison
end

--- Whether each line that is not unread has been read. Another comparison may also have lines that
--- are outside the review, or that a later commit took out again.
---@param tab review-summary.ReadTab
---@return boolean
function M.shows_only_the_review(tab)
  local comparison = tab.comparison
  return not comparison.to and (comparison.since == "read" or comparison.since == "base")
end

--- The tab's page, unless its window has turned to another buffer.
---@param tab review-summary.ReadTab
---@return review-summary.Page?
function M.page(tab)
  return tab.page and windows.shows(tab.code, tab.page.buffer) and tab.page or nil
end

--- The brief or an edit's stop, if the tab's window shows one.
---@param tab review-summary.ReadTab
---@return review-summary.Sheet?
function M.sheet(tab)
  return tab.sheet and windows.shows(tab.code, tab.sheet.buffer) and tab.sheet or nil
end

--- The windows that show the page's texts.
---@param tab review-summary.ReadTab
---@return table<review-summary.Side, integer>
function M.windows(tab)
  local page = M.page(tab)
  if not page then
    return {}
  end
  local by_side = { old = windows.shows(tab.old, tab.old_buffer) and tab.old or nil }
  by_side[page.side] = tab.code
  return by_side
end

--- Whether a buffer has one of the page's texts, and this is the reading tab.
---@param buffer integer
---@return boolean
function M.has_buffer(buffer)
  local tab = M.here()
  local page = tab and M.page(tab)
  return tab ~= nil and page ~= nil and (buffer == page.buffer or buffer == tab.old_buffer)
end

--- Which of the page's texts a window shows, if any.
---@param window integer
---@return review-summary.Side? side
---@return review-summary.Page? page
function M.side_of(window)
  local tab = M.get()
  for side, own in pairs(tab and M.windows(tab) or {}) do
    if own == window then
      return side, tab and tab.page
    end
  end
end

--- The window that a key acts on: the current one, or from the panel the file's.
---@param tab review-summary.ReadTab
---@return integer window
---@return review-summary.Side side
function M.focus(tab)
  local window = vim.api.nvim_get_current_win()
  if not M.side_of(window) then
    window = tab.code
  end
  return window, M.side_of(window) or "new"
end

--- The files that the filter lets through, in the order of reading. The filter ignores case unless
--- it has a capital. There are none until that order is known, so that it never shifts on screen.
---@param tab review-summary.ReadTab
---@return review-summary.ListedFile[]
function M.files(tab)
  if tab.awaits_order then
    return {}
  elseif tab.filter == "" then
    return tab.list.files
  end
  local has_capital = tab.filter:find("%u")
  return vim.tbl_filter(function(file)
    return (has_capital and file.path or file.path:lower()):find(tab.filter, 1, true) ~= nil
  end, tab.list.files)
end

---@param files review-summary.ListedFile[]
---@param path? string
---@return integer?
function M.index_of(files, path)
  for index, file in ipairs(files) do
    if file.path == path then
      return index
    end
  end
end

---@param file review-summary.ListedFile
---@return boolean
function M.has_unread(file)
  return file.unread > 0 or file.has_unread_note
end

--- The next file in one direction that `is_wanted`, wrapping around. The file at `path` comes last.
---@param tab review-summary.ReadTab
---@param path? string
---@param step 1|-1
---@param is_wanted? fun(file: review-summary.ListedFile): boolean
---@return review-summary.ListedFile?
function M.file_after(tab, path, step, is_wanted)
  local files = M.files(tab)
  local start = M.index_of(files, path) or (step > 0 and 0 or 1)
  for distance = 1, #files do
    local file = files[(start + step * distance - 1) % #files + 1]
    if not is_wanted or is_wanted(file) then
      return file
    end
  end
  return nil
end

return M
