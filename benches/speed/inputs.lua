-- The inputs of the speed benchmarks. They are made once, under target/bench, from the sources of
-- the crates that we depend on.
local M = {}

M.root = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h")
M.binary = vim.env.BENCH_BINARY or M.root .. "/target/release/review-summary"
M.folder = M.root .. "/target/bench"

-- The benchmarks play the reviewer, even if an agent starts them.
for name in pairs(vim.fn.environ()) do
  if vim.regex([[\v^(CLAUDE|CODEX_|OPENCODE|GEMINI_CLI|AI_AGENT)]]):match_str(name) then
    vim.env[name] = nil
  end
end

---@param cwd string
---@param ... string
---@return string stdout
function M.run(cwd, ...)
  local result = vim.system({ ... }, { cwd = cwd }):wait()
  assert(result.code == 0, table.concat({ ... }, " ") .. ": " .. result.stderr)
  return result.stdout
end

---@param folder string
---@param glob? string
---@return string[]
function M.files(folder, glob)
  local listing = M.run(folder, "rg", "--files", "--hidden", "-g", glob or "*")
  return vim.fn.sort(vim.split(listing, "\n", { trimempty = true }))
end

---@param folder string
---@param ... string
local function git(folder, ...)
  M.run(
    folder,
    "git",
    "-c",
    "user.name=bench",
    "-c",
    "user.email=bench@example.com",
    "-c",
    "gc.auto=0",
    ...
  )
end

--- Each input is a repository of its own, so that this one's ignore files do not reach it.
---@param name string
---@param make fun(folder: string)
---@return string folder
local function made(name, make)
  local folder = M.folder .. "/" .. name
  if not vim.uv.fs_stat(folder .. "/.git/made") then
    vim.fn.delete(folder, "rf")
    vim.fn.mkdir(folder, "p")
    git(folder, "init", "--quiet", "--initial-branch=main")
    make(folder)
    vim.fn.writefile({}, folder .. "/.git/made")
  end
  return folder
end

--- 25 MB of Markdown and JSON that mention the keyword, as real repositories do, with no marker.
---@param folder string
local function write_mentions(folder)
  local prose, records = {}, {}
  for index = 1, 700 do
    prose[index] = ("- Step %d is *done* once `check` passes and [the notes](a.md) agree."):format(
      index
    )
    records[index] = ('{ "id": %d, "title": "A step of the plan", "labels": ["a", "b"] },'):format(
      index
    )
  end
  prose[100], prose[600] = "## CODE REVIEW", "**REVIEW:** is the last stage."
  records[100], records[600] = '{ "state": "REVIEW_REQUIRED" },', '{ "stage": "REVIEW" },'
  vim.fn.mkdir(folder .. "/mentions")
  for index = 1, 260 do
    vim.fn.writefile(prose, ("%s/mentions/%d.md"):format(folder, index), "S")
    vim.fn.writefile(records, ("%s/mentions/%d.json"):format(folder, index), "S")
  end
end

--- At least 15,000 files, with a marker at the end of every twentieth Rust file.
---@return string folder
function M.tree()
  return made("tree", function(folder)
    local metadata = M.run(M.root, "cargo", "metadata", "--format-version=1")
    local packages = vim.json.decode(metadata).packages
    local copy = 0
    repeat
      copy = copy + 1
      vim.fn.mkdir(folder .. "/" .. copy)
      for _, package in ipairs(packages) do
        if package.source ~= vim.NIL then
          M.run(folder, "cp", "-R", vim.fs.dirname(package.manifest_path), tostring(copy))
        end
      end
    until #M.files(folder) >= 15000
    write_mentions(folder)
    for index, path in ipairs(M.files(folder, "*.rs")) do
      if index % 20 == 0 then
        vim.fn.writefile(
          { "// REVIEW(@bench, bug): planted " .. index },
          folder .. "/" .. path,
          "a"
        )
      end
    end
  end)
end

--- Ten copies of the tree, as hard links.
---@return string folder
function M.large_tree()
  return made("large-tree", function(folder)
    for copy = 1, 10 do
      vim.fn.mkdir(folder .. "/" .. copy)
      M.run(folder, "sh", "-c", 'cp -Rl "$0"/* "$1"', M.tree(), tostring(copy))
    end
  end)
end

