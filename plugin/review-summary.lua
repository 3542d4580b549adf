-- Runs at every start, so it requires nothing until it is used.
if vim.g.loaded_review_summary then
  return
end
vim.g.loaded_review_summary = true

if vim.fn.has("nvim-0.11") == 0 then
  return vim.notify("review-summary.nvim needs Neovim 0.11 or later", vim.log.levels.WARN)
end

vim.api.nvim_create_user_command("ReviewSummary", function(command)
  require("review-summary.command").run(command)
end, {
  nargs = "*",
  range = true,
  desc = "Review feedback",
  complete = function(...)
    return require("review-summary.command").complete(...)
  end,
})

-- A test holds this to the table in actions.lua.
local plugs = "toggle file review workspace dock quickfix loclist next prev mark annotate score-0 score-1 score-2 "
  .. "score-3 score-4 score-5 reviewed show reply edit resolve reopen delete restore clean virtual start diff changes "
  .. "submit export-json export-prompt send triage build log"
for name in plugs:gmatch("%S+") do
  vim.api.nvim_set_keymap("", ("<Plug>(review-summary-%s)"):format(name), "", {
    callback = function()
      require("review-summary.command").plug(name)
    end,
  })
end

---@type [string, string, string, string][] key, modes, <Plug> name, description
local defaults = {
  { "s", "n", "toggle", "Toggle the review summary" },
  { "q", "n", "quickfix", "Review comments to quickfix" },
  { "m", "nx", "mark", "Write a review marker" },
  { "a", "nx", "annotate", "Annotate" },
  { "v", "n", "reviewed", "Mark reviewed and go on" },
  { "d", "n", "diff", "Diff against the review's base" },
  { "x", "n", "resolve", "Resolve the comment" },
  { "k", "n", "show", "Show the comment" },
  { "0", "nx", "score-0", "Clear the score" },
}
for score = 1, 5 do
  table.insert(
    defaults,
    { tostring(score), "nx", "score-" .. score, ("Score %d of 5"):format(score) }
  )
end

---@type [string, string, string][] mode, keys, the <Plug> map they run
local mapped = {}

--- Whether `keys` would replace one of the user's mappings, or make one wait. The leader itself is meant to wait.
---@param keys string
---@param mode string
---@param maps table<string, vim.api.keyset.get_keymap[]> by mode, filled as needed
---@return boolean
local function is_taken(keys, mode, maps)
  if vim.fn.mapcheck(keys, mode) == "" then
    return false
  end
  local ours, leader = vim.keycode(keys), vim.keycode("<leader>")
  maps[mode] = maps[mode] or vim.api.nvim_get_keymap(mode)
  for _, map in ipairs(maps[mode]) do
    local theirs = map.lhsraw --[[@as string]]
    if
      theirs:sub(1, #ours) == ours
      or ours:sub(1, #theirs) == theirs and theirs ~= leader and map.rhs ~= ""
    then
      return true
    end
  end
  return false
end

--- Maps the default keys that are free, in place of any mapped before.
local function map_keys()
  for _, map in ipairs(mapped) do
    if vim.fn.maparg(map[2], map[1]) == map[3] then
      vim.api.nvim_del_keymap(map[1], map[2])
    end
  end
  mapped = {}

  local options, skipped, maps =
    type(vim.g.review_summary) == "table" and vim.g.review_summary or {}, {}, {}
  local prefix = type(options.prefix) == "string" and options.prefix or "<leader>r"
  for _, default in ipairs(options.keymaps == false and {} or defaults) do
    local keys, plug = prefix .. default[1], ("<Plug>(review-summary-%s)"):format(default[3])
    for mode in default[2]:gmatch(".") do
      if not is_taken(keys, mode, maps) then
        vim.api.nvim_set_keymap(mode, keys, plug, { desc = default[4] })
        table.insert(mapped, { mode, keys, plug })
      else
        table.insert(skipped, ("%s (mode %s)"):format(keys, mode))
      end
    end
  end
  vim.g._review_summary_skipped_keys = skipped
end

local group = vim.api.nvim_create_augroup("review-summary", {})
local function go_live()
  vim.schedule(function()
    require("review-summary.live").start()
  end)
end

-- Keys wait for the user's own mappings and leader. `setup()` fires this event again.
vim.api.nvim_create_autocmd("VimEnter", { group = group, callback = map_keys })
vim.api.nvim_create_autocmd(
  { "BufReadPost", "BufNewFile", "StdinReadPost", "TextChanged", "TextChangedI" },
  { group = group, once = true, callback = go_live }
)
map_keys()
if vim.v.vim_did_enter == 1 then
  go_live()
end
