--- Comments under their headings, as rows.
local canvas = require("review-summary.ui.canvas")
local comment_rows = require("review-summary.views.comment_rows")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

local M = {}

--- The key of the fold with the files that have no feedback.
local OTHER_FILES = "other files"

---@class review-summary.Target what a row of the summary stands for
---@field comment? review-summary.Comment
---@field group? review-summary.Group
---@field fold? string the key of the fold that it opens or lies in
---@field is_open? boolean
---@field is_chart? boolean
---@field scope? review-summary.Scope
---@field category? string
---@field severity? string

---@class review-summary.ListOptions
---@field width integer
---@field query review-summary.Query
---@field folds table<string, boolean> what the user opened and closed; `*` stands for all
---@field shows_charts boolean
---@field is_proofreading? boolean whether it shows what is about to be sent, each comment whole

--- The table's columns after the file's name, as many as leave room for it.
---@param width integer
---@param has_scores boolean
---@return string[] titles
local function table_titles(width, has_scores)
  if has_scores and width >= 88 then
    return { "Comments", "Scores", "Average", "Reviewed" }
  elseif has_scores and width >= 72 then
    return { "Comments", "Scores", "Ave", "Rev" }
  elseif has_scores and width >= 48 then
    return { "Com", "Sco", "Ave", "Rev" }
  elseif width >= 48 then
    return { "Comments", "Reviewed" }
  elseif width >= 28 then
    return { "Com", "Rev" }
  end
  return { "Com" }
end

---@class review-summary.Table
---@field titles string[]
---@field added integer the cells of that count, or 0 if there is no room for the line counts
---@field deleted integer

