//! Groups texts by their terms: average linkage over cosine similarity.
//!
//! Exact linkage is quadratic, so it runs on a sample. Every other text joins the group that
//! linkage would have put it in, and those that fit none are sampled again. Small themes thus
//! survive, and the cost grows about linearly.

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::agents::watch::Watch;

/// Groups stay apart below this mean similarity of their texts.
const MIN_SIMILARITY: f32 = 0.15;
/// How many texts are linked exactly at a time.
const SAMPLE: usize = 2000;

/// A unit vector, as the weights of numbered terms.
type Vector = Vec<(usize, f32)>;

/// Every text's index is in exactly one group. A text is its stems.
pub fn cluster(texts: &[Vec<String>], watch: &Watch) -> Result<Vec<Vec<usize>>> {
    let vectors = vectors(texts);
    let (blank, mut waiting): (Vec<_>, Vec<_>) =
        (0..texts.len()).partition(|&text| vectors[text].is_empty());
    if waiting.len() > SAMPLE {
        fastrand::Rng::with_seed(0).shuffle(&mut waiting);
    }
    let mut all = Vec::new();
    while !waiting.is_empty() {
        watch.tell(format_args!(
            "Grouping: {} of {}",
            texts.len() - waiting.len(),
            texts.len()
        ))?;
        let (sample, rest) = waiting.split_at(waiting.len().min(SAMPLE));
        let mut groups = link(sample, &vectors);
        let centres = Centres::of(&groups, &vectors);
        let mut strays = Vec::new();
        for &text in rest {
            match closest(centres.similarities(&vectors[text]).into_iter().enumerate()) {
                Some((group, _)) => groups[group].push(text),
                None => strays.push(text),
            }
        }
        all.append(&mut groups);
        waiting = strays;
    }
    if !blank.is_empty() {
        all.push(blank);
    }
    for group in &mut all {
        group.sort_unstable();
    }
    all.sort_unstable();
    Ok(all)
}

/// TF-IDF vectors, with two changes. Rarity counts only by its square root, since a theme's own
/// word is a frequent one. A word used once counts half, since it cannot link two texts.
fn vectors(texts: &[Vec<String>]) -> Vec<Vector> {
    let mut numbers = FxHashMap::default();
    let mut number = |stem| {
        let next = numbers.len();
        *numbers.entry(stem).or_insert(next)
    };
    let mut sets: Vec<Vec<usize>> = texts
        .iter()
        .map(|stems| stems.iter().map(&mut number).collect())
        .collect();
    let mut uses = vec![0.0_f32; numbers.len()];
    for set in &mut sets {
        set.sort_unstable();
        set.dedup();
        for &term in set.iter() {
            uses[term] += 1.0;
        }
    }
    let weight = |term: usize| {
        let rarity = ((1.0 + texts.len() as f32) / (1.0 + uses[term])).ln() + 1.0;
        rarity.sqrt() * if uses[term] > 1.0 { 1.0 } else { 0.5 }
    };
    let unit = |set: &Vec<usize>| {
        let length = set
            .iter()
            .map(|&term| weight(term).powi(2))
            .sum::<f32>()
            .sqrt();
        set.iter()
            .map(|&term| (term, weight(term) / length))
            .collect()
    };
    sets.iter().map(unit).collect()
}

/// The nearest-neighbour chain: follow closest groups until two are each other's closest, and join
/// those.
fn link(sample: &[usize], vectors: &[Vector]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = sample.iter().map(|&text| vec![text]).collect();
    let centres = Centres::of(&groups, vectors);
    let mut similarity: Vec<_> = sample
        .iter()
        .map(|&text| centres.similarities(&vectors[text]))
        .collect();
    // The groups that may still be joined to another.
    let mut open: Vec<usize> = (0..sample.len()).collect();
    let mut chain = Vec::new();
    while let Some(a) = chain.pop().or(open.first().copied()) {
        let others = open.iter().filter(|&&b| b != a);
        let Some((b, best)) = closest(others.map(|&b| (b, similarity[a][b]))) else {
            // A mean never exceeds its largest part, so no later join can come close enough either.
            open.retain(|&group| group != a);
            continue;
        };
        // On a tie the way back wins, or the chain could run in a circle.
        let Some(b) = chain.pop_if(|&mut back| similarity[a][back] >= best) else {
            chain.extend([a, b]);
            continue;
        };
        let share = groups[a].len() as f32 / (groups[a].len() + groups[b].len()) as f32;
        open.retain(|&group| group != b);
        for &other in &open {
            let mean = similarity[b][other] + share * (similarity[a][other] - similarity[b][other]);
            similarity[a][other] = mean;
            similarity[other][a] = mean;
        }
        let joined = std::mem::take(&mut groups[b]);
        groups[a].extend(joined);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

fn closest(similarities: impl Iterator<Item = (usize, f32)>) -> Option<(usize, f32)> {
    similarities
        .filter(|&(_, similarity)| similarity >= MIN_SIMILARITY)
        .max_by(|a, b| a.1.total_cmp(&b.1))
}

/// Each group's mean vector, by term. The product with it is the mean similarity to the group's
/// texts.
struct Centres {
    count: usize,
    by_term: FxHashMap<usize, Vec<(usize, f32)>>,
}

impl Centres {
    fn of(groups: &[Vec<usize>], vectors: &[Vector]) -> Centres {
        let mut by_term = FxHashMap::<_, Vec<_>>::default();
        for (group, texts) in groups.iter().enumerate() {
            for &(term, weight) in texts.iter().flat_map(|&text| &vectors[text]) {
                let weights = by_term.entry(term).or_default();
                let weight = weight / texts.len() as f32;
                match weights.last_mut() {
                    Some((last, sum)) if *last == group => *sum += weight,
                    _ => weights.push((group, weight)),
                }
            }
        }
        Centres {
            count: groups.len(),
            by_term,
        }
    }

    fn similarities(&self, vector: &Vector) -> Vec<f32> {
        let mut sums = vec![0.0; self.count];
        for (term, weight) in vector {
            for &(group, mean) in self.by_term.get(term).into_iter().flatten() {
                sums[group] += weight * mean;
            }
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn groups(texts: &[impl AsRef<str>]) -> Vec<Vec<usize>> {
        let stems = |text: &str| text.split_whitespace().map(String::from).collect();
        cluster(
            &texts
                .iter()
                .map(|text| stems(text.as_ref()))
                .collect::<Vec<_>>(),
            &Watch::default(),
        )
        .unwrap()
    }

    #[test]
    fn texts_that_share_terms_are_grouped_and_blank_ones_kept_together() {
        let texts = [
            "pdf export",
            "dark mode",
            "",
            "export pdf blank",
            "dark theme",
            "battery",
            "",
        ];
        assert_eq!(
            groups(&texts),
            [vec![0, 3], vec![1, 4], vec![2, 6], vec![5]]
        );
    }

    #[test]
    fn a_small_theme_survives_among_more_texts_than_one_sample() {
        let mut texts = vec!["pdf export"; 3 * SAMPLE];
        texts.extend(["dark mode", "dark theme"]);
        assert_eq!(
            groups(&texts).iter().map(Vec::len).collect::<Vec<_>>(),
            [3 * SAMPLE, 2]
        );
    }

    proptest! {
        #[test]
        fn every_text_is_in_exactly_one_group(
            texts in prop::collection::vec("([a-h] ){0,4}", 0..60),
        ) {
            let mut all = groups(&texts).concat();
            all.sort_unstable();
            prop_assert_eq!(all, Vec::from_iter(0..texts.len()));
        }
    }
}
