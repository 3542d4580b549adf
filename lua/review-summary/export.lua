--- Handing the review over as text: to the clipboard or to a file.
local notify = require("review-summary.ui.notify")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")

local M = {}

---@param what string for the message
---@param content string
function M.copy(what, content)
  vim.fn.setreg('"', content)
  if vim.fn.has("clipboard") == 0 then
    return notify.info(("no clipboard provider: %s is in the unnamed register"):format(what))
  end
  vim.fn.setreg("+", content)
  notify.info(("copied %s to the clipboard"):format(what))
end

--- Writes beside the file and renames, so that neither a full disk nor a planted link harms what was there.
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

---@param format "json"|"prompt"
---@param file? string copied if not given
function M.export(format, file)
  local name = file and vim.fs.abspath(file)
  local content = sidecar.call("export", sources.current(), { format = format })
  if not name then
    return M.copy(format == "json" and "the JSON" or "the prompt", content)
  end
  local start = vim.fn.filereadable(name) == 1 and table.concat(vim.fn.readfile(name, "", 2), "\n")
    or ""
  if start ~= "" and not start:find('^{\n  "session"') and not start:find("^# Review of `") then
    local choices = { { "y", "Overwrite it" }, { "n", "Keep it" } }
    local question =
      { title = vim.fs.basename(name) .. " is not an export", choices = choices, default = 2 }
    task.need(require("review-summary.ui.choose")(question)[1] == "y" or nil)
  end
  write(name, content)
  notify.info("wrote " .. vim.fn.fnamemodify(name, ":~:."))
end

return M
