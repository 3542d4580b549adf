--- `:checkhealth review-summary`
local config = require("review-summary.config")
local jujutsu = require("review-summary.jujutsu")
local process = require("review-summary.sidecar.process")
local task = require("review-summary.task")

local M = {}

local MIN_GIT = { 2, 31, 0 }
local TIMEOUT_MS = 5000

local function check_sidecar()
  local found, binary = task.try(process.binary)
  if not found then
    vim.health.error(binary.message)
    return
  end
  local output = vim.system({ binary, "--version" }):wait(TIMEOUT_MS).stdout or ""
  local version = output:match("^review%-summary (%S+)")
  if version ~= process.VERSION then
    local problem = ("%s is version %s, but the plugin is %s"):format(
      binary,
      version or "unknown",
      process.VERSION
    )
    vim.health.error(problem, "Run :ReviewSummary build")
    return
  end
  vim.health.ok(("%s, version %s"):format(binary, version))
  vim.health.info(
    ("It is %s. Its log is %s"):format(
      process.is_running() and "running" or "not running yet",
      process.LOG
    )
  )

  local reviews = vim.system({ binary, "reviews" }):wait(TIMEOUT_MS)
  if reviews.code == 0 then
    vim.health.ok("The store of the current folder can be read, or is not made yet")
  else
    vim.health.error(vim.trim(reviews.stderr or ""))
  end
end

---@param is_there boolean
---@param name string
---@param without string what follows if it is missing
local function check_optional(is_there, name, without)
  if is_there then
    vim.health.ok(name .. " was found")
  else
    vim.health.info(("%s was not found, so %s"):format(name, without))
  end
end

local function check_git()
  if vim.fn.executable("git") == 0 then
    vim.health.warn("git was not found, so a review has no changeset")
    return
  end
  local output = vim.system({ "git", "version" }):wait(TIMEOUT_MS).stdout or ""
  local version = output:match("%d+%.%d+%.%d+")
  if version and vim.version.ge(version, MIN_GIT) then
    vim.health.ok("git was found, version " .. version)
  else
    local problem = "git is version %s, which cannot be kept from running a repository's filters"
    vim.health.error(problem:format(version or "unknown"), "Update to git 2.31 or later")
  end
end

local function check_jj()
  if vim.fn.executable("jj") == 1 then
    local output = vim.system({ "jj", "--version" }):wait(TIMEOUT_MS).stdout or ""
    vim.health.ok("jj was found, version " .. (output:match("%d+%.%d+%.%d+") or "unknown"))
  elseif jujutsu.is_here() then
    vim.health.warn(
      "jj was not found, and this is a Jujutsu repository",
      "Put jj on PATH. Until then a colocated repository is read through git, and no other can be"
    )
  end
end

local function check_options_and_keys()
  local options, problems = config.resolve()
  vim.iter(problems):each(vim.health.error)
  if #problems == 0 then
    vim.health.ok("The options are valid")
  end
  local skipped = vim.g._review_summary_skipped_keys or {}
  if #skipped > 0 then
    local advice =
      "Set the option `prefix`, or map the <Plug> maps yourself: :help review-summary-maps"
    vim.health.warn(
      "These default keys were skipped, as they meet your own: " .. table.concat(skipped, ", "),
      advice
    )
  elseif options.keymaps then
    vim.health.ok("The default keys are under " .. options.prefix)
  else
    vim.health.ok("The default keys are off")
  end
end

function M.check()
  vim.health.start("Sidecar")
  check_sidecar()

  vim.health.start("Options and keys")
  check_options_and_keys()

  vim.health.start("Tools")
  check_git()
  check_jj()
  check_optional(
    vim.fn.executable("cargo") == 1,
    "cargo",
    ":ReviewSummary build works only at a release"
  )
  check_optional(vim.fn.executable("tmux") == 1, "tmux", "`send` offers only Neovim's terminals")
  check_optional(vim.fn.executable("gh") == 1, "gh", "`pr` cannot reach GitHub")
  check_optional(vim.fn.executable("glab") == 1, "glab", "`pr` cannot reach GitLab")
  check_optional(
    vim.fn.has("clipboard") == 1,
    "A clipboard provider",
    "copies go to the unnamed register"
  )
end

return M
