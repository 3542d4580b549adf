//! From what a user points at to an anchor that can be stored.

use anyhow::{Result, anyhow, bail, ensure};
use bstr::ByteSlice;

use super::{copies, quotes};
use crate::compare::{Diff, Revision};
use crate::model::{self, Code, CommitId, Error, LineRange, Lines, NoText, RelPath, Side, Text};
use crate::review::current::Review;
use crate::review::origin::Origin;
use crate::review::writing::Writing;
use crate::store::Anchor;
use crate::summary::counted;

/// What an annotation or a score is about.
pub enum Target {
    Review,
    File(RelPath),
    Lines {
        path: RelPath,
        range: LineRange,
        side: Side,
        /// Those lines as the user saw them, if the file may have changed since.
        quote: Option<Vec<u8>>,
    },
}

/// A target that exists, with the text that it points into.
pub struct ResolvedTarget {
    pub path: Option<RelPath>,
    pub text: Option<Text>,
    pub range: Option<LineRange>,
    pub side: Side,
}

pub fn resolve(review: &Review, target: Target) -> Result<ResolvedTarget> {
    let workspace = &review.context.workspace;
    if let Target::File(path) | Target::Lines { path, .. } = &target
        && let Some(root) = workspace.nested_root(path)
    {
        let (path, root) = (path.clone(), root.into());
        bail!(Error::NestedRepository { path, root });
    }
    let whole = |path, text| ResolvedTarget {
        path,
        text,
        range: None,
        side: Side::New,
    };
    match target {
        Target::Review => Ok(whole(None, None)),
        Target::File(path) if review.context.caller.copy.is_some() => {
            let path = copies::name_now(review, &path).clone();
            let text = text_begun_on(review, Side::New, &path)?;
            Ok(whole(Some(path), text.ok()))
        }
        Target::File(path) => match text_begun_on(review, Side::New, &path)? {
            Err(NoText::Missing) if review.context.at.is_some() => {
                bail!("{path} does not exist in that commit")
            }
            Err(NoText::Missing) if review.changeset()?.file(&path).is_none() => {
                bail!("{path} does not exist")
            }
            // A deleted or binary file can be commented on too.
            text => Ok(whole(Some(path), text.ok())),
        },
        Target::Lines {
            path,
            range,
            side,
            quote,
        } => match &review.context.caller.copy {
            Some(copy) => {
                let path = copies::name_now(review, &path).clone();
                resolve_lines(review, path, range, copies::side(review, copy), quote)
            }
            None => resolve_lines(review, path, range, side, quote),
        },
    }
}

/// Stores the target's text, and gives the anchor that points into it.
pub fn anchor(review: &Writing, target: &ResolvedTarget) -> Result<Anchor> {
    let blob = target.text.as_ref().map(|it| review.writer.add_blob(it));
    let file = target.path.as_ref().zip(target.text.as_ref());
    let charset = file.map(|(path, text)| review.context.workspace.charset(path, text));
    Ok(Anchor {
        charset: charset.unwrap_or_default(),
        path: target.path.clone(),
        side: target.side,
        blob: blob.transpose()?,
        range: target.range,
        round: review.round(),
        created_at: model::now(),
    })
}

/// A file's text as it is now or, on the old side, in the base.
pub fn text_on(review: &Review, side: Side, path: &RelPath) -> Result<Result<Text, NoText>> {
    if side == Side::New {
        return Ok(review.context.workspace.text(path));
    }
    match review.changeset()?.text(side, path)? {
        // A filtered text cannot be compared with the work tree's, but can take comments.
        Err(NoText::Filtered(_)) => {
            let base = review.base_revision()?;
            Diff::new(&review.sources, base.clone(), base)?.text(side, path)
        }
        text => Ok(text),
    }
}

pub fn text_at(review: &Review, commit: &CommitId, path: &RelPath) -> Result<Result<Text, NoText>> {
    let revision = Revision::Commit(commit.clone());
    Diff::new(&review.sources, revision.clone(), revision)?.text(Side::New, path)
}

/// The text that new feedback is about. In order of preference: the user's copy, the file in the
/// commit that they named, the text that they saw as they began to type, and the file as it is now.
fn text_begun_on(review: &Review, side: Side, path: &RelPath) -> Result<Result<Text, NoText>> {
    if let Some(copy) = &review.context.caller.copy {
        return Ok(Ok(copy.text.clone()));
    }
    if let (Some(commit), Side::New) = (&review.context.at, side) {
        return text_at(review, commit, path);
    }
    match review.context.caller.origin.as_ref().and_then(Origin::text) {
        Some(text) => Ok(Ok(text)),
        None => text_on(review, side, path),
    }
}

fn resolve_lines(
    review: &Review,
    path: RelPath,
    range: LineRange,
    side: Side,
    quote: Option<Vec<u8>>,
) -> Result<ResolvedTarget> {
    let text = text_begun_on(review, side, &path)?;
    // A quote of a base that is not UTF-8 may have been decoded in any way, so it is ignored. The
    // base does not change, so the line numbers are enough.
    let is_non_utf8_base = side == Side::Old && text.as_ref().is_ok_and(|text| !text.is_utf8());
    let quote = quote.filter(|_| !is_non_utf8_base);
    let whose = match (&review.context.at, side) {
        (Some(commit), Side::New) => format!(" in {}", commit.short()),
        (_, Side::Old) => " in the base".into(),
        (None, Side::New) => String::new(),
    };
    let (text, range) = match (quote, side) {
        (Some(quote), _) => {
            quotes::text_with(text.unwrap_or_default(), &quote, range, Code::Unchanged)
        }
        (None, Side::New) => (text.map_err(|why| anyhow!("{path} {why}{whose}"))?, range),
        (None, Side::Old) => {
            let explain = |why| anyhow!("{path} has no text in the base: it {why}");
            (text.map_err(explain)?, range)
        }
    };
    let count = Lines::new(&text).count();
    ensure!(
        range.rows().end <= count,
        "line {} is past the end of {path}{whose}, which has {}",
        range.end(),
        counted(count, "line")
    );
    Ok(ResolvedTarget {
        path: Some(path),
        text: Some(text),
        range: Some(range),
        side,
    })
}
