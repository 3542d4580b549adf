-- Types random keys and commands, at random intervals. It then writes the file `report`, with the
-- first Lua error and the keys that led to it, or empty if there was none.
local seed, steps, report = ...

local function commands(format, names)
  return vim.tbl_map(function(name)
    return format:format(name)
  end, vim.split(vim.trim(names), "%s*[,\n]%s*"))
end

local ours = commands(
  ":ReviewSummary %s<CR>",
  [[toggle, file, review, workspace, dock, dock review, quickfix, loclist, next, prev, show, mark
    annotate, annotate review, reply, edit, resolve, reopen, delete, restore, clean, reviewed
    diff, diff, diff next, diff prev, diff round, diff close, changes, verify, submit
    submit revise, export prompt, send, virtual, score 3, triage %, triage
    read, read, read, read base, read round, read HEAD..HEAD~
    comment, suggest, apply, revert, revert round]]
)
local vims = commands(
  ":%s<CR>",
  [[q, q!, close, only, only!, tabclose, tabonly, tabnew, tab split, tabnext, split, vsplit, new
    bd, bd!, bw, bw!, bunload!, %bd!, bw! a.rs, bw! spec.md, bnext, b#, b! a.rs, enew, enew!
    e, e!, e a.rs, e spec.md, e! b.rs, file renamed, 0file, saveas! ../saved, w, wq, x, wall
    wincmd T, wincmd L, wincmd J, wincmd x, wincmd w, wincmd p, cclose, lclose, cnext, diffoff!
    set winfixbuf!, set hidden!, set autochdir!, doautocmd VimResized, doautocmd FocusLost
    set ssop-=blank, set ssop+=localoptions, mksession! ~/session, silent! source ~/session]]
)
local keys = commands(
  "%s",
  [[<CR>, <CR>, <CR><CR>, <Esc>, q, j, G, gg, K, x, o, r, e, D, u, a, v, d, P, F, f, s, y, n, 1, zR
    <Tab>, g?, ]f, [f, >, <C-s>, <C-t>, <C-o>, Atext<C-s>, Atext, A, C, jAx<C-s>, q:, q:<CR>
    <BS>, ]c, [c, gs, gs, gl, go, gb, gV, gQ, g<Space>, zo, zM, za, Vj, dd, <C-d>]]
)

-- An unsaved buffer without a name mostly keeps `:q` from ending Neovim.
local unsaved = -1
local function keep_alive()
  if not (vim.api.nvim_buf_is_loaded(unsaved) and vim.fn.bufname(unsaved) == "") then
    unsaved = vim.api.nvim_create_buf(false, false)
  end
  vim.bo[unsaved].modified = true
end

vim.api.nvim_create_user_command("KeepAlive", keep_alive, {})

local typed = {}

local function first_error()
  local messages = vim.fn.execute("messages")
  local start = messages:find("[^\n]*%.lua:%d") or messages:find("[^\n]*traceback")
  return start and messages:sub(start, start + 1500)
end

local timer = assert(vim.uv.new_timer())

local function finish_if_done()
  local problem = first_error()
  if timer:is_active() and (problem or #typed >= steps or vim.v.exiting ~= vim.NIL) then
    timer:stop()
    local last = table.concat(typed, " ", math.max(1, #typed - 25))
    local lines = problem and vim.split(problem .. "\nafter " .. last, "\n") or {}
    -- An empty report is a pass, so it must not be seen before it is whole.
    vim.fn.writefile(lines, report .. ".part")
    assert(vim.uv.fs_rename(report .. ".part", report))
  end
end

local function step()
  local mode = vim.api.nvim_get_mode()
  if mode.blocking or mode.mode:find("^r") then
    vim.api.nvim_input("<Esc>")
    return
  end
  vim.schedule(finish_if_done)
  -- Several at once arrive before the sidecar can answer the first.
  for _ = 1, #typed < steps and math.random(3) or 0 do
    local kind = ({ ours, vims, keys })[math.random(3)]
    local input = kind[math.random(#kind)]
    table.insert(typed, input)
    local is_command = kind ~= keys or input:find("^q:")
    vim.api.nvim_input((is_command and "<C-\\><C-n>" or "") .. "<Cmd>KeepAlive<CR>" .. input)
  end
  timer:set_repeat(math.random(2, 60))
end

vim.api.nvim_create_autocmd("VimLeavePre", { callback = finish_if_done })
math.randomseed(seed)
vim.o.messagesopt, vim.o.more, vim.o.keywordprg = "hit-enter,history:10000", false, ":echo"
timer:start(10, 10, step)
