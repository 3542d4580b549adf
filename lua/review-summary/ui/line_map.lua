--- Where the lines of one text are in another, for the moments that cannot wait for the sidecar.
local M = {}

-- Neovim 0.12 renamed it.
---@diagnostic disable-next-line: deprecated
local diff = vim.text.diff or vim.diff

--- The old text's first line and count, then the new text's. With a count of 0, the line is the one
--- before the hunk.
---@alias review-summary.DiffIndices [integer, integer, integer, integer]

---@param old string[]
---@param new string[]
---@return review-summary.DiffIndices[]
function M.hunks_between(old, new)
  local old_text, new_text = table.concat(old, "\n") .. "\n", table.concat(new, "\n") .. "\n"
  local options = { result_type = "indices", algorithm = "patience", ignore_whitespace = true }
  return diff(old_text, new_text, options) --[[@as review-summary.DiffIndices[] ]]
end

--- The lines that stand where an old line stood. For a deleted one, `last` is less than `first`.
---@param hunks review-summary.DiffIndices[]
---@param line integer
---@return integer first
---@return integer last
function M.follow(hunks, line)
  local shift = 0
  for _, hunk in ipairs(hunks) do
    local old_start, removed, new_start, added = unpack(hunk)
    local is_in_hunk = old_start <= line and line < old_start + removed
    if is_in_hunk and added == 0 then
      return new_start + 1, new_start
    elseif is_in_hunk and added ~= removed then
      return new_start, new_start + added - 1
    elseif is_in_hunk or line <= old_start then
      -- A hunk that keeps its length is taken to be edited line for line.
      break
    end
    shift = shift + added - removed
  end
  return line + shift, line + shift
end

return M
