--- The scope, filter and sort last chosen in the summary. Quickfix lists and `next` use them too.
local M = {}

---@alias review-summary.Query review-summary.params.list

---@type review-summary.Query
M.current = { filter = "all", sort = "position" }

--- The file that the summary last jumped to. Opened again from that file, the summary keeps its
--- scope.
---@type string?
M.led_to = nil

--- What a submit sends.
---@type review-summary.Query
M.TO_SEND = { scope = "review", filter = "unresolved", sort = "position" }

--- Changing scope also drops the category and severity. They are chosen in the dashboard's charts,
--- and another scope would have no way to undo them.
---@param scope? review-summary.Scope none leaves it as it is
function M.set_scope(scope)
  if scope and scope ~= M.current.scope then
    M.current.scope, M.current.category, M.current.severity = scope, nil, nil
  end
end

--- A copy of the current query, on another scope if one is given.
---@param scope? review-summary.Scope
---@return review-summary.Query
function M.on(scope)
  local current = M.current
  if scope and scope ~= current.scope then
    return { scope = scope, filter = current.filter, sort = current.sort }
  end
  return vim.deepcopy(current)
end

return M
