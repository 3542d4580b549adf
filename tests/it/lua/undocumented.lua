-- Returns the actions, options, highlights and keys that lack a function, a map or their help.
local help_file = ...
local help = table.concat(vim.fn.readfile(help_file), "\n")
local missing = {}

local function expect(is_there, what)
  if not is_there then
    table.insert(missing, what)
  end
end

local function expect_tag(name)
  expect(help:find("*" .. name .. "*", 1, true), name)
end

local function expect_plug(name)
  local plug = ("<Plug>(review-summary-%s)"):format(name)
  expect(vim.fn.maparg(plug, "n") ~= "", plug)
end

local function expect_keys(keys)
  for _, key in ipairs(keys) do
    for _, lhs in ipairs(key[1]) do
      expect(help:find("`" .. lhs .. "`", 1, true), lhs)
    end
  end
end

for name, action in pairs(require("review-summary.actions")) do
  local feature = require("review-summary." .. action[1])
  expect(require("review-summary")[name] and feature[action[2]], name .. "()")
  expect(feature[action.from_lua or action[2]], name .. "() from Lua")
  if action.required then
    for _, word in ipairs(action.words[1]) do
      expect_plug(name .. "-" .. word)
    end
  else
    expect_plug(name)
  end
  expect_tag(":ReviewSummary-" .. name)
end

for name in pairs(require("review-summary.config").schema) do
  expect_tag("review-summary-option-" .. name)
end

require("review-summary.ui.highlights").define()
for _, name in ipairs(vim.fn.getcompletion("ReviewSummary", "highlight")) do
  expect_tag("hl-" .. name)
end

expect_keys(require("review-summary.triage.keys").keys)
expect_keys(require("review-summary.summary.keys").list(require("review-summary.summary").open))
for _, action in ipairs(require("review-summary.verify.keys")) do
  expect_keys({ { { action.also } } })
end
for name, keys in pairs(require("review-summary.config").READ_KEYS) do
  expect(help:find("%s" .. name .. "%s"), name)
  expect_keys({ { type(keys) == "string" and { keys } or keys } })
end
return missing
