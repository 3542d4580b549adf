--- From the float to the files of a triage: listing, opening, adding and dropping them.
local approved = require("review-summary.triage.views.approved")
local jump = require("review-summary.jump")
local live_list = require("review-summary.quickfix.live_list")
local panel = require("review-summary.triage.panel")
local parts = require("review-summary.triage.views.parts")
local reading = require("review-summary.read")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local themes = require("review-summary.triage.themes")

local M = {}

---@param triage review-summary.Triage
---@return vim.quickfix.entry[]
local function hits(triage)
  local items = {}
  for _, theme in ipairs(triage.themes) do
    for _, file in ipairs(theme.skipped and {} or theme.files) do
      for _, hit in ipairs({ { line = file.line, text = file.reason }, unpack(file.todos) }) do
        table.insert(items, {
          filename = triage.root .. "/" .. file.path,
          lnum = hit.line,
          text = ("[%d %s] %s"):format(theme.id, theme.title, hit.text),
          user_data = table.concat({ theme.id, file.path, hit.text }, "\n"),
        })
      end
    end
  end
  return items
end

--- Puts the files that matter, and their TODO comments, in the quickfix list.
---@param opens boolean whether to leave the float for the list's window
function M.list(opens)
  local items = hits(panel.state.triage)
  if opens then
    task.need(items[1], "no file matches any theme")
    panel.close()
  end
  live_list.show("triage", nil, function()
    return items, "Review Summary: the files of the triage"
  end, not opens)
end

---@param path string
---@param line? integer
function M.open(path, line)
  local source = sources.of_path(panel.state.triage.root, path)
  task.need(vim.uv.fs_stat(source.name), path .. " does not exist")
  panel.close()
  jump.to(source, { line = line })
end

function M.add()
  local target = themes.at_cursor()
  -- Such a row names a file that was set aside, left out or read in parts.
  local offers_file = target.path and not target.line and not target.option
  local path
  if offers_file then
    path = panel.state.triage.root .. "/" .. target.path
  else
    local prompt = ("Add to theme %d: "):format(target.theme.id)
    path = task.await(function(done)
      vim.ui.input({ prompt = prompt, completion = "file" }, vim.schedule_wrap(done))
    end)
  end
  if not path or path == "" then
    return
  end
  panel.request({ op = "add", theme = target.theme.id, path = vim.fs.abspath(path) })
  M.list(false)
end

function M.drop()
  local target = themes.at_cursor()
  if target.option or not target.path then
    task.fail("there is no file to drop on this line")
  end
  panel.request({ op = "drop", theme = target.theme.id, path = target.path })
  M.list(false)
end

--- Opens the diff of a theme that was just applied, under the float that lists what it answers.
--- If the float was closed meanwhile, the user is busy with something else and is left to it.
function M.review()
  local triage = task.need(panel.state.triage)
  local applied = vim.iter(triage.themes):find(function(theme)
    return theme.id == triage.applied
  end)
  if not applied then
    return
  end
  local first = vim.iter(approved.chosen(applied).changes):find(function(change)
    return change.kind ~= "delete"
  end)
  if first and panel.is_open() then
    local path = first.to or first.path
    M.open(path)
    -- Outside git there is no base to compare with, and the file alone will do.
    task.try(reading.go_to, triage.root, { since = "base" }, { path = path })
    panel.reopen()
  end
  if panel.is_open() then
    panel.reveal(parts.key(applied))
  end
end

return M
