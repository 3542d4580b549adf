-- Returns the cycles among the modules in a folder, each as "a -> b -> a".
-- It reads the source, so a `require` inside a function counts too.
local folder = ...

local requires = {}
for path in vim.fs.dir(folder, { depth = math.huge }) do
  if vim.endswith(path, ".lua") then
    local module = path:gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", ".")
    local source = table.concat(vim.fn.readfile(folder .. "/" .. path), "\n")
    requires[module] = {}
    for name in source:gmatch('require%(%s*"(review%-summary[^"]*)"%s*%)') do
      table.insert(requires[module], name)
    end
    local computes_name = source:find('require%(%s*[^"%s]') or source:find('require%("[^"]*" %.%.')
    assert(
      not computes_name or module == "review-summary.command",
      module .. " computes a module's name, which this check cannot follow"
    )
  end
end

-- command.lua requires whichever module the table of actions names.
for _, action in pairs(require("review-summary.actions")) do
  table.insert(requires["review-summary.command"], "review-summary." .. action[1])
end

local cycles, trail, visited = {}, {}, {}

local function visit(module)
  local start = vim.fn.index(trail, module) + 1
  if start > 0 then
    table.insert(cycles, table.concat(trail, " -> ", start) .. " -> " .. module)
  elseif not visited[module] then
    visited[module] = true
    table.insert(trail, module)
    for _, required in ipairs(assert(requires[module], module .. " does not exist")) do
      visit(required)
    end
    table.remove(trail)
  end
end

for module in vim.spairs(requires) do
  visit(module)
end
return cycles
