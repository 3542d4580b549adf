--- Syntax colours for text that is in no window, such as deleted lines.
---
--- The text goes in a hidden buffer, where tree-sitter colours it if there is a parser, and else
--- 'syntax' does. That buffer gets no 'filetype', so no plugin or language server attaches to it.
local task = require("review-summary.task")

local M = {}

--- The rest of a longer line stays plain, since minified code is slow to colour.
local MAX_COLUMNS = 400
--- 'syntax' is right only if it reads a file from the top, which it does this many lines at a time.
local STEP = 20
--- Further down than this, 'syntax' looks only a little way up, and may misjudge a long string.
local MAX_LINES_FROM_TOP, SYNC_LINES = 10000, 200
--- A text is put in the buffer this many lines at a time.
local PART = 2000
--- Captures that are no colour.
local IGNORED_CAPTURES = { spell = true, nospell = true, conceal = true }

---@class review-summary.Colour a run of one line, in bytes
---@field [1] integer its 0-based start
---@field [2] integer its exclusive end
---@field [3] string a highlight group

---@class review-summary.Backdrop what goes behind a line's colours
---@field line? string a highlight group for all of it
---@field words? integer[][] ranges of it, each a 0-based start and an exclusive end
---@field word? string the highlight group for those

--- Gives a line's highlight groups, by 1-based byte.
---@alias review-summary.Painter fun(line: integer, length: integer): table<integer, string>

---@param buffer integer
---@param filetype string
---@param last_line integer the last that is wanted
---@return review-summary.Painter
local function syntax_painter(buffer, filetype, last_line)
  local is_from_top, reached = last_line <= MAX_LINES_FROM_TOP, 1
  local sync = is_from_top and "fromstart"
    or ("minlines=%d maxlines=%d"):format(SYNC_LINES, SYNC_LINES)
  vim.bo[buffer].synmaxcol = MAX_COLUMNS
  vim.api.nvim_buf_call(buffer, function()
    vim.bo.syntax = filetype
    vim.cmd("syntax sync clear")
    vim.cmd("syntax sync " .. sync)
  end)
  return function(line, length)
    while is_from_top and reached + STEP < line do
      reached = reached + STEP
      vim.api.nvim_buf_call(buffer, function()
        vim.fn.synID(reached, 1, 1)
      end)
      task.yield_if_slow()
    end
    local groups, names = {}, {}
    vim.api.nvim_buf_call(buffer, function()
      for column = 1, length do
        local id = vim.fn.synID(line, column, 1)
        if names[id] == nil then
          -- `Normal` is no colour, and its background would cover a tint.
          local is_plain = id == 0 or vim.fn.synIDattr(vim.fn.synIDtrans(id), "name") == "Normal"
          names[id] = not is_plain and vim.fn.synIDattr(id, "name")
        end
        groups[column] = names[id] or nil
      end
    end)
    return groups
  end
end

---@param buffer integer
---@param filetype string
---@param rows [integer, integer] the 0-based rows in which to parse embedded languages too
---@return review-summary.Painter? painter nil without a parser
local function tree_painter(buffer, filetype, rows)
  local language = vim.treesitter.language.get_lang(filetype) or filetype
  local has_parser, parser = pcall(vim.treesitter.get_parser, buffer, language)
  if not (has_parser and parser and vim.treesitter.query.get(language, "highlights")) then
    return nil
  end
  task.await(function(done)
    parser:parse(rows, vim.schedule_wrap(done))
  end)

  return function(line, length)
    local groups, row = {}, line - 1
    parser:for_each_tree(function(tree, owner)
      local first, _, last = tree:root():range()
      local is_here = first <= row and row <= last
      local query = is_here and vim.treesitter.query.get(owner:lang(), "highlights")
      if not query then
        return
      end
      for id, node in query:iter_captures(tree:root(), buffer, row, row + 1) do
        local name = query.captures[id]
        local start_row, start, end_row, stop = node:range()
        local is_colour = not IGNORED_CAPTURES[name] and not vim.startswith(name, "_")
        if is_colour and start_row <= row and row <= end_row then
          start, stop = start_row < row and 0 or start, end_row > row and length or stop
          local group = ("@%s.%s"):format(name, owner:lang())
          for column = start + 1, math.min(stop, length) do
            groups[column] = group
          end
        end
      end
    end)
    return groups
  end
