//! The best path down the old text: most evidence, less the cost of every gap and jump in the new
//! one.

use super::link::Link;
use super::weighed::WeighedText;
use crate::tracking::diff::Hunk;

/// How many of the best paths so far are carried on.
const BEAM: usize = 10;

/// What any gap or jump costs, and what each doubling of its length adds: long edits are not much
/// rarer than short.
const BREAK: f32 = 1.2;
const DOUBLING: f32 = 0.42;
/// What each of its four ends adds unless it is at a blank line, where edits tend to start and
/// stop.
const TEAR: f32 = 0.15;
const BACKWARDS: f32 = 1.5;
/// Stepping back onto the lines of the link before is as good as ruled out.
const REPEAT: f32 = 30.0;

/// The path through all of `firm` and the best of `links`, between two empty links that mark the
/// ends of the texts. It may come to the same new line twice.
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
        let (line, steps) = (peers[0].old.start, &self.steps);
        // A path that has just paid for a jump is behind for a while, so those that end here have
        // their own beam.
        self.open
            .sort_by(|&a, &b| steps[b].score.total_cmp(&steps[a].score));
        let mut kept = [0, 0];
        self.open.retain(|&step| {
            let end = steps[step].link.old.end;
            let kept = &mut kept[usize::from(end == line)];
            *kept += usize::from(end <= line);
            end > line || *kept <= BEAM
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

    fn step_to(&self, link: &'a Link) -> PathStep<'a> {
        let mut best = PathStep {
            link,
            score: f32::NEG_INFINITY,
            previous: 0,
        };
        for &previous in &self.open {
            let step = &self.steps[previous];
            let free = step.score + link.evidence;
            let at_most = if step.link.runs_into(link) {
                free
            } else {
                free - BREAK
            };
            if step.link.old.end <= link.old.start && at_most > best.score {
                let score = free - cost(step.link, link, self.old, self.new);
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
        let back = |&step: &usize| (step > 0).then(|| self.steps[step].previous);
        let mut path: Vec<_> = std::iter::successors(Some(self.steps.len() - 1), back)
            .map(|step| self.steps[step].link.clone())
            .collect();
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
    let (skipped, leap) = (
        next.old.start - link.old.end,
        next.new.start.abs_diff(link.new.end),
    );
    let ends = [
        (old, link.old.end),
        (old, next.old.start),
        (new, link.new.end),
        (new, next.new.start),
    ];
    let tears = ends
        .into_iter()
        .filter(|(side, line)| side.text.follows_directly(*line))
        .count();
    BREAK
        + DOUBLING * log2((1 + skipped) * (1 + leap))
        + TEAR * tears as f32
        + if backwards { BACKWARDS } else { 0.0 }
}

/// Exact at powers of two and straight between them, read off the bits of a float. This is the
/// innermost loop.
fn log2(count: usize) -> f32 {
    (count as f32).to_bits() as f32 / (1 << 23) as f32 - 127.0
}
