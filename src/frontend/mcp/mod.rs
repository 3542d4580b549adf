//! The MCP server. It lets an agent read and answer. Resolving, deleting and verdicts stay with
//! the reviewer.
//!
//! Agents read the doc comments of the tools as their descriptions.

mod bounded;
mod shapes;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::service::RequestContext;
use rmcp::{Json, RoleServer, ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use serde::Serialize;

use super::errors::{Frontend, explain};
use super::places::Places;
use crate::agents::whereabouts::ServerFolder;
use crate::brief::{Brief, GetBrief};
use crate::comments::act::Reply;
use crate::comments::annotate::{About, Annotate};
use crate::evidence::show::Show;
use crate::listing::list::List;
use crate::model::{Actor, Filter, ListScope, Side, Status};
use crate::reading::Comparison;
use crate::reading::order::set_guide::{GuideSet, SetGuide};
use crate::review::context::{Caller, Context};
use crate::review::other_checkouts;
use crate::rounds::summary::GetOverview;
use crate::suggestions::apply::Apply;
use crate::summary::{Detail, Selection};
use bounded::{Bounded, Rest};
use shapes::{
    Applying, BriefQuery, CommentQuery, NewComment, NewReply, Page, Query, Summary, SummaryQuery,
    Written,
};

/// An error may quote an argument, which can be of any length.
const MAX_ERROR_CHARS: usize = 2000;

pub fn serve(folder: PathBuf, caller: Caller) -> Result<()> {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().build()?.block_on(async {
        let folder = ServerFolder::new(folder);
        let server = Server { folder, caller };
        let running = server.serve(rmcp::transport::stdio()).await?;
        running.waiting().await?;
        Ok(())
    })
}

#[derive(Clone)]
struct Server {
    folder: ServerFolder,
    caller: Caller,
}

#[tool_router]
impl Server {
    /// List the reviewer's comments by file and line, unresolved ones by default. Pass
    /// `scope: "review"` for the feedback on your changes; without it you also get every old marker
    /// in the tree, which is not yours to answer. While `next_offset` is not null, call again with
    /// it as `offset`. Long texts are cut and only the last 5 replies are listed: `show_comment`
    /// has the rest.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn list_comments(
        &self,
        Parameters(query): Parameters<Query>,
        call: RequestContext<RoleServer>,
    ) -> Result<Json<Bounded<Page>>, String> {
        let rest = Rest::InShowComment;
        self.run("list_comments", &call, rest, move |context| {
            let workspace = &context.workspace;
            let under = match query.path {
                Some(path) => workspace.relative(&workspace.root().join(path))?,
                None => None,
            };
            let selection = Selection {
                filter: query.filter.unwrap_or(Filter::Unresolved),
                category: query.category,
                severity: query.severity,
            };
            let scope = query.scope.unwrap_or(ListScope::Workspace);
            let feedback = context.run(List {
                scope,
                under: Vec::from_iter(under),
                selection,
            })?;
            let (comments, notes) = (feedback.comments, feedback.notes);
            Ok(Page::of(comments, query.offset, query.limit, notes))
        })
        .await
    }

    /// Get one comment with its replies, the code as it was (`quote`), the code now, and the diff
    /// between them. If it is too long, `left_out` says how to get the rest.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn show_comment(
        &self,
        Parameters(CommentQuery { id, key, offset }): Parameters<CommentQuery>,
        call: RequestContext<RoleServer>,
    ) -> Result<Json<Bounded<Detail>>, String> {
        let rest = Rest::ByKey { key, offset };
        self.run("show_comment", &call, rest, move |context| {
            context.run(Show { id })
        })
        .await
    }

    /// Get the reviewer's last verdict and message, and the review's counts by category, severity,
    /// score and file. `files` has the 50 with the most comments; `key: "files"` gives them all.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn get_summary(
        &self,
        Parameters(SummaryQuery { key, offset }): Parameters<SummaryQuery>,
        call: RequestContext<RoleServer>,
    ) -> Result<Json<Bounded<Summary>>, String> {
        let has_every_file = key.as_deref() == Some("files");
        let rest = Rest::ByKey { key, offset };
        self.run("get_summary", &call, rest, move |context| {
            Ok(Summary::of(context.run(GetOverview)?, has_every_file))
        })
        .await
    }

    /// Check your own work before you hand it over. This is what the reviewer sees first: what was
    /// asked, the changed definitions, and alerts such as a removed or skipped test, a changed
    /// assertion or a stub. Undo what you did not mean, and explain the rest.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn get_brief(
        &self,
        Parameters(BriefQuery { since, key, offset }): Parameters<BriefQuery>,
        call: RequestContext<RoleServer>,
    ) -> Result<Json<Bounded<Brief>>, String> {
        let rest = Rest::ByKey { key, offset };
        self.run("get_brief", &call, rest, move |context| {
            let since = since.as_deref().unwrap_or("base").parse()?;
            context.run(GetBrief(Comparison { since, until: None }))
        })
        .await
    }

    /// Guide the reviewer through a change of many files. Group the changed files in chapters, in
    /// the order in which they are best read, and say what each chapter does. `get_brief` lists the
    /// files.
    #[tool(annotations(
        read_only_hint = false,
        destructive_hint = false,
        open_world_hint = false
    ))]
    async fn set_guide(
        &self,
        Parameters(guide): Parameters<SetGuide>,
        call: RequestContext<RoleServer>,
    ) -> Result<Json<Bounded<GuideSet>>, String> {
        self.run("set_guide", &call, Rest::InBrief, move |context| {
            context.run(guide)
        })
        .await
    }

    /// Answer a comment. Set `addressed` only once the change is made: the reviewer sees the diff
    /// beside the reply.
    #[tool(annotations(
        read_only_hint = false,
        destructive_hint = false,
        open_world_hint = false
    ))]
    async fn reply(
        &self,
        Parameters(reply): Parameters<NewReply>,
        call: RequestContext<RoleServer>,
    ) -> Result<Json<Bounded<Written>>, String> {
        self.run("reply", &call, Rest::InShowComment, move |context| {
            let workspace = &context.workspace;
            let cwd = workspace.root();
            let places = Places { workspace, cwd };
            let changed = reply.changed.iter().map(|place| places.pointer(place));
            let id = reply.id;
            context.run(Reply {
                id: id.clone(),
                text: reply.text,
                addressed: reply.addressed,
                changed: changed.collect::<Result<_>>()?,
            })?;
            let status = context.run(Show { id: id.clone() })?.comment.status;
            Ok(Written { id, status })
        })
        .await
    }

    /// Take a comment's `suggestion` block as it is: replace the commented lines in the file with
    /// it, wherever they are now, and mark the comment addressed. It is refused if those lines have
    /// changed; then make the change yourself, and `reply`.
    #[tool(annotations(
        read_only_hint = false,
        destructive_hint = true,
        open_world_hint = false
    ))]
    async fn apply(
        &self,
        Parameters(Applying { id, number }): Parameters<Applying>,
        call: RequestContext<RoleServer>,
    ) -> Result<Json<Bounded<Written>>, String> {
        self.run("apply", &call, Rest::InShowComment, move |context| {
            context.run(Apply {
                id: id.clone(),
                number,
            })?;
            let status = Status::Addressed;
            Ok(Written { id, status })
        })
        .await
    }

    /// Leave a comment of your own for the reviewer: on lines, on a file (no `line`) or on the
    /// review (no `path`).
    #[tool(annotations(
        read_only_hint = false,
        destructive_hint = false,
        open_world_hint = false
    ))]
    async fn annotate(
        &self,
        Parameters(new): Parameters<NewComment>,
        call: RequestContext<RoleServer>,
    ) -> Result<Json<Bounded<Written>>, String> {
        self.run("annotate", &call, Rest::InShowComment, move |context| {
            let workspace = &context.workspace;
            let path = new
                .path
                .map(|path| workspace.file(&workspace.root().join(path)))
                .transpose()?;
            let about = match (&path, new.line, new.end_line.or(new.line)) {
                (Some(_), Some(line), Some(end_line)) if line <= end_line => About::Lines {
                    line,
                    end_line,
                    side: Side::New,
                    quote: None,
                },
                (Some(_), None, None) => About::File,
                (None, None, None) => About::Review,
                _ => bail!(
                    "`line` needs a `path`, and `end_line` needs a `line` that is not after it"
                ),
            };
            let id = context.run(Annotate {
                private: false,
                path,
                about,
                text: new.text,
                category: new.category,
                severity: new.severity,
            })?;
            Ok(Written {
                id,
                status: Status::Open,
            })
        })
        .await
    }
}

