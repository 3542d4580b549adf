--- Installing the binary of the release that the plugin's checkout is at.
---
--- Each error is worded to complete the sentence "It was not downloaded, since …".
local M = {}

--- By what `uname -sm` says. The release's assets are named after these.
local TARGETS = {
  ["Linux x86_64"] = "x86_64-unknown-linux-gnu",
  ["Linux aarch64"] = "aarch64-unknown-linux-gnu",
  ["Darwin x86_64"] = "x86_64-apple-darwin",
  ["Darwin arm64"] = "aarch64-apple-darwin",
}

---@generic T
---@param value T?
---@param reason? string
---@return T
local function need(value, reason)
  return value or error(reason, 0)
end

--- What a program prints. If it fails, its last complaint follows `failure`.
---@param installation review-summary.Installation
---@param argv string[]
---@param failure string
---@return string
local function output(installation, argv, failure)
  local result = installation.run(argv, {})
  local complaint = vim.trim(result.stderr or ""):match("[^\n]*$")
  local reason = complaint ~= "" and ("%s (%s)"):format(failure, complaint) or failure
  need(result.code == 0 and result.signal == 0, reason)
  return result.stdout or ""
end

--- The release's tag, if the files are just as they are in it.
---@param installation review-summary.Installation
---@return string
local function release_tag(installation)
  -- Without this, git would answer for a repository of dotfiles around the plugin.
  need(vim.uv.fs_stat(installation.root .. "/.git"), "the plugin is not a git checkout")
  local edits = output(installation, { "git", "status", "--porcelain" }, "git failed")
  need(edits == "", "the checkout has local changes")
  local tags = output(installation, { "git", "tag", "--points-at", "HEAD" }, "git failed")
  return need(("\n" .. tags):match("\n(v%d+%.%d+%.%d+)\n"), "the checkout is not at a release")
end

--- The repository's page, over HTTPS and without the user's name or token, however it was cloned.
---@param origin string
---@return string?
local function web_address(origin)
  local scheme, authority, path = origin:match("^(%a[%w+]*)://([^/]+)/(.+)$")
  if not scheme then
    authority, path = origin:match("^([^/:]+):([^/].*)$")
  end
  local host = authority and authority:match("[^@]+$")
  if not host then
    return nil
  end
  if scheme ~= "https" then
    -- The port of another protocol is not the web's.
    host = host:gsub(":%d+$", "")
  end
  return ("https://%s/%s"):format(host, (path:gsub("/$", ""):gsub("%.git$", "")))
end

---@param installation review-summary.Installation
---@param url string
---@param file string
local function download(installation, url, file)
  -- `--disable` must come first. It skips ~/.curlrc, which could add credentials.
  local argv = { "curl", "--disable", "--globoff", "--fail", "--silent", "--show-error" }
  vim.list_extend(argv, { "--location", "--proto", "=https", "--proto-redir", "=https" })
  vim.list_extend(argv, { "--connect-timeout", "15", "--speed-time", "30" })
  vim.list_extend(argv, { "--max-filesize", "100M", "--output", file, url })
  output(installation, argv, vim.fs.basename(url) .. " could not be downloaded")
end

---@param installation review-summary.Installation
---@param archive string
---@param sums string the release's file of checksums
local function check_sum(installation, archive, sums)
  local asset, expected = vim.fs.basename(archive), nil
  for _, line in ipairs(vim.fn.readfile(sums)) do
    local sum, name = line:match("^(%x+) [ *](.+)$")
    if name == asset then
      expected = sum
    end
  end
  need(expected, "the release has no checksum for " .. asset)
  local is_mac = vim.uv.os_uname().sysname == "Darwin"
  local argv = is_mac and { "shasum", "-a", "256", archive } or { "sha256sum", archive }
  local actual = output(installation, argv, "its checksum could not be taken"):match("%x+")
  need(actual == expected, asset .. " does not match its SHA-256")
end

--- Extracts the binary through a pipe, so that an archive cannot decide what is written where.
---@param installation review-summary.Installation
---@param archive string
---@param binary string
local function extract(installation, archive, binary)
  local argv = { "tar", "-xzOf", archive, "review-summary" }
  local bytes = output(installation, argv, "the archive has no binary")
  local file = need(io.open(binary, "wb"))
  need(file:write(bytes) and file:close(), "the binary could not be written")
  vim.fn.setfperm(binary, "rwxr-xr-x")
end

---@param installation review-summary.Installation
---@param url string where the release's files are
---@param tag string
---@param scratch string
local function fetch_and_install(installation, url, tag, scratch)
  local system = vim.uv.os_uname()
  local machine = system.sysname .. " " .. system.machine
  local target = need(TARGETS[machine], "there is no release for " .. machine)
  local asset = ("review-summary-%s.tar.gz"):format(target)
  installation.say(("downloading %s/%s"):format(url, asset))
  for _, name in ipairs({ "SHA256SUMS", asset }) do
    download(installation, url .. "/" .. name, scratch .. "/" .. name)
  end
  local archive, binary = scratch .. "/" .. asset, scratch .. "/review-summary"
  check_sum(installation, archive, scratch .. "/SHA256SUMS")
  extract(installation, archive, binary)

  local has_run, version = pcall(output, installation, { binary, "--version" }, "")
  need(has_run, "the release's binary does not run here")
  need(version == ("review-summary %s\n"):format(tag:sub(2)), "the binary is of another version")
  need(vim.uv.fs_rename(binary, installation.root .. "/target/release/review-summary"))
end

---@param installation review-summary.Installation
---@return string tag
function M.install(installation)
  local tag = release_tag(installation)
  local origin = output(installation, { "git", "config", "remote.origin.url" }, "it has no origin")
  local address = need(web_address(vim.trim(origin)), "its origin is not on the web")

  -- Beside its final place, so that moving the binary there is one atomic step.
  local folder = installation.root .. "/target/release"
  vim.fn.mkdir(folder, "p")
  local scratch = need(vim.uv.fs_mkdtemp(folder .. "/download-XXXXXX"))
  local url = ("%s/releases/download/%s"):format(address, tag)
  local ok, reason = pcall(fetch_and_install, installation, url, tag, scratch)
  vim.fn.delete(scratch, "rf")
  need(ok, reason)
  return tag
end

return M
