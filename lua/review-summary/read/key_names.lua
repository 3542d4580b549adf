--- Which key does what in the reading tab, and so in the summary and a comment's window too. The
--- option `read_keys` changes them.
local config = require("review-summary.config")

local M = {}

--- An action's keys. It has none if the user turned it off.
---@param name string
---@return string[]
function M.all(name)
  local keys = vim.F.if_nil(config.option("read_keys")[name], config.READ_KEYS[name])
  if type(keys) == "string" then
    return { keys }
  end
  return keys or {}
end

--- An action's keys in a window where no text is edited, so that a plain letter can do it as well.
---@param name string
---@param letter? string
---@return string[]
function M.with_letter(name, letter)
  return vim.list_extend(vim.list_slice(M.all(name)), { letter })
end

--- A hint such as ` · go opens them`, or nothing if the action has no key.
---@param name string
---@param effect string
---@return review-summary.Row
function M.hint(name, effect)
  local key = M.all(name)[1]
  return key and { { " · ", "Dim" }, { key, "Key" }, { " " .. effect, "Dim" } } or {}
end

return M
