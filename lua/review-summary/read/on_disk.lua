--- The tab shows a file's buffer, but what gets merged is the file on disk. Under unsaved edits, or
--- without 'autoread', the agent may have written lines there that the buffer lacks.
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")

local M = {}

---@param buffer integer
---@return boolean
local function may_differ_from_disk(buffer)
  local source, options = sources.of_text(buffer), vim.bo[buffer]
  local is_reloaded = vim.F.if_nil(options.autoread, vim.go.autoread) and not options.modified
  return source ~= nil and source.name ~= nil and not is_reloaded
end

--- The files whose text on disk is unread, among those whose buffer may have another text.
---@param tab review-summary.ReadTab
---@return string[] paths
function M.unread(tab)
  if tab.comparison.to or not vim.iter(vim.api.nvim_list_bufs()):any(may_differ_from_disk) then
    return {}
  end
  while tab.writes > 0 do
    task.sleep(5)
  end
  local params = { tab = { number = tab.number, since = "read" } }
  local answer = sidecar.call("read", { name = tab.root, ignores_buffers = true }, params)
  local paths = {}
  for _, file in ipairs(answer.files) do
    local buffer = not file.is_read and sources.of_path(tab.root, file.path).buffer
    if buffer and may_differ_from_disk(buffer) then
      table.insert(paths, file.path)
    end
    task.yield_if_slow()
  end
  return paths
end

return M
