--- Handing the review over as text: to the clipboard or to a file.
local choose = require("review-summary.ui.choose")
local clipboard = require("review-summary.ui.clipboard")
local notify = require("review-summary.ui.notify")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")

local M = {}

--- Writes a new file and renames it over `name`. A full disk then leaves the old file whole, and
--- a symbolic link at `name` is replaced, not followed.
---@param name string
---@param content string
local function write(name, content)
  local descriptor, draft = vim.uv.fs_mkstemp(name .. ".XXXXXX")
  if not descriptor then
    task.fail(("cannot write %s: %s"):format(name, draft:match("^[^:]*: ([^:]*)")))
  end
  ---@cast descriptor integer
  local is_whole = vim.uv.fs_write(descriptor, content) == #content
  vim.uv.fs_fchmod(descriptor, tonumber("644", 8))
  vim.uv.fs_close(descriptor)
  local problem = not is_whole and "the disk is full" or select(2, vim.uv.fs_rename(draft, name))
  if problem then
    os.remove(draft)
    task.fail(("cannot write %s: %s"):format(name, problem))
  end
end

--- Whether a file has text that did not come from an earlier export.
---@param name string
---@return boolean
local function holds_other_text(name)
  if vim.fn.filereadable(name) == 0 then
    return false
  end
  local start = table.concat(vim.fn.readfile(name, "", 2), "\n")
  local is_export = start:find('^{\n  "session"') or start:find("^# Review of `")
  return start ~= "" and not is_export
end

---@param format "json"|"prompt"
---@param file? string copied if not given
function M.export(format, file)
  local name = file and vim.fs.abspath(file)
  local content = sidecar.call("export", sources.current(), { format = format })
  if not name then
    clipboard.copy(format == "json" and "the JSON" or "the prompt", content)
    return
  end
  if holds_other_text(name) then
    local answer = choose({
      title = vim.fs.basename(name) .. " is not an export",
      choices = { { "y", "Overwrite it" }, { "n", "Keep it" } },
      default = 2,
    })
    if answer[1] ~= "y" then
      return
    end
  end
  write(name, content)
  notify.info("wrote " .. vim.fn.fnamemodify(name, ":~:."))
end

return M
