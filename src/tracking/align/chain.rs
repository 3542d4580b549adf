//! Finds the best path through the links, in the order of the old text. A path scores the evidence
//! of its links, less the cost of every gap and jump.

use std::cmp::Ordering;

use super::link::Link;
use super::weighed::WeighedText;
use crate::tracking::diff::Hunk;

/// How many of the best paths so far are carried on.
const BEAM: usize = 10;

/// The cost of any gap or jump.
const BREAK: f32 = 1.2;
/// The cost of each doubling of its length. It is small, since long edits are not much rarer.
const DOUBLING: f32 = 0.42;
/// The cost of each end of a gap that is not at a blank line, where edits tend to start and stop.
const MID_PARAGRAPH: f32 = 0.15;
/// The extra cost of a jump towards the top of the new text.
const BACKWARDS: f32 = 1.5;
/// The cost of reusing the new lines of the previous link. It is high enough to rule that out.
const REPEAT: f32 = 30.0;

/// The path through all of `firm` and the best of `links`. It starts and ends with an empty link,
/// and may use a new line twice; `disputes` settles that.
pub fn best_path(links: &[Link], firm: &[Hunk], old: &WeighedText, new: &WeighedText) -> Vec<Link> {
    let anchor = |Hunk { old, new }| Link {
        old,
        new,
        evidence: 0.0,
    };
    let ends = [
        Hunk {
            old: 0..0,
            new: 0..0,
        },
        Hunk {
            old: old.len()..old.len(),
            new: new.len()..new.len(),
        },
    ]
    .map(anchor);
    let anchors: Vec<_> = firm.iter().cloned().map(anchor).collect();

    let mut search = Search {
        steps: vec![PathStep {
            link: &ends[0],
            score: 0.0,
            previous: 0,
        }],
        open: vec![0],
        old,
        new,
    };
    let mut peers = links.chunk_by(|a, b| a.old.start == b.old.start).peekable();
    for anchor in anchors.iter().chain([&ends[1]]) {
        while let Some(peers) = peers.next_if(|peers| peers[0].old.start < anchor.old.start) {
            search.extend(peers);
        }
        search.pass_through(anchor);
    }
    search.path()
}

struct Search<'a> {
    steps: Vec<PathStep<'a>>,
    /// The steps that a later link may follow.
    open: Vec<usize>,
    old: &'a WeighedText<'a>,
    new: &'a WeighedText<'a>,
}

/// A link, as the end of the best path that leads to it.
struct PathStep<'a> {
    link: &'a Link,
    score: f32,
    previous: usize,
}

impl<'a> Search<'a> {
    /// Takes in the links that start on one old line.
    fn extend(&mut self, peers: &'a [Link]) {
        let line = peers[0].old.start;
        let steps = &self.steps;
        self.open
            .sort_by(|&a, &b| steps[b].score.total_cmp(&steps[a].score));
        // The paths that end just above this line get a beam of their own. One that has just paid
        // for a jump scores low for a while, and would be crowded out by older ones.
        let mut ending_here = 0;
        let mut ending_earlier = 0;
        self.open.retain(|&step| {
            let count = match steps[step].link.old.end.cmp(&line) {
                Ordering::Greater => return true,
                Ordering::Equal => &mut ending_here,
                Ordering::Less => &mut ending_earlier,
            };
            *count += 1;
            *count <= BEAM
        });
        let first = self.steps.len();
        for link in peers {
            self.steps.push(self.step_to(link));
        }
        self.open.extend(first..self.steps.len());
    }

    fn pass_through(&mut self, anchor: &'a Link) {
        // Every path shares this step, so scores start again and stay precise.
        self.steps.push(PathStep {
            score: 0.0,
            ..self.step_to(anchor)
        });
        self.open.clear();
        self.open.push(self.steps.len() - 1);
    }

    /// The best way to reach `link` from one of the open steps.
    fn step_to(&self, link: &'a Link) -> PathStep<'a> {
        let mut best = PathStep {
            link,
            score: f32::NEG_INFINITY,
            previous: 0,
        };
        for &previous in &self.open {
            let step = &self.steps[previous];
            // An upper bound on the score saves working out the cost for most steps.
            let before_cost = step.score + link.evidence;
            let at_most = if step.link.runs_into(link) {
                before_cost
            } else {
                before_cost - BREAK
            };
            if step.link.old.end <= link.old.start && at_most > best.score {
                let score = before_cost - cost(step.link, link, self.old, self.new);
                if score > best.score {
                    best = PathStep {
                        link,
                        score,
                        previous,
                    };
                }
            }
        }
        best
    }

    fn path(&self) -> Vec<Link> {
        let mut step = self.steps.len() - 1;
        let mut path = vec![self.steps[step].link.clone()];
        while step > 0 {
            step = self.steps[step].previous;
            path.push(self.steps[step].link.clone());
        }
        path.reverse();
        path
    }
}

/// How unlikely it is that `next` is the first link after `link`.
pub fn cost(link: &Link, next: &Link, old: &WeighedText, new: &WeighedText) -> f32 {
    if link.runs_into(next) {
        return 0.0;
    }
    let backwards = next.new.start < link.new.end;
    if backwards && next.new.end > link.new.start {
        return REPEAT;
    }
    let skipped = next.old.start - link.old.end;
    let leap = next.new.start.abs_diff(link.new.end);
    let ends = [
        (old, link.old.end),
        (old, next.old.start),
        (new, link.new.end),
        (new, next.new.start),
    ];
    let ends_mid_paragraph = ends
        .into_iter()
        .filter(|(side, line)| side.text.follows_directly(*line))
        .count();
    BREAK
        + DOUBLING * log2((1 + skipped) * (1 + leap))
        + MID_PARAGRAPH * ends_mid_paragraph as f32
        + if backwards { BACKWARDS } else { 0.0 }
}

/// An approximate logarithm, read from the bits of a float: exact at powers of two, and linear
/// between them. The real one is too slow for the innermost loop.
fn log2(count: usize) -> f32 {
    (count as f32).to_bits() as f32 / (1 << 23) as f32 - 127.0
}
