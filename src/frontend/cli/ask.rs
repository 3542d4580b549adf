//! `review-summary ask`. Ctrl-C cancels, since the agent does not outlive this process.

use std::path::Path;

use anyhow::{Context as _, Result, bail};

use super::terminal::{Terminal, say_working};
use crate::agents::ask::Asking;
use crate::agents::ask::question::{Ask, CheckAsking, RaiseComment, new_question};
use crate::comments::by_id;
use crate::frontend::places::Places;
use crate::model::{CommentId, Side};
use crate::review::context::Context;

pub fn settings(agent: Option<&str>, timeout: u64, cwd: &Path) -> Asking {
    Asking {
        agent: agent.map(String::from),
        timeout,
        cwd: cwd.to_path_buf().into(),
        on_progress: Some(say_working),
    }
}

/// Stores the question, and gives its id. `about` is a comment's id, or a place.
pub fn store(
    context: &Context,
    places: &Places,
    about: Option<String>,
    text: Option<String>,
) -> Result<CommentId> {
    context.run(CheckAsking {})?;
    let is_file = |about: &str| {
        let place = places.file_and_lines(about);
        place.is_ok_and(|(path, _)| places.workspace.has_file(&path))
    };
    let id = about.clone().filter(|it| !is_file(it)).map(CommentId::from);
    // A deleted file can be asked about too, and a mistyped path is no unknown id.
    let id = id.filter(|id| text.is_none() || by_id::whereabouts(context, id).is_ok());
    match (id, text) {
        (Some(id), text) => context.run(RaiseComment { id, text }),
        (None, Some(text)) => {
            let (path, about) = places.comment_target(about.as_deref(), Side::New)?;
            context.run(new_question(path, about, text))
        }
        (None, None) => bail!("give a comment's id, or a question with -m"),
    }
}

pub fn print_answer(
    out: &mut Terminal,
    context: &Context,
    id: CommentId,
    asking: Asking,
) -> Result<()> {
    let question = Ask {
        id: id.clone(),
        asking,
    };
    let kept = || format!("no answer came, and the question is kept as {id}");
    let answer = context.run(question).with_context(kept)?;
    out.line(&format!("{id}, answered by {}:", answer.by));
    out.line(&answer.text);
    Ok(())
}