--- `count` changed files of 100 to 600 lines, with ten annotations each. Every file is edited
--- afterwards, and one of its annotated lines with it.
---@param count integer
---@return string folder
function M.review(count)
  return made("review-" .. count, function(folder)
    local sources = vim
      .iter(M.files(M.tree(), "*.rs"))
      :map(function(path)
        local size = vim.uv.fs_stat(M.tree() .. "/" .. path).size
        local lines = size < 40000 and vim.fn.readfile(M.tree() .. "/" .. path) or {}
        if #lines >= 100 and #lines <= 600 and not lines[#lines]:find("REVIEW") then
          return lines
        end
      end)
      :take(1000)
      :totable()
    local texts, comments = {}, {}
    local function write_all(edit)
      for index = 1, count do
        local path = ("%d/%d.rs"):format(index % 50, index)
        texts[index] = texts[index]
          or vim.list_extend({ "// " .. index }, sources[index % #sources + 1])
        edit(texts[index], path)
        vim.fn.mkdir(folder .. "/" .. index % 50, "p")
        vim.fn.writefile(texts[index], folder .. "/" .. path, "S")
      end
    end
    local function rework(lines)
      for _ = 1, 3 do
        local line = math.random(#lines)
        lines[line] = lines[line]:gsub("%a+", "changed_%0", 1)
        table.insert(
          lines,
          math.random(#lines),
          ("    let added_%d = compute();"):format(math.random(1e6))
        )
      end
    end

    math.randomseed(1)
    write_all(function() end)
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message=base")
    local annotated = {}
    write_all(function(lines, path)
      rework(lines)
      for _ = 1, 10 do
        local line = math.random(#lines)
        table.insert(comments, {
          id = "c" .. #comments,
          kind = "annotation",
          status = "open",
          path = path,
          line = line,
          text = "Is this line right? " .. #comments,
          quote = lines[line],
          author = "bench",
          category = "Question",
          severity = "Minor",
        })
        annotated[path] = line
      end
    end)
    vim.fn.writefile(
      { vim.json.encode({ version = 1, comments = comments, scores = {} }) },
      folder .. "/.git/export.json"
    )
    M.run(folder, M.binary, "import", ".git/export.json")
    write_all(function(lines, path)
      lines[annotated[path]] = lines[annotated[path]]:gsub("%a+", "fixed_%0", 1)
      rework(lines)
    end)
  end)
end

--- `count` committed files of 200 lines, of which 30 were edited since.
---@param count integer
---@return string folder
function M.edited(count)
  return made("edited-" .. count, function(folder)
    local function name(index)
      return ("%s/%d/%d.rs"):format(folder, index % 100, index)
    end
    for index = 1, count do
      local lines = {}
      for line = 1, 200 do
        lines[line] = ("let value_%d = compute_%d(input);"):format(line, index)
      end
      vim.fn.mkdir(vim.fs.dirname(name(index)), "p")
      vim.fn.writefile(lines, name(index))
    end
    -- Git reads a file again each time if it is as new as the index.
    vim.uv.sleep(1000)
    git(folder, "add", ".")
    git(folder, "commit", "--quiet", "--message=base")
    for index = 1, 30 do
      vim.fn.writefile({ "// edited" }, name(index), "a")
    end
  end)
end

--- Commits `texts`, and then edits each in `hunks` places: a word changed, a line added and, in
--- every third place, four lines deleted.
---@param folder string
---@param texts table<string, string[]> The lines of each path.
---@param hunks fun(line_count: integer): integer
local function commit_and_edit(folder, texts, hunks)
  local function write_all()
    for path, lines in pairs(texts) do
      vim.fn.mkdir(vim.fs.dirname(folder .. "/" .. path), "p")
      vim.fn.writefile(lines, folder .. "/" .. path, "S")
    end
  end
  write_all()
  git(folder, "add", "--all")
  git(folder, "commit", "--quiet", "--message=base")
  math.randomseed(1)
  for _, lines in vim.spairs(texts) do
    for hunk = 1, hunks(#lines) do
      local line = math.random(#lines - 5)
      lines[line] = lines[line]:gsub("%a+", "changed_%0", 1)
      for _ = 1, hunk % 3 == 0 and 4 or 0 do
        table.remove(lines, line + 1)
      end
      table.insert(lines, line, ("    let added_%d = compute();"):format(hunk))
    end
  end
  write_all()
end

--- The lines of each of this project's Rust files that has a hundred or more, and no marker.
---@return string[][]
local function own_sources()
  return vim
    .iter(M.files(M.root .. "/src", "*.rs"))
    :map(function(path)
      local lines = vim.fn.readfile(M.root .. "/src/" .. path)
      return #lines >= 100 and not table.concat(lines):find("REVIEW") and lines or nil
    end)
    :totable()
end

--- `count` Rust files with eight hunks each.
---@param count integer
---@return string folder
function M.change(count)
  return made("change-" .. count, function(folder)
    local sources, texts = own_sources(), {}
    for index = 1, count do
      local path = ("src/%02d/%04d.rs"):format(math.floor(index / 12), index)
      texts[path] = vim.list_slice(sources[index % #sources + 1])
    end
    commit_and_edit(folder, texts, function()
      return 8
    end)
  end)
end

--- A Rust file of 20,000 lines with a hunk in every twenty, and a short one.
---@return string folder
function M.long_change()
  return made("long-change", function(folder)
    local sources = own_sources()
    local long = vim.iter(sources):flatten():take(20000):totable()
    commit_and_edit(folder, { ["long.rs"] = long, ["short.rs"] = sources[1] }, function(lines)
      return math.floor(lines / 20)
    end)
  end)
end

--- A change to 34 files among 3,000, with twenty comments. In its second round each is said to be
--- addressed, and every file was edited again.
---@param round 1|2
---@return string folder
function M.usual(round)
  return made("usual-" .. round, function(folder)
    local sources, texts = own_sources(), {}
    for index = 1, 3000 do
      texts[("src/%02d/%04d.rs"):format(index % 60, index)] = sources[index % #sources + 1]
    end
    local changed = vim.list_slice(vim.fn.sort(vim.tbl_keys(texts)), 1, 34)
    local function edit(line)
      for _, path in ipairs(changed) do
        texts[path] = vim.list_slice(texts[path])
        table.insert(texts[path], line, "    let added = compute();")
        vim.fn.writefile(texts[path], folder .. "/" .. path, "S")
      end
    end
    commit_and_edit(folder, texts, function()
      return 0
    end)
    -- Git reads a file again each time if it is as new as the index.
    vim.uv.sleep(1000)
    git(folder, "status")
    edit(50)
    local ids = {}
    for index = 1, 20 do
      ids[index] = vim.trim(M.run(folder, M.binary, "annotate", changed[index] .. ":50", "-mWhy?"))
    end
    if round == 1 then
      return
    end
    M.run(folder, M.binary, "submit", "--verdict=revise")
    edit(51)
    for _, id in ipairs(ids) do
      M.run(folder, M.binary, "--author=agent", "reply", id, "-mDone", "--addressed")
    end
  end)
end

--- A repository of 500 files with 19 more work trees. In each, five files are edited and one has a
--- comment.
---@return string folder
function M.worktrees()
  return made("worktrees", function(folder)
    local sources, texts = own_sources(), {}
    for index = 1, 500 do
      texts[("src/%02d/%03d.rs"):format(index % 20, index)] = sources[index % #sources + 1]
    end
    commit_and_edit(folder, texts, function()
      return 0
    end)
    local roots = { folder }
    vim.fn.delete(folder .. "-linked", "rf")
    for index = 2, 20 do
      roots[index] = ("%s-linked/%d"):format(folder, index)
      git(folder, "worktree", "add", "--quiet", "-b", "task-" .. index, roots[index])
    end
    vim.uv.sleep(1000)
    for _, root in ipairs(roots) do
      git(root, "status")
      for index = 1, 5 do
        vim.fn.writefile({ "// " .. root }, ("%s/src/%02d/%03d.rs"):format(root, index, index), "a")
      end
      M.run(root, M.binary, "annotate", "src/01/001.rs:5", "-mWhy?")
    end
  end)
end

--- 50,000 untracked files of 7 KB, beside a committed a.py.
---@return string folder
function M.untracked()
  return made("untracked", function(folder)
    local function write(path, count)
      local lines = {}
      for index = 1, count do
        lines[index] = ("name_%x = call_%d(argument)"):format(math.random(2 ^ 31 - 1), index)
      end
      vim.fn.mkdir(vim.fs.dirname(folder .. "/" .. path), "p")
      vim.fn.writefile(lines, folder .. "/" .. path, "S")
    end
    math.randomseed(1)
    write("a.py", 50)
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message=base")
    for index = 1, 50000 do
      write(("deps/%d/%d.py"):format(math.floor(index / 100), index), 200)
    end
  end)
end

--- spec.md has 400 lines and 20 markers, long.rs 100,000 lines and 100, and dense.rs
--- 10,000 markers.
---@return string folder
function M.buffers()
  return made("buffers", function(folder)
    local function write(name, count, every, line, marker)
      local lines = {}
      for index = 1, count do
        lines[index] = (index % every == 0 and marker or line):format(index)
      end
      vim.fn.writefile(lines, folder .. "/" .. name)
    end
    write(
      "spec.md",
      400,
      20,
      "Line %d of the text of a specification.",
      "<!-- REVIEW(@bench): Is line %d right? -->"
    )
    write(
      "long.rs",
      100000,
      1000,
      "    let value_%d = compute(input, options)?;",
      "    // REVIEW(@bench): Is line %d right?"
    )
    write(
      "dense.rs",
      20000,
      2,
      "    let value_%d = compute(input, options)?;",
      "    // REVIEW(@bench, bug): Is line %d right?"
    )
  end)
end

--- 200 files of 200 lines, with a marker in each.
---@return string folder
function M.many_files()
  return made("many-files", function(folder)
    local lines = vim.fn["repeat"]({ "    let value = compute(input, options)?;" }, 200)
    lines[100] = "    // REVIEW(@bench): Is this line right?"
    for index = 1, 200 do
      vim.fn.writefile(lines, ("%s/%d.rs"):format(folder, index))
    end
  end)
end

return M
