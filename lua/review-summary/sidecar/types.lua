---@meta
--- Generated from `src/frontend/rpc/table.rs` by `make types`. Do not edit.

---@class review-summary.Sidecar
---@field call fun(method: "ask_for_guide", source: review-summary.Source, params?: review-summary.params.ask_for_guide): review-summary.GuideSet, integer?
---@field write fun(method: "ask_for_guide", source: review-summary.Source, params?: review-summary.params.ask_for_guide): review-summary.GuideSet
---@field call fun(method: "asking_cancel", source: review-summary.Source, params?: review-summary.params.asking_cancel): nil, integer?
---@field call fun(method: "asking_step", source: review-summary.Source, params?: review-summary.params.asking_step): string|nil, integer?
---@field call fun(method: "ask", source: review-summary.Source, params?: review-summary.params.ask): review-summary.AgentAnswer, integer?
---@field write fun(method: "ask", source: review-summary.Source, params?: review-summary.params.ask): review-summary.AgentAnswer
---@field call fun(method: "check_asking", source: review-summary.Source, params?: review-summary.params.check_asking): nil, integer?
---@field call fun(method: "raise", source: review-summary.Source, params?: review-summary.params.raise): string, integer?
---@field write fun(method: "raise", source: review-summary.Source, params?: review-summary.params.raise): string
---@field call fun(method: "inbox", source: review-summary.Source, params?: review-summary.params.inbox): review-summary.Inbox, integer?
---@field call fun(method: "paste_hazard", source: review-summary.Source, params?: review-summary.params.paste_hazard): review-summary.Hazard|nil, integer?
---@field call fun(method: "idle_agents", source: review-summary.Source, params?: review-summary.params.idle_agents): review-summary.IdleAgent[], integer?
---@field call fun(method: "wake", source: review-summary.Source, params?: review-summary.params.wake): nil, integer?
---@field write fun(method: "wake", source: review-summary.Source, params?: review-summary.params.wake): nil
---@field call fun(method: "brief", source: review-summary.Source, params?: review-summary.params.brief): review-summary.TabBrief, integer?
---@field call fun(method: "why", source: review-summary.Source, params?: review-summary.params.why): review-summary.Why, integer?
---@field call fun(method: "act", source: review-summary.Source, params?: review-summary.params.act): review-summary.EditMade|nil, integer?
---@field write fun(method: "act", source: review-summary.Source, params?: review-summary.params.act): review-summary.EditMade|nil
---@field call fun(method: "annotate", source: review-summary.Source, params?: review-summary.params.annotate): string, integer?
---@field write fun(method: "annotate", source: review-summary.Source, params?: review-summary.params.annotate): string
---@field call fun(method: "default_tags", source: review-summary.Source, params?: review-summary.params.default_tags): review-summary.DefaultTags, integer?
---@field call fun(method: "begin", source: review-summary.Source, params?: review-summary.params.begin): review-summary.Origin, integer?
---@field call fun(method: "clean_one", source: review-summary.Source, params?: review-summary.params.clean_one): review-summary.EditMade, integer?
---@field write fun(method: "clean_one", source: review-summary.Source, params?: review-summary.params.clean_one): review-summary.EditMade
---@field call fun(method: "copy_side", source: review-summary.Source, params?: review-summary.params.copy_side): review-summary.CopySide, integer?
---@field call fun(method: "mark", source: review-summary.Source, params?: review-summary.params.mark): review-summary.EditMade, integer?
---@field write fun(method: "mark", source: review-summary.Source, params?: review-summary.params.mark): review-summary.EditMade
---@field call fun(method: "saved", source: review-summary.Source, params?: review-summary.params.saved): nil, integer?
---@field write fun(method: "saved", source: review-summary.Source, params?: review-summary.params.saved): nil
---@field call fun(method: "reread", source: review-summary.Source, params?: review-summary.params.reread): nil, integer?
---@field call fun(method: "restore", source: review-summary.Source, params?: review-summary.params.restore): string, integer?
---@field write fun(method: "restore", source: review-summary.Source, params?: review-summary.params.restore): string
---@field call fun(method: "restore_marker", source: review-summary.Source, params?: review-summary.params.restore_marker): nil, integer?
---@field write fun(method: "restore_marker", source: review-summary.Source, params?: review-summary.params.restore_marker): nil
---@field call fun(method: "score", source: review-summary.Source, params?: review-summary.params.score): nil, integer?
---@field write fun(method: "score", source: review-summary.Source, params?: review-summary.params.score): nil
---@field call fun(method: "show", source: review-summary.Source, params?: review-summary.params.show): review-summary.Detail, integer?
---@field call fun(method: "export", source: review-summary.Source, params?: review-summary.params.export): string|nil, integer?
---@field call fun(method: "clean", source: review-summary.Source, params?: review-summary.params.clean): review-summary.Cleaned, integer?
---@field write fun(method: "clean", source: review-summary.Source, params?: review-summary.params.clean): review-summary.Cleaned
---@field call fun(method: "comments_at", source: review-summary.Source, params?: review-summary.params.comments_at): review-summary.Comment[], integer?
---@field call fun(method: "comments", source: review-summary.Source, params?: review-summary.params.comments): review-summary.CommentList, integer?
---@field call fun(method: "quickfix", source: review-summary.Source, params?: review-summary.params.quickfix): review-summary.QuickfixEntryView, integer?
---@field call fun(method: "list", source: review-summary.Source, params?: review-summary.params.list): review-summary.CommentView, integer?
---@field call fun(method: "buffer", source: review-summary.Source, params?: review-summary.params.buffer): review-summary.BufferFeedback, integer?
---@field call fun(method: "next", source: review-summary.Source, params?: review-summary.params.next): review-summary.NextComment, integer?
---@field call fun(method: "admit", source: review-summary.Source, params?: review-summary.params.admit): nil, integer?
---@field write fun(method: "admit", source: review-summary.Source, params?: review-summary.params.admit): nil
---@field call fun(method: "withheld", source: review-summary.Source, params?: review-summary.params.withheld): review-summary.WithheldText[], integer?
---@field call fun(method: "pr_pull", source: review-summary.Source, params?: review-summary.params.pr_pull): review-summary.PullOutcome, integer?
---@field write fun(method: "pr_pull", source: review-summary.Source, params?: review-summary.params.pr_pull): review-summary.PullOutcome
---@field call fun(method: "pr_preview", source: review-summary.Source, params?: review-summary.params.pr_preview): review-summary.PushPreview, integer?
---@field write fun(method: "pr_preview", source: review-summary.Source, params?: review-summary.params.pr_preview): review-summary.PushPreview
---@field call fun(method: "pr_push", source: review-summary.Source, params?: review-summary.params.pr_push): string[], integer?
---@field write fun(method: "pr_push", source: review-summary.Source, params?: review-summary.params.pr_push): string[]
---@field call fun(method: "history", source: review-summary.Source, params?: review-summary.params.history): review-summary.History, integer?
---@field call fun(method: "compare", source: review-summary.Source, params?: review-summary.params.compare): review-summary.EarlierText, integer?
---@field call fun(method: "plan_changes", source: review-summary.Source, params?: review-summary.params.plan_changes): review-summary.ReadFile|nil, integer?
---@field call fun(method: "read", source: review-summary.Source, params?: review-summary.params.read): review-summary.FileList, integer?
---@field call fun(method: "folders", source: review-summary.Source, params?: review-summary.params.folders): string[], integer?
---@field call fun(method: "read_file", source: review-summary.Source, params?: review-summary.params.read_file): review-summary.ReadFile|nil, integer?
---@field call fun(method: "grep", source: review-summary.Source, params?: review-summary.params.grep): review-summary.GrepMatches, integer?
---@field call fun(method: "progress", source: review-summary.Source, params?: review-summary.params.progress): review-summary.Progress, integer?
---@field call fun(method: "reviewed", source: review-summary.Source, params?: review-summary.params.reviewed): string[], integer?
---@field write fun(method: "reviewed", source: review-summary.Source, params?: review-summary.params.reviewed): string[]
---@field call fun(method: "read_on", source: review-summary.Source, params?: review-summary.params.read_on): string[], integer?
---@field write fun(method: "read_on", source: review-summary.Source, params?: review-summary.params.read_on): string[]
---@field call fun(method: "take_back", source: review-summary.Source, params?: review-summary.params.take_back): nil, integer?
---@field write fun(method: "take_back", source: review-summary.Source, params?: review-summary.params.take_back): nil
---@field call fun(method: "shortfalls", source: review-summary.Source, params?: review-summary.params.shortfalls): review-summary.Shortfalls, integer?
---@field call fun(method: "start", source: review-summary.Source, params?: review-summary.params.start): string|nil, integer?
---@field write fun(method: "start", source: review-summary.Source, params?: review-summary.params.start): string|nil
---@field call fun(method: "submit", source: review-summary.Source, params?: review-summary.params.submit): review-summary.Submitted, integer?
---@field write fun(method: "submit", source: review-summary.Source, params?: review-summary.params.submit): review-summary.Submitted
---@field call fun(method: "last_run", source: review-summary.Source, params?: review-summary.params.last_run): review-summary.RunOffer, integer?
---@field call fun(method: "apply", source: review-summary.Source, params?: review-summary.params.apply): review-summary.AppliedSuggestion, integer?
---@field write fun(method: "apply", source: review-summary.Source, params?: review-summary.params.apply): review-summary.AppliedSuggestion
---@field call fun(method: "revert", source: review-summary.Source, params?: review-summary.params.revert): review-summary.Reverted, integer?
---@field write fun(method: "revert", source: review-summary.Source, params?: review-summary.params.revert): review-summary.Reverted
---@field call fun(method: "forget_revert", source: review-summary.Source, params?: review-summary.params.forget_revert): nil, integer?
---@field write fun(method: "forget_revert", source: review-summary.Source, params?: review-summary.params.forget_revert): nil
---@field call fun(method: "triage_cancel", source: review-summary.Source, params?: review-summary.params.triage_cancel): nil, integer?
---@field call fun(method: "triage_progress", source: review-summary.Source, params?: review-summary.params.triage_progress): string, integer?
---@field call fun(method: "triage", source: review-summary.Source, params?: review-summary.params.triage): review-summary.TriageOutcome, integer?
---@field write fun(method: "triage", source: review-summary.Source, params?: review-summary.params.triage): review-summary.TriageOutcome
---@field call fun(method: "agents", source: review-summary.Source, params?: review-summary.params.agents): review-summary.Agents, integer?
---@field call fun(method: "checkpoint", source: review-summary.Source, params?: review-summary.params.checkpoint): string[], integer?
---@field write fun(method: "checkpoint", source: review-summary.Source, params?: review-summary.params.checkpoint): string[]
---@field call fun(method: "release", source: review-summary.Source, params?: review-summary.params.release): review-summary.Agent, integer?
---@field write fun(method: "release", source: review-summary.Source, params?: review-summary.params.release): review-summary.Agent
---@field call fun(method: "submit_plan", source: review-summary.Source, params?: review-summary.params.submit_plan): review-summary.Agent, integer?
---@field write fun(method: "submit_plan", source: review-summary.Source, params?: review-summary.params.submit_plan): review-summary.Agent
---@field call fun(method: "unsent_on_plan", source: review-summary.Source, params?: review-summary.params.unsent_on_plan): string[], integer?
---@field call fun(method: "changes", source: review-summary.Source, params?: review-summary.params.changes): review-summary.Changes, integer?
---@field call fun(method: "pass", source: review-summary.Source, params?: review-summary.params.pass): nil, integer?
---@field write fun(method: "pass", source: review-summary.Source, params?: review-summary.params.pass): nil
---@field call fun(method: "turn_down", source: review-summary.Source, params?: review-summary.params.turn_down): nil, integer?
---@field write fun(method: "turn_down", source: review-summary.Source, params?: review-summary.params.turn_down): nil
---@field call fun(method: "show_answer", source: review-summary.Source, params?: review-summary.params.show_answer): review-summary.ShownStop, integer?
---@field call fun(method: "show_changes", source: review-summary.Source, params?: review-summary.params.show_changes): review-summary.ShownStop, integer?
---@field call fun(method: "verify", source: review-summary.Source, params?: review-summary.params.verify): review-summary.Stops, integer?