#[tool_handler(
    router = Server::tools(),
    name = "review-summary",
    instructions = "A reviewer's feedback on your changes. Call list_comments with scope: review, \
                    make each change, then call reply with addressed: true. If you disagree, \
                    reply without it. Only the reviewer resolves comments."
)]
impl ServerHandler for Server {}

impl Server {
    fn tools() -> ToolRouter<Server> {
        let mut router = Server::tool_router();
        for tool in router.map.values_mut().map(|route| &mut route.attr) {
            shapes::drop_formats(Arc::make_mut(&mut tool.input_schema));
            if let Some(schema) = &mut tool.output_schema {
                shapes::drop_formats(Arc::make_mut(schema));
            }
        }
        router
    }

    /// Runs an operation on the workspace as it is now, and bounds its result. A failure is a tool
    /// error, which the agent gets to read.
    async fn run<T: Serialize + Send + 'static>(
        &self,
        tool: &'static str,
        call: &RequestContext<RoleServer>,
        rest: Rest,
        operation: impl FnOnce(&Context) -> Result<T> + Send + 'static,
    ) -> Result<Json<Bounded<T>>, String> {
        let Server { folder, mut caller } = self.clone();
        let client = call.client_info();
        caller.actor = client.map_or_else(Actor::default, |it| Actor::of_mcp_client(&it.name));
        let running = tokio::task::spawn_blocking(move || {
            let _span = tracing::info_span!("mcp", tool).entered();
            let context = Context::new(folder.workspace()?, caller);
            Bounded::new(operation(&other_checkouts::enter(context)?)?, &rest)
        });
        let outcome = running.await.map_err(|panic| panic.to_string())?;
        outcome.map(Json).map_err(|error| {
            let mut message = explain(&error, Frontend::Mcp);
            bounded::cut(&mut message, MAX_ERROR_CHARS, "…");
            message
        })
    }
}
