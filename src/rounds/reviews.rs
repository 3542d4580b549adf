//! `reviews`: listing every review of the repository, and moving one here.

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::model::{self, Base, Checkout, CommitId, Error, Reply, ReviewId, Status};
use crate::review::context::Context;
use crate::review::index::ReviewIndex;
use crate::review::request::{Allowed, Effect, Request};
use crate::store::{Annotation, ReviewRecord, Writer};

/// Its fields are the public JSON of `reviews`.
#[derive(Serialize)]
pub struct ListedReview {
    pub id: ReviewId,
    pub branch: Option<String>,
    /// The branch or the bookmark, else a stack's first change.
    #[serde(skip)]
    pub name: Option<String>,
    pub current: bool,
    pub base: Option<CommitId>,
    pub rounds: u32,
    /// Counts only annotations, since markers belong to the files and not to a review.
    pub unresolved: usize,
    pub created_at: String,
    pub closed_at: Option<String>,
}

/// Oldest first.
pub struct ListReviews;

impl Request for ListReviews {
    const NAME: &'static str = "reviews";
    const ALLOWED: Allowed = Allowed::Anyone;
    type Answer = Vec<ListedReview>;

    fn answer(self, context: &Context) -> Result<Vec<ListedReview>> {
        let Some(store) = context.store()? else {
            return Ok(Vec::new());
        };
        let index = ReviewIndex::read(context, store)?;
        let current = index.current().map(|record| record.id);
        let list = |record: ReviewRecord| {
            Ok(ListedReview {
                id: record.id,
                name: record.owner.name().map(String::from),
                branch: record.owner.branch,
                current: Some(record.id) == current,
                base: record.base.map(|base| base.commit),
                rounds: record.rounds,
                unresolved: store.count_unresolved(record.id)?,
                created_at: record.created_at,
                closed_at: record.closed_at,
            })
        };
        index.all.into_iter().map(list).collect()
    }
}

/// Makes an open review the current one. If another review was current, its feedback is added.
pub struct TakeReview {
    pub id: ReviewId,
}

impl Request for TakeReview {
    const NAME: &'static str = "take";
    const ALLOWED: Allowed = Allowed::Reviewer("move a review");
    const EFFECT: Effect = Effect::Writes;
    type Answer = ();

    fn answer(self, context: &Context) -> Result<()> {
        let id = self.id;
        let store = context.store()?.ok_or(Error::UnknownReview(id))?;
        store.write(|writer| {
            let index = ReviewIndex::read(context, store)?;
            index.save(writer)?;
            let found = index.all.iter().find(|record| record.id == id);
            let mut taken = found.ok_or(Error::UnknownReview(id))?.clone();
            ensure!(
                taken.closed_at.is_none(),
                "review {id} is closed, and only an open one can be taken"
            );
            let (Some(vcs), Some(checkout)) = (context.workspace.vcs(), index.checkout()) else {
                return Ok(());
            };
            taken.owner = checkout.clone();
            // The commits of a review from the default branch must not advance its base.
            if let Some(base) = taken.base.as_mut().filter(|base| base.fork.is_none()) {
                base.fork = vcs.base(checkout, None)?.fork;
            }
            for displaced in index.open_here().filter(|record| record.id != id) {
                absorb(writer, &mut taken, displaced)?;
            }
            writer.save_review(&taken)
        })
    }
}

/// Copies the feedback of `displaced` to `taken`, and closes it. Its rounds can still be read.
fn absorb(writer: &Writer, taken: &mut ReviewRecord, displaced: &ReviewRecord) -> Result<()> {
    let round = taken.rounds + 1;
    let baselines = writer.baselines(displaced.id)?;
    let mut pointers = writer.pointers(displaced.id)?;
    for mut annotation in writer.unfiltered_annotations(displaced.id)? {
        // An import can have put one annotation in both, where it may since have been deleted.
        writer.restore_annotation(taken.id, Some(&annotation.id))?;
        for mut pointer in pointers.remove(&annotation.id).unwrap_or_default() {
            pointer.round = round;
            writer.add_pointer(taken.id, &annotation.id, &pointer)?;
        }
        if let Some(twin) = writer.unfiltered_annotation(taken.id, &annotation.id)? {
            join_twins(writer, taken.id, twin, &annotation)?;
            continue;
        }
        annotation.anchor.round = round;
        writer.add_annotation(taken.id, &annotation)?;
        if let Some(mut baseline) = baselines.get(&annotation.id).cloned() {
            baseline.round = round;
            writer.set_baseline(taken.id, &annotation.id, &baseline)?;
        }
    }
    writer.copy_links(displaced.id, taken.id)?;
    for mut score in writer.scores(displaced.id)? {
        score.anchor.round = round;
        writer.delete_score(taken.id, &score.id)?;
        writer.add_score(taken.id, &score)?;
    }
    if let (None, Some(read_text)) = (writer.read_text(taken.id)?, writer.read_text(displaced.id)?)
    {
        writer.set_read_text(taken.id, read_text)?;
    }
    let was_chosen = |base: &Base| base.is_fixed || base.follows.is_some();
    if displaced.base.as_ref().is_some_and(was_chosen) {
        taken.base.clone_from(&displaced.base);
    }
    // The closed review gets no owner, or it would pass for a review that was accepted here.
    writer.save_review(&ReviewRecord {
        owner: Checkout::default(),
        closed_at: Some(model::now()),
        ..displaced.clone()
    })
}

/// `kept` gets the replies of both, and is unresolved if either is.
fn join_twins(
    writer: &Writer,
    review: ReviewId,
    mut kept: Annotation,
    other: &Annotation,
) -> Result<()> {
    let is_new = |reply: &&Reply| !kept.replies.iter().any(|it| it.is_same(reply));
    for reply in other.replies.iter().filter(is_new) {
        writer.add_reply(review, &kept.id, reply)?;
    }
    if kept.status == Status::Resolved {
        kept.status = other.status;
    }
    writer.update_annotation(review, &kept)
}