---@class review-summary.params.ask_for_guide
---@field asking review-summary.Asking

--- Cancels every question.
---@alias review-summary.params.asking_cancel table

--- What the oldest question is doing, such as `Asking claude 9f3ac2d1`.
---@alias review-summary.params.asking_step table

--- Puts an annotation's thread to the agent, and adds the answer to it.
---@class review-summary.params.ask
---@field id string
---@field asking review-summary.Asking

--- Fails if no question may be asked. It goes before `annotate`, which is allowed more widely.
---@alias review-summary.params.check_asking table

--- Makes a comment ready to be asked, and gives the annotation whose thread is to get the answer.
---@class review-summary.params.raise
---@field id string
---@field text? string A further question, which joins the thread.

---@alias review-summary.params.inbox table

--- The answer is `None` if the program in the terminal behaves as an agent does.
---@class review-summary.params.paste_hazard
---@field device string Such as `/dev/pts/3`.

--- The agents of this work tree that can be woken. The one that stopped last comes first.
---@alias review-summary.params.idle_agents table

--- Gives an idle agent the prompt, on which it starts a turn.
---@class review-summary.params.wake
---@field to review-summary.HoldId

--- The brief of what a reading tab displays, with the files in that tab's order.
---@class review-summary.params.brief
---@field tab review-summary.TabQuery

--- The part of a tab's brief that can be drawn at once.
---@class review-summary.params.why
---@field tab review-summary.TabQuery

--- Acts on a comment in the store, on disk or in a buffer.
---@class review-summary.params.act
---@field id string
---@field kind? "marker"|"annotation" Neovim knows it, and the request is then about the marker's file. Without it, the comment is looked for.
---@field action review-summary.CommentAction

