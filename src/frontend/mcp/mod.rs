//! The MCP server. It lets an agent read and answer; resolving, deleting and verdicts stay with the reviewer.

mod shapes;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::service::RequestContext;
use rmcp::{Json, RoleServer, ServerHandler, ServiceExt, tool, tool_handler, tool_router};

use crate::model::{Filter, LineRange, ListScope, Side, Status};
use crate::review::{Action, Feedback, NewAnnotation, Session, Target, UnknownId};
use crate::store::ReviewId;
use crate::summary::{Detail, Selection};
use crate::workspace::Workspace;
use shapes::{Id, NewComment, NewReply, Page, Query, Summary, Written};

pub fn serve(folder: PathBuf, author: Option<String>, review: Option<ReviewId>) -> Result<()> {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?
        .block_on(async {
            Server {
                folder,
                author,
                review,
            }
            .serve(rmcp::transport::stdio())
            .await?
            .waiting()
            .await?;
            Ok(())
        })
}

#[derive(Clone)]
struct Server {
    folder: PathBuf,
    author: Option<String>,
    review: Option<ReviewId>,
}

#[tool_router]
impl Server {
    /// List review comments by file and line, unresolved ones by default. While `next_offset` is not null, call again
    /// with it as `offset`.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn list_comments(
        &self,
        Parameters(query): Parameters<Query>,
        context: RequestContext<RoleServer>,
    ) -> Result<Json<Page>, String> {
        self.run(&context, move |session| {
            let root = session.workspace.root();
            let under = query
                .path
                .map(|path| session.workspace.relative(&root.join(path)))
                .transpose()?
                .flatten();
            let Query {
                scope,
                filter,
                category,
                severity,
                offset,
                limit,
                ..
            } = query;
            let Feedback {
                mut comments,
                notes,
                ..
            } = session.list(scope.unwrap_or(ListScope::Workspace), under.as_slice())?;
            let selection = Selection {
                filter: filter.unwrap_or(Filter::Unresolved),
                category,
                severity,
            };
            selection.apply(&mut comments, || session.author());
            Ok(Page::of(comments, offset, limit, notes))
        })
        .await
    }

    /// Get one comment whole: its replies, the code as it was (`quote`), the code now, and the diff between them.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn show_comment(
        &self,
        Parameters(Id { id }): Parameters<Id>,
        context: RequestContext<RoleServer>,
    ) -> Result<Json<Detail>, String> {
        self.run(&context, move |session| {
            session.show(&id).map(shapes::bounded)
        })
        .await
    }

    /// Get the reviewer's last verdict and message, and the review's counts by category, severity, score and file.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn get_summary(
        &self,
        context: RequestContext<RoleServer>,
    ) -> Result<Json<Summary>, String> {
        self.run(&context, |session| session.overview().map(Summary::of))
            .await
    }

    /// Answer a comment. Set `addressed` only once the change is made: the reviewer sees the diff beside the reply.
    #[tool(annotations(
        read_only_hint = false,
        destructive_hint = false,
        open_world_hint = false
    ))]
    async fn reply(
        &self,
        Parameters(reply): Parameters<NewReply>,
        context: RequestContext<RoleServer>,
    ) -> Result<Json<Written>, String> {
        self.run(&context, move |session| {
            session.act(
                &reply.id,
                Action::Reply {
                    text: reply.text,
                    addressed: reply.addressed,
                },
            )?;
            Ok(Written {
                status: session.show(&reply.id)?.comment.status,
                id: reply.id,
            })
        })
        .await
    }

    /// Leave a comment of your own for the reviewer: on lines, on a file (no `line`) or on the review (no `path`).
    #[tool(annotations(
        read_only_hint = false,
        destructive_hint = false,
        open_world_hint = false
    ))]
    async fn annotate(
        &self,
        Parameters(new): Parameters<NewComment>,
        context: RequestContext<RoleServer>,
    ) -> Result<Json<Written>, String> {
        self.run(&context, move |session| {
            let path = new
                .path
                .map(|path| session.workspace.file(&session.workspace.root().join(path)))
                .transpose()?;
            let target = match (path, new.line, new.end_line.or(new.line)) {
                (Some(path), Some(line), Some(end)) if line <= end => Target::Lines {
                    path,
                    range: LineRange::new(line, end),
                    side: Side::New,
                    quote: None,
                },
                (Some(path), None, None) => Target::File(path),
                (None, None, None) => Target::Review,
                _ => bail!(
                    "`line` needs a `path`, and `end_line` needs a `line` that is not after it"
                ),
            };
            let id = session.annotate(NewAnnotation {
                target,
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
    instructions = "A reviewer's feedback on your changes. Call list_comments, make each change, then call reply with \
                    addressed: true. If you disagree, reply without it. Only the reviewer resolves comments."
)]
impl ServerHandler for Server {}

impl Server {
    fn tools() -> ToolRouter<Server> {
        let mut router = Server::tool_router();
        for tool in router.map.values_mut().map(|route| &mut route.attr) {
            let schemas = [&mut tool.input_schema]
                .into_iter()
                .chain(&mut tool.output_schema);
            schemas.for_each(|schema| shapes::drop_formats(Arc::make_mut(schema)));
        }
        router
    }

    /// Runs an operation on the workspace as it is now. A failure is a tool error, which the agent gets to read.
    async fn run<T: Send + 'static>(
        &self,
        context: &RequestContext<RoleServer>,
        operation: impl FnOnce(&Session) -> Result<T> + Send + 'static,
    ) -> Result<Json<T>, String> {
        let Server {
            folder,
            author,
            review,
        } = self.clone();
        let author = author
            .or_else(|| Some(context.client_info()?.name.clone()))
            .unwrap_or("agent".into());
        let outcome = tokio::task::spawn_blocking(move || {
            let mut session = Session::new(Workspace::holding(&folder, &folder)?);
            (session.author, session.review) = (Some(author), review);
            operation(&session)
        });
        outcome
            .await
            .map_err(|panic| panic.to_string())?
            .map(Json)
            .map_err(|error| {
                let remedy = if error.is::<UnknownId>() {
                    ". For the current ids, call list_comments."
                } else {
                    ""
                };
                format!("{error:#}{remedy}")
            })
    }
}
