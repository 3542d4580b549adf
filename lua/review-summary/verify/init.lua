--- `:ReviewSummary verify`: each answer with its evidence, then each change that none showed.
local Loop = require("review-summary.verify.loop")
local Walk = require("review-summary.verify.walk")
local annotate_change = require("review-summary.verify.annotate")
local changes = require("review-summary.live.changes")
local decide = require("review-summary.comment.decide")
local jump = require("review-summary.jump")
local keymaps = require("review-summary.ui.keymaps")
local notify = require("review-summary.ui.notify")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local summary_state = require("review-summary.summary.state")
local task = require("review-summary.task")

local M = {}

--- The latest. It outlasts its window, so that `verify` can go on from where it was left.
local loop ---@type review-summary.Loop
local go_back ---@type fun(walk: review-summary.Walk)

local refresh = task.coalesced(function()
  if loop then
    loop:refresh(go_back)
  end
end)

--- Runs a key's work, and then any refresh that had to wait for it.
---@param work fun()
local function handle(work)
  loop:handle(work)
  if loop.is_outdated then
    refresh()
  end
end

--- The stop on screen, and what it shows.
---@return review-summary.Stop
---@return review-summary.Shown
local function on_screen()
  local stop = task.need(loop.drawn)
  return stop, stop.shown
end

--- Notes what became of a stop, and goes to the next that waits.
---@param stop review-summary.Stop
---@param outcome review-summary.Outcome
---@param digests? string[] the changes that an answer's page showed, which this settles too
local function settle(stop, outcome, digests)
  stop.outcome = outcome
  loop.walk:drop_changes(digests or {})
  -- Listing is slow in a large review, so it is waited for only before the end is declared.
  if not loop.walk:waiting_from(loop.walk.index) then
    loop:list()
  end
  loop.walk:go_on(loop.walk.index)
  loop:arrive(go_back)
end

--- An answer's changes that have been on screen. The others get stops of their own.
---@param shown review-summary.Shown
---@return string[]
local function seen_digests(shown)
  return loop.window:has_shown_every_change() and shown.digests or {}
end

local function agree()
  loop:ensure_seen()
  local stop, shown = on_screen()
  if stop.change and not loop.window:has_shown_every_change() then
    loop.window:show_next_page()
    return
  elseif stop.change then
    sidecar.write("pass", loop:workspace(), { digests = shown.digests })
    settle(stop, "passed")
    return
  end
  local digests = seen_digests(shown)
  decide.resolve(loop:found(shown.detail.comment), digests)
  if #digests < #shown.digests then
    -- This fits the command line. A longer message would float over the next stop's lines.
    notify.info("the changes get stops, since not all were shown")
  end
  settle(stop, "resolved", digests)
end

--- Reopens an answer, or comments on a change.
local function object()
  local stop, shown = on_screen()
  if stop.change then
    annotate_change(loop.walk.location.root, stop.change, shown.excerpts[1], function()
      handle(function()
        sidecar.write("turn_down", loop:workspace(), { digests = shown.digests })
        settle(stop, "commented on")
      end)
    end)
    return
  end
  local comment = shown.detail.comment
  if comment.is_removed and stop.outcome == "resolved" then
    task.fail("this marker was let go; write a new one with :ReviewSummary mark")
  end
  local digests = seen_digests(shown)
  local function after()
    handle(function()
      settle(stop, "reopened", digests)
    end)
  end
  decide.ask_and_reopen(loop:found(comment), digests, { after = after })
end

local function comment_on_change()
  task.need(on_screen().change, "at an answer, o reopens it and r replies")
  object()
end

---@param step 1|-1
local function move(step)
  loop.walk.index = math.max(loop.walk.index + step, 1)
  loop:arrive(go_back)
end

local function jump_to_stop()
  local stop, shown = on_screen()
  local place = stop.change or shown.detail.comment
  local path = task.need(place.path, "this comment is on the whole review")
  loop.window:close()
  jump.to(sources.of_path(loop.walk.location.root, path), place)
  notify.info(":ReviewSummary verify goes back")
end

---@param work function
---@param argument? any
---@return fun()
local function handled(work, argument)
  return function()
    -- While a comment is being saved, the stop on screen is about to go.
    if not task.is_any_user_task_busy() then
      handle(task.bind(work, argument))
    end
  end
end

---@return review-summary.Key[]
function M.keys()
  local function close()
    loop.window:close()
  end
  local function show_help()
    keymaps.show_help(M.keys())
  end
  return {
    { { "x" }, "Resolve the answer, or page through the change and pass it", handled(agree) },
    { { "o" }, "Say why, reopen the answer, and go on", handled(object) },
    { { "a" }, "Comment on the change, and go on", handled(comment_on_change) },
    { { "r" }, "Reply", keymaps.action("reply") },
    { { "e" }, "Edit", keymaps.action("edit") },
    { { "A" }, "Apply the suggestion", keymaps.action("apply") },
    { { "D" }, "Delete", keymaps.action("delete") },
    { { "]]" }, "Skip to the next stop", handled(move, 1) },
    { { "[[" }, "Back to the stop before", handled(move, -1) },
    { { "<CR>" }, "Jump to its code", handled(jump_to_stop) },
    { { "q", "<Esc>" }, "Close; verify goes on from here", close },
    { { "g?" }, "List these keys", show_help },
  }
end

--- Opens the window at once, so that no key meant for it goes to a file, and then fills it.
---@param get_walk fun(): review-summary.Walk
local function start(get_walk)
  local opened = Loop.open()
  loop = opened
  keymaps.map(opened.window.buffer, M.keys())
  keymaps.ignore_editing(opened.window.buffer)
  handle(function()
    opened:begin(get_walk)
    summary_state.close_if_floating()
    opened:arrive(go_back)
  end)
end

function go_back(walk)
  start(function()
    return walk
  end)
end

--- Goes on with a walk that was left halfway through this round, or else makes a new one.
---@param listed review-summary.Stops
---@param left? review-summary.Walk
---@return review-summary.Walk
local function walk_of(listed, left)
  local is_same = left and left.location.root == listed.location.root and left.round == listed.round
  if not (left and is_same and left:stop()) then
    return Walk.new(listed)
  end
  left:update(listed)
  left:go_on(left:waiting_from(left.index) or 1)
  return left
end

function M.verify()
  local source, left = sources.current(), loop and loop.walk
  start(function()
    ---@type review-summary.Stops
    local listed = sidecar.call("verify", source)
    if #listed.answers + #listed.changes == 0 then
      local why = listed.round == 1 and "no comment has an answer yet"
        or "no answer or change is left"
      notify.info("nothing to verify: " .. why)
      task.fail()
    end
    return walk_of(listed, left)
  end)
end

changes.listen(refresh)
vim.api.nvim_create_autocmd(
  "VimResized",
  { group = vim.api.nvim_create_augroup("review-summary.verify", {}), callback = refresh }
)

return M
