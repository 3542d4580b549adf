--- `:ReviewSummary pr push`: the preview, picking from it, and sending what it shows.
local notify = require("review-summary.ui.notify")
local sheet = require("review-summary.pull_request.sheet")
local sidecar = require("review-summary.sidecar")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")
local views = require("review-summary.pull_request.views")

--- The preview comes when the network has answered. It must not take keys meant for a file.
local function wait_for_normal_mode()
  -- `nt` is Normal mode in a terminal's buffer.
  while not vim.list_contains({ "n", "nt" }, vim.fn.mode(true)) do
    task.sleep(100)
  end
end

---@param source review-summary.Source
---@param options review-summary.PushOptions
---@return review-summary.PushPreview
local function fetch_preview(source, options)
  notify.progress("reading the pull request…")
  ---@type review-summary.PushPreview
  local preview = sidecar.call("pr_preview", source, { options = options })
  local left = preview.left_behind
  if left then
    local note = "the accepted review has %s not pushed yet: :ReviewSummary pr push %d"
    table.insert(preview.notes, note:format(text.counted(left.items, "item"), left.review))
  end
  wait_for_normal_mode()
  vim.api.nvim_echo({}, false, {})
  return preview
end

---@param offered review-summary.PushEntry[]
---@param is_picked table<string, boolean>
---@return string[]
local function picked_ids(offered, is_picked)
  local ids = {}
  for _, entry in ipairs(offered) do
    if is_picked[entry.id] then
      table.insert(ids, entry.id)
    end
  end
  return ids
end

--- Shows the preview until the user goes on or gives up. `is_picked` follows their picks.
---@param preview review-summary.PushPreview
---@param offered review-summary.PushEntry[]
---@param is_picked table<string, boolean>
---@return boolean goes_on
local function ask(preview, offered, is_picked)
  local previewed = picked_ids(offered, is_picked)
  local function pick(entry)
    if entry then
      is_picked[entry.id] = not is_picked[entry.id]
    end
  end
  local function pick_all()
    local has_all = #picked_ids(offered, is_picked) == #offered
    for _, entry in ipairs(offered) do
      is_picked[entry.id] = not has_all
    end
  end
  local function what_follows()
    return vim.deep_equal(previewed, picked_ids(offered, is_picked)) and "send" or "preview again"
  end
  local key = sheet.ask({
    title = ("Push %s to %s"):format(text.counted(#preview.going, "item"), preview.name),
    rows = function(width)
      return views.preview(preview, offered, is_picked, width)
    end,
    answers = { { "<C-s>", what_follows } },
    changes = #offered > 0 and { { "<CR>", "pick", pick }, { "a", "pick all", pick_all } } or nil,
  })
  return key ~= nil
end

---@param source review-summary.Source
---@param review? integer an earlier one, in place of the current one
return function(source, review)
  task.mark_long_running()
  local options, is_picked = { picked = {}, may_approve = true, review = review }, {}
  local preview = fetch_preview(source, options)
  local offered = preview.unpicked
  while #preview.going > 0 or #offered > 0 do
    if not ask(preview, offered, is_picked) then
      notify.info("nothing was sent")
      return
    end
    -- Only what has been shown is sent, so other picks need another preview.
    local picked_now = picked_ids(offered, is_picked)
    if vim.deep_equal(picked_now, options.picked) then
      break
    end
    options.picked = picked_now
    preview = fetch_preview(source, options)
  end

  local lines = vim.list_extend({ "nothing to push to " .. preview.name }, preview.notes)
  if #preview.going > 0 then
    notify.progress("pushing…")
    local params = { options = options, digest = preview.digest }
    local notes = sidecar.write("pr_push", source, params)
    lines = vim.list_extend({ "pushed to " .. preview.name }, notes)
  end
  local report = #lines > 1 and notify.warn or notify.info
  report(table.concat(lines, "\n"))
end
