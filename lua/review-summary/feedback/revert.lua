--- `:ReviewSummary revert`: taking a hunk back, and telling the agent why.
local annotate = require("review-summary.feedback.annotate")
local changes = require("review-summary.live.changes")
local choose = require("review-summary.ui.choose")
local editor = require("review-summary.ui.editor")
local marker_edits = require("review-summary.comment.marker_edits")
local origins = require("review-summary.feedback.origin")
local pages = require("review-summary.read.page")
local pane = require("review-summary.diff.pane")
local read_state = require("review-summary.read.state")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local tags = require("review-summary.feedback.tags")
local target = require("review-summary.feedback.target")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")
local windows = require("review-summary.ui.windows")
local workspaces = require("review-summary.live.workspaces")

local M = {}

--- Why there is nothing to edit, by what the reading tab shows in place of the file.
local REFUSALS = {
  deleted = "cannot revert a deleted file here; open it with :tabedit, and revert there",
  commit = "cannot revert in a commit; compare with the work tree first",
  notes = "cannot revert this change, since it has no lines",
}

--- From the reading tab's old text, goes to the same hunk in the file. That text may be from before
--- some marks, so its lines would name another hunk.
---@return boolean has_moved
local function leave_old_text()
  local tab = read_state.here()
  local side, page = read_state.side_of(vim.api.nvim_get_current_win())
  if page and page.file.shows ~= "file" then
    task.fail(REFUSALS[page.file.shows])
  end
  if not (tab and page and side == "old") then
    return false
  end
  local hunk = task.need(pages.hunk_with(page, "old", vim.fn.line(".")), "there is no hunk here")
  windows.enter(tab.code)
  vim.fn.cursor(hunk.line, 1)
  return true
end

--- A whole hunk is reverted, and the reading tab may have folded some of it. If so, this unfolds
--- those lines and ends the task.
---@param range { line: integer, end_line: integer }
local function need_nothing_folded(range)
  local _, page = read_state.side_of(vim.api.nvim_get_current_win())
  if not page then
    return
  end
  local function touches(hunk, first, last)
    return hunk.line <= last + 1 and first <= hunk.line + hunk.count
  end
  for _, whole in ipairs(page.whole_hunks) do
    for _, part in ipairs(touches(whole, range.line, range.end_line) and page.file.hunks or {}) do
      if pages.is_folded(page, part) and touches(whole, part.line, part.line - 1) then
        page.shows_mechanical = true
        changes.announce()
        task.fail("this hunk has mechanical lines, which are shown now; repeat to revert it all")
      end
    end
  end
end

--- The file whose hunk is meant, and which side of its diff the current window shows.
---@return review-summary.Source
---@return review-summary.Side
local function current_file()
  local buffer, layout = vim.api.nvim_get_current_buf(), pane.layout()
  local source = sources.of(buffer) or {}
  if source.buffer == buffer and source.name then
    return source, "new"
  end
  task.need(not source.copy, "revert a hunk in the file's own buffer")
  local is_old = source.side == "old" or (layout and layout.pane_buffer == buffer)
  task.need(is_old, "this buffer is not a file")
  local file = sources.loaded_buffer(source.name)
  task.need(file and marker_edits.is_in_use(file), "open the file to revert a hunk in it")
  return { name = source.name, buffer = file }, "old"
end

--- What the agent is told, whether or not a reason is given.
---@param reverted review-summary.Reverted
---@return string
local function instruction(reverted)
  if reverted.removed > 0 then
    return "I reverted your change here. Do not make it again."
  end
  local lines = text.counted(reverted.restored, "line")
  return ("I reverted your deletion of %s here. Do not make it again."):format(lines)
end

--- The annotation is on the lines as the agent left them. So the prompt quotes those, and if the
--- agent puts them in again, its answer is flagged.
---@param reverted review-summary.Reverted
---@param before string[] the buffer's lines
---@return table
local function about(reverted, before)
  if not reverted.line then
    return { what = "file" }
  end
  return {
    what = "lines",
    side = "new",
    line = reverted.line,
    end_line = reverted.end_line,
    quote = table.concat(vim.list_slice(before, reverted.line, reverted.end_line), "\n"),
  }
