-- Installs stand-ins for the pickers that are named. The global `picker` says which were loaded
-- and which was opened, and has its `labels`, `preview(index)` and `choose(index)`.
local names = ...
local picker = { loaded = {} }
-- selene: allow(global_usage)
_G.picker = picker

local function nothing() end

local function show(buffer)
  vim.api.nvim_open_win(buffer, false, { split = "below" })
  return buffer
end

local function new_pane()
  return show(vim.api.nvim_create_buf(false, true))
end

local function opened(name, entries, label, preview, choose)
  picker.name, picker.labels = name, vim.tbl_map(label, entries)
  picker.preview = function(index)
    preview(entries[index])
  end
  picker.choose = function(index)
    choose(entries[index])
  end
end

local function text_of(entry)
  return entry.text
end

local fakes = {}

function fakes.snacks()
  local function pick(options)
    opened("snacks", options.items, text_of, function(entry)
      local preview = { reset = nothing, minimal = nothing, win = { buf = new_pane() } }
      options.preview({ item = entry, preview = preview })
    end, function(entry)
      options.confirm({ close = nothing }, entry, {})
    end)
  end
  return { config = { picker = { enabled = true } }, picker = { pick = pick } }
end

function fakes.telescope()
  local selected, on_enter
  local function same(value)
    return value
  end
  local function find(options)
    options.attach_mappings(0)
    local entries = vim.tbl_map(options.finder.entry_maker, options.finder.results)
    opened("telescope", entries, function(entry)
      return (entry.display())
    end, function(entry)
      options.previewer.define_preview({ state = { bufnr = new_pane() } }, entry)
    end, function(entry)
      selected = entry
      on_enter()
    end)
  end
  package.loaded["telescope.finders"] = { new_table = same }
  package.loaded["telescope.previewers"] = { new_buffer_previewer = same }
  package.loaded["telescope.config"] = { values = { generic_sorter = nothing } }
  package.loaded["telescope.pickers"] = {
    new = function(_, options)
      return vim.tbl_extend("error", options, { find = find })
    end,
  }
  package.loaded["telescope.actions"] = {
    close = nothing,
    select_default = {
      replace = function(_, action)
        on_enter = action
      end,
    },
  }
  package.loaded["telescope.actions.state"] = {
    get_selected_entry = function()
      return selected
    end,
  }
  return {}
end

fakes["fzf-lua"] = function()
  package.loaded["fzf-lua.utils"] = {
    ansi_from_hl = function(_, text)
      return text
    end,
  }
  package.loaded["fzf-lua.previewer.builtin"] = {
    base = {
      extend = function()
        return { get_tmp_buffer = new_pane, set_preview_buf = nothing }
      end,
    },
  }
  local function fzf_exec(lines, options)
    opened("fzf-lua", lines, tostring, function(line)
      options.previewer._ctor():populate_preview_buf(line)
    end, function(line)
      options.actions.enter({ line })
    end)
  end
  return { fzf_exec = fzf_exec }
end

fakes["mini.pick"] = function()
  local function start(options)
    opened("mini.pick", options.source.items, text_of, function(entry)
      options.source.preview(new_pane(), entry)
    end, options.source.choose)
  end
  return { setup = nothing, start = start }
end

-- selene: allow(incorrect_standard_library_use)
vim.ui.select = function(items, options, on_choice)
  opened("select", items, options.format_item, function(item)
    show(options.preview_item(item).buf)
  end, on_choice)
end

for _, name in ipairs(names) do
  package.preload[name] = fakes[name]
    and function()
      table.insert(picker.loaded, name)
      return fakes[name]()
    end
end
