--- Whether a draft that was begun on some lines belongs to the lines that the user is on now.
---
--- A draft keeps the text around its lines, and a diff says where they went. Their quote would not
--- do: it fits every identical line, and no line once they are edited.
local line_map = require("review-summary.ui.line_map")

local M = {}

--- How many lines are kept on either side. All of a very long file would make typing stutter.
local CONTEXT = 2000

---@class review-summary.DraftPlace
---@field excerpt string[] of the file, as it was then
---@field line integer in the excerpt
---@field end_line integer
---@field skipped integer how many of the file's lines are above the excerpt

--- Some lines of a text.
---@alias review-summary.Quoted { excerpt: string[], line: integer, end_line: integer }

--- What has become of a draft's lines.
---@alias review-summary.LinesState "unchanged"|"changed"|"deleted"

---@param lines { line: integer, end_line: integer } in the file
---@param read fun(first: integer, last: integer): string[] gives those of the lines that it has
---@return review-summary.DraftPlace
function M.new(lines, read)
  local skipped = math.max(lines.line - 1 - CONTEXT, 0)
  return {
    excerpt = read(skipped + 1, lines.end_line + CONTEXT),
    line = lines.line - skipped,
    end_line = lines.end_line - skipped,
    skipped = skipped,
  }
end

---@param buffer integer
---@param lines { line: integer, end_line: integer }
---@return review-summary.DraftPlace
function M.in_buffer(buffer, lines)
  return M.new(lines, function(first, last)
    return vim.api.nvim_buf_get_lines(buffer, first - 1, last, false)
  end)
end

---@param place review-summary.Quoted
---@return string
function M.quote(place)
  return table.concat(vim.list_slice(place.excerpt, place.line, place.end_line), "\n")
end

--- The added lines at which `quote` starts, which is how a diff shows that it was moved.
---@param hunks review-summary.DiffIndices[]
---@param quote string
---@param excerpt string[] the new text
---@return integer[]
local function moved_to(hunks, quote, excerpt)
  local starts, quoted = {}, vim.split(quote, "\n")
  for _, hunk in ipairs(hunks) do
    local new_start, added = hunk[3], hunk[4]
    for line = new_start, new_start + added - 1 do
      local candidate = { line = line, end_line = line + #quoted - 1, excerpt = excerpt }
      if excerpt[line] == quoted[1] and M.quote(candidate) == quote then
        table.insert(starts, line)
      end
    end
  end
  return starts
end

--- Whether they are so far apart that one's excerpt may simply lack the other's lines.
---@param begun review-summary.DraftPlace
---@param here review-summary.DraftPlace
---@return boolean
local function are_far_apart(begun, here)
  local distance = math.abs(begun.skipped + begun.line - here.skipped - here.line)
  return distance > CONTEXT / 2
end

--- A draft whose lines were deleted belongs to any lines nearby, or it would be out of reach.
---@param begun review-summary.DraftPlace
---@param here review-summary.DraftPlace
---@return review-summary.LinesState? state nil if the draft belongs elsewhere
---@return integer distance from `here` to where its lines are, or were
function M.match(begun, here)
  local hunks, quote = line_map.hunks_between(begun.excerpt, here.excerpt), M.quote(begun)
  local first = line_map.follow(hunks, begun.line)
  local _, last = line_map.follow(hunks, begun.end_line)
  local distance = math.abs(here.line - first)

  local followed = { line = first, end_line = last, excerpt = here.excerpt }
  if first <= last and M.quote(followed) == quote then
    return here.line == first and here.end_line == last and "unchanged" or nil, distance
  end
  local moves = moved_to(hunks, quote, here.excerpt)
  if vim.list_contains(moves, here.line) and M.quote(here) == quote then
    return "unchanged", distance
  elseif are_far_apart(begun, here) then
    return nil, distance
  elseif first <= last then
    return here.line <= last and first <= here.end_line and "changed" or nil, distance
  end
  return #moves == 0 and "deleted" or nil, distance
end

return M
