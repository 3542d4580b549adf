//! The facade that every front end calls. It only delegates: see the file in `ops/` for each.

use std::time::Duration;

use anyhow::Result;

use crate::agents::hook::{self, Decision, Event};
use crate::agents::inbox::{self, InboxEntry};
use crate::comments::act::{self, Action};
use crate::comments::annotate::{self, NewAnnotation};
use crate::comments::clean::{self, Cleaned};
use crate::comments::copy_side::{self, Standing};
use crate::comments::mark::{self, NewMarker};
use crate::comments::markers::editing::{Applied, Surface};
use crate::comments::markers::{Document, Undo};
use crate::comments::{begin, restore, score};
use crate::evidence::show::{self, Showing};
use crate::exchange::findings::FindingsQuery;
use crate::exchange::import::{self, Import};
use crate::exchange::pull_request::admit::{self, WithheldText};
use crate::exchange::pull_request::{Preview, Pulled, PushOptions, pull, push};
use crate::forge::OnWait;
use crate::listing::next::{self, Direction};
use crate::listing::scopes::{self, Feedback};
use crate::listing::view::{self, Editor, View, ViewQuery};
use crate::listing::{comments_at, list};
use crate::model::{
    Agent, Audience, Base, Comment, CommentId, HoldId, Line, LineRange, ListScope, RelPath,
    ReviewId, Score, Severity, Side, Status, Verdict,
};
use crate::reading::diff::{self, DiffQuery, DiffReport};
use crate::reading::earlier_text::{self, EarlierText};
use crate::reading::file_list::{self, FileList, ReadQuery, WantedFile};
use crate::reading::file_view::{self, FileView};
use crate::reading::mark_places::{self, Progress, ReadPlace};
use crate::reading::mark_shown::{self, Seen};
use crate::reading::since::Since;
use crate::reading::{Comparison, Sitting, commits};
use crate::review::context::{Caller, Context};
use crate::review::origin::Origin;
use crate::review::{current, other_checkouts};
use crate::rounds::check::{self, Check};
use crate::rounds::prune::{self, Pruned};
use crate::rounds::reviews::{self, ListedReview};
use crate::rounds::start::{self, NamedBase};
use crate::rounds::submit::{self, Submitted};
use crate::rounds::{accept, history, prompt, summary, wait};
use crate::suggestions::apply::{self, AppliedSuggestion};
use crate::suggestions::revert::{self, HunksAt, Reverted};
use crate::summary::{Detail, Excerpt, Overview, Round, Selection};
use crate::turns::holds::{self, Patience, Waiting};
use crate::turns::{self, Turn, checkpoint, release, submit_plan};
use crate::vcs::Commit;
use crate::verify::changes::{self, ChangeRow};
use crate::verify::pass;
use crate::verify::stops::{self, Stops};
use crate::workspace::Workspace;

/// One caller's view of one workspace, for one request.
pub struct Session {
    context: Context,
}

impl Session {
    pub fn new(workspace: Workspace, caller: Caller) -> Session {
        let context = Context::new(workspace, caller);
        Session { context }
    }

    /// Like `new`, for a caller who may ask for another checkout's review.
    pub fn open(workspace: Workspace, caller: Caller) -> Result<Session> {
        let context = other_checkouts::enter(Context::new(workspace, caller))?;
        Ok(Session { context })
    }

    pub fn workspace(&self) -> &Workspace {
        &self.context.workspace
    }

    pub fn audience(&self) -> Audience {
        self.context.caller.audience
    }

    // Reading comments.

    pub fn list(
        &self,
        scope: ListScope,
        under: &[RelPath],
        selection: &Selection,
    ) -> Result<Feedback> {
        list::list(&self.context, scope, under, selection)
    }

    pub fn view(&self, query: &ViewQuery, editor: &dyn Editor) -> Result<View> {
        view::view(&self.context, query, editor)
    }

    pub fn on_display(&self, document: &Document, side: Side) -> Result<Feedback> {
        scopes::on_display(&self.context, document, side)
    }

    pub fn standing(&self) -> Result<Standing> {
        copy_side::standing(&self.context)
    }

    pub fn comments_at(
        &self,
        document: &Document,
        place: (Side, Line),
        giving: Option<Status>,
    ) -> Result<Vec<Comment>> {
        comments_at::comments_at(&self.context, document, place, giving)
    }

    pub fn next(
        &self,
        query: &ViewQuery,
        editor: &dyn Editor,
        from: (Side, u32),
        direction: Direction,
    ) -> Result<Option<Comment>> {
        next::next(&self.context, query, editor, from, direction)
    }

