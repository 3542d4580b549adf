--- Editing the table of themes, and picking among a theme's options.
local choose = require("review-summary.ui.choose")
local editor = require("review-summary.ui.editor")
local panel = require("review-summary.triage.panel")
local parts = require("review-summary.triage.views.parts")
local task = require("review-summary.task")

local M = {}

---@type review-summary.Choice[]
local LABELS = {
  { "t", "Title…" },
  { "u", "UX", field = "category" },
  { "p", "Performance", field = "category" },
  { "b", "Bug", field = "category" },
  { "f", "Feature", field = "category" },
  { "c", "Content", field = "category" },
  { "o", "Other", field = "category" },
  { "1", "Critical", field = "severity", group = parts.SEVERITY.Critical },
  { "2", "Important", field = "severity", group = parts.SEVERITY.Important },
  { "3", "Minor", field = "severity", group = parts.SEVERITY.Minor },
}

---@return review-summary.TriageTarget
function M.at_cursor()
  return task.need(panel.target(), "there is no theme on this line")
end

--- Sends a merge or a split, and then clears the marks that it acted on.
---@param request table
local function rearrange(request)
  panel.request(request)
  panel.state.unsent.marked = {}
  panel.draw()
end

function M.fold()
  local unfolded, id = panel.state.unsent.unfolded, M.at_cursor().theme.id
  unfolded[id] = not unfolded[id]
  panel.draw()
end

function M.mark()
  local marked, target = panel.state.unsent.marked, M.at_cursor()
  local key = parts.key(target.theme, target.item)
  marked[key] = not marked[key]
  panel.draw()
end

function M.merge()
  local ids = { M.at_cursor().theme.id }
  for _, theme in ipairs(panel.state.triage.themes) do
    if theme.id ~= ids[1] and panel.state.unsent.marked[parts.key(theme)] then
      table.insert(ids, theme.id)
    end
  end
  task.need(ids[2], "mark other themes with x first; m then merges them into the one at the cursor")
  rearrange({ op = "merge", themes = ids })
end

function M.split()
  local target, ids = M.at_cursor(), {}
  for _, item in ipairs(target.theme.said) do
    if panel.state.unsent.marked[parts.key(target.theme, item)] then
      table.insert(ids, item.id)
    end
  end
  if #ids == 0 then
    local advice = "unfold the theme with <CR>, and mark the items to split off with x"
    ids = { task.need(target.item, advice).id }
  end
  rearrange({ op = "split", theme = target.theme.id, items = ids })
end

function M.relabel()
  local theme = M.at_cursor().theme
  local function send(label)
    panel.request({ op = "label", theme = theme.id, label = label })
  end
  local choice = choose({ title = "Relabel theme " .. theme.id, choices = LABELS })
  if choice["field"] then
    send({ [choice["field"]] = choice[2] })
    return
  end
  editor({
    title = "Title of theme " .. theme.id,
    key = "triage title\n" .. theme.title,
    text = theme.title,
    save = function(title)
      send({ title = title })
    end,
  })
end

function M.toggle_advance()
  local theme = M.at_cursor().theme
  panel.request({ op = "label", theme = theme.id, label = { advance = not theme.advance } })
end

--- Picks an option for the theme at the cursor. Picking it again takes the pick back. Picking the
--- option that was already chosen and sent withdraws that choice.
---@param letter string
function M.pick(letter)
  local picks, theme = panel.state.unsent.picks, M.at_cursor().theme
  if #theme.options == 0 or theme.applied or theme.skipped then
    task.fail(("theme %d has no options to pick from"):format(theme.id))
  end
  if letter == theme.chosen then
    picks[theme.id] = not picks[theme.id] and "none" or nil
  else
    picks[theme.id] = picks[theme.id] ~= letter and letter or nil
  end
  panel.state.problem = nil
  panel.draw()
end

return M