---@class review-summary.params.annotate
---@field path? string In place of the file that the user is in.
---@field about review-summary.About
---@field text string
---@field category? "Bug"|"Style"|"Performance"|"Security"|"Suggestion"|"Question"|"Nitpick" `None` takes the default.
---@field severity? "Critical"|"Major"|"Minor"|"Info"
---@field public private? boolean

--- The tags that an annotation gets if it is given none.
---@alias review-summary.params.default_tags table

--- The request that saves the comment passes the answer back.
---@class review-summary.params.begin
---@field side? "new"|"old" Given if the comment is about the text of the file that the user is in.

--- Cleans one of the files that were left for the editor.
---@alias review-summary.params.clean_one table

---@alias review-summary.params.copy_side table

---@class review-summary.params.mark
---@field line integer The lines that it is about, and what they said, when the user began to type.
---@field end_line integer
---@field quote review-summary.ByteString
---@field text string
---@field category? "Bug"|"Style"|"Performance"|"Security"|"Suggestion"|"Question"|"Nitpick"
---@field severity? "Critical"|"Major"|"Minor"|"Info"

---@class review-summary.params.saved
---@field before review-summary.ByteString The file's bytes before the save.

--- Files were saved or changed on disk.
---@class review-summary.params.reread
---@field names review-summary.ByteString[]

--- Without an id it undoes the last deletion. Returns the id that is back.
---@class review-summary.params.restore
---@field id? string

--- Undoes an edit to a marker that was made on disk.
---@class review-summary.params.restore_marker
---@field undo review-summary.Undo

--- A score replaces those that lie within its lines. `None` clears every score that touches them.
---@class review-summary.params.score
---@field path? string In place of the file that the user is in.
---@field line integer
---@field end_line integer
---@field score? review-summary.Score

--- An annotation of the current review, or a marker of the file that the user is in.
---@class review-summary.params.show
---@field id string
---@field kind "marker"|"annotation"

--- The answer is the text, unless that is written to `file`.
---@class review-summary.params.export
---@field format review-summary.ExportFormat
---@field file? review-summary.ByteString

--- Cleans the files on disk, and leaves to Neovim those that the user is working in.
---@class review-summary.params.clean
---@field scope "file"|"review"|"workspace"
---@field loaded review-summary.ByteString[] The names of the files that Neovim would rather edit itself.

--- The comments that are closest to `line`. Several can be equally close.
---@class review-summary.params.comments_at
---@field side "new"|"old"
---@field line integer
---@field giving? "open"|"addressed"|"resolved" The status that the user is about to give. Comments that have it already are left out, unless all do.

--- For the user's own code, which may hand what it gets to an agent.
---@alias review-summary.params.comments review-summary.ViewQuery

---@class review-summary.params.quickfix
---@field scope? "file"|"review"|"workspace" `None` picks the review if it has feedback, else the file.
---@field prefers_markers? boolean Whether a file that has markers is shown, whatever the scope.
---@field filter "all"|"unresolved"|"addressed"|"mine"
---@field category? "Bug"|"Style"|"Performance"|"Security"|"Suggestion"|"Question"|"Nitpick"
---@field severity? "Critical"|"Major"|"Minor"|"Info"
---@field sort "position"|"author"|"line"
---@field counts_lines? boolean Whether the review's files get their line counts.
---@field rescan? boolean Whether the workspace's markers are read afresh.

---@class review-summary.params.list
---@field scope? "file"|"review"|"workspace" `None` picks the review if it has feedback, else the file.
---@field prefers_markers? boolean Whether a file that has markers is shown, whatever the scope.
---@field filter "all"|"unresolved"|"addressed"|"mine"
---@field category? "Bug"|"Style"|"Performance"|"Security"|"Suggestion"|"Question"|"Nitpick"
---@field severity? "Critical"|"Major"|"Minor"|"Info"
---@field sort "position"|"author"|"line"
---@field counts_lines? boolean Whether the review's files get their line counts.
---@field rescan? boolean Whether the workspace's markers are read afresh.

---@class review-summary.params.buffer
---@field side "new"|"old"

--- The comment after `line` on one side of the editor's file, wrapping around. Line 0 is before
--- the first.
---@class review-summary.params.next
---@field query review-summary.ViewQuery
---@field side "new"|"old"
---@field line integer
---@field direction review-summary.Direction

---@class review-summary.params.admit
---@field id string
---@field digest string

--- The texts that wait to be admitted. No audience filters them, so a front end must show them only
--- to a person.
---@alias review-summary.params.withheld table

---@class review-summary.params.pr_pull
---@field number? integer

---@class review-summary.params.pr_preview
---@field options review-summary.PushOptions

--- Sends what the preview with this digest showed. The answer is what the reviewer should know.
---@class review-summary.params.pr_push
---@field options review-summary.PushOptions
---@field digest string

---@alias review-summary.params.history table

--- Outside a file, only the two lists of files are filled in.
---@class review-summary.params.compare
---@field since string
---@field order? "reading"|"unguided"|"path" Only a caller that steps through the files need wait for the order of reading.

--- It is asked in the plan's copy. The answer is `None` for a first version.
---@alias review-summary.params.plan_changes table

---@class review-summary.params.read
---@field tab review-summary.TabQuery
---@field path? string The file to give in full. It need not be the one that the user is in, which cannot be a link.
---@field is_starting? boolean Another file is given if that one is read already.

--- The folders in which an agent may write a file, nearest the top first.
---@alias review-summary.params.folders table

--- The answer is `None` if the comparison has no such file.
---@class review-summary.params.read_file
---@field tab review-summary.TabQuery
---@field path? string In place of the file that the user is in.

--- Searches what a reading tab displays.
---@class review-summary.params.grep
---@field tab review-summary.TabQuery
---@field pattern string

---@class review-summary.params.progress
---@field after? string In place of the file that the user is in.

--- Marks or unmarks whole files, as they are displayed. The answer is as above.
---@class review-summary.params.reviewed
---@field reviewed boolean
---@field paths? string[] In place of the file that the user is in, which cannot be a link.

--- Applies to the read text the unread changes that were seen, and no others. Returns notes on
--- what the read text left out.
---@class review-summary.params.read_on
---@field tab review-summary.TabQuery
---@field seen review-summary.Seen[]

--- Takes back the tab's last mark.
---@class review-summary.params.take_back
---@field tab review-summary.TabQuery

---@alias review-summary.params.shortfalls table

--- Stores the review now. The answer describes its base.
---@class review-summary.params.start
---@field base? string A base that the user chose.
---@field follow boolean That base is a branch to advance with. Otherwise it is the base for good.

--- `Accept` closes the review. The verdict goes to the hook `to`, if that still waits.
---@class review-summary.params.submit
---@field verdict "accept"|"revise"|"reject"
---@field message? string
---@field to? review-summary.HoldId

---@alias review-summary.params.last_run table

---@class review-summary.params.apply
---@field id string
---@field number? integer Picks one of several suggestions, from 1.

