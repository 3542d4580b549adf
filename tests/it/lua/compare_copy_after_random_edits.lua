-- Edits the current buffer at random for 60 rounds, and compares the sidecar's copy with it after
-- each. `g:rounds` counts those that matched, and `g:mismatch` names the first that did not.
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")

-- Normal mode keys. Undo is there several times, to make it likelier.
local EDITS = {
  "dd",
  "3dd",
  "onew",
  "Otwo\rlines",
  "J",
  "u",
  "u",
  "\18",
  "yyP",
  "Aè日本",
  "ccx",
  "ddp",
  ">2j",
  "a\r",
  ":%s/value_1/one\\rtwo/e\r",
  ":g/_7/d\r",
  ":sort\r",
  ":m 0\r",
  ":%d\r",
  "u",
  ":e!\r",
  ":earlier 3\r",
  "ggdG",
  "u",
}

local source = sources.current()

local function edit_at_random()
  for _ = 1, math.random(4) do
    -- Setting 'undolevels' starts a new undo step.
    vim.cmd("let &undolevels = &undolevels | " .. math.random(vim.fn.line("$")))
    vim.cmd("silent! normal! " .. EDITS[math.random(#EDITS)])
  end
  vim.bo.modified = true
end

-- Without a score, it clears them.
local function score_every_line(score)
  sidecar.call("score", source, { line = 1, end_line = vim.fn.line("$"), score = score })
end

-- A score is not sent the text of its lines, so its quote can only come from the sidecar's copy.
local function read_copy()
  score_every_line(nil)
  score_every_line(3)
  local export = sidecar.call("export", source, { format = "json" })
  score_every_line(nil)
  local scores = vim.json.decode(export).scores
  return scores[#scores].quote
end

math.randomseed(7)
vim.g.rounds = 0
task.run(function()
  for round = 1, 60 do
    edit_at_random()
    if read_copy() ~= table.concat(vim.fn.getline(1, "$"), "\n") then
      vim.g.mismatch = "differs in round " .. round
      return
    end
    vim.g.rounds = round
  end
end)
