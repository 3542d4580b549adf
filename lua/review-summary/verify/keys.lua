--- What the reading tab's keys do while it verifies.
local annotate_change = require("review-summary.verify.annotate")
local canvas = require("review-summary.ui.canvas")
local decide = require("review-summary.comment.decide")
local keymaps = require("review-summary.ui.keymaps")
local marking = require("review-summary.read.marking")
local pages = require("review-summary.read.page")
local paging = require("review-summary.read.paging")
local reading = require("review-summary.read")
local sheets = require("review-summary.read.sheets")
local sidecar = require("review-summary.sidecar")
local state = require("review-summary.read.state")
local task = require("review-summary.task")

---@param loop review-summary.Loop
---@param index integer
local function go_to(loop, index)
  loop.walk.index = math.max(1, math.min(index, #loop.walk.stops + 1))
  loop:draw(true)
end

---@param loop review-summary.Loop
local function skip(loop)
  go_to(loop, loop.walk.index + 1)
end

---@param loop review-summary.Loop
local function go_back(loop)
  go_to(loop, loop.walk.index - 1)
end

--- Notes what became of a stop, and goes to the next that waits.
---@param loop review-summary.Loop
---@param stop review-summary.Stop
---@param outcome review-summary.Outcome
---@param digests string[] the changes that this settles
local function settle(loop, stop, outcome, digests)
  local walk = loop.walk
  stop.outcome = outcome
  walk:drop_changes(digests)
  local here = walk.index
  -- Listing is slow in a large review, so it is waited for only before the end is declared.
  if not walk:waiting_from(here) then
    loop:list()
  end
  loop.walk:go_on(math.min(here, loop.walk.index))
  loop:draw(true)
end

--- Some changes of a stop, and with them the stop itself.
---@param visit review-summary.Visit
---@param digests string[]
---@return string[]
local function with_own_digest(visit, digests)
  return vim.list_extend({ visit.stop.listed.own_digest }, digests)
end

--- The stop, once all of it has been on screen and is still true. Until then, this shows what is
--- missing and ends the task.
---@param loop review-summary.Loop
---@return review-summary.Visit
local function look_through(loop)
  local visit, page = task.need(loop.visit), state.page(loop.tab)
  if not visit:is_on_display() then
    visit:display()
    task.fail()
  elseif not page or page ~= loop:page_of(page.file.path) or pages.is_edited(page) then
    visit = loop:ensure_seen()
  end
  task.need(not visit:show_more())
  visit = loop:ensure_seen()
  -- An edit elsewhere in the file has moved the lines, so none of them counts as seen.
  task.need(not visit:show_more())
  return visit
end

--- Resolves an answer, or passes a change.
---@param loop review-summary.Loop
---@param visit review-summary.Visit
local function agree_to(loop, visit)
  local found, stop = loop:comment(), visit.stop
  local digests = with_own_digest(visit, visit.shown.digests)
  if found then
    decide.resolve(found, digests)
    settle(loop, stop, "resolved", digests)
    return
  elseif visit.edit then
    marking.mark_edit(loop.tab, visit.edit)
  end
  sidecar.write("pass", loop:workspace(), { digests = digests })
  settle(loop, stop, stop.has_comment and "commented on" or "passed", digests)
end

---@param loop review-summary.Loop
local function agree(loop)
  agree_to(loop, look_through(loop))
end

---@param loop review-summary.Loop
local function agree_without_paging(loop)
  task.need(loop.visit and loop:is_on_display())
  agree_to(loop, loop:ensure_seen())
end

--- Goes from the tally to the row's stop, else to the first that waits, else to what is unread.
---@param loop review-summary.Loop
local function leave_tally(loop)
  local row = canvas.rows(loop.tally.buffer)[vim.fn.line(".", loop.tab.code)]
  local index = row.stop_index or loop.walk:waiting_from(1)
  if index then
    go_to(loop, index)
  elseif loop.unread then
    reading.read("read")
  end
end

--- Like `agree`, but an answer is left undecided, since this key is pressed by habit.
---@param loop review-summary.Loop
local function read_on(loop)
  local sheet = state.sheet(loop.tab)
  if sheet and sheets.follow_row(loop.tab, sheet) then
    return
  elseif not loop.visit then
    return (loop.tally and loop:is_on_display() and leave_tally or skip)(loop)
  end
  local visit = look_through(loop)
  local stop = visit.stop
  if stop.listed.kind == "ignored" and not stop.outcome then
    sidecar.write("turn_down", loop:workspace(), { digests = with_own_digest(visit, {}) })
    settle(loop, stop, "left open", {})
  elseif stop.outcome then
    skip(loop)
  elseif visit.shown.comment then
    loop.walk:go_on(loop.walk.index + 1)
    loop:draw(true)
  else
    agree_to(loop, visit)
  end
end

--- Takes a change that was commented on out of its stop. With no other left, the stop is done.
---@param loop review-summary.Loop
---@param visit review-summary.Visit
---@param digests string[]
local function turn_down(loop, visit, digests)
  local stop = visit.stop
  local is_last = #digests >= #visit.shown.digests
  digests = is_last and with_own_digest(visit, digests) or digests
  stop.has_comment = true
  sidecar.write("turn_down", loop:workspace(), { digests = digests })
  if is_last then
    settle(loop, stop, "commented on", digests)
  else
    loop.walk:drop_changes(digests)
    loop:draw(true)
  end
end

---@param loop review-summary.Loop
local function comment(loop)
  local visit = loop:is_on_display() and not loop:comment() and loop.visit or nil
  if not visit or visit.stop.outcome then
    annotate_change(loop.tab)
    return
  end
  local change = visit:change_at_cursor()
  local digests = change and { change.digest } or visit.edit and visit.shown.digests or {}
  annotate_change(loop.tab, change and change.hunk, function()
    loop:handle(function()
      turn_down(loop, visit, digests)
    end)
  end)
end

--- Reopens an answer, or comments on a change.
---@param loop review-summary.Loop
local function disagree(loop)
  task.need(loop:is_on_display())
  local visit, found = task.need(loop.visit), loop:comment()
  if not found then
    comment(loop)
    return
  elseif found.comment.is_removed and visit.stop.outcome == "resolved" then
    task.fail("this marker was let go; write a new one with :ReviewSummary mark")
  end
  paging.note_screen(loop.tab)
  -- Evidence that has not been on screen gets stops of its own.
  local digests = with_own_digest(visit, visit:page_left() and {} or visit.shown.digests)
  local function after()
    loop:handle(function()
      settle(loop, visit.stop, "reopened", digests)
    end)
  end
  decide.ask_and_reopen(found, digests, { after = after })
end

---@param tab review-summary.ReadTab
---@param work fun(loop: review-summary.Loop)
local function handle(tab, work)
  local loop = task.need(tab.verifying) --[[@as review-summary.Loop]]
  -- While a comment is being saved, the stop on screen is about to go.
  if not task.is_any_user_task_busy() then
    loop:handle(task.bind(work, loop))
  end
end

---@type review-summary.TabAction[]
return {
  { "read_on", "Page on; pass, or leave open", handle, read_on },
  { "resolve", "Page on; resolve, or pass", handle, agree, also = "x" },
  { "reopen", "Say why, reopen, and go on", handle, disagree, also = "o" },
  { "comment", "Comment, and go on", handle, comment, also = "a", modes = { "n", "x" } },
  { "reply", "Reply", keymaps.action("reply"), also = "r" },
  { "", "Apply the suggestion", keymaps.action("apply"), also = "A" },
  { "", "Delete the comment", keymaps.action("delete"), also = "D" },
  { "reviewed", "Agree without paging", handle, agree_without_paging },
  { "next_comment", "Skip to the next stop", handle, skip },
  { "prev_comment", "Back to the stop before", handle, go_back, other_name = "take_back" },
  { "verify", "Pause verifying, to edit", reading.pause_verifying },
}