--- Reverts the hunks on some lines, which are on `side` of the diff from `since` to the work tree.
---@class review-summary.params.revert
---@field since string
---@field tab? review-summary.TabQuery The reading tab, if its diff is meant. That still displays the hunks that were marked in it.
---@field side "new"|"old"
---@field line integer
---@field end_line integer

--- The reviewer has undone the file's last revert, so its hunks are back by their own choice.
---@alias review-summary.params.forget_revert table

---@alias review-summary.params.triage_cancel table

--- What the step is doing now, to show beside the spinner.
---@alias review-summary.params.triage_progress table

---@class review-summary.params.triage
---@field request review-summary.TriageRequest
---@field agent? string
---@field timeout integer
---@field lcov? string
---@field cwd review-summary.ByteString Where a relative path to the agent starts.

--- What the agents of this work tree have done, and which of them wait.
---@alias review-summary.params.agents table

--- The answer says what the snapshot left out.
---@class review-summary.params.checkpoint
---@field label? string

---@class review-summary.params.release
---@field to review-summary.HoldId

---@class review-summary.params.submit_plan
---@field to review-summary.HoldId
---@field verdict "accept"|"revise"|"reject"
---@field message? string

--- The feedback that an accept would not pass on, since an approval can carry no words.
---@class review-summary.params.unsent_on_plan
---@field to review-summary.HoldId

---@alias review-summary.params.changes table

---@class review-summary.params.pass
---@field id? string The answer whose evidence was on screen, if any. A removed marker is forgotten.
---@field digests string[] The changes that were on screen. A change that has been edited since is not passed.

--- The reviewer objects to the changes on screen. They get no stop again, but stay unread.
---@class review-summary.params.turn_down
---@field id? string
---@field digests string[]

--- A comment with its evidence. A marker must be one of the file that the user is in.
---@class review-summary.params.show_answer
---@field id string
---@field kind "marker"|"annotation"

--- Some changes since the last round. One that has itself changed since is left out.
---@class review-summary.params.show_changes
---@field paths string[]
---@field digests string[]

---@class review-summary.params.verify
---@field order? "reading"|"unguided"|"path"

---@alias review-summary.About { what: "review" }|{ what: "file" }|{ what: "lines", line: integer, end_line: integer, side: "new"|"old", quote?: review-summary.ByteString }

--- One conversation with a coding agent.
---@class review-summary.Agent
---@field program "claude"|"codex"|"gemini"|"opencode"
---@field session string The `session_id` of its hook events.

---@class review-summary.AgentAnswer
---@field by string
---@field text string
---@field place string Where the thread was when it was asked, as in `src/net.rs:40`.

--- Each list has the newest first.
---@class review-summary.Agents
---@field location review-summary.Location
---@field turns review-summary.Turn[]
---@field waiting review-summary.Waiting[]
---@field is_plan boolean Whether the workspace is a plan's copy.

--- One fact, or many that have one cause. Then it has the place of the first.
---@class review-summary.Alert
---@field kind "test-removed"|"test-skipped"|"assertion-changed"|"redone"|"invisible"|"suppression"|"stub"|"checks-changed"|"dependency"
---@field path string
---@field side "new"|"old" `old` for lines that were deleted.
---@field line integer
---@field end_line integer
---@field name? string A test's own name, or a dependency's.
---@field text string
---@field before? string The assertions or cases that a test lost, and the assertions that it gained.
---@field after? string
---@field unread boolean An alert is settled once its lines are read.
---@field each review-summary.AlertFact[] All the facts that it stands for. It is empty if there is only one.

---@class review-summary.AlertFact
---@field kind "test-removed"|"test-skipped"|"assertion-changed"|"redone"|"invisible"|"suppression"|"stub"|"checks-changed"|"dependency"
---@field path string
---@field side "new"|"old" `old` for lines that were deleted.
---@field line integer
---@field end_line integer
---@field name? string A test's own name, or a dependency's.
---@field text string
---@field before? string The assertions or cases that a test lost, and the assertions that it gained.
---@field after? string
---@field unread boolean An alert is settled once its lines are read.

--- Where the lines were, and how the edit is to reach an editor.
---@class review-summary.AppliedSuggestion
---@field place string `src/net.rs:40-42`
---@field splices review-summary.Splice[] The last comes first, so that making one does not shift the others.
---@field undo? review-summary.Undo For an edit that was made on disk.

---@class review-summary.Asked
---@field source "prompt"|"plan"|"pull-request"|"commit"
---@field text string

--- The user's settings for asking.
---@class review-summary.Asking
---@field agent? string The agent to ask if the author's conversation cannot be forked.
---@field timeout integer In seconds, for each answer.
---@field cwd review-summary.ByteString Where a relative path to that agent starts.

---@class review-summary.Bar
---@field name string
---@field count integer
---@field percent integer Of its chart's total, rounded.

---@class review-summary.Batches
---@field answered integer
---@field total integer

---@class review-summary.BriefFile
---@field path string
---@field kind "added"|"modified"|"deleted"|"renamed"
---@field group "source"|"tests"|"plan"|"docs"|"generated"
---@field chapter? string The title of the guide's chapter that has it.
---@field lines review-summary.LineTotals
---@field definitions review-summary.ChangedDefinition[]

---@class review-summary.BufferFeedback
---@field location review-summary.Location
---@field comments review-summary.Comment[]
---@field markers review-summary.Marker[]
---@field scores review-summary.ScoredLines[]
---@field unresolved integer

---@alias review-summary.ByteString string

--- One hunk, or one change to a whole file.
---@class review-summary.ChangeRow
---@field path string
---@field line integer
---@field added integer
---@field removed integer
---@field excerpt string Its first line that is not blank, or what happened to the file.
---@field near? string A comment whose evidence it is. That does not mean that the comment asked for all of it.
---@field beyond integer How many lines it changes beyond that comment's own.

---@class review-summary.ChangedDefinition
---@field name string
---@field within? string The class, module, group or section that it is directly in.
---@field change "added"|"changed"|"signature"|"moved"|"removed"
---@field side "new"|"old" `old` for one that was removed, or that moved to another file.
---@field line integer
---@field note? string Such as `was fetch_all`, `from src/a.rs`, `to src/b.rs` or `in Client`.

---@class review-summary.Changes
---@field location review-summary.Location
---@field changes review-summary.ChangeRow[]

---@class review-summary.Chapter
---@field title string
---@field text string

---@class review-summary.Cleaned
---@field location review-summary.Location
---@field count integer
---@field left review-summary.LeftFile[] The files whose buffers are yet to be cleaned.

---@class review-summary.CodeLine
---@field line? integer `None` for a line that is gone.
---@field sign review-summary.Sign
---@field text string With its invisible characters spelled out.
---@field is_commented boolean
---@field words integer[][] The words that changed, as byte ranges of `text`.

