---@meta
--- What the sidecar answers with. A test holds each class against real answers.

---@alias review-summary.Scope "file"|"review"|"workspace"
---@alias review-summary.Side "new"|"old"

---@class review-summary.Location
---@field root string
---@field store_stamp string a file that is rewritten after each write to the store
---@field checkout_files string[] one of these is rewritten when something else is checked out
---@field path? string of the file that the call was about

---@class review-summary.Place
---@field path? string
---@field line? integer
---@field end_line? integer
---@field column? integer
---@field side? review-summary.Side

---@class review-summary.Comment : review-summary.Place
---@field id string
---@field kind "marker"|"annotation"
---@field author? string
---@field text string
---@field category? string
---@field severity? string
---@field status "open"|"addressed"|"resolved"
---@field section? string
---@field heading? string the nearest of any level
---@field code? "unchanged"|"edited"|"deleted"
---@field round? integer
---@field created_at? string
---@field flag? "unchanged"|"vanished"
---@field state? string what sets it apart from an open comment on untouched code
---@field is_removed boolean a marker that a round saw, and that its file no longer has
---@field parts? review-summary.Part[] its text in order, if that has a suggestion
---@field brief? string that text for a list, which has one line for it
---@field origin? review-summary.CommentOrigin
---@field public private? boolean
---@field replies review-summary.Reply[]

---@class review-summary.Reply
---@field author? string
---@field text string
---@field created_at? string
---@field origin? review-summary.CommentOrigin

---@class review-summary.CommentOrigin
---@field kind "github"|"finding"
---@field name string the pull request, or the tool
---@field key string
---@field url? string
---@field trust "trusted"|"withheld"|"admitted"

---@class review-summary.Part
---@field prose? string
---@field suggestion? review-summary.CodeLine[][] a diff, in passages

---@class review-summary.LineCounts
---@field added integer
---@field deleted integer
---@field unread integer

---@class review-summary.FileState
---@field path string
---@field change string
---@field reviewed boolean
---@field lines? review-summary.LineCounts

---@class review-summary.Group
---@field title? string
---@field count integer it takes this many of the view's comments
---@field needs_attention boolean one of them waits for the reviewer
---@field path? string
---@field line? integer
---@field figures? { path: string, annotations: integer, scores: integer, average_score: number }
---@field file? review-summary.FileState

---@class review-summary.View
---@field location review-summary.Location
---@field scope review-summary.Scope
---@field groups review-summary.Group[]
---@field comments review-summary.Comment[]
---@field total integer before filtering
---@field dashboard? review-summary.Dashboard
---@field notes string[]

---@class review-summary.QuickfixEntry : review-summary.Place
---@field id string
---@field text string
---@field severity? string

---@class review-summary.QuickfixView : review-summary.View
---@field comments review-summary.QuickfixEntry[]

---@class review-summary.NextComment
---@field location review-summary.Location
---@field comment? review-summary.Comment

---@class review-summary.Bar
---@field name string
---@field count integer
---@field percent integer

---@class review-summary.TrendRow
---@field round integer
---@field raised integer
---@field resolved integer
---@field reopened integer
---@field severities review-summary.Bar[]
---@field average? number
---@field lapsed integer how many scores the average lacks, since their lines were edited
---@field verdict? string

---@class review-summary.Dashboard
---@field name string
---@field base? string
---@field round integer
---@field totals string
---@field lines review-summary.LineCounts
---@field has_feedback boolean
---@field has_news boolean whether this round has anything to submit
---@field unresolved integer
---@field untagged integer
---@field categories review-summary.Bar[]
---@field severities review-summary.Bar[]
---@field scores review-summary.Bar[]
---@field average number
---@field trend review-summary.TrendRow[]

---@class review-summary.CodeLine
---@field line? integer none for a line that is gone
---@field sign "same"|"removed"|"added"
---@field text string
---@field is_commented boolean
---@field words integer[][] the changed ones, each a 0-based start and an exclusive end, in bytes

---@class review-summary.Excerpt
---@field path? string
---@field remarks string[]
---@field passages review-summary.CodeLine[][] something is left out between two

---@class review-summary.Detail
---@field location review-summary.Location
---@field comment review-summary.Comment
---@field was? string those of the commented lines, as they were, that the excerpts do not show
---@field excerpts review-summary.Excerpt[] its evidence, its own file first
---@field note? string why the evidence may not be whole
---@field digests string[] names the changes that are shown, for `pass`

---@class review-summary.ChangeStop : review-summary.Place
---@field path string
---@field line integer
---@field end_line? integer
---@field digest string

---@class review-summary.Stops
---@field location review-summary.Location
---@field round integer the one under way
---@field answers review-summary.Comment[] in the order to show them
---@field changes review-summary.ChangeStop[]

---@class review-summary.Span
---@field row integer
---@field col integer
---@field head_end_col integer
---@field end_row integer
---@field end_col integer

---@class review-summary.Marker
---@field id string
---@field spans review-summary.Span[]

---@class review-summary.BufferFeedback
---@field location review-summary.Location
---@field comments review-summary.Comment[]
---@field markers review-summary.Marker[]
---@field scores { line: integer, end_line: integer, score: integer }[]
---@field unresolved integer

---@class review-summary.DefaultTags
---@field category string
---@field severity string

---@class review-summary.ChangeRow
---@field path string
---@field line integer
---@field added integer
---@field removed integer
---@field excerpt string
---@field near? string a comment whose evidence it is
---@field beyond integer how many lines it changes beyond that comment's own

---@class review-summary.Changes
---@field location review-summary.Location
---@field changes review-summary.ChangeRow[]

---@class review-summary.EarlierText
---@field location review-summary.Location
---@field files string[] to step through
---@field unshown string[] the changed links and submodules, which no window can show
---@field lines string[]
---@field missing? string why there are no lines, if they are not at hand
---@field is_deleted boolean
---@field note? string what changed that the lines do not show
---@field is_utf8 boolean if not, the lines are in the file's own encoding
---@field digest string

---@class review-summary.Progress
---@field location review-summary.Location
---@field done integer
---@field total integer
---@field next? string a file that is not reviewed
---@field notes string[] what the read text left out

---@class review-summary.Cleaned
---@field location review-summary.Location
---@field count integer
---@field left { path?: string }[] the files whose buffers are yet to be cleaned

---@class review-summary.Splice
---@field start integer
---@field stop integer
---@field lines string[]

---@class review-summary.Splices
---@field splices review-summary.Splice[]

---@class review-summary.Reverted : review-summary.Splices
---@field line? integer where the hunks were; none in a file that had no lines
---@field end_line? integer
---@field removed integer
---@field restored integer

---@alias review-summary.Origin table only the sidecar looks inside

---@class review-summary.Inbox
---@field location review-summary.Location
---@field entries review-summary.InboxEntry[]

---@class review-summary.InboxEntry
---@field root string
---@field name string its branch, or else its folder
---@field waiting_on? "reviewer"|"author"
---@field turn string whose turn it is, in words
---@field counts string[] what is unread, answered and unresolved; each may be empty
---@field age string
---@field has_answers boolean
---@field is_current boolean
---@field note? string why it could not be read