    pub fn show(&self, id: &CommentId) -> Result<Detail> {
        Ok(show::show(&self.context, id)?.detail)
    }

    pub fn show_annotation(&self, id: &CommentId) -> Result<Showing> {
        show::annotation(&current::open(&self.context)?, id)
    }

    pub fn show_marker(&self, document: &Document, id: &CommentId) -> Result<Showing> {
        show::marker(&self.context, document, id)
    }

    // Giving feedback.

    pub fn begin(&self, about: Option<(RelPath, Side)>) -> Result<Origin> {
        begin::begin(&self.context, about)
    }

    pub fn annotate(&self, new: NewAnnotation) -> Result<CommentId> {
        annotate::annotate(&self.context, new)
    }

    pub fn mark(&self, surface: Surface, new: &NewMarker) -> Result<Applied> {
        mark::mark(&self.context, surface, new)
    }

    pub fn score(&self, path: RelPath, range: LineRange, score: Option<Score>) -> Result<()> {
        score::score(&self.context, path, range, score)
    }

    pub fn import(&self, text: &str, query: &FindingsQuery) -> Result<Import> {
        import::import(&self.context, text, query)
    }

    // Acting on comments.

    pub fn act(&self, id: &CommentId, action: Action) -> Result<()> {
        act::act(&self.context, id, action)
    }

    pub fn act_on_annotation(&self, id: &CommentId, action: Action) -> Result<()> {
        act::on_annotation(&self.context, id, action)
    }

    pub fn act_on_marker(
        &self,
        surface: Surface,
        id: &CommentId,
        action: Action,
    ) -> Result<Applied> {
        act::on_marker(&self.context, surface, id, action)
    }

    pub fn apply(
        &self,
        id: &CommentId,
        number: Option<usize>,
        surface: Option<Surface>,
    ) -> Result<AppliedSuggestion> {
        apply::apply(&self.context, id, number, surface)
    }

    pub fn restore_marker(&self, undo: &Undo) -> Result<()> {
        restore::marker(&self.context, undo)
    }

    pub fn restore(&self, id: Option<&CommentId>) -> Result<CommentId> {
        restore::restore(&self.context, id)
    }

    pub fn clean_workspace(&self) -> Result<usize> {
        clean::clean_workspace(&self.context)
    }

    pub fn clean(
        &self,
        comments: &[Comment],
        is_in_editor: impl Fn(&RelPath) -> bool,
    ) -> Result<Cleaned> {
        clean::clean(&self.context, comments, is_in_editor)
    }

    pub fn clean_one(&self, surface: Surface) -> Result<Applied> {
        clean::clean_one(&self.context, surface)
    }

    // Reading changes.

