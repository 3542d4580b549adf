-- This runs at every start, so each `require` is lazy: nothing loads until it is used.
if vim.g.loaded_review_summary then
  return
end
vim.g.loaded_review_summary = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("review-summary.nvim needs Neovim 0.11 or later", vim.log.levels.WARN)
  return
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

-- These repeat the names in actions.lua, which is not loaded yet. A test checks that they agree.
local plugs = [[
  toggle file review workspace dock quickfix loclist pick next prev
  mark comment annotate suggest revert score-0 score-1 score-2 score-3 score-4 score-5 reviewed
  show reply edit apply resolve reopen delete restore clean virtual
  start read brief grep diff changes verify submit export-json export-prompt send triage build log
  ask ask-cancel guide run checkpoint plan release inbox pr-pull pr-push pr-admit
]]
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
  { "c", "nx", "comment", "Comment" },
  { "a", "nx", "annotate", "Annotate" },
  { "v", "n", "reviewed", "Mark reviewed and go on" },
  { "r", "n", "read", "Read the change" },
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

--- The default keys that are mapped now.
---@type { mode: string, keys: string, plug: string }[]
local mapped = {}

--- Whether `keys` would replace one of the user's mappings, or make one wait for more keys.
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
    local starts_with_ours = theirs:sub(1, #ours) == ours
    local is_start_of_ours = ours:sub(1, #theirs) == theirs
    -- The leader, and a key mapped to <Nop>, are meant to wait for more keys.
    local is_prefix_key = theirs == leader or map.rhs == ""
    if starts_with_ours or (is_start_of_ours and not is_prefix_key) then
      return true
    end
  end
  return false
end

--- Removes our default keys, except those that the user has mapped to something else since.
local function unmap_keys()
  for _, map in ipairs(mapped) do
    if vim.fn.maparg(map.keys, map.mode) == map.plug then
      vim.api.nvim_del_keymap(map.mode, map.keys)
    end
  end
  mapped = {}
end

--- Maps the default keys that are free, in place of any mapped before.
local function map_keys()
  unmap_keys()
  local options = type(vim.g.review_summary) == "table" and vim.g.review_summary or {}
  if options.keymaps == false then
    vim.g._review_summary_skipped_keys = {}
    return
  end

  local prefix = type(options.prefix) == "string" and options.prefix or "<leader>r"
  local skipped, maps = {}, {}
  for _, default in ipairs(defaults) do
    local key, modes, name, description = unpack(default)
    local keys, plug = prefix .. key, ("<Plug>(review-summary-%s)"):format(name)
    for mode in modes:gmatch(".") do
      if is_taken(keys, mode, maps) then
        table.insert(skipped, ("%s (mode %s)"):format(keys, mode))
      else
        vim.api.nvim_set_keymap(mode, keys, plug, { desc = description })
        table.insert(mapped, { mode = mode, keys = keys, plug = plug })
      end
    end
  end
  vim.g._review_summary_skipped_keys = skipped
end

local group = vim.api.nvim_create_augroup("review-summary", {})
local function start_following_buffers()
  vim.schedule(function()
    require("review-summary.live").start()
  end)
end

-- The keys are mapped again on VimEnter, when the user's own mappings and leader are all known.
-- `setup()` fires the event too, to apply a new prefix.
vim.api.nvim_create_autocmd("VimEnter", { group = group, callback = map_keys })
vim.api.nvim_create_autocmd(
  { "BufReadPost", "BufNewFile", "StdinReadPost", "TextChanged", "TextChangedI" },
  { group = group, once = true, callback = start_following_buffers }
)
-- With no file open, these are the signs that the user has turned to an agent.
vim.api.nvim_create_autocmd(
  { "TermOpen", "FocusLost" },
  { group = group, once = true, callback = start_following_buffers }
)
vim.api.nvim_create_autocmd("SessionLoadPost", {
  group = group,
  callback = function(event)
    local has_our_folds = vim.iter(vim.fn.win_findbuf(event.buf)):any(function(window)
      return vim.wo[window].foldexpr == "'review-summary'"
    end)
    if has_our_folds or vim.startswith(event.file, "review-summary://") then
      vim.schedule(function()
        require("review-summary.command").start({ "session", "revive" })
      end)
    end
  end,
})
map_keys()
if vim.v.vim_did_enter == 1 then
  start_following_buffers()
end
