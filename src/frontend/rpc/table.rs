//! The requests that Neovim may make. This table drives dispatch, and the Lua types and the
//! handshake's hash are generated from it, by `tests/it/lua_types.rs`.

use anyhow::{Context as _, Result};
use nvim_rs::Value;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::codec::{decode, encode};
use crate::exchange::{self, pull_request};
use crate::review::context::Context;
use crate::review::request::{Effect, Request};
use crate::{
    agents, brief, comments, evidence, listing, reading, rounds, runs, suggestions, triage, turns,
    verify,
};

pub const METHODS: &[Method] = &[
    method::<agents::ask::guide::AskForGuide>(),
    method::<agents::ask::progress::CancelAsking>(),
    method::<agents::ask::progress::GetAskingStep>(),
    method::<agents::ask::question::Ask>(),
    method::<agents::ask::question::CheckAsking>(),
    method::<agents::ask::question::RaiseComment>(),
    method::<agents::inbox_words::GetInbox>(),
    method::<agents::terminal::FindPasteHazard>(),
    method::<agents::waking::ListIdle>(),
    method::<agents::waking::Wake>(),
    method::<brief::GetTabBrief>(),
    method::<brief::why::GetWhy>(),
    method::<comments::act::Act>(),
    method::<comments::annotate::Annotate>(),
    method::<comments::annotate::GetDefaultTags>(),
    method::<comments::begin_typing::Begin>(),
    method::<comments::clean::CleanOne>(),
    method::<comments::copy_side::GetCopySide>(),
    method::<comments::mark::Mark>(),
    method::<comments::markers::saved::NoteSave>(),
    method::<comments::markers::scan::Reread>(),
    method::<comments::restore::Restore>(),
    method::<comments::restore::RestoreMarker>(),
    method::<comments::score::SetScore>(),
    method::<evidence::show::ShowInEditor>(),
    method::<exchange::export::ExportReview>(),
    method::<listing::clean_scope::CleanScope>(),
    method::<listing::comments_at::CommentsAt>(),
    method::<listing::for_editor::GetComments>(),
    method::<listing::for_editor::GetQuickfix>(),
    method::<listing::for_editor::GetSummaryView>(),
    method::<listing::in_buffer::GetBufferFeedback>(),
    method::<listing::next::Next>(),
    method::<pull_request::admit::Admit>(),
    method::<pull_request::admit::ListWithheld>(),
    method::<pull_request::pull::Pull>(),
    method::<pull_request::push::PreviewPush>(),
    method::<pull_request::push::Push>(),
    method::<reading::commits::GetHistory>(),
    method::<reading::earlier_text::GetEarlierText>(),
    method::<reading::plan_changes::ViewPlanChanges>(),
    method::<reading::file_list::ListFiles>(),
    method::<reading::file_list::ListFolders>(),
    method::<reading::file_view::ViewFile>(),
    method::<reading::diff::grep::Grep>(),
    method::<reading::mark_places::GetProgress>(),
    method::<reading::mark_places::MarkFiles>(),
    method::<reading::mark_shown::MarkShown>(),
    method::<reading::mark_shown::TakeBack>(),
    method::<rounds::accept::GetShortfalls>(),
    method::<rounds::start::Start>(),
    method::<rounds::submit::Submit>(),
    method::<runs::last::GetLastRun>(),
    method::<suggestions::apply::Apply>(),
    method::<suggestions::revert::Revert>(),
    method::<suggestions::revert::ForgetRevert>(),
    method::<triage::float::Cancel>(),
    method::<triage::float::GetProgress>(),
    method::<triage::float::TakeStep>(),
    method::<turns::GetAgents>(),
    method::<turns::checkpoint::Checkpoint>(),
    method::<turns::release::Release>(),
    method::<turns::submit_plan::SubmitPlan>(),
    method::<turns::submit_plan::UnsentOnPlan>(),
    method::<verify::changes::ListChanges>(),
    method::<verify::pass::Pass>(),
    method::<verify::pass::TurnDown>(),
    method::<verify::show::ShowAnswer>(),
    method::<verify::show::ShowChanges>(),
    method::<verify::walk::Verify>(),
];

/// A request, with its type erased.
pub struct Method {
    pub name: &'static str,
    pub effect: Effect,
    pub run: fn(&Context, &Value) -> Result<Value>,
    pub params_schema: fn(&mut SchemaGenerator) -> Schema,
    pub answer_schema: fn(&mut SchemaGenerator) -> Schema,
}

const fn method<R>() -> Method
where
    R: Request<Answer: Serialize + JsonSchema> + DeserializeOwned + JsonSchema,
{
    Method {
        name: R::NAME,
        effect: R::EFFECT,
        run: |context, params| {
            let request: R =
                decode(params).with_context(|| format!("bad request `{}`", R::NAME))?;
            encode(context.run(request)?)
        },
        params_schema: R::json_schema,
        answer_schema: SchemaGenerator::subschema_for::<R::Answer>,
    }
}