---@param view review-summary.CommentView
---@param width integer
---@return review-summary.Table
local function table_of(view, width)
  local has_scores = vim.iter(view.groups):any(function(group)
    return group.figures ~= nil and group.figures.scores > 0
  end)
  local layout = { titles = table_titles(width, has_scores), added = 0, deleted = 0 }
  for _, group in ipairs(width >= 44 and view.groups or {}) do
    local lines = group.file and group.file.lines
    if lines then
      layout.added = math.max(layout.added, #(" +" .. lines.added))
      layout.deleted = math.max(layout.deleted, #(" -" .. lines.deleted))
    end
  end
  return layout
end

---@param group review-summary.Group
---@param layout review-summary.Table
---@return review-summary.Row
local function line_cells(group, layout)
  local lines = layout.added > 0 and group.file and group.file.lines or { added = 0, deleted = 0 }
  return {
    { text.align_right(lines.added > 0 and "+" .. lines.added or "", layout.added), "Added" },
    {
      text.align_right(lines.deleted > 0 and "−" .. lines.deleted or "", layout.deleted),
      "Removed",
    },
  }
end

---@param group review-summary.Group
---@param layout review-summary.Table
---@return review-summary.Row
local function table_cells(group, layout)
  local figures = group.figures or { annotations = group.count, scores = 0 }
  local average = figures.average_score
  -- Keyed by a title's first three letters, so that long and short titles find the same cell.
  local cells = {
    Com = figures.annotations > 0 and { figures.annotations },
    Sco = figures.scores > 0 and { figures.scores },
    Ave = figures.scores > 0 and { ("%.1f"):format(average), "Score" .. math.floor(average + 0.5) },
    Rev = group.file and group.file.reviewed and { "✓", "Resolved" },
  }
  local row = line_cells(group, layout)
  for _, title in ipairs(layout.titles) do
    local cell = cells[title:sub(1, 3)] or { group.path and "·" or "", "Dim" }
    table.insert(row, { text.align_right(cell[1], #title + 2), cell[2] })
  end
  return row
end

---@param group review-summary.Group
---@param is_open boolean
---@param layout? review-summary.Table of the table that it is a row of
---@param width integer
---@return review-summary.Row
local function group_row(group, is_open, layout, width)
  local figures = layout and table_cells(group, layout) or { { " " .. group.count, "Dim" } }
  local change = ""
  if group.file and group.file.change ~= "modified" and width >= 64 then
    change = " " .. group.file.change
  end
  local room = width - canvas.width(figures) - 4
  local cut = group.path and text.cut_left or text.cut
  local title = cut(group.title, room - #change)
  local fold = is_open and " ▾ " or " ▸ "
  if layout and group.count == 0 then
    fold = "   "
  end
  local highlight
  if group.count > 0 or group.figures then
    highlight = "Heading"
  elseif not layout then
    highlight = "Dim"
  end
  local row = {
    { fold, "Dim" },
    { title, highlight },
    { change .. (" "):rep(room - text.width(title) - #change), "Dim" },
  }
  return vim.list_extend(row, figures)
end

--- The row that the files with no feedback share.
---@param groups review-summary.Group[]
---@param is_open boolean
---@param options review-summary.ListOptions
---@return review-summary.Row
local function other_files_row(groups, is_open, options)
  local reviewed = 0
  for _, group in ipairs(groups) do
    reviewed = reviewed + (group.file and group.file.reviewed and 1 or 0)
  end
  local what = options.is_proofreading and " with nothing to send" or " with no feedback"
  local row = {
    { is_open and " ▾ " or " ▸ ", "Dim" },
    { text.counted(#groups, "file") .. what },
    { (" · %d reviewed"):format(reviewed), "Dim" },
  }
  return canvas.clip(row, options.width - 1)
end

--- Whether a file of the table is one of those that share a row.
---@param group review-summary.Group
---@param options review-summary.ListOptions
---@return boolean
local function has_no_feedback(group, options)
  local figures = group.figures
  return group.count == 0 and (not figures or (options.is_proofreading and figures.scores == 0))
    or false
end

--- Adds the rows of a group's comments, and of the subheadings that they are under.
---@param rows review-summary.Row[]
---@param own review-summary.Comment[]
---@param fold? string
---@param columns review-summary.Columns
---@param options review-summary.ListOptions
local function add_comments(rows, own, fold, columns, options)
  local is_by_section = options.query.scope == "file" and options.query.sort == "position"
  local last_heading
  for _, comment in ipairs(own) do
    local heading = is_by_section and comment.heading ~= comment.section and comment.heading
    if heading and heading ~= last_heading then
      local title = { "    " .. text.cut(heading, options.width - 5), "Folder" }
      table.insert(rows, { title, target = { fold = fold, is_open = true } })
    end
    last_heading = heading
    local shown = options.is_proofreading and comment_rows.whole(comment, columns)
      or { comment_rows.one_row(comment, columns) }
    for _, row in ipairs(shown) do
      row.target = { comment = comment, fold = fold, is_open = true }
      table.insert(rows, row)
    end
    task.yield_if_slow()
  end
end

---@param view review-summary.CommentView
---@param query review-summary.Query
---@return boolean
local function has_paths(view, query)
  return view.scope ~= "file" and query.sort ~= "position"
end

--- The width at which no comment is cut.
---@param view review-summary.CommentView
---@param query review-summary.Query
---@return integer
function M.wanted_width(view, query)
  return comment_rows.wanted_width(view.comments, has_paths(view, query))
end

--- With many comments, this yields to the editor.
---@param view review-summary.CommentView
---@param options review-summary.ListOptions
---@return review-summary.Row[]
function M.rows(view, options)
  local width, query, rows = options.width, options.query, {}
  local is_narrowed = (query.category or query.severity) ~= nil
  local layout = view.scope == "review" and query.sort == "position" and table_of(view, width)
    or nil
  if layout and #view.groups > 0 then
    local heads = (layout.added > 0 and "Lines  " or "  ") .. table.concat(layout.titles, "  ")
    rows[1] = { { text.pad("   File", width - #heads - 1) .. heads, "Dim" } }
  end

  local columns = comment_rows.columns(view.comments, has_paths(view, query), width)
  local first, seen, other_files = 1, {}, {}
  for _, group in ipairs(view.groups) do
    local fold, is_open = nil, true
    local is_listed = group.title and (group.count > 0 or not is_narrowed)
    if is_listed and layout and has_no_feedback(group, options) then
      table.insert(other_files, group)
    elseif is_listed then
      -- Two sections can have one title.
      seen[group.title] = (seen[group.title] or 0) + 1
      fold = ("%s %s %d"):format(view.scope, group.title, seen[group.title])
      is_open = group.count > 0 and vim.F.if_nil(options.folds[fold], options.folds["*"], true)
      local row = group_row(group, is_open, layout, width)
      row.key, row.target = fold, { group = group, fold = fold, is_open = is_open }
      table.insert(rows, row)
    end
    if is_open then
      local own = vim.list_slice(view.comments, first, first + group.count - 1)
      add_comments(rows, own, fold, columns, options)
    end
    first = first + group.count
    task.yield_if_slow()
  end

  -- Before any feedback, these files are all that there is, and serve as a checklist.
  local is_checklist = #other_files == #view.groups and not options.is_proofreading
  local is_open = is_checklist
    or vim.F.if_nil(options.folds[OTHER_FILES], options.folds["*"], false)
  if #other_files > 0 and not is_checklist then
    local row = other_files_row(other_files, is_open, options)
    row.key, row.target = OTHER_FILES, { fold = OTHER_FILES, is_open = is_open }
    table.insert(rows, row)
  end
  for _, group in ipairs(is_open and other_files or {}) do
    local row = group_row(group, false, layout, width)
    row.key = ("%s %s 1"):format(view.scope, group.title)
    row.target = { group = group, fold = OTHER_FILES, is_open = true }
    table.insert(rows, row)
    task.yield_if_slow()
  end
  return rows
end

return M
