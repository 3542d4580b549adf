--- Handing the review over as text: to the clipboard or to a file.
local choose = require("review-summary.ui.choose")
local clipboard = require("review-summary.ui.clipboard")
local notify = require("review-summary.ui.notify")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")

local M = {}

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
  local source = sources.current()
  if not name then
    local content = assert(sidecar.call("export", source, { format = format }))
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
  sidecar.call("export", source, { format = format, file = name })
  notify.info("wrote " .. vim.fn.fnamemodify(name, ":~:."))
end

return M
