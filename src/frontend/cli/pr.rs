//! `pr pull`, `pr push` and `pr admit`.

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::Subcommand;

use super::terminal::{BOLD, CYAN, DIM, PLAIN, Terminal, YELLOW, cell, complain, warn_of};
use crate::evidence::show::Show;
use crate::exchange::pull_request::admit::{Admit, ListWithheld};
use crate::exchange::pull_request::pull::Pull;
use crate::exchange::pull_request::push::{LeftBehind, Preview, PreviewPush, Push, PushOptions};
use crate::model::{CommentId, Error};
use crate::review::context::Context;
use crate::summary::{counted, one_line};

#[derive(Subcommand)]
pub enum PrCommand {
    /// Bring the pull request's threads into the review
    Pull {
        /// By default the one that was used last, else the branch's
        number: Option<u32>,
    },
    /// Show what would go to the pull request, ask, and send it. This is the reviewer's to run
    Push {
        /// Only show it
        #[arg(long, conflicts_with = "yes")]
        dry_run: bool,
        /// Do not ask. An approval is then held back
        #[arg(long)]
        yes: bool,
        /// Also send this finding or older annotation; may be repeated
        #[arg(long, value_name = "ID")]
        pick: Vec<CommentId>,
    },
    /// Read the text of people without write access, and let it through to agents. Needs a terminal
    Admit {
        /// Only this comment and its replies
        id: Option<CommentId>,
    },
}

pub fn run(command: PrCommand, context: &Context, out: &mut Terminal) -> Result<()> {
    match command {
        PrCommand::Pull { number } => pull(context, number, out),
        PrCommand::Push { dry_run, yes, pick } => {
            let options = PushOptions {
                picked: pick,
                may_approve: dry_run || (!yes && is_at_terminal()),
                is_dry_run: dry_run,
                review: None,
            };
            push(context, options, yes, out)
        }
        PrCommand::Admit { id } => admit(context, id, out),
    }
}

fn pull(context: &Context, number: Option<u32>, out: &mut Terminal) -> Result<()> {
    let pulled = context.run(Pull { number })?;
    warn_of(&pulled.notes);
    out.line(&pulled.sentence);
    if pulled.withheld > 0 {
        out.line(&format!(
            "Withheld from agents: {} by people without write access. \
             The reviewer can read them with `pr admit`.",
            counted(pulled.withheld, "text")
        ));
    }
    Ok(())
}

fn push(context: &Context, options: PushOptions, yes: bool, out: &mut Terminal) -> Result<()> {
    let preview = context.run(PreviewPush {
        options: options.clone(),
    })?;
    print_preview(out, &preview);
    out.flush();
    warn_of(&preview.notes);
    if let Some(LeftBehind { review, items }) = preview.left_behind {
        warn_of(&[format!(
            "the accepted review has {} not pushed yet: `review-summary pr push --review {review}`",
            counted(items, "item")
        )]);
    }
    if preview.going.is_empty() || options.is_dry_run {
        return Ok(());
    }
    if !yes {
        match ask(out, &format!("Send this to {}?", preview.name))? {
            Some(true) => {}
            Some(false) => {
                out.line("Nothing was sent.");
                return Ok(());
            }
            None => bail!("nobody answered, so nothing was sent; --yes sends without asking"),
        }
    }
    let digest = preview.digest;
    warn_of(&context.run(Push { options, digest })?);
    out.line(&format!("Pushed to {}.", preview.name));
    Ok(())
}

fn admit(context: &Context, id: Option<CommentId>, out: &mut Terminal) -> Result<()> {
    let mut texts = context.run(ListWithheld {})?;
    ensure!(
        is_at_terminal(),
        "only the reviewer admits a text, at a terminal or in Neovim"
    );
    if let Some(id) = id {
        texts.retain(|text| text.id == id);
        ensure!(
            !texts.is_empty() || context.run(Show { id: id.clone() }).is_ok(),
            Error::UnknownComment(id)
        );
    }
    if texts.is_empty() {
        out.line("No text waits to be admitted.");
    }
    for text in texts {
        let author = format!("@{}", text.author.as_deref().unwrap_or("ghost"));
        let what = if text.is_reply { "reply" } else { "comment" };
        let facts = [(BOLD, text.place), (CYAN, author), (PLAIN, what.into())];
        out.table("", &[facts.into()]);
        print_text(out, &text.text);
        match ask(out, "Let agents read this?")? {
            Some(true) => context.run(Admit {
                id: text.id,
                digest: text.digest,
            })?,
            Some(false) => {}
            None => break,
        }
    }
    Ok(())
}

fn print_preview(out: &mut Terminal, preview: &Preview) {
    match preview.going.is_empty() {
        true => out.line(&format!("Nothing to push to {}.", preview.name)),
        false => out.styled(&[(PLAIN, "To "), (BOLD, &preview.url), (PLAIN, "\n")]),
    }
    for entry in &preview.going {
        let id = entry.id.as_ref().map_or("", CommentId::as_str);
        let facts = [
            cell(BOLD, &entry.place),
            cell(YELLOW, &entry.how),
            cell(DIM, id),
        ];
        out.table("", &[facts.into()]);
        print_text(out, &entry.text);
    }
    if !preview.unpicked.is_empty() {
        out.styled(&[(BOLD, "These go only with --pick ID:")]);
    }
    let rows = preview.unpicked.iter().map(|entry| {
        let id = entry.id.as_ref().map_or("", CommentId::as_str);
        let text = one_line(&entry.text);
        vec![
            cell(DIM, id),
            cell(PLAIN, &entry.place),
            cell(YELLOW, &entry.how),
            cell(PLAIN, text),
        ]
    });
    out.table("  ", &Vec::from_iter(rows));
}

/// The bar keeps a text from passing for our own words.
fn print_text(out: &mut Terminal, text: &str) {
    for line in text.lines() {
        out.styled(&[(DIM, "  │ "), (PLAIN, line)]);
    }
    out.line("");
}

/// `None` at the end of the input.
fn ask(out: &mut Terminal, question: &str) -> Result<Option<bool>> {
    out.question(&format!("{question} [y/N] "));
    let answer = io::stdin().lines().next().transpose()?;
    if answer.is_none() || !is_at_terminal() {
        out.line("");
    }
    Ok(answer.map(|answer| matches!(&*answer.trim().to_lowercase(), "y" | "yes")))
}

/// An agent's commands run with pipes.
fn is_at_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

pub fn say_waiting(wait: Duration) {
    let seconds = wait.as_secs();
    complain(
        "waiting",
        &format!("the forge's rate limit asks for {seconds} s"),
    );
}
