--- Building the sidecar from its source.
local M = {}

--- How many of cargo's last lines a failure quotes.
local QUOTED_LINES = 12

--- Someone who has run the tests here, or edited the plugin, will build again soon.
---@param installation review-summary.Installation
---@return boolean
local function is_developers_checkout(installation)
  if vim.uv.fs_stat(installation.root .. "/target/debug") then
    return true
  end
  local ok, edits = pcall(installation.run, { "git", "status", "--porcelain", "-uno" })
  return ok and edits.stdout ~= ""
end

--- Leaves only the binary of the hundreds of megabytes that a build makes.
---@param installation review-summary.Installation
local function remove_leftovers(installation)
  local argv = { "rm", "-rf", "--" }
  local release = installation.root .. "/target/release"
  for name in vim.fs.dir(release) do
    if name ~= "review-summary" then
      table.insert(argv, release .. "/" .. name)
    end
  end
  installation.run(argv)
end

---@param installation review-summary.Installation
function M.build(installation)
  if vim.fn.executable("cargo") == 0 then
    error("building the sidecar needs Rust, and `cargo` is not on PATH; see https://rustup.rs", 0)
  end
  local lines, unfinished = {}, ""
  local function on_output(_, data)
    local parts = vim.split(unfinished .. (data or ""), "\n")
    unfinished = table.remove(parts)
    for _, line in ipairs(parts) do
      table.insert(lines, line)
      installation.say(vim.trim(line))
    end
  end
  local target = installation.root .. "/target"
  local argv =
    { "cargo", "build", "--release", "--locked", "--color=never", "--target-dir", target }
  local result = installation.run(argv, { stderr = on_output })
  if result.code ~= 0 or result.signal ~= 0 then
    local last_lines = table.concat(lines, "\n", math.max(1, #lines - QUOTED_LINES + 1))
    error("the sidecar did not build:\n" .. last_lines, 0)
  end
  if not is_developers_checkout(installation) then
    remove_leftovers(installation)
  end
end

return M