end

---@param subject review-summary.Subject
---@param reverted review-summary.Reverted
---@param options review-summary.Annotating
local function say_why(subject, reverted, options)
  local tagging = tags.while_typing("Why it was reverted", options)
  local function save(typed)
    local chosen, why = tagging.split(typed)
    annotate.save(subject, chosen, vim.trim(why .. "\n" .. instruction(reverted)))
  end
  if options.text then
    save(options.text)
    return
  end
  local tab = read_state.here()
  if tab then
    -- The tab's lines shift once the hunk is gone, and the question is placed beside them. The
    -- module is loaded lazily, since most of the tab comes with it.
    task.try(require("review-summary.read.show").refresh, tab, true)
  end
  local title = ("Reverted: +%d -%d"):format(reverted.restored, reverted.removed)
  local answer = choose({
    title = reverted.deletes_file and "Deleted: u and :w bring it back" or title,
    body = "Tell the agent, so that it stays out?",
    choices = { { "y", "Yes, and say why" }, { "n", "No" } },
  })
  if answer[1] == "y" then
    editor({
      title = tagging.title,
      key = ("revert %s %s"):format(subject.source.name, subject.about.quote),
      optional = true,
      tagging = tagging,
      save = save,
    })
  end
end

--- Deletes a file that the agent added, unless its text on disk is not the one that was reverted.
--- The buffer keeps its undo history, so `u` and `:write` bring the file back.
---@param name string
---@param buffer integer
---@param reverted_lines string[]
local function delete_file(name, buffer, reverted_lines)
  local function reload()
    vim.api.nvim_buf_call(buffer, task.bind(vim.cmd --[[@as function]], "silent! keepalt edit!"))
  end
  reload()
  if not vim.deep_equal(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), reverted_lines) then
    task.fail("the file has just changed on disk; look again, and repeat")
  end
  local is_deleted, failure = os.remove(name)
  task.need(is_deleted, failure)
  reload()
  workspaces.reread({ name })
end

--- A reverted hunk that comes back is an alert. If the reviewer brings it back with `u`, the revert
--- is forgotten, so that there is no alert.
---@param source review-summary.Source
---@param buffer integer
local function forget_once_undone(source, buffer)
  local step = vim.fn.undotree(buffer).seq_cur
  vim.api.nvim_create_autocmd("TextChanged", {
    buffer = buffer,
    callback = function()
      local is_undone = vim.fn.changenr() < step
      if is_undone then
        task.background(sidecar.write, "forget_revert", source)
      end
      return is_undone
    end,
  })
end

---@param since? string `base`, `round`, `read` or a revision; by default the open diff's, or `base`
---@param options? review-summary.Annotating
function M.revert(since, options)
  options = options or {}
  if leave_old_text() then
    options = vim.tbl_extend("force", options, target.range())
  end
  local source, side = current_file()
  need_nothing_folded(target.range(options))
  local tab = not since and read_state.here()
  since = since or (read_state.comparison() or pane.layout() or {}).since or "base"
  local params = vim.tbl_extend("error", target.range(options), { since = since, side = side })
  if tab and since == "read" and not tab.comparison.to then
    params.tab = { number = tab.number, since = since }
  end

  local buffer = sources.buffer(source)
  local tick = vim.api.nvim_buf_get_changedtick(buffer)
  workspaces.reload(buffer)
  if vim.api.nvim_buf_get_changedtick(buffer) ~= tick then
    task.fail("the file has just changed on disk; look again, and repeat")
  end
  local get_origin = origins.note(source, "new")
  local before = vim.api.nvim_buf_get_lines(buffer, 0, -1, false)
  local was_saved = not vim.bo[buffer].modified
  ---@type any, review-summary.Reverted
  local _, reverted = marker_edits.apply("revert", source, params)
  if reverted.deletes_file and was_saved then
    delete_file(source.name, buffer, before)
  end
  forget_once_undone(source, buffer)
  local subject =
    { source = source, about = about(reverted, before), place = "", get_origin = get_origin }
  say_why(subject, reverted, options)
end

return M
