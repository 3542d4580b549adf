--- `:ReviewSummary ask` and `guide`: asking the agent now, while the reader reads on.
local annotate = require("review-summary.feedback.annotate")
local at_cursor = require("review-summary.comment.at_cursor")
local config = require("review-summary.config")
local editor = require("review-summary.ui.editor")
local keymaps = require("review-summary.ui.keymaps")
local notify = require("review-summary.ui.notify")
local progress = require("review-summary.ask.progress")
local read_state = require("review-summary.read.state")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

local M = {}

local TAGS = { category = "Question", severity = "Info" }
local IS_UNDER_WAY = "that is being asked already; :ReviewSummary ask cancel stops it"

---@return review-summary.Asking
local function settings()
  local options = config.get()
  return { agent = options.agent, timeout = options.agent_timeout, cwd = vim.fn.getcwd() }
end

--- Puts a stored question to the agent, and waits for the answer.
---@param source review-summary.Source
---@param id string
local function put(source, id)
  local ok, answer = progress.call(id, "ask", source, { id = id, asking = settings() })
  if ok then
    notify.info(("%s answered on %s"):format(answer.by, answer.place))
  elseif answer.message == "cancelled" then
    notify.info("cancelled; the question is kept")
  else
    task.fail(answer.message and answer.message .. " (the question is kept)")
  end
end

--- Stores a question and puts it. If it is not given, the editor opens for it.
---@param question? string
---@param source review-summary.Source
---@param store fun(question: string): string gives the annotation's id
---@param editing { title: string, key: string, place?: review-summary.DraftPlace }
local function store_and_put(question, source, store, editing)
  if question then
    put(source, store(question))
    return
  end
  local id
  editor(vim.tbl_extend("error", editing, {
    save = function(typed)
      id = store(typed)
    end,
    after = function()
      put(source, id)
    end,
  }))
end

---@param question? string
---@param lines? review-summary.Lines
local function about_lines(question, lines)
  local subject = annotate.subject(nil, vim.tbl_extend("force", lines or {}, { text = question }))
  local source = subject.source
  store_and_put(question, source, function(typed)
    sidecar.call("check_asking", source)
    return annotate.save(subject, TAGS, typed)
  end, {
    title = "Ask about " .. subject.place,
    key = ("ask %s %s %s"):format(source.name, source.side, subject.about.what),
    place = subject.draft_place,
  })
end

---@param question? string
---@param found review-summary.Found
local function about_comment(question, found)
  local comment, source = found.comment, found.source
  task.need(not progress.is_under_way(comment.id), IS_UNDER_WAY)
  local is_unsaved = comment.kind == "marker" and source.buffer and vim.bo[source.buffer].modified
  task.need(not is_unsaved, "save the file first; the agent sees only what is on disk")
  local function raise(typed)
    return sidecar.write("raise", source, { id = comment.id, text = typed })
  end
  local last = comment.replies[#comment.replies]
  local awaits_answer = not last or last.author == comment.author
  if awaits_answer and not question then
    put(source, raise(nil))
    return
  end
  local title = "Ask more about: " .. (comment.short_text or comment.text)
  store_and_put(question, source, raise, { title = title, key = "ask " .. comment.id })
end

--- Asks about the comment at the cursor. With a range, or with no comment there, about the lines.
---@param question? string `cancel` stops all asking
---@param lines? review-summary.Lines
function M.ask(question, lines)
  task.need(question == nil or type(question) == "string", "a question is a string")
  if question == "cancel" then
    progress.cancel()
    return
  end
  local found = not lines and at_cursor.comment_if_any("resolved")
  if found and found.comment.status ~= "resolved" then
    about_comment(question, found)
  else
    about_lines(question, lines)
  end
end

--- Differs from an earlier result if the user has moved since.
---@return table
local function cursor_state()
  return { vim.api.nvim_get_current_buf(), vim.fn.getpos("."), vim.fn.mode() }
end

--- Asks for a guide. A user who has only waited for it is taken to the brief, which shows it.
function M.guide()
  local tab, asked_at = read_state.here(), cursor_state()
  local source = tab and { name = tab.root } or sources.current()
  task.need(not progress.is_under_way("guide"), IS_UNDER_WAY)
  if tab then
    tab.order = "reading"
  end
  local ok, answer = progress.call("guide", "ask_for_guide", source, { asking = settings() })
  if ok and vim.deep_equal(cursor_state(), asked_at) then
    keymaps.action("brief")()
  elseif ok then
    local chapters = text.counted(answer.chapters, "chapter")
    notify.info(("the guide has %s; :ReviewSummary brief shows it"):format(chapters))
  elseif answer.message == "cancelled" then
    notify.info("cancelled")
  else
    error(answer)
  end
end

return M
