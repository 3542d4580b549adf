-- Holds the classes in types.lua against real answers of the sidecar.
-- Each of `requests` is a method, its parameters and the type of its answer. When all are answered,
-- `g:type_faults` lists what does not fit, and each field of `file` that no answer had.
local file, requests = ...
local sidecar = require("review-summary.sidecar")
local task = require("review-summary.task")

local classes, aliases, unseen, faults = {}, {}, {}, {}

-- The type that `text` starts with. A space ends it, unless it is inside braces.
local function leading_type(text)
  return text:match("^%b{}[%[%]]*") or text:match("^%S+")
end

for _, name in ipairs({ "types.lua", "triage/types.lua", "turns/types.lua", "read/types.lua" }) do
  local class
  for line in io.lines(vim.api.nvim_get_runtime_file("lua/review-summary/" .. name, false)[1]) do
    local alias, meaning = line:match("^%-%-%-@alias (%S+) (%S+)")
    local class_name, rest = line:match("^%-%-%-@class (%S+)(.*)")
    -- A field that is named `private` has `public` before it, or its name would be taken for a scope.
    local unscoped = line:gsub("@field public ", "@field ")
    local field, optional, field_type = unscoped:match("^%-%-%-@field ([%w_]+)(%??) (.*)")
    if alias then
      aliases[alias] = meaning
    elseif class_name then
      class = vim.deepcopy(classes[rest:match("^ : (%S+)")] or {})
      classes[class_name] = class
    elseif field then
      local id = ("%s: %s"):format(name, line)
      class[field] = { id = id, is_optional = optional == "?", type = leading_type(field_type) }
      unseen[id] = name == file or nil
    end
  end
end

local check

local function check_fields(value, fields, where)
  for name in pairs(value) do
    if not fields[name] then
      faults[("%s.%s is not declared"):format(where, name)] = true
    end
  end
  for name, field in pairs(fields) do
    if value[name] ~= nil then
      unseen[field.id or ""] = nil
      check(value[name], field.type, where .. "." .. name)
    elseif not field.is_optional then
      faults[("%s.%s is missing"):format(where, name)] = true
    end
  end
end

local function inline_fields(text)
  local fields = {}
  for name, optional, field_type in text:gmatch("([%w_]+)(%??): ([^,%s]+)") do
    fields[name] = { is_optional = optional == "?", type = field_type }
  end
  return fields
end

function check(value, expected, where)
  expected = aliases[expected] or expected
  local fits = type(value) == expected
  if expected:find("%[%]$") then
    fits = vim.islist(value)
    for _, item in ipairs(fits and value or {}) do
      check(item, expected:sub(1, -3), where .. "[]")
    end
  elseif classes[expected] or expected:find("^{") then
    fits = type(value) == "table"
    check_fields(fits and value or {}, classes[expected] or inline_fields(expected), where)
  elseif expected:find('^"') then
    fits = expected:find(('"%s"'):format(value), 1, true) ~= nil
  elseif expected == "integer" then
    fits = type(value) == "number" and value % 1 == 0
  end
  if not fits then
    faults[("%s is %s, not %s"):format(where, vim.inspect(value), expected)] = true
  end
end

task.run(function()
  for _, request in ipairs(requests) do
    local method, params, expected, path = unpack(request)
    local source = { name = vim.fn.getcwd() .. "/" .. (path or "") }
    source.buffer = vim.fn.bufloaded(source.name) == 1 and vim.fn.bufnr(source.name) or nil
    local ok, answer = task.try(sidecar.call, method, source, params)
    if ok then
      check(answer, "review-summary." .. expected, method)
    else
      faults[method .. " failed: " .. answer.message] = true
    end
  end
  for id in pairs(unseen) do
    faults["never sent: " .. id] = true
  end
  vim.g.type_faults = vim.fn.sort(vim.tbl_keys(faults))
end)
