--- Syntax colours for the lines of excerpts.
local sources = require("review-summary.source")
local syntax = require("review-summary.ui.syntax")

--- Colouring stops after this many lines or this much time, so that a page opens at once.
local MAX_LINES, MAX_NANOSECONDS = 1000, 0.5e9
local MAX_FILE_BYTES = 512 * 1024

--- A file's lines as they are now, or none if it is gone or too large.
---@param source review-summary.Source
---@return string[]
local function lines_of(source)
  local stat = vim.uv.fs_lstat(source.name)
  if not stat or stat.type ~= "file" or stat.size > MAX_FILE_BYTES then
    return {}
  elseif source.buffer then
    return vim.api.nvim_buf_get_lines(source.buffer, 0, -1, false)
  end
  local ok, lines = pcall(vim.fn.readfile, source.name)
  return ok and lines or {}
end

--- One side of an excerpt as a whole text. The file's lines fill the gaps between the passages,
--- since a passage that begins inside a string would otherwise be coloured as code.
---@param excerpt review-summary.Excerpt
---@param file string[]
---@param other_side "added"|"removed" the lines to leave out
---@return string[] lines
---@return table<integer, review-summary.CodeLine> shown by their place in `lines`
local function side_of(excerpt, file, other_side)
  local lines, shown, next_in_file = {}, {}, 1
  for _, passage in ipairs(excerpt.passages) do
    local first = vim.iter(passage):find(function(line)
      return line.line ~= nil
    end)
    vim.list_extend(lines, file, next_in_file, first and first.line - 1 or 0)
    for _, line in ipairs(passage) do
      if line.sign ~= other_side then
        table.insert(lines, line.text)
        shown[#lines] = line
      end
      next_in_file = line.line and line.line + 1 or next_in_file
    end
  end
  return vim.list_extend(lines, file, next_in_file), shown
end

---@param root string
---@param excerpts review-summary.Excerpt[]
---@return review-summary.LineColours
local function colour(root, excerpts)
  local colours, budget, deadline = {}, MAX_LINES, vim.uv.hrtime() + MAX_NANOSECONDS
  for _, excerpt in ipairs(excerpts) do
    if excerpt.path and budget > 0 and vim.uv.hrtime() < deadline then
      local file = lines_of(sources.of_path(root, excerpt.path))
      -- The new side comes first, so it colours the unchanged lines.
      for _, other_side in ipairs({ "removed", "added" }) do
        local lines, shown = side_of(excerpt, file, other_side)
        local wanted = {}
        for place = 1, #lines do
          if shown[place] and not colours[shown[place]] and budget > 0 then
            table.insert(wanted, place)
            colours[shown[place]], budget = {}, budget - 1
          end
        end
        for place, found in pairs(syntax.colours(excerpt.path, lines, wanted)) do
          colours[shown[place]] = found
        end
      end
    end
  end
  return colours
end

---@param excerpts review-summary.Excerpt[]
---@return review-summary.CodeLine[]
local function all_lines(excerpts)
  local lines = {}
  for _, excerpt in ipairs(excerpts) do
    for _, passage in ipairs(excerpt.passages) do
      vim.list_extend(lines, passage)
    end
  end
  return lines
end

--- The last result is kept, since a page is drawn again on every change, mostly with the same code.
local last = { excerpts = {}, colours = {} }

---@param root string
---@param excerpts review-summary.Excerpt[]
---@return review-summary.LineColours
return function(root, excerpts)
  if not vim.deep_equal(excerpts, last.excerpts) then
    last = { excerpts = excerpts, colours = colour(root, excerpts) }
  end
  local colours, equal_lines = {}, all_lines(last.excerpts)
  for index, line in ipairs(all_lines(excerpts)) do
    colours[line] = last.colours[equal_lines[index]]
  end
  return colours
end
