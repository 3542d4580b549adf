--- How to tell the user to run an action: by its default key if that is mapped, else by command.
local config = require("review-summary.config")

---@param key string after the prefix
---@param plug string the name of its <Plug> map, such as `score-3`
---@return string
return function(key, plug)
  local keys = config.get().prefix .. key
  if vim.fn.maparg(keys, "n") == ("<Plug>(review-summary-%s)"):format(plug) then
    return keys
  elseif plug == "toggle" then
    return ":ReviewSummary"
  end
  return ":ReviewSummary " .. plug:gsub("-", " ")
end