end

---@param groups table<integer, string>
---@param length integer
---@return review-summary.Colour[]
local function runs(groups, length)
  local colours, start = {}, 0
  for column = 1, length do
    if groups[column] ~= groups[column + 1] then
      if groups[column] then
        table.insert(colours, { start, column, groups[column] })
      end
      start = column
    end
  end
  return colours
end

---@param buffer integer
---@param path string
---@param lines string[]
---@param wanted integer[]
---@param colours table<integer, review-summary.Colour[]> is filled in
local function colour(buffer, path, lines, wanted, colours)
  for top = 0, #lines - 1, PART do
    vim.api.nvim_buf_set_lines(buffer, top, -1, false, vim.list_slice(lines, top + 1, top + PART))
    task.yield_if_slow()
  end
  local filetype = vim.filetype.match({ buf = buffer, filename = path })
  if not filetype then
    return
  end
  local paint = tree_painter(buffer, filetype, { wanted[1] - 1, wanted[#wanted] })
  if not paint then
    -- Loading a syntax file takes more than a time slice.
    task.pause()
    paint = syntax_painter(buffer, filetype, wanted[#wanted])
  end
  for _, line in ipairs(wanted) do
    task.yield_if_slow()
    local length = #lines[line]
    if length > MAX_COLUMNS then
      length = MAX_COLUMNS + vim.str_utf_end(lines[line], MAX_COLUMNS)
    end
    colours[line] = runs(paint(line, length), length)
  end
end

--- The colours of some lines of a text. Call it in a task: it lets the editor run in between.
---@param path string says what language it is
---@param lines string[] as much of the file as is at hand, since a string may begin far above
---@param wanted? integer[] the 1-based lines to colour, in order; all by default
---@return table<integer, review-summary.Colour[]> by line; none where the language is unknown
function M.colours(path, lines, wanted)
  wanted = wanted or vim.fn.range(1, #lines)
  local colours = {}
  if #wanted == 0 then
    return colours
  end
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].undolevels, vim.bo[buffer].modeline = -1, false
  -- A broken parser, query or syntax file only costs the colours.
  pcall(colour, buffer, path, lines, wanted, colours)
  pcall(vim.api.nvim_buf_delete, buffer, { force = true })
  return colours
end

--- A line as the chunks that virtual text takes, with a backdrop behind its colours.
---@param line string
---@param colours? review-summary.Colour[]
---@param backdrop? review-summary.Backdrop
---@return [string, string[]][]
function M.chunks(line, colours, backdrop)
  colours, backdrop = colours or {}, backdrop or {}
  local words = backdrop.words or {}
  local chunks, start, next_colour, next_word = {}, 0, 1, 1
  while start < #line do
    local stop, groups = #line, { backdrop.line }
    --- Adds `group` if the range holds `start`, and ends the chunk at the range's next edge.
    local function apply(range, group)
      if range and range[1] <= start then
        table.insert(groups, group)
        stop = math.min(stop, range[2])
      elseif range then
        stop = math.min(stop, range[1])
      end
    end
    while colours[next_colour] and colours[next_colour][2] <= start do
      next_colour = next_colour + 1
    end
    while words[next_word] and words[next_word][2] <= start do
      next_word = next_word + 1
    end
    apply(colours[next_colour], colours[next_colour] and colours[next_colour][3])
    apply(words[next_word], backdrop.word)
    table.insert(chunks, { line:sub(start + 1, stop), groups })
    start = stop
  end
  return chunks
end

return M
