--- `:ReviewSummary reviewed`: marking a file as read.
local diffview = require("review-summary.adapters.diffview")
local jump = require("review-summary.jump")
local notify = require("review-summary.ui.notify")
local read_state = require("review-summary.read.state")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")

local M = {}

--- The sources of the panes that are displayed side by side in this tab, from the left.
--- Not every plugin's diff is in diff mode, but each binds its windows' scrolling.
---@return review-summary.Source[]
local function panes()
  local all = {}
  for _, window in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    if vim.wo[window].diff or vim.wo[window].scrollbind then
      all[#all + 1] = sources.of(vim.api.nvim_win_get_buf(window))
    end
  end
  return all
end

---@param source review-summary.Source
---@return boolean
local function is_copy(source)
  return source.copy ~= nil
end

--- The newer side of another plugin's diff, if the cursor is in one: the file, else the last pane.
---@param own? review-summary.Source the current buffer's
---@return review-summary.Source?
local function newer_side(own)
  local all = panes()
  local is_in_pane = vim.wo.diff or vim.wo.scrollbind
  if not (diffview.view() or (is_in_pane and vim.iter(all):any(is_copy))) then
    return own and own.copy and own
  end
  local file = vim.iter(all):find(function(pane)
    return not pane.copy
  end)
  return file or all[#all] or own
end

--- The source for marking a copy as read. The copy's own text is recorded, since that is what was
--- read, whatever the file has by now.
---@param source review-summary.Source
---@param undo? "undo"
---@return review-summary.Source
local function as_displayed(source, undo)
  local copy = sidecar.call("copy_side", source) ---@type review-summary.CopySide
  if copy.elsewhere then
    task.fail(("this text is in the review of %s, not in this one"):format(copy.elsewhere))
  elseif copy.is_before_change and not undo and vim.uv.fs_stat(source.name) then
    task.fail("this text is from before the change; mark the file where its new text is")
  end
  return { name = source.name, buffer = source.copy }
end

--- Marks the file and goes on to the next one that is not reviewed, or takes the mark off.
---@param undo? "undo"
function M.reviewed(undo)
  local reading = read_state.here()
  if reading and not undo then
    -- Loaded lazily: only the reading tab needs it.
    require("review-summary.read").reviewed(reading)
    return
  end
  local source, window = sources.of(vim.api.nvim_get_current_buf()), vim.api.nvim_get_current_win()
  local in_other_diff = newer_side(source)
  source = in_other_diff or source
  if not (source and source.name) then
    task.fail("this buffer is not a file")
  end
  ---@cast source review-summary.Source
  source = source.copy and as_displayed(source, undo) or source
  local notes = sidecar.write("reviewed", source, { reviewed = not undo })
  local answer = sidecar.call("progress", source) ---@type review-summary.Progress
  if answer.next and not undo and vim.api.nvim_get_current_win() == window then
    local view = diffview.view()
    if view then
      diffview.show(view, answer.next)
    elseif not in_other_diff then
      jump.to(sources.of_path(answer.location.root, answer.next), {})
    end
  end
  local message = ("%d/%d files reviewed"):format(answer.done, answer.total)
  if answer.done == answer.total and answer.total > 0 then
    message = message .. "; next, :ReviewSummary submit"
  elseif answer.done < answer.total and not answer.next then
    message = message .. "; links or submodules are left: v in the summary"
  end
  notify.info(table.concat({ message, unpack(notes) }, "; "))
end

return M
