--- One small adapter for each picker. A picker is loaded only when `pick` looks for it.
local canvas = require("review-summary.ui.canvas")
local config = require("review-summary.config")
local task = require("review-summary.task")

local M = {}

---@class review-summary.Picking
---@field title string
---@field items review-summary.PickItem[]
---@field preview fun(buffer: integer, item: review-summary.PickItem)
---@field choose fun(item: review-summary.PickItem)

---@alias review-summary.Picker fun(picking: review-summary.Picking)

---@type table<string, review-summary.Picker>
local pickers = {}

--- For the pickers that want a table of their own for each item.
---@param picking review-summary.Picking
---@param entry_of fun(item: review-summary.PickItem): table
---@return table[] entries each with the `index` of its item
local function entries(picking, entry_of)
  local all = {}
  for index, item in ipairs(picking.items) do
    all[index] = entry_of(item)
    all[index].index = index
  end
  return all
end

function pickers.snacks(picking)
  require("snacks").picker.pick({
    title = picking.title,
    items = entries(picking, function(item)
      return { text = item.label, file = item.file, pos = { item.line, 0 } }
    end),
    format = function(entry)
      return canvas.chunks(picking.items[entry.index].row)
    end,
    preview = function(context)
      context.preview:reset()
      context.preview:minimal()
      picking.preview(context.preview.win.buf, picking.items[context.item.index])
    end,
    confirm = function(picker, entry, action)
      if entry and entry.file and action.cmd then
        -- The user asked for a split or a tab.
        return require("snacks").picker.actions.jump(picker, entry, action)
      end
      picker:close()
      if entry then
        picking.choose(picking.items[entry.index])
      end
    end,
  })
end

function pickers.telescope(picking)
  local actions = require("telescope.actions")
  local function entry_maker(item)
    local function display()
      local colours, column = {}, 0
      for _, chunk in ipairs(canvas.chunks(item.row)) do
        colours[#colours + 1] = chunk[2] and { { column, column + #chunk[1] }, chunk[2] }
        column = column + #chunk[1]
      end
      return item.label, colours
    end
    local label, file, line = item.label, item.file, item.line
    return {
      value = item,
      ordinal = label,
      text = label,
      display = display,
      filename = file,
      lnum = line,
    }
  end
  local options = {
    prompt_title = picking.title,
    finder = require("telescope.finders").new_table({
      results = picking.items,
      entry_maker = entry_maker,
    }),
    sorter = require("telescope.config").values.generic_sorter({}),
    previewer = require("telescope.previewers").new_buffer_previewer({
      title = "Comment",
      define_preview = function(previewer, entry)
        picking.preview(previewer.state.bufnr, entry.value)
      end,
    }),
    attach_mappings = function(prompt)
      actions.select_default:replace(function()
        local entry = require("telescope.actions.state").get_selected_entry()
        actions.close(prompt)
        if entry then
          picking.choose(entry.value)
        end
      end)
      return true
    end,
  }
  require("telescope.pickers").new({}, options):find()
end

--- fzf knows only lines of text, so each starts with its item's index, which is not displayed.
pickers["fzf-lua"] = function(picking)
  local lines, colour = {}, require("fzf-lua.utils").ansi_from_hl
  for index, item in ipairs(picking.items) do
    local line = index .. "\t"
    for _, chunk in ipairs(canvas.chunks(item.row)) do
      line = line .. (chunk[2] and colour(chunk[2], chunk[1]) or chunk[1])
    end
    lines[index] = line
  end
  local function item_of(line)
    return picking.items[tonumber(line:match("^%d+"))]
  end

  local Previewer = require("fzf-lua.previewer.builtin").base:extend()
  function Previewer:populate_preview_buf(line)
    local buffer = self:get_tmp_buffer()
    self:set_preview_buf(buffer)
    picking.preview(buffer, item_of(line))
  end
  function Previewer:gen_winopts()
    return vim.tbl_extend("force", self.winopts, { number = false, cursorline = false })
  end

  require("fzf-lua").fzf_exec(lines, {
    winopts = { title = " " .. picking.title .. " " },
    fzf_opts = { ["--delimiter"] = "\t", ["--with-nth"] = "2..", ["--no-multi"] = true },
    previewer = {
      _ctor = function()
        return Previewer
      end,
    },
    actions = {
      enter = function(selected)
        if selected[1] then
          picking.choose(item_of(selected[1]))
        end
      end,
    },
  })
end

---@return boolean
local function is_mini_set_up()
  return vim.fn.exists("#MiniPick") == 1
end

pickers["mini.pick"] = function(picking)
  local mini = require("mini.pick")
  -- mini.pick refuses to start until it has been set up.
  if not is_mini_set_up() then
    mini.setup()
  end
  mini.start({
    source = {
      name = picking.title,
      items = entries(picking, function(item)
        return { text = item.label, path = item.file, lnum = item.line }
      end),
      preview = function(buffer, entry)
        picking.preview(buffer, picking.items[entry.index])
      end,
      choose = function(entry)
        picking.choose(picking.items[entry.index])
      end,
    },
  })
end

function pickers.select(picking)
  vim.ui.select(picking.items, {
    prompt = picking.title,
    kind = "review-summary",
    format_item = function(item)
      return item.label
    end,
    -- Neovim's own list has no preview, but some that replace it do.
    preview_item = function(item)
      local buffer = vim.api.nvim_create_buf(false, true)
      vim.bo[buffer].bufhidden = "wipe"
      picking.preview(buffer, item)
      return { buf = buffer }
    end,
  }, function(item)
    if item then
      picking.choose(item)
    end
  end)
end

--- A plugin manager may load a plugin only when it is required, so there is no other way to tell.
---@param name string
---@return boolean
local function is_installed(name)
  return name == "select" or (pcall(require, name))
end

--- Many users have snacks.nvim or mini.nvim for their other parts, and pick with something else.
---@type table<string, fun(): boolean>
local is_turned_on = {
  snacks = function()
    return (require("snacks").config.picker or {}).enabled == true
  end,
  ["mini.pick"] = is_mini_set_up,
}

--- The picker that the option names, else the first that is in use, else the first installed.
---@return review-summary.Picker
function M.find()
  local named = config.get().picker
  if named then
    task.need(is_installed(named), ("the picker %s is not installed"):format(named))
    return pickers[named]
  end
  local installed
  for _, name in ipairs({ "snacks", "telescope", "fzf-lua", "mini.pick" }) do
    if is_installed(name) then
      if not is_turned_on[name] or is_turned_on[name]() then
        return pickers[name]
      end
      installed = installed or name
    end
  end
  return pickers[installed or "select"]
end

return M