    pub fn diff(&self, query: DiffQuery) -> Result<DiffReport<'_>> {
        diff::diff(&self.context, query)
    }

    pub fn earlier_text(&self, since: &Since, path: Option<&RelPath>) -> Result<EarlierText> {
        earlier_text::earlier_text(&self.context, since, path)
    }

    pub fn changes(&self) -> Result<Vec<ChangeRow>> {
        changes::changes(&self.context)
    }

    pub fn read(&self, query: &ReadQuery, sitting: &Sitting, file: WantedFile) -> Result<FileList> {
        file_list::read(&self.context, query, sitting, file)
    }

    pub fn read_file(
        &self,
        query: &ReadQuery,
        sitting: &Sitting,
        path: &RelPath,
    ) -> Result<Option<FileView>> {
        file_view::read_file(&self.context, query, sitting, path)
    }

    pub fn folders(&self) -> Vec<String> {
        file_list::folders(&self.context)
    }

    pub fn read_on(
        &self,
        comparison: &Comparison,
        sitting: &mut Sitting,
        seen: &[Seen],
    ) -> Result<Vec<String>> {
        mark_shown::read_on(&self.context, comparison, sitting, seen)
    }

    pub fn take_back(&self, sitting: &mut Sitting) -> Result<()> {
        mark_shown::take_back(&self.context, sitting)
    }

    pub fn reviewed(&self, places: &[ReadPlace], is_read: bool) -> Result<Vec<String>> {
        mark_places::reviewed(&self.context, places, is_read)
    }

    pub fn revert(&self, surface: Surface, at: &HunksAt) -> Result<Reverted> {
        revert::revert(&self.context, surface, at)
    }

    pub fn progress(&self, after: &RelPath) -> Result<Progress> {
        mark_places::progress(&self.context, after)
    }

    pub fn verify(&self) -> Result<Stops> {
        stops::verify(&self.context)
    }

    pub fn show_change(&self, path: &RelPath, digest: &str) -> Result<Excerpt> {
        stops::excerpt(&self.context, path, digest)
    }

    pub fn pass(&self, answer: Option<&CommentId>, digests: &[String]) -> Result<()> {
        pass::pass(&self.context, answer, digests)
    }

    pub fn turn_down(&self, answer: Option<&CommentId>, digests: &[String]) -> Result<()> {
        pass::turn_down(&self.context, answer, digests)
    }

    // Turns, and the agents that wait.

    pub fn checkpoint(&self, label: Option<&str>) -> Result<Vec<String>> {
        checkpoint::checkpoint(&self.context, label)
    }

    pub fn turns(&self) -> Result<Vec<Turn>> {
        match self.context.store()? {
            Some(store) => turns::list(store, &self.context.workspace.worktree()),
            None => Ok(Vec::new()),
        }
    }

    pub fn hook(
        &mut self,
        agent: &Agent,
        event: Event,
        patience: Option<&Patience>,
    ) -> Result<Decision> {
        hook::hook(&mut self.context, agent, event, patience)
    }

    pub fn waiting(&self) -> Result<Vec<Waiting>> {
        holds::waiting(&self.context)
    }

    pub fn pick_waiting(&self, name: Option<&str>) -> Result<Option<Waiting>> {
        holds::pick(&self.context, name)
    }

    pub fn release(&self, id: &HoldId) -> Result<Agent> {
        release::release(&self.context, id)
    }

    pub fn submit_plan(
        &self,
        to: &HoldId,
        verdict: Verdict,
        message: Option<&str>,
    ) -> Result<Agent> {
        submit_plan::submit_plan(&self.context, to, verdict, message)
    }

    pub fn unsent_on_plan(&self, id: &HoldId) -> Result<Vec<String>> {
        submit_plan::unsent(&self.context, id)
    }

    // Pull requests.

    pub fn pr_pull(&self, number: Option<u32>, on_wait: OnWait) -> Result<Pulled> {
        pull::pull(&self.context, number, on_wait)
    }

    pub fn pr_preview(&self, options: &PushOptions, on_wait: OnWait) -> Result<Preview> {
        push::preview(&self.context, options, on_wait)
    }

    pub fn pr_push(
        &mut self,
        options: &PushOptions,
        digest: &str,
        on_wait: OnWait,
    ) -> Result<Vec<String>> {
        push::push(&mut self.context, options, digest, on_wait)
    }

    pub fn withheld(&self) -> Result<Vec<WithheldText>> {
        admit::withheld(&self.context)
    }

    pub fn admit(&self, id: &CommentId, digest: &str) -> Result<()> {
        admit::admit(&self.context, id, digest)
    }

    // The review and its rounds.

    pub fn shortfalls(&self) -> Result<Vec<String>> {
        accept::shortfalls(&self.context)
    }

    pub fn start(&self, named: Option<NamedBase>) -> Result<Option<Base>> {
        start::start(&self.context, named)
    }

    pub fn overview(&self) -> Result<Overview> {
        summary::overview(&self.context)
    }

    pub fn overview_and_trend(&self) -> Result<(Overview, Vec<Round>)> {
        summary::overview_and_trend(&self.context)
    }

    pub fn prompt(&self, max_bytes: Option<usize>) -> Result<String> {
        prompt::prompt(&self.context, max_bytes)
    }

    pub fn submit(
        &self,
        verdict: Verdict,
        message: Option<&str>,
        to: Option<&HoldId>,
    ) -> Result<Submitted> {
        submit::submit(&self.context, verdict, message, to)
    }

    pub fn rounds(&self) -> Result<Vec<Round>> {
        history::rounds(&self.context)
    }

    pub fn trend(&self) -> Result<Vec<Round>> {
        history::trend(&self.context)
    }

    pub fn reviews(&self) -> Result<Vec<ListedReview>> {
        reviews::reviews(&self.context)
    }

    pub fn inbox(&self) -> Result<Vec<InboxEntry>> {
        inbox::inbox(&self.context)
    }

    pub fn commits(&self) -> Result<Vec<Commit>> {
        commits::commits(&self.context)
    }

    pub fn take_review(&self, id: ReviewId) -> Result<()> {
        reviews::take(&self.context, id)
    }

    pub fn prune(&self, is_all: bool) -> Result<Pruned> {
        prune::prune(&self.context, is_all)
    }

    pub fn check(&self, fail_on: Severity, base: Option<&str>) -> Result<Check> {
        check::check(&self.context, fail_on, base)
    }

    pub fn wait(
        &mut self,
        after: Option<u32>,
        timeout: Option<Duration>,
        max_bytes: Option<usize>,
    ) -> Result<Option<String>> {
        wait::wait(&mut self.context, after, timeout, max_bytes)
    }
}