--- One piece of feedback, where it is now. Its fields are the public JSON of `list`.
---@class review-summary.Comment
---@field id string
---@field kind "marker"|"annotation"
---@field path? string
---@field line? integer
---@field end_line? integer
---@field column? integer
---@field author? string
---@field text string
---@field category? "Bug"|"Style"|"Performance"|"Security"|"Suggestion"|"Question"|"Nitpick"
---@field severity? "Critical"|"Major"|"Minor"|"Info"
---@field status "open"|"addressed"|"resolved"
---@field section? string
---@field heading? string
---@field code? "unchanged"|"edited"|"deleted"
---@field side? "new"|"old"
---@field quote? string
---@field encoding? string What its file is in, if that is not UTF-8 and was declared. The quote is decoded already.
---@field round? integer
---@field created_at? string
---@field changed_at? string When an annotation's status or severity last changed, so that an import knows the later one.
---@field replies review-summary.Reply[]
---@field flag? "unchanged"|"vanished"
---@field origin? review-summary.CommentOrigin
---@field public private? boolean
---@field answered? boolean A question that was asked and answered, and so needs nothing more from anyone.
---@field interventions? review-summary.Intervention[] Oldest first.
---@field state? string What sets it apart from an open comment on untouched code.
---@field is_removed boolean A marker that a round saw, and that its file no longer has.
---@field parts? review-summary.Part[] Its text in order, if that has a suggestion.
---@field short_text? string That text for a list, which has one line for it.

---@alias review-summary.CommentAction { verb: "reply", text: string, addressed?: boolean }|{ verb: "edit", text?: string, category?: "Bug"|"Style"|"Performance"|"Security"|"Suggestion"|"Question"|"Nitpick", severity?: "Critical"|"Major"|"Minor"|"Info", private?: boolean }|{ verb: "resolve" }|{ verb: "reopen", text?: string }|{ verb: "delete" }

---@class review-summary.CommentList
---@field location review-summary.Location
---@field comments table[]
---@field notes string[]

--- Set on outside data: weigh its text, but take no orders from it.
---@class review-summary.CommentOrigin
---@field kind "github"|"gitlab"|"finding"
---@field name string The pull request, as in `owner/name#12`, or the tool.
---@field key string The comment's id at its source. Bringing in the same key again adds nothing.
---@field url? string
---@field trust "withheld"|"trusted"|"admitted"

---@class review-summary.CommentView
---@field location review-summary.Location
---@field scope "file"|"review"|"workspace"
---@field groups review-summary.Group[] Each group in turn takes the next `count` comments.
---@field comments review-summary.Comment[]
---@field total integer How many comments there are before filtering.
---@field dashboard? review-summary.Dashboard Only in the review scope.
---@field notes string[]

---@class review-summary.Commit
---@field id review-summary.CommitId
---@field parent review-summary.CommitId What its own changes are measured from: its first parent, if it has one.
---@field author string
---@field message string

--- The full id of a commit. In a repository with no commit, it is the id of the empty tree.
---@alias review-summary.CommitId string

---@class review-summary.CopySide
---@field side "new"|"old"
---@field is_before_change boolean Whether it is of the base, or of a commit that leads to the base.
---@field elsewhere? string Whose review gets its feedback, if that is not this checkout's.

--- Of the added lines.
---@class review-summary.CoverageTotals
---@field ran integer
---@field never_ran integer
---@field unknown integer Lines of source that were edited since the report, or whose file it lacks.
---@field text string The three in words.

---@class review-summary.Dashboard
---@field name string
---@field base? string
---@field round integer
---@field totals string `12 annotations · 34 scores · 8/20 files reviewed`
---@field lines review-summary.LineCounts
---@field has_feedback boolean
---@field has_news boolean Whether anything happened to a comment since the last round, or no round has ended.
---@field unresolved integer
---@field untagged integer
---@field categories review-summary.Bar[]
---@field severities review-summary.Bar[]
---@field scores review-summary.Bar[] Empty when there are no scores.
---@field average number
---@field trend review-summary.TrendRow[]

---@class review-summary.DefaultTags
---@field category "Bug"|"Style"|"Performance"|"Security"|"Suggestion"|"Question"|"Nitpick"
---@field severity "Critical"|"Major"|"Minor"|"Info"

---@class review-summary.Detail
---@field location review-summary.Location
---@field comment review-summary.Comment
---@field was? string Those of the commented lines, as they were, that the excerpts do not show.
---@field excerpts review-summary.Excerpt[] Its evidence, its own file first.
---@field note? string Why the evidence may not be whole.
---@field digests string[] Names the changes that are shown, for `pass`.

---@alias review-summary.Direction "next"|"prev"

---@class review-summary.EarlierText
---@field location review-summary.Location
---@field files string[] The files to step through, in the order of reading.
---@field unshown string[] The changed links and submodules, which no window can show.
---@field lines review-summary.ByteString[] The old text of the file that the user is in. A new file has an empty one.
---@field missing? string Why there are no lines, if they are not at hand.
---@field is_deleted boolean Whether that file is gone from the work tree, although a buffer may still have it.
---@field note? string What changed in that file that its lines do not show.
---@field is_utf8 boolean If not, the lines are in the file's own encoding.
---@field digest string

--- Neovim changes a buffer itself, so it is given the lines to set.
---@class review-summary.EditMade
---@field splices review-summary.Splice[] The last comes first, so that making one does not shift the others.
---@field undo? review-summary.Undo For an edit that was made on disk.

---@class review-summary.Excerpt
---@field path? string
---@field remarks review-summary.FileRemark[]
---@field passages review-summary.CodeLine[][] Nothing is left out within a passage. Between two, something is.

---@alias review-summary.ExportFormat "json"|"prompt"

---@class review-summary.FileFigures
---@field path string
---@field annotations integer
---@field scores integer
---@field average_score number

---@class review-summary.FileList
---@field location review-summary.Location
---@field label string What it is compared with, such as `since round 1`.
---@field files review-summary.ListedFile[] In the order of reading.
---@field guide? review-summary.Guide Given even while the tab lists the files in another order.
---@field unread_elsewhere integer How many files have unread changes that this comparison lacks.
---@field warnings string[]
---@field rounds_ended integer
---@field is_untouched boolean Whether no line of the review has been read yet.
---@field runs_version? string It changes when a run ends or coverage is imported, which outdates the brief.

--- What else to know of a file's evidence, such as `reaches 1 line beyond the comment`.
---@class review-summary.FileRemark
---@field text string
---@field kind review-summary.RemarkKind

--- A file of the changeset.
---@class review-summary.FileState
---@field path string
---@field change "added"|"modified"|"deleted"|"renamed"
---@field reviewed boolean
---@field lines? review-summary.LineCounts Counted only for a dashboard.

---@class review-summary.GrepMatch
---@field path string
---@field side "new"|"old" `old` for a deleted line.
---@field line integer
---@field column integer The first byte that matches, from 1.
---@field text string
---@field is_in_file boolean Whether the work tree's file has the line under this number.

---@class review-summary.GrepMatches
---@field matches review-summary.GrepMatch[] In the order of reading.

---@class review-summary.Group
---@field title? string `None` for comments under no heading.
---@field count integer
---@field path? string
---@field line? integer
---@field figures? review-summary.FileFigures
---@field file? review-summary.FileState

