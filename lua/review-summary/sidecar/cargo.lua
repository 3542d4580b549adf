--- Building the sidecar. `build.lua` runs this before the plugin is on 'runtimepath', so it cannot
--- require anything.
local M = {}

--- Starts the build. Both callbacks run in a fast context.
---@param root string the plugin's folder
---@param on_line fun(line: string) each line of progress
---@param on_done fun(problem?: string)
function M.build(root, on_line, on_done)
  if vim.fn.executable("cargo") == 0 then
    on_done("building the sidecar needs Rust, and `cargo` is not on PATH; see https://rustup.rs")
    return
  end
  local lines, unfinished = {}, ""
  local argv = {
    "cargo",
    "build",
    "--release",
    "--locked",
    "--color=never",
    "--target-dir",
    root .. "/target",
  }
  vim.system(argv, {
    cwd = root,
    stderr = function(_, data)
      local parts = vim.split(unfinished .. (data or ""), "\n")
      unfinished = table.remove(parts)
      for _, line in ipairs(parts) do
        table.insert(lines, line)
        on_line(vim.trim(line))
      end
    end,
  }, function(result)
    if result.code == 0 and result.signal == 0 then
      on_done(nil)
    else
      local last_lines = table.concat(lines, "\n", math.max(1, #lines - 11))
      on_done("the sidecar did not build:\n" .. last_lines)
    end
  end)
end

return M
