--- Labels for the characters of changed lines that cannot be seen. The sidecar says which they are.
local M = {}

local GROUP = "ReviewSummaryInvisible"

--- Labels the runs in a buffer that Neovim does not spell out by itself, as it does `<202e>`.
---@param buffer integer
---@param namespace integer
---@param runs_by_line table<integer, review-summary.InvisibleRun[]>
function M.label(buffer, namespace, runs_by_line)
  for line, runs in pairs(runs_by_line) do
    local content = vim.fn.getbufoneline(buffer, line)
    for _, run in ipairs(runs) do
      local characters = content:sub(run.start + 1, run.stop)
      if vim.fn.strtrans(characters):find("[\128-\255]") then
        -- Many of them cling to the character before, and no mark is drawn inside such a cluster.
        local cluster = vim.fn.charidx(content, run.stop - 1)
        local column = cluster < 0 and #content or vim.fn.byteidx(content, cluster + 1)
        vim.api.nvim_buf_set_extmark(buffer, namespace, line - 1, column, {
          virt_text = { { run.label, GROUP } },
          virt_text_pos = "inline",
        })
      end
    end
  end
end

--- A line's chunks, with a label in place of each run.
---@param chunks [string, string[]][]
---@param runs review-summary.InvisibleRun[]
---@return [string, string[]][]
function M.spell_out(chunks, runs)
  local spelled, offset, next_run = {}, 0, 1
  for _, chunk in ipairs(chunks) do
    local position, chunk_end = offset, offset + #chunk[1]
    while position < chunk_end do
      local run = runs[next_run]
      local is_in_run = run and run.start <= position
      local stop = math.min(not run and chunk_end or is_in_run and run.stop or run.start, chunk_end)
      if not is_in_run then
        table.insert(spelled, { chunk[1]:sub(position - offset + 1, stop - offset), chunk[2] })
      elseif stop == run.stop then
        table.insert(spelled, { run.label, { GROUP } })
        next_run = next_run + 1
      end
      position = stop
    end
    offset = chunk_end
  end
  return spelled
end

return M
