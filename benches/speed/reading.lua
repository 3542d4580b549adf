-- The scenarios of the reading tab. editor.lua passes in its tools, and the table to add them to.
local tools, scenarios = ...
local median, sleep, time_until = tools.median, tools.sleep, tools.time_until

---@return string[]
local function changed_files()
  return vim.fn.systemlist({ "git", "diff", "--name-only" })
end

--- Loads files and draws each once, so that Neovim's own reading and highlighting are not counted.
---@param files string[]
local function load(files)
  for _, file in ipairs(files) do
    vim.cmd("silent edit " .. file .. " | redraw")
  end
  vim.cmd.enew()
  sleep(500)
end

--- The time from typing `keys` until the window bar has `text`.
---@param keys string
---@param text string
---@return number milliseconds
local function time_to_bar(keys, text)
  return time_until(function()
    vim.api.nvim_input(keys)
  end, function()
    return vim.wo.winbar:find(text, 1, true)
  end)
end

function scenarios.read()
  local files, figures, index = changed_files(), {}, 1
  load(files)
  -- With a comparison named, the tab opens on a file and not on the brief.
  local open = "<Cmd>ReviewSummary read read<CR>"
  figures.cold = time_to_bar(open, " 1/")
  figures.warm = median(11, function()
    vim.api.nvim_input("gQ")
    sleep(500)
    return time_to_bar(open, " 1/")
  end)
  figures.next = median(21, function()
    sleep(400)
    index = index + 1
    return time_to_bar("]f", (" %d/"):format(index))
  end)
  return figures
end

-- The same with Neovim's own diff mode, and git called as a diff plugin would call it.
function scenarios.own_diff()
  local files, index = changed_files(), 1
  load(files)
  local function show(file)
    vim.cmd("diffoff! | silent only | buffer " .. vim.fn.bufadd(file) .. " | diffthis")
    vim.cmd("leftabove vnew | setlocal buftype=nofile bufhidden=wipe")
    vim.fn.setline(1, vim.fn.systemlist({ "git", "show", "HEAD:" .. file }))
    vim.cmd("setlocal filetype=rust | diffthis | wincmd p")
  end
  local function is_shown()
    return vim.wo.diff and vim.fn.bufnr() == vim.fn.bufadd(files[index])
  end
  local warm = median(11, function()
    vim.cmd("diffoff! | silent tabonly | silent only | enew")
    sleep(200)
    return time_until(function()
      vim.fn.system({ "git", "status", "--porcelain" })
      vim.fn.system({ "git", "diff", "--numstat" })
      vim.cmd.tabnew()
      show(files[1])
    end, is_shown)
  end)
  local step = median(21, function()
    sleep(200)
    index = index + 1
    return time_until(function()
      show(files[index])
    end, is_shown)
  end)
  return { warm = warm, next = step }
end

function scenarios.read_blocks()
  local files = changed_files()
  load({ files[1], files[2] })
  local blocks = {}
  for _, step in ipairs({
    { "open", "<Cmd>ReviewSummary read read<CR>" },
    { "read on", "<CR>" },
    { "read on", "<CR>" },
    { "take back", "<BS>" },
    { "scroll", "<C-d>" },
    { "scroll", "G" },
    { "unfold", "ggzo" },
    { "type", "Olet typed = 1;<Esc>" },
    { "type", "u" },
    { "whitespace", "g<Space>" },
    { "side by side", "gs" },
    { "jump", "50%" },
    { "side by side", "gs" },
    { "step", "]f" },
    { "step", "[f" },
    { "close", "gQ" },
  }) do
    vim.api.nvim_input(step[2])
    blocks[step[1]] = math.max(blocks[step[1]] or 0, tools.longest_block())
  end
  return blocks
end
