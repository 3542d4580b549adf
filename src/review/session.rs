//! The facade that every front end calls. It only delegates: see the file in `ops/` for each.

use std::time::Duration;

use anyhow::Result;

use super::context::{Caller, Context};
use super::findings::FindingsQuery;
use super::holds::{self, Patience, Waiting};
use super::homes;
use super::markers::editing::{Applied, Surface};
use super::markers::{Document, Undo};
use super::ops::act::Action;
use super::ops::admit::WithheldText;
use super::ops::annotate::NewAnnotation;
use super::ops::apply::AppliedSuggestion;
use super::ops::changes::ChangeRow;
use super::ops::check::Check;
use super::ops::clean::Cleaned;
use super::ops::diff::{DiffQuery, DiffReport};
use super::ops::earlier_text::EarlierText;
use super::ops::hook::{Decision, Event};
use super::ops::import::Import;
use super::ops::inbox::InboxEntry;
use super::ops::mark::NewMarker;
use super::ops::next::Direction;
use super::ops::prune::Pruned;
use super::ops::read::{FileList, ReadQuery, WantedFile};
use super::ops::read_file::FileView;
use super::ops::read_on::Seen;
use super::ops::revert::{HunksAt, Reverted};
use super::ops::reviewed::{Progress, ReadPlace};
use super::ops::reviews::ListedReview;
use super::ops::show::Showing;
use super::ops::standing::Standing;
use super::ops::start::NamedBase;
use super::ops::submit::Submitted;
use super::ops::verify::Stops;
use super::ops::view::{Editor, View, ViewQuery};
use super::origin::Origin;
use super::pull_request::{Preview, Pulled, PushOptions};
use super::reading::{Comparison, Sitting};
use super::scopes::{self, Feedback};
use super::since::Since;
use super::turns::Turn;
use super::{current, ops};
use crate::forge::OnWait;
use crate::model::{
    Agent, Audience, Base, Comment, CommentId, HoldId, Line, LineRange, ListScope, RelPath,
    ReviewId, Score, Severity, Side, Status, Verdict,
};
use crate::summary::{Detail, Excerpt, Overview, Round, Selection};
use crate::vcs::Commit;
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
        let context = homes::enter(Context::new(workspace, caller))?;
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
        ops::list::list(&self.context, scope, under, selection)
    }

    pub fn view(&self, query: &ViewQuery, editor: &dyn Editor) -> Result<View> {
        ops::view::view(&self.context, query, editor)
    }

    pub fn on_display(&self, document: &Document, side: Side) -> Result<Feedback> {
        scopes::on_display(&self.context, document, side)
    }

    pub fn standing(&self) -> Result<Standing> {
        ops::standing::standing(&self.context)
    }

    pub fn comments_at(
        &self,
        document: &Document,
        place: (Side, Line),
        giving: Option<Status>,
    ) -> Result<Vec<Comment>> {
        ops::comments_at::comments_at(&self.context, document, place, giving)
    }

    pub fn next(
        &self,
        query: &ViewQuery,
        editor: &dyn Editor,
        from: (Side, u32),
        direction: Direction,
    ) -> Result<Option<Comment>> {
        ops::next::next(&self.context, query, editor, from, direction)
    }

    pub fn show(&self, id: &CommentId) -> Result<Detail> {
        Ok(ops::show::show(&self.context, id)?.detail)
    }

    pub fn show_annotation(&self, id: &CommentId) -> Result<Showing> {
        ops::show::annotation(&current::open(&self.context)?, id)
    }

    pub fn show_marker(&self, document: &Document, id: &CommentId) -> Result<Showing> {
        ops::show::marker(&self.context, document, id)
    }

    // Giving feedback.

    pub fn begin(&self, about: Option<(RelPath, Side)>) -> Result<Origin> {
        ops::begin::begin(&self.context, about)
    }

    pub fn annotate(&self, new: NewAnnotation) -> Result<CommentId> {
        ops::annotate::annotate(&self.context, new)
    }

    pub fn mark(&self, surface: Surface, new: &NewMarker) -> Result<Applied> {
        ops::mark::mark(&self.context, surface, new)
    }

    pub fn score(&self, path: RelPath, range: LineRange, score: Option<Score>) -> Result<()> {
        ops::score::score(&self.context, path, range, score)
    }

    pub fn import(&self, text: &str, query: &FindingsQuery) -> Result<Import> {
        ops::import::import(&self.context, text, query)
    }

    // Acting on comments.

    pub fn act(&self, id: &CommentId, action: Action) -> Result<()> {
        ops::act::act(&self.context, id, action)
    }

    pub fn act_on_annotation(&self, id: &CommentId, action: Action) -> Result<()> {
        ops::act::on_annotation(&self.context, id, action)
    }

    pub fn act_on_marker(
        &self,
        surface: Surface,
        id: &CommentId,
        action: Action,
    ) -> Result<Applied> {
        ops::act::on_marker(&self.context, surface, id, action)
    }

    pub fn apply(
        &self,
        id: &CommentId,
        number: Option<usize>,
        surface: Option<Surface>,
    ) -> Result<AppliedSuggestion> {
        ops::apply::apply(&self.context, id, number, surface)
    }

    pub fn restore_marker(&self, undo: &Undo) -> Result<()> {
        ops::restore::marker(&self.context, undo)
    }

    pub fn restore(&self, id: Option<&CommentId>) -> Result<CommentId> {
        ops::restore::restore(&self.context, id)
    }

    pub fn clean_workspace(&self) -> Result<usize> {
        ops::clean::clean_workspace(&self.context)
    }

    pub fn clean(
        &self,
        comments: &[Comment],
        is_in_editor: impl Fn(&RelPath) -> bool,
    ) -> Result<Cleaned> {
        ops::clean::clean(&self.context, comments, is_in_editor)
    }

    pub fn clean_one(&self, surface: Surface) -> Result<Applied> {
        ops::clean::clean_one(&self.context, surface)
    }

    // Reading changes.

    pub fn diff(&self, query: DiffQuery) -> Result<DiffReport<'_>> {
        ops::diff::diff(&self.context, query)
    }

    pub fn earlier_text(&self, since: &Since, path: Option<&RelPath>) -> Result<EarlierText> {
        ops::earlier_text::earlier_text(&self.context, since, path)
    }

    pub fn changes(&self) -> Result<Vec<ChangeRow>> {
        ops::changes::changes(&self.context)
    }

    pub fn read(&self, query: &ReadQuery, sitting: &Sitting, file: WantedFile) -> Result<FileList> {
        ops::read::read(&self.context, query, sitting, file)
    }

    pub fn read_file(
        &self,
        query: &ReadQuery,
        sitting: &Sitting,
        path: &RelPath,
    ) -> Result<Option<FileView>> {
        ops::read_file::read_file(&self.context, query, sitting, path)
    }

    pub fn folders(&self) -> Vec<String> {
        ops::read::folders(&self.context)
    }

    pub fn read_on(
        &self,
        comparison: &Comparison,
        sitting: &mut Sitting,
        seen: &[Seen],
    ) -> Result<Vec<String>> {
        ops::read_on::read_on(&self.context, comparison, sitting, seen)
    }

    pub fn take_back(&self, sitting: &mut Sitting) -> Result<()> {
        ops::read_on::take_back(&self.context, sitting)
    }

    pub fn reviewed(&self, places: &[ReadPlace], is_read: bool) -> Result<Vec<String>> {
        ops::reviewed::reviewed(&self.context, places, is_read)
    }

    pub fn revert(&self, surface: Surface, at: &HunksAt) -> Result<Reverted> {
        ops::revert::revert(&self.context, surface, at)
    }

    pub fn progress(&self, after: &RelPath) -> Result<Progress> {
        ops::reviewed::progress(&self.context, after)
    }

    pub fn verify(&self) -> Result<Stops> {
        ops::verify::verify(&self.context)
    }

    pub fn show_change(&self, path: &RelPath, digest: &str) -> Result<Excerpt> {
        ops::verify::excerpt(&self.context, path, digest)
    }

    pub fn pass(&self, answer: Option<&CommentId>, digests: &[String]) -> Result<()> {
        ops::pass::pass(&self.context, answer, digests)
    }

    pub fn turn_down(&self, answer: Option<&CommentId>, digests: &[String]) -> Result<()> {
        ops::pass::turn_down(&self.context, answer, digests)
    }

    // Turns, and the agents that wait.

    pub fn checkpoint(&self, label: Option<&str>) -> Result<Vec<String>> {
        ops::checkpoint::checkpoint(&self.context, label)
    }

    pub fn turns(&self) -> Result<Vec<Turn>> {
        ops::turns::turns(&self.context)
    }

    pub fn hook(
        &mut self,
        agent: &Agent,
        event: Event,
        patience: Option<&Patience>,
    ) -> Result<Decision> {
        ops::hook::hook(&mut self.context, agent, event, patience)
    }

    pub fn waiting(&self) -> Result<Vec<Waiting>> {
        holds::waiting(&self.context)
    }

    pub fn pick_waiting(&self, name: Option<&str>) -> Result<Option<Waiting>> {
        holds::pick(&self.context, name)
    }

    pub fn release(&self, id: &HoldId) -> Result<Agent> {
        ops::release::release(&self.context, id)
    }

    pub fn submit_plan(
        &self,
        to: &HoldId,
        verdict: Verdict,
        message: Option<&str>,
    ) -> Result<Agent> {
        ops::submit_plan::submit_plan(&self.context, to, verdict, message)
    }

    pub fn unsent_on_plan(&self, id: &HoldId) -> Result<Vec<String>> {
        ops::submit_plan::unsent(&self.context, id)
    }

    // Pull requests.

    pub fn pr_pull(&self, number: Option<u32>, on_wait: OnWait) -> Result<Pulled> {
        ops::pr_pull::pull(&self.context, number, on_wait)
    }

    pub fn pr_preview(&self, options: &PushOptions, on_wait: OnWait) -> Result<Preview> {
        ops::pr_push::preview(&self.context, options, on_wait)
    }

    pub fn pr_push(
        &mut self,
        options: &PushOptions,
        digest: &str,
        on_wait: OnWait,
    ) -> Result<Vec<String>> {
        ops::pr_push::push(&mut self.context, options, digest, on_wait)
    }

    pub fn withheld(&self) -> Result<Vec<WithheldText>> {
        ops::admit::withheld(&self.context)
    }

    pub fn admit(&self, id: &CommentId, digest: &str) -> Result<()> {
        ops::admit::admit(&self.context, id, digest)
    }

    // The review and its rounds.

    pub fn shortfalls(&self) -> Result<Vec<String>> {
        ops::accept::shortfalls(&self.context)
    }

    pub fn start(&self, named: Option<NamedBase>) -> Result<Option<Base>> {
        ops::start::start(&self.context, named)
    }

    pub fn overview(&self) -> Result<Overview> {
        ops::summary::overview(&self.context)
    }

    pub fn overview_and_trend(&self) -> Result<(Overview, Vec<Round>)> {
        ops::summary::overview_and_trend(&self.context)
    }

    pub fn prompt(&self, max_bytes: Option<usize>) -> Result<String> {
        ops::prompt::prompt(&self.context, max_bytes)
    }

    pub fn submit(
        &self,
        verdict: Verdict,
        message: Option<&str>,
        to: Option<&HoldId>,
    ) -> Result<Submitted> {
        ops::submit::submit(&self.context, verdict, message, to)
    }

    pub fn rounds(&self) -> Result<Vec<Round>> {
        ops::rounds::rounds(&self.context)
    }

    pub fn trend(&self) -> Result<Vec<Round>> {
        ops::rounds::trend(&self.context)
    }

    pub fn reviews(&self) -> Result<Vec<ListedReview>> {
        ops::reviews::reviews(&self.context)
    }

    pub fn inbox(&self) -> Result<Vec<InboxEntry>> {
        ops::inbox::inbox(&self.context)
    }

    pub fn commits(&self) -> Result<Vec<Commit>> {
        ops::commits::commits(&self.context)
    }

    pub fn take_review(&self, id: ReviewId) -> Result<()> {
        ops::reviews::take(&self.context, id)
    }

    pub fn prune(&self, is_all: bool) -> Result<Pruned> {
        ops::prune::prune(&self.context, is_all)
    }

    pub fn check(&self, fail_on: Severity, base: Option<&str>) -> Result<Check> {
        ops::check::check(&self.context, fail_on, base)
    }

    pub fn wait(
        &mut self,
        after: Option<u32>,
        timeout: Option<Duration>,
        max_bytes: Option<usize>,
    ) -> Result<Option<String>> {
        ops::wait::wait(&mut self.context, after, timeout, max_bytes)
    }
}
