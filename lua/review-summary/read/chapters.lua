--- The chapters of the agent's guide, as the tab shows them.
local edits = require("review-summary.read.edits")

local M = {}

---@class review-summary.ShownChapter
---@field title string with its number, which sets it apart from any heading of ours
---@field text string
---@field is_left_out? boolean whether it is ours, for the files that the guide leaves out

--- A file's chapter, if the tab follows a guide.
---@param tab review-summary.ReadTab
---@param file review-summary.ListedFile
---@return review-summary.ShownChapter?
function M.of(tab, file)
  if not file.chapter then
    return nil
  end
  for number, chapter in ipairs(tab.list.guide.chapters) do
    if chapter.title == file.chapter then
      return { title = ("%d. %s"):format(number, chapter.title), text = chapter.text }
    end
  end
  return {
    title = file.chapter,
    text = "The agent's guide leaves these files out.",
    is_left_out = true,
  }
end

--- The chapter whose text heads a file. That is the chapter's first file at which reading stops.
---@param tab review-summary.ReadTab
---@param path string
---@return review-summary.ShownChapter?
function M.heading(tab, path)
  local own = tab.list.guide
    and vim.iter(tab.list.files):find(function(file)
      return file.path == path
    end)
  if not (own and own.chapter) then
    return nil
  end
  local files = vim.tbl_filter(function(file)
    return file.chapter == own.chapter
  end, tab.list.files)
  local first = vim.iter(files):find(function(file)
    return not edits.explain_all_of(tab, file)
  end)
  return (first or files[1]) == own and M.of(tab, own) or nil
end

return M
