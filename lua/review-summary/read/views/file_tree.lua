--- The panel's section of files: a tree for each group or chapter, in the order of reading.
local chapters = require("review-summary.read.chapters")
local state = require("review-summary.read.state")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

local M = {}

local TITLES = {
  plan = "Plans and specs",
  source = "Source",
  tests = "Tests",
  docs = "Docs and data",
  generated = "Generated",
}
M.KINDS = {
  added = { "A ", "Added" },
  modified = { "M ", "Dim" },
  deleted = { "D ", "Removed" },
  renamed = { "R ", "Category" },
}

---@class review-summary.TreeNode
---@field key string
---@field name string
---@field files review-summary.ListedFile[] every file in it
---@field children? review-summary.TreeNode[] none for a file
---@field starts_folded? boolean

--- The title of a file's chapter, or with no guide of its group.
---@param tab review-summary.ReadTab
---@param file review-summary.ListedFile
---@return string
function M.title(tab, file)
  local chapter = chapters.of(tab, file)
  return chapter and chapter.title or TITLES[file.group]
end

--- A tree for each title. The order of reading may come back to a folder, which then has two rows.
---@param tab review-summary.ReadTab
---@return review-summary.TreeNode[]
local function build_trees(tab)
  local top, is_taken = { key = "", children = {} }, {}
  for _, file in ipairs(state.files(tab)) do
    task.yield_if_slow()
    local node = top
    local function descend(name)
      local last = node.children[#node.children]
      if not (last and last.children and last.name == name) then
        local key = node.key .. "/" .. name
        key = is_taken[key] and key .. "//" .. file.path or key
        is_taken[key] = true
        last = { key = key, name = name, files = {}, children = {} }
        table.insert(node.children, last)
      end
      node = last
      table.insert(node.files, file)
    end
    descend(M.title(tab, file))
    for folder in file.path:gmatch("([^/]+)/") do
      descend(folder)
    end
    table.insert(
      node.children,
      { key = file.path, name = file.path:match("[^/]*$"), files = { file } }
    )
  end
  for _, tree in ipairs(top.children) do
    local is_finished_chapter = tree.files[1].chapter ~= nil
      and state.shows_only_the_review(tab)
      and not vim.iter(tree.files):any(state.has_unread)
    tree.starts_folded = is_finished_chapter or tree.name == TITLES.generated
  end
  return top.children
end

--- `999`, `1.2k` or `12k`.
---@param number integer
---@return string
local function short(number)
  if number < 1000 then
    return tostring(number)
  end
  return number < 9950 and ("%.1fk"):format(number / 1000) or ("%.0fk"):format(number / 1000)
end

---@class review-summary.Sums
---@field added integer
---@field deleted integer
---@field unread integer
---@field comments integer
---@field unresolved integer
---@field is_read boolean
---@field alerts? integer
---@field has_tick? boolean whether they were really read, and are not just outside the review

---@param files review-summary.ListedFile[]
---@return review-summary.Sums
local function sum(files)
  local sums = { added = 0, deleted = 0, unread = 0, comments = 0, unresolved = 0, is_read = true }
  for _, file in ipairs(files) do
    sums.added = sums.added + file.added
    sums.deleted = sums.deleted + file.deleted
    sums.unread = sums.unread + file.unread
    sums.comments = sums.comments + file.comments
    sums.unresolved = sums.unresolved + file.unresolved
    sums.is_read = sums.is_read and file.is_read
  end
  return sums
end

--- The figures at a row's right edge.
---@param sums review-summary.Sums
---@param widths table<string, integer>
---@return review-summary.Row
local function figures(sums, widths)
  local function figure(sign, name, group)
    local shown = sums[name] > 0 and sign .. short(sums[name]) or ""
    local width = widths[name] > 0 and widths[name] + 2 or 0
    return { text.align_right(shown, width), sums.is_read and "Dim" or group }
  end
  local left, group = sums.unread > 0 and short(sums.unread) or "•", "Unread"
  if sums.has_tick then
    left, group = "✓", "Resolved"
  elseif sums.is_read then
    left, group = "–", "Dim"
  end
  return {
    figure("+", "added", "Added"),
    figure("−", "deleted", "Removed"),
    { text.align_right(left, widths.unread + 2) .. " ", group },
  }
end

--- A row with a name at the left and, if there are sums, comments and figures at the right.
---@param start review-summary.Row the indent and a symbol
---@param name review-summary.Chunk
---@param sums? review-summary.Sums
---@param widths table<string, integer>
---@return review-summary.Row
local function aligned_row(start, name, sums, widths)
  local right = sums and figures(sums, widths) or {}
  if sums and sums.comments > 0 then
    local is_open = sums.unresolved > 0
    local count = is_open and sums.unresolved or sums.comments
    table.insert(right, 1, { " ▪" .. count, is_open and "Minor" or "Dim" })
  end
  if sums and sums.alerts > 0 then
    table.insert(right, 1, { " !" .. sums.alerts, sums.is_read and "Dim" or "Warning" })
  end
  local room = widths.all
  for _, chunk in ipairs(vim.list_extend({ unpack(start) }, right)) do
    room = room - text.width(chunk[1])
  end
  local is_path = name[2] ~= "Heading" and name[1]:find("/", 1, true)
  local shown = is_path and text.cut_left(name[1], room - 1) or name[1]
  table.insert(start, { text.pad(shown, room), name[2] })
  return vim.list_extend(start, right)
end

---@param tab review-summary.ReadTab
---@param node review-summary.TreeNode
---@return boolean
function M.is_folded(tab, node)
  return vim.F.if_nil(tab.folded[node.key], node.starts_folded == true)
end

---@class review-summary.ShownNode
---@field node review-summary.TreeNode
---@field name string with the folders that share its row
---@field depth integer 0 for a group
---@field sums review-summary.Sums
---@field is_open? boolean

--- The nodes that no fold hides, from the top, and the widths that their figures need.
---@param tab review-summary.ReadTab
---@param width integer
---@return review-summary.ShownNode[]
---@return table<string, integer> widths
local function shown_nodes(tab, width)
  local widths = { all = width, added = 0, deleted = 0, unread = 1 }
  local function widen(sums)
    for _, name in ipairs({ "added", "deleted" }) do
      widths[name] = math.max(widths[name], sums[name] > 0 and #short(sums[name]) or 0)
    end
    -- The column has room for all of the lines, so that it keeps its width as they are read.
    widths.unread = math.max(widths.unread, #short(sums.added + sums.deleted))
  end

  local shown = {}
  ---@param node review-summary.TreeNode
  ---@param depth integer
  local function visit(node, depth)
    task.yield_if_slow()
    local name = node.name
    -- A folder that holds only a folder shares its row.
    while depth > 0 and node.children and #node.children == 1 and node.children[1].children do
      node = node.children[1]
      name = name .. "/" .. node.name
    end
    local is_open = node.children and not M.is_folded(tab, node)
    local sums = sum(node.files)
    sums.alerts = 0
    for _, file in ipairs(node.files) do
      sums.alerts = sums.alerts + #(tab.alerts[file.path] or {})
    end
    sums.has_tick = sums.is_read and state.shows_only_the_review(tab)
    table.insert(shown, { node = node, name = name, depth = depth, sums = sums, is_open = is_open })
    if not is_open then
      widen(sums)
    end
    for _, child in ipairs(is_open and node.children or {}) do
      visit(child, depth + 1)
    end
  end
  for _, group in ipairs(build_trees(tab)) do
    visit(group, 0)
  end
  return shown, widths
end

--- The rows' targets are tree nodes.
---@param tab review-summary.ReadTab
---@param width integer
---@return review-summary.Row[]
function M.rows(tab, width)
  local shown, widths = shown_nodes(tab, width)
  local rows = {}
  for _, item in ipairs(shown) do
    local node, is_read = item.node, item.sums.is_read
    local symbol, name = M.KINDS[node.files[1].kind], { item.name, is_read and "Dim" or nil }
    if item.depth == 0 then
      if #rows > 0 then
        table.insert(rows, {})
      end
      name = { ("%s (%d)"):format(item.name, #node.files), "Heading" }
    elseif node.children then
      name[2] = is_read and "Dim" or "Folder"
    end
    if node.children then
      symbol = { item.is_open and "▾ " or "▸ ", "Dim" }
    end
    local start = { { (" "):rep(math.min(item.depth, 8) + 1) }, { symbol[1], symbol[2] } }
    local row = aligned_row(start, name, not item.is_open and item.sums or nil, widths)
    row.key, row.target = node.key, node
    table.insert(rows, row)
    task.yield_if_slow()
  end
  if #rows == 0 and not tab.awaits_order then
    rows = { { { tab.filter == "" and " No file differs." or " No file matches.", "Dim" } } }
  end
  return rows
end

--- The panel's window bar, which heads its columns.
---@param tab review-summary.ReadTab
---@param width integer
---@return review-summary.Row
function M.heading(tab, width)
  local files = tab.awaits_order and tab.list.files or state.files(tab)
  local sums = sum(files)
  local row = {
    { " " .. text.counted(#files, "file") },
    { " +" .. short(sums.added), "Added" },
    { " −" .. short(sums.deleted), "Removed" },
  }
  if tab.filter ~= "" then
    row = { { (" %d of %d: "):format(#files, #tab.list.files) }, { tab.filter, "Warning" } }
  end
  local room = width - #"unread "
  for _, chunk in ipairs(row) do
    chunk[1] = text.cut(chunk[1], room - 1)
    room = room - text.width(chunk[1])
  end
  return vim.list_extend(row, { { (" "):rep(room) .. "unread ", "Dim" } })
end

return M