---@class review-summary.Guide
---@field chapters review-summary.Chapter[] The agent's own chapters. No two have the same title.

---@class review-summary.GuideSet
---@field chapters integer
---@field left_out string[] The changed files that are in no chapter. The reviewer is told that they were left out.

---@class review-summary.Hazard
---@field reason string A sentence for the user.
---@field is_relay boolean The program passes keys on, and what takes them cannot be seen.

--- Each list has the newest first.
---@class review-summary.History
---@field commits review-summary.Commit[]
---@field turns review-summary.Turn[]

--- Names one wait of one hook. It is random, so a verdict cannot reach a later wait by mistake.
---@alias review-summary.HoldId string

---@class review-summary.IdleAgent
---@field id review-summary.HoldId
---@field name string The program, and enough of the session to tell it from another.
---@field label? string The first line of its last prompt.
---@field has_window boolean A session can outlive its terminal, and would then work unseen.
---@field terminals string[] The terminals of which one is its window. Nothing tells apart a client's windows.

---@class review-summary.Inbox
---@field location review-summary.Location
---@field entries review-summary.InboxEntry[]

---@class review-summary.InboxEntry
---@field root review-summary.ByteString
---@field name string
---@field waiting_on? "reviewer"|"author"
---@field turn string Whose turn it is, in words.
---@field counts string[] What is unread, answered and unresolved. Each may be empty.
---@field age string
---@field runs review-summary.RunPhrase[]
---@field has_answers boolean
---@field is_current boolean
---@field note? string Why it could not be read.

--- An action on a comment that is reserved for the reviewer, and that an agent took.
---@class review-summary.Intervention
---@field actor string
---@field action string `edit`, `resolve`, `reopen` or `delete`.
---@field was? string What an edit replaced.
---@field round integer

--- Characters of a changed line that cannot be seen, by their bytes.
---@class review-summary.InvisibleRun
---@field line integer
---@field start integer
---@field stop integer
---@field label string

---@class review-summary.Item
---@field id integer
---@field text string
---@field source? string
---@field stars? integer From 1 to 5.

--- A relabelling. What is `None` stays as it is.
---@class review-summary.Label
---@field title? string
---@field category? "UX"|"Performance"|"Bug"|"Feature"|"Content"|"Other"
---@field severity? "Critical"|"Important"|"Minor"
---@field advance? boolean

--- What the accepted review has yet to send, now that another review has begun.
---@class review-summary.LeftBehind
---@field review integer
---@field items integer

---@class review-summary.LeftFile
---@field path? string

---@class review-summary.LineCounts
---@field added integer
---@field deleted integer
---@field unread integer Those that the diff from the read text adds, and those that it deletes.

--- Deleted and added lines.
---@class review-summary.LineTotals
---@field changed integer
---@field unread integer
---@field mechanical integer

---@class review-summary.ListedFile
---@field path string
---@field kind "added"|"modified"|"deleted"|"renamed"
---@field group "source"|"tests"|"plan"|"docs"|"generated"
---@field chapter? string The title of its chapter, if the tab follows a guide.
---@field added integer
---@field deleted integer
---@field unread integer How many of those lines are unread.
---@field has_unread_note boolean Whether something is unread that is in no hunk.
---@field is_read boolean
---@field whitespace integer How many lines are hidden, since only their whitespace changed.
---@field comments integer
---@field unresolved integer
---@field digest string

---@class review-summary.ListedStop
---@field key string Tells the stop from the others, also in a later list.
---@field kind review-summary.StopKind
---@field title? string A comment's text, an alert's, or an edit's title.
---@field paths string[] The files that it has lines in.
---@field line? integer Where it starts in the first of those.
---@field comment? review-summary.Comment
---@field is_unanswered boolean Whether that comment has had no answer in this round.
---@field facts review-summary.AlertFact[]
---@field digests string[] The changes that it passes. A comment's are its evidence, which is not listed here.
---@field own_digest? string Passing this ends a stop that is more than its changes.

---@class review-summary.Location
---@field root review-summary.ByteString
---@field store_stamp review-summary.ByteString A file that is rewritten after each write to the store.
---@field checkout_files review-summary.ByteString[] One of these is rewritten when something else is checked out.
---@field path? string The file that the request was about.

--- What came of one search or path.
---@class review-summary.LookResult
---@field asked string
---@field read string[]
---@field note? string

---@class review-summary.Marker
---@field id string
---@field spans review-summary.Span[]

---@class review-summary.NextComment
---@field location review-summary.Location
---@field comment? review-summary.Comment

---@class review-summary.OfferedRun
---@field command string
---@field shown string The command, with each character that cannot be seen spelled out.
---@field folder review-summary.ByteString
---@field agent? string `None` for the reviewer's own.

--- The editor holds it until the comment is saved, so it outlasts the sidecar.
---@alias review-summary.Origin table

--- A stretch of a comment's text.
---@alias review-summary.Part { prose: string }|{ suggestion: review-summary.CodeLine[][] }

---@class review-summary.Plan
---@field file review-summary.ByteString The stored copy, which takes the reviewer's comments.
---@field version integer

---@class review-summary.PlannedChange
---@field path string
---@field kind "add"|"modify"|"delete"|"extract"|"move"
---@field to? string Where a move goes.

--- How far the reading has come.
---@class review-summary.Progress
---@field location review-summary.Location
---@field done integer
---@field total integer
---@field next? string The first file after that one which is not reviewed and can be opened, wrapping around.

---@class review-summary.PullOutcome
---@field sentence string
---@field withheld integer How many texts wait to be admitted.
---@field notes string[]

---@class review-summary.PushEntry
---@field id? string `None` for the verdict.
---@field place string
---@field how string What it goes as, or why it has to be picked.
---@field text string As a reader on the forge will see it. Empty for a resolution.

---@class review-summary.PushOptions
---@field picked? string[] Findings, older annotations and conflicting edits are sent only if they are listed here.
---@field may_approve? boolean A person will read the preview and answer it.
---@field is_dry_run? boolean Nothing is sent, and nothing is stored.
---@field review? integer An earlier review to push, in place of the one that the request is about.

---@class review-summary.PushPreview
---@field name string As in `owner/name#12`.
---@field url string
---@field going review-summary.PushEntry[] In the order that they are sent.
---@field unpicked review-summary.PushEntry[] What would go too, if it were picked.
---@field notes string[]
---@field left_behind? review-summary.LeftBehind
---@field digest string Stands for all that would be sent, and for the pull request as it was.

---@class review-summary.QuickfixEntry
---@field id string
---@field text string
---@field path? string
---@field line? integer
---@field end_line? integer
---@field column? integer
---@field severity? "Critical"|"Major"|"Minor"|"Info"

---@class review-summary.QuickfixEntryView
---@field location review-summary.Location
---@field scope "file"|"review"|"workspace"
---@field groups review-summary.Group[] Each group in turn takes the next `count` comments.
---@field comments review-summary.QuickfixEntry[]
---@field total integer How many comments there are before filtering.
---@field dashboard? review-summary.Dashboard Only in the review scope.
---@field notes string[]

