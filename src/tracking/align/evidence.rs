//! What the text of some old and new lines says about whether they are the same lines.
//!
//! The unit is that of `chain::cost`. For scale: a line between two linked ones is kept down to
//! about -2, one in the midst of unrelated lines needs about 3, and one that moved far on its own
//! needs about 9.

use super::overlap::{Overlap, TermComparer};
use super::terms::Class;
use super::weighed::{LineKind, WeighedText};
use crate::tracking::diff::Hunk;

/// Lines less similar than this are never linked.
const MIN_SIMILARITY: f32 = 0.12;
/// At this similarity the evidence is 0. Below it, the text speaks against a link.
const EVEN: f32 = 0.33;
/// The share of their overlap that lines keep if it is all punctuation.
const SHAPE_ALONE: f32 = 0.6;
/// The share that they keep if only one of them is a comment.
const COMMENT_AND_CODE: f32 = 0.7;
/// The cap on the evidence of one line. It pays for any jump, but cannot overrule its neighbours.
const MAX_PER_LINE: f32 = 12.0;
/// The least evidence for a line that occurs once in each text, however common its terms are.
const UNIQUE: f32 = 7.0;
/// This much evidence can link a line where it stands, but cannot pay for a move.
pub const LOCAL: f32 = 3.0;
/// The cap for lines with no name in them, such as `}`. Their block says more than their text.
pub const PLAIN: f32 = 2.2;

/// What equal lines get on top of the evidence for their terms.
const EQUAL_BONUS: f32 = 0.5;
/// What lines get for starting with the same word, such as `if`, or for assigning to the same name.
const SAME_STATEMENT_BONUS: f32 = 1.0;
const SAME_TARGET_BONUS: f32 = 2.0;
/// What they lose for being statements of different kinds.
const OTHER_STATEMENT_PENALTY: f32 = 0.5;
/// How fast the evidence for a move falls with the number of a line's copies.
const COPIES_DISCOUNT: f32 = 0.3;
/// Terms that changed places count for less than those that kept their order, which get both.
const ANY_ORDER_SHARE: f32 = 0.4;
const IN_ORDER_SHARE: f32 = 0.6;
/// Lines with the same terms get this much for each line, and for each unit of shared weight.
const PER_LINE: f32 = 0.6;
const PER_WEIGHT: f32 = 4.0;
/// The evidence against a link for each line, by how far its similarity is below `EVEN`.
const UNLIKE_SLOPE: f32 = 8.0;
/// The share of `MAX_PER_LINE` that each further piece of a split or a join adds to the cap.
const EXTRA_PIECE_SHARE: f32 = 0.15;

/// The evidence for linking `lines`, unless they have next to nothing in common.
/// `overlap` is theirs in any order, and `copies` is how many times the two texts have the old
/// lines.
pub fn weigh(
    lines: &Hunk,
    overlap: Overlap,
    copies: u32,
    old: &WeighedText,
    new: &WeighedText,
    comparer: &mut TermComparer,
) -> Option<f32> {
    let evidence = if old.text.keys[lines.old.clone()] == new.text.keys[lines.new.clone()] {
        let evidence = EQUAL_BONUS + of_likeness(1.0, overlap.old, lines);
        if copies == 2 {
            evidence.max(UNIQUE)
        } else {
            evidence
        }
    } else {
        of_edit(lines, overlap, old, new, comparer)?
    };
    if old.is_plain(&lines.old) {
        return Some(evidence.min(PLAIN));
    }
    // A line that occurs often may have been written again, not moved, so it gets less for a move.
    let commonness = 1.0 + COPIES_DISCOUNT * (copies.max(2) as f32 - 1.0).ln();
    Some(evidence.min(LOCAL + (evidence - LOCAL) / commonness))
}

/// The evidence for lines that differ.
fn of_edit(
    lines: &Hunk,
    mut overlap: Overlap,
    old: &WeighedText,
    new: &WeighedText,
    comparer: &mut TermComparer,
) -> Option<f32> {
    let was = old.terms(&lines.old);
    let now = new.terms(&lines.new);
    let old_kind = old.kinds[lines.old.start];
    let new_kind = new.kinds[lines.new.start];
    let mut discount = 1.0;
    if !overlap.shares_a_word && was.iter().chain(now).any(|term| term.class != Class::Mark) {
        discount *= SHAPE_ALONE;
    }
    if (old_kind == LineKind::Comment) != (new_kind == LineKind::Comment) {
        discount *= COMMENT_AND_CODE;
    }
    if discount * overlap.similarity() < MIN_SIMILARITY {
        return None;
    }
    let in_order = comparer.in_order(was, now);
    overlap.shared = discount * (ANY_ORDER_SHARE * overlap.shared + IN_ORDER_SHARE * in_order);
    let evidence = of_likeness(overlap.similarity(), overlap.shared, lines);
    let raised = |by: f32, up_to: f32| evidence.max((evidence + by).min(up_to));
    Some(match (old_kind, new_kind) {
        (LineKind::Statement(a), LineKind::Statement(b)) if a == b => {
            raised(SAME_STATEMENT_BONUS, LOCAL)
        }
        (LineKind::Statement(_), _) | (_, LineKind::Statement(_)) => {
            evidence - OTHER_STATEMENT_PENALTY
        }
        (LineKind::Assignment(a), LineKind::Assignment(b)) if a == b => {
            raised(SAME_TARGET_BONUS, of_likeness(1.0, overlap.old, lines))
        }
        _ => evidence,
    })
}

/// The evidence for lines of this similarity. It grows with the weight that they share, so a long
/// line found again counts for much and a `}` for little.
fn of_likeness(similarity: f32, shared: f32, lines: &Hunk) -> f32 {
    let few = lines.old.len().min(lines.new.len()) as f32;
    let many = lines.old.len().max(lines.new.len()) as f32;
    let mean = (few + many) / 2.0;
    let lead = (similarity - EVEN) / (1.0 - EVEN);
    if lead < 0.0 {
        return UNLIKE_SLOPE * lead * mean;
    }
    // A split or a join is capped near the evidence of one line. Otherwise a link would gain by
    // taking in a neighbouring line.
    let cap = MAX_PER_LINE * (few + EXTRA_PIECE_SHARE * (many - few));
    let if_equal = (PER_LINE * mean + PER_WEIGHT * shared).min(cap);
    if_equal * (lead + lead * lead) / 2.0
}
