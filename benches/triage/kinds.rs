//! How well the built-in analyst tells problems from praise. It is given the texts alone.

use std::path::Path;

use anyhow::Result;
use review_summary::model::ItemId;

use crate::product::group;

/// How many reviews make one triage.
const TRIAGE: usize = 200;

#[derive(serde::Deserialize)]
struct Review {
    text: String,
    stars: u8,
    /// `problem`, `request` or `neither`.
    true_kind: String,
}

struct Outcome {
    is_problem: bool,
    /// It is in a Bug or Performance theme.
    is_found: bool,
    is_praise: bool,
    advances: bool,
}

/// The halves are given apart, so that rules can be tuned on the first and judged on the second.
pub fn measure(file: &Path) -> Result<()> {
    let mut reader = csv::Reader::from_path(file)?;
    let reviews: Vec<Review> = reader.deserialize().collect::<Result<_, _>>()?;
    let mut outcomes = Vec::new();
    for reviews in reviews.chunks(TRIAGE) {
        let triage = group(&Vec::from_iter(reviews.iter().map(|review| &review.text)))?;
        let themes = triage.report().themes;
        for (review, item) in reviews.iter().zip(1..) {
            let holding = || {
                themes
                    .iter()
                    .filter(|theme| theme.items.contains(&ItemId(item)))
            };
            outcomes.push(Outcome {
                is_problem: review.true_kind == "problem",
                is_found: holding().any(|theme| theme.category.is_problem()),
                is_praise: review.stars == 5 && review.true_kind == "neither",
                advances: holding().any(|theme| theme.advance),
            });
        }
    }
    println!("\n| Reviews | Praise that advances | Precision | Recall | F1 on problems |");
    println!("| --- | --- | --- | --- | --- |");
    let (first, second) = outcomes.split_at(outcomes.len() / 2);
    print_row("First half", first);
    print_row("Second half", second);
    print_row("All", &outcomes);
    Ok(())
}

fn print_row(name: &str, outcomes: &[Outcome]) {
    let count = |test: fn(&Outcome) -> bool| outcomes.iter().filter(|it| test(it)).count() as f64;
    let advancing = 100.0 * count(|it| it.is_praise && it.advances) / count(|it| it.is_praise);
    let right = count(|it| it.is_problem && it.is_found);
    let precision = right / count(|it| it.is_found);
    let recall = right / count(|it| it.is_problem);
    let f1 = 2.0 * precision * recall / (precision + recall);
    println!("| {name} | {advancing:.1}% | {precision:.3} | {recall:.3} | {f1:.3} |");
}