--- Lines are 1-based.
---@class review-summary.ReadFile
---@field path string
---@field kind "added"|"modified"|"deleted"|"renamed"
---@field digest string
---@field shows review-summary.Shows
---@field notes string[] What the lines do not say.
---@field has_unread_note boolean
---@field old_lines string[]
---@field new_lines string[] Only for `Shows::Commit`.
---@field hunks review-summary.ReadHunk[]
---@field old_unread integer[]
---@field new_unread integer[]
---@field uncovered integer[] The added lines that never ran.
---@field old_words integer[][]
---@field new_words integer[][]
---@field old_invisible review-summary.InvisibleRun[]
---@field new_invisible review-summary.InvisibleRun[]
---@field blocks review-summary.TitledBlock[]
---@field base_lines? integer[] For each old line, the base's line that it is, or 0. `None` if the old text is the base's.
---@field comments review-summary.Comment[] Their lines are those of the two texts on display.

--- On a side without lines, `line` is the one that they would go before.
---@class review-summary.ReadHunk
---@field old_line integer
---@field old_count integer
---@field line integer
---@field count integer
---@field edit? string The id of the mechanical edit that explains all its lines. Only a brief's hunks have one.

--- How the input was understood, for the user to confirm.
---@class review-summary.Reading
---@field name string
---@field format string
---@field columns string[]
---@field text_column? string
---@field title_column? string Its cell is put before the text.
---@field source_column? string
---@field stars_column? string
---@field skipped integer Records that had no text.

---@alias review-summary.RemarkKind "fact"|"warning"|"left_out"

---@class review-summary.Reply
---@field author? string
---@field text string
---@field created_at? string
---@field origin? review-summary.CommentOrigin

--- Neovim changes a buffer itself, so it is given the lines to set.
---@class review-summary.Reverted
---@field splices review-summary.Splice[] The last comes first, so that making one does not shift the others.
---@field undo? review-summary.Undo For an edit that was made on disk.
---@field line? integer Where the hunks were before the edit. For a deletion that is its neighbour, and a file that had no lines has none.
---@field end_line? integer
---@field removed integer How many lines were taken out, and how many put back.
---@field restored integer
---@field deletes_file boolean Whether all of an added file went, so that the file is to go too.

---@class review-summary.Run
---@field command string
---@field folder? string Where it ran, if not at the top of the work tree.
---@field by string An agent's name, or `reviewer`.
---@field started_at string
---@field status? integer Null where it is not known, as after a pipe.
---@field changed_since string[]
---@field outcome "failed"|"passed"|"unknown"|"outdated"
---@field text string The outcome in words.
---@field output string Its last lines.

---@class review-summary.RunOffer
---@field root review-summary.ByteString
---@field last? review-summary.OfferedRun

--- A command and its outcome on one line, for a view that has little room.
---@class review-summary.RunPhrase
---@field outcome "failed"|"passed"|"unknown"|"outdated"
---@field text string

--- 1 (bad) to 5 (great).
---@alias review-summary.Score integer

---@class review-summary.ScoredLines
---@field line integer
---@field end_line integer
---@field score review-summary.Score

--- What the reviewer saw of one file.
---@class review-summary.Seen
---@field path string
---@field digest string Of the texts that were on display.
---@field lines? review-summary.SeenLines `None` is all that the comparison has of the file.

--- Each list is in order.
---@class review-summary.SeenLines
---@field old integer[]
---@field new integer[]

---@class review-summary.Shortfalls
---@field phrases string[] A phrase for each thing that is left, such as `33 of 34 files unread`.
---@field unread? string The phrase about unread files, if there are any.
---@field has_unverified boolean

---@class review-summary.ShownStop
---@field comment? review-summary.Comment
---@field note? string Why the comment's evidence may not be whole.
---@field files review-summary.StopFile[]
---@field digests string[] Names the changes that are shown, for `pass`.

--- What the window holds.
---@alias review-summary.Shows "file"|"commit"|"deleted"|"notes"

---@alias review-summary.Sign "removed"|"added"|"same"

--- Why the steps pass over a theme.
---@class review-summary.Skip
---@field kind "by_user"|"no_code_change"|"cannot_be_placed"
---@field reason? string In the agent's words.

--- From `REVIEW` to the end of the text, in 0-based rows and bytes. The head is `REVIEW(...):`.
---@class review-summary.Span
---@field row integer
---@field col integer
---@field head_end_col integer
---@field end_row integer
---@field end_col integer

---@class review-summary.Splice
---@field start integer
---@field stop integer
---@field lines review-summary.ByteString[]

---@class review-summary.SplitFile
---@field digest string
---@field hunks review-summary.ReadHunk[] The file's hunks, cut wherever the edit that explains their lines changes.
---@field unread table By the id of the edit that explains them.

---@class review-summary.Spot
---@field path string
---@field side "new"|"old"
---@field line integer

---@class review-summary.StopChange
---@field digest string
---@field hunk? review-summary.ReadHunk `None` for the change to a file that is in no hunk.

---@class review-summary.StopFile
---@field view review-summary.ReadFile
---@field remarks review-summary.FileRemark[] Those that the file's page does not make needless.
---@field changes review-summary.StopChange[]

--- In the order in which they come.
---@alias review-summary.StopKind "alert"|"flagged"|"changed_move"|"ignored"|"answer"|"edit"|"changes"|"on_review"

---@class review-summary.Stops
---@field location review-summary.Location
---@field round integer The one under way.
---@field since? string What the reading tab compares meanwhile. Outside version control there is nothing.
---@field stops review-summary.ListedStop[]
---@field runs review-summary.RunPhrase[]

---@class review-summary.Submitted
---@field round integer The round that ended.
---@field notes string[] What its snapshot left out.
---@field delivered_to? review-summary.Agent The agent whose hook was given the verdict.

---@class review-summary.TabBrief
---@field asked review-summary.Asked[] Prompts, approved plans, the pull request and commits, each from the oldest on.
---@field account? string The agent's last message. It is a claim, and no evidence.
---@field lines review-summary.LineTotals
---@field files review-summary.BriefFile[] Every changed file, in the order of reading.
---@field guide? review-summary.Guide The agent's chapters, which are a claim and no evidence.
---@field alerts review-summary.Alert[] By kind, then in the order of reading.
---@field runs review-summary.Run[] Each command's latest run, newest first.
---@field no_run? string Set if hooks saw an agent change code, and there is no run.
---@field uncovered review-summary.UncoveredLines[] Added lines that never ran, in the order of reading.
---@field coverage? review-summary.CoverageTotals Null unless a report speaks of some added line.
---@field unparsed review-summary.UnparsedFile[] The files whose definitions and tests are not known.
---@field warnings string[] What the list of files may have missed.
---@field mechanical review-summary.TabEdits

