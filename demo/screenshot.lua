-- Draws doc/screenshot.svg from the demo as a real Neovim shows it in tmux. `make screenshot`
local root = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h")
local COLUMNS, ROWS = 122, 30
-- In pixels. The baseline is measured from the top of a cell.
local CELL_WIDTH, CELL_HEIGHT, BASELINE, MARGIN = 8.4, 16, 12.5, 10
local FOREGROUND, BACKGROUND = "#e0e2ea", "#14161b"

local socket = vim.fn.tempname()

---@param ... string|integer
---@return string stdout
local function tmux(...)
  local result = vim.system({ "tmux", "-u", "-f", "/dev/null", "-S", socket, ... }):wait()
  return assert(result.code == 0 and result.stdout, result.stderr)
end

---@param text string
local function await(text)
  assert(vim.wait(60000, function()
    return tmux("capture-pane", "-p"):find(text, 1, true) ~= nil
  end, 100))
end

tmux(
  "new-session",
  "-d",
  "-x",
  COLUMNS,
  "-y",
  ROWS,
  root .. "/demo/run",
  "--cmd",
  "set termguicolors noruler showtabline=0"
)
await("Mechanical edits")
local screen = tmux("capture-pane", "-p", "-e", "-N")
tmux("send-keys", ":qall!", "Enter")

---@type { foreground?: string, background?: string, bold?: boolean }
local style = {}

--- Changes `style` as the terminal's escape sequence `ESC [ codes m` does.
---@param codes string
local function apply(codes)
  local numbers = vim.iter(codes:gmatch("%d+"))
  -- A colour is written as 2, then red, green and blue.
  local function colour()
    numbers:next()
    return ("#%02x%02x%02x"):format(numbers:next(), numbers:next(), numbers:next())
  end
  for code in numbers do
    if code == "0" then
      style = {}
    elseif code == "1" or code == "22" then
      style.bold = code == "1"
    elseif code == "38" then
      style.foreground = colour()
    elseif code == "39" then
      style.foreground = nil
    elseif code == "48" then
      style.background = colour()
    elseif code == "49" then
      style.background = nil
    end
  end
end

--- Each character gets its own position, so that columns line up in any font. Some viewers use only
--- the first, so each word is an element.
---@param word string
---@param column integer
---@param top number
---@return string
local function word_element(word, column, top)
  local positions = {}
  for _, character in ipairs(vim.fn.split(word, [[\zs]])) do
    table.insert(positions, ("%g"):format(MARGIN + column * CELL_WIDTH))
    column = column + vim.api.nvim_strwidth(character)
  end
  return ('<text x="%s" y="%g" fill="%s"%s>%s</text>'):format(
    table.concat(positions, " "),
    top + BASELINE,
    style.foreground or FOREGROUND,
    style.bold and ' font-weight="bold"' or "",
    (word:gsub("[<&]", { ["<"] = "&lt;", ["&"] = "&amp;" }))
  )
end

local cells, glyphs = {}, {}
for row, line in ipairs(vim.split(screen, "\n")) do
  local column, top = 0, MARGIN + (row - 1) * CELL_HEIGHT
  for codes, run in ("\27[m" .. line):gmatch("\27%[([%d;:]*)m([^\27]*)") do
    apply(codes)
    for start, word in run:gmatch("()([^ ]+)") do
      local indent = vim.api.nvim_strwidth(run:sub(1, start - 1))
      table.insert(glyphs, word_element(word, column + indent, top))
    end
    local left, width = MARGIN + column * CELL_WIDTH, vim.api.nvim_strwidth(run)
    if run ~= "" and style.background then
      local cell = '<rect x="%g" y="%g" width="%g" height="%g" fill="%s"/>'
      table.insert(cells, cell:format(left, top, width * CELL_WIDTH, CELL_HEIGHT, style.background))
    end
    column = column + width
  end
end

local size = ("%g %g"):format(COLUMNS * CELL_WIDTH + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN)
vim.fn.writefile({
  ('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %s" font-size="14"'):format(size),
  '  font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
  ('<rect width="100%%" height="100%%" rx="6" fill="%s"/>'):format(BACKGROUND),
  '<g shape-rendering="crispEdges">' .. table.concat(cells) .. "</g>",
  table.concat(glyphs),
  "</svg>",
}, root .. "/doc/screenshot.svg")
