//! Checking an annotation that is said to be addressed against its code.

use anyhow::Result;

use super::current::{Review, Writing};
use super::give::Spot;
use super::placing::Placed;
use crate::model::{Code, Comment, Flag, Line, LineRange, Lines, Side, Status};
use crate::store::{Annotation, Store};

impl Review<'_> {
    /// Flags the addressed annotations whose code is as it was when they were made, or last reopened.
    pub fn flag_claims(&self, annotations: &mut [Comment]) -> Result<()> {
        let baselines = self.stored(Store::baselines)?;
        // The base never changes, so a claim about its lines cannot be checked.
        let is_claim = |comment: &&mut Comment| {
            comment.status == Status::Addressed && comment.side == Some(Side::New)
        };
        let claims: Vec<_> = annotations.iter_mut().filter(is_claim).collect();
        let anchors: Vec<_> = claims
            .iter()
            .filter_map(|claim| baselines.get(&claim.id))
            .collect();
        let mut since_reopened = self.place(&anchors)?.into_iter().map(|place| place.code);
        for claim in claims {
            let code = if baselines.contains_key(&claim.id) {
                since_reopened.next().flatten()
            } else {
                claim.code
            };
            claim.flag = (code == Some(Code::Unchanged)).then_some(Flag::Unchanged);
        }
        Ok(())
    }
}

impl Writing<'_> {
    /// Keeps an annotation's code as it is now, so that a fix which was turned down cannot bear out the next claim.
    pub fn keep_baseline(&self, Annotation { id, anchor, .. }: &Annotation) -> Result<()> {
        let Placed {
            path: Some(path),
            range: Some(mut range),
            code,
            ..
        } = self.place(&[anchor])?.remove(0)
        else {
            return Ok(());
        };
        let Ok(text) = self.session.workspace.text(&path) else {
            return Ok(());
        };
        if code == Some(Code::Deleted) {
            // A fix would go between the lines on either side of the gap.
            let (around, last) = (
                range.widened(1),
                Line::from_row(Lines::new(&text).count() - 1),
            );
            range = LineRange::new(around.start(), around.end().min(last));
        }
        let spot = Spot {
            path: Some(path),
            text: Some(text),
            range: Some(range),
            is_old: false,
        };
        self.writer.set_baseline(self.id, id, &self.anchor(&spot)?)
    }
}