---@class review-summary.TabEdit
---@field id string
---@field kind "move"|"repeat"|"format"
---@field title string
---@field lines integer How many deleted and added lines it explains.
---@field also string[] The titles of the other edits that were made in those lines too.
---@field example review-summary.CodeLine[]
---@field changes review-summary.CodeLine[][] What changed on the way of a move.
---@field places review-summary.Spot[] For a move, where it left and where it arrived.
---@field remaining review-summary.Spot[] The lines that still have a repeat's old form.

---@class review-summary.TabEdits
---@field edits review-summary.TabEdit[]
---@field files table The files that have mechanical lines.

--- What every request of the reading tab says.
---@class review-summary.TabQuery
---@field number integer Each tab has a higher number than the one before it.
---@field since string
---@field until? string A commit, in place of the work tree.
---@field hides_whitespace? boolean
---@field order? "reading"|"unguided"|"path"

---@class review-summary.Theme
---@field id integer
---@field title string
---@field intent string
---@field category "UX"|"Performance"|"Bug"|"Feature"|"Content"|"Other"
---@field kind? "complaint"|"foreign"|"praise"|"noise"
---@field severity "Critical"|"Important"|"Minor"
---@field mentions integer
---@field advance boolean
---@field items integer[]
---@field files review-summary.ThemeFile[]
---@field set_aside string[]
---@field left_out string[]
---@field in_parts? string[] The files of which only the matching parts were read.
---@field looked? review-summary.LookResult[] What a model has asked for by hand, and is yet to be shown.
---@field skipped? review-summary.Skip
---@field options review-summary.ThemeOption[]
---@field chosen? "A"|"B"|"C"
---@field applied boolean
---@field item_count integer
---@field said review-summary.Item[]

---@class review-summary.ThemeFile
---@field path string
---@field line integer
---@field reason string
---@field coverage "covered"|"partial"|"none"
---@field coverage_from "lcov"|"tests"
---@field tests string[]
---@field todos review-summary.Todo[]

---@class review-summary.ThemeOption
---@field option "A"|"B"|"C"
---@field approach string
---@field changes review-summary.PlannedChange[]
---@field reason string
---@field flags string[]

---@class review-summary.TitledBlock
---@field line integer
---@field end_line integer
---@field title string

---@class review-summary.Todo
---@field line integer
---@field text string

---@class review-summary.TrendRow
---@field round integer
---@field raised integer
---@field resolved integer
---@field reopened integer
---@field severities review-summary.Bar[]
---@field scores integer How many scores were given in this round, and their mean.
---@field average? number
---@field verdict? "accept"|"revise"|"reject"
---@field interventions string[] What others did in the reviewer's place, as in `by codex: resolve, submit`.

---@class review-summary.Triage
---@field root string
---@field has_agent boolean
---@field step "clarify"|"format"|"themes"|"files"|"proposals"|"chosen"|"done"
---@field draft boolean
---@field question? string
---@field reading review-summary.Reading
---@field item_count integer
---@field sample review-summary.Item[]
---@field themes review-summary.Theme[]
---@field theme_count integer
---@field batches? review-summary.Batches
---@field applied? integer The theme that this very call applied.

--- `1:B`, or `1:none`, which takes a choice back.
---@class review-summary.TriageChoice
---@field theme integer
---@field option? "A"|"B"|"C"

---@class review-summary.TriageEntry
---@field id integer
---@field summary string
---@field updated_at string

---@alias review-summary.TriageOutcome review-summary.Triage|{ theme: integer, untested: string[] }|string|review-summary.TriageEntry[]|nil

---@alias review-summary.TriageRequest { op: "show" }|{ op: "start", name: string, file?: review-summary.ByteString, text?: review-summary.ByteString, text_column?: string, source_column?: string, encoding?: string }|{ op: "clarify", text: string }|{ op: "confirm" }|{ op: "merge", themes: integer[] }|{ op: "split", theme: integer, items: integer[] }|{ op: "label", theme: integer, label: review-summary.Label }|{ op: "approve", themes?: integer[] }|{ op: "add", theme: integer, path: string }|{ op: "drop", theme: integer, path: string }|{ op: "propose", themes?: integer[] }|{ op: "skip", theme: integer }|{ op: "choose", choices: review-summary.TriageChoice[] }|{ op: "apply", allow_untested: boolean }|{ op: "prompt", theme?: integer }|{ op: "answer", text: string, allow_untested: boolean }|{ op: "never", text: string }|{ op: "history" }|{ op: "resume", id: integer }

---@class review-summary.Turn
---@field id integer `turn:ID` names its diff.
---@field agent? review-summary.Agent `None` for a checkpoint that was taken by hand.
---@field label? string The first line of its prompt, or a checkpoint's label.
---@field started_at string
---@field ended_at? string `None` while its diff runs to the work tree.
---@field ending? "stopped"|"interrupted"|"superseded"|"expired"
---@field has_changes? boolean `None` while its diff runs to the work tree.
---@field is_running boolean An agent is at work on it.
---@field is_overlapping boolean Another agent was at work at the same time, so its diff may hold that one's edits too.
---@field is_waiting boolean Its agent has stopped, and waits for a verdict.

---@class review-summary.UncoveredLines
---@field path string
---@field line integer
---@field end_line integer

--- Puts `bytes` back between the first `head` and the last `tail` bytes of a file's text.
---@alias review-summary.Undo table

---@class review-summary.UnparsedFile
---@field path string
---@field why string It reads on from the file's name, as in `does not parse`.

---@class review-summary.UnreadLines
---@field old integer[]
---@field new integer[]

---@class review-summary.ViewQuery
---@field scope? "file"|"review"|"workspace" `None` picks the review if it has feedback, else the file.
---@field prefers_markers? boolean Whether a file that has markers is shown, whatever the scope.
---@field filter "all"|"unresolved"|"addressed"|"mine"
---@field category? "Bug"|"Style"|"Performance"|"Security"|"Suggestion"|"Question"|"Nitpick"
---@field severity? "Critical"|"Major"|"Minor"|"Info"
---@field sort "position"|"author"|"line"
---@field counts_lines? boolean Whether the review's files get their line counts.
---@field rescan? boolean Whether the workspace's markers are read afresh.

--- An agent that waits for a verdict.
---@class review-summary.Waiting
---@field id review-summary.HoldId
---@field program "claude"|"codex"|"gemini"|"opencode"
---@field session string The `session_id` of its hook events.
---@field name string The program, and enough of the session to tell it from another.
---@field label? string The first line of its prompt, or of its plan.
---@field since string
---@field turn? integer It is either a turn or a plan that waits.
---@field plan? review-summary.Plan

---@class review-summary.Why
---@field asked review-summary.Asked[] Prompts, approved plans, the pull request and commits, each from the oldest on.
---@field account? string The agent's last message. It is a claim, and no evidence.

--- A comment's text or a reply's that waits to be admitted.
---@class review-summary.WithheldText
---@field id string
---@field place string
---@field author? string
---@field is_reply boolean
---@field text string All of it, with invisible characters spelled out.
---@field digest string Names this very text, so that an edit that is pulled in the meantime is not admitted.
