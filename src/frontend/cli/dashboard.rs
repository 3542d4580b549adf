//! The review's figures as text.

use super::terminal::{BLUE, BOLD, Cell, DIM, GREEN, PLAIN, Terminal, cell};
use crate::model::Sort;
use crate::summary::{
    Bar, Dashboard, Figures, Listing, Outline, Overview, Round, TrendRow, one_line,
};

const BAR_WIDTH: usize = 20;

pub fn overview(out: &mut Terminal, overview: &Overview, rounds: &[Round]) {
    let figures = Figures::of(overview);
    let board = Dashboard::new(overview, &figures, rounds);
    let base = board.base.map_or(String::new(), |base| {
        format!(" against {}", one_line(&base))
    });
    out.styled(&[
        (BOLD, one_line(&board.name)),
        (PLAIN, format!("{base} · round {}", board.round)),
    ]);
    out.line(&board.totals);

    let mut rows = chart("Categories", &board.categories, false);
    if board.untagged > 0 {
        rows.push(vec![
            cell(DIM, "Untagged"),
            cell(PLAIN, ""),
            cell(PLAIN, board.untagged),
        ]);
    }
    rows.extend(chart("Severities", &board.severities, false));
    if !board.scores.is_empty() {
        rows.extend(chart("Scores", &board.scores, true));
        rows.push(vec![cell(PLAIN, "Average"), average(Some(board.average))]);
    }
    out.table("  ", &rows);
    if !rounds.is_empty() {
        out.line("");
        trend(out, rounds);
    }
    files(out, overview, &figures);
}

pub fn trend(out: &mut Terminal, rounds: &[Round]) {
    if rounds.is_empty() {
        return out.line("No round has ended yet; `submit` ends one.");
    }
    let titles = [
        "Round", "Raised", "Resolved", "Reopened", "Critical", "Major", "Minor", "Info", "Average",
        "Verdict",
    ];
    let row = |round: TrendRow| {
        let counts = [
            round.round as usize,
            round.raised,
            round.resolved,
            round.reopened,
        ];
        let counts = counts
            .into_iter()
            .chain(round.severities.iter().map(|bar| bar.count));
        let verdict = round
            .verdict
            .map_or(cell(DIM, "under way"), |verdict| cell(BOLD, verdict));
        counts
            .map(|count| cell(PLAIN, count))
            .chain([average(round.average), verdict])
            .collect()
    };
    out.table(
        "",
        &[header(&titles)]
            .into_iter()
            .chain(rounds.iter().map(TrendRow::from).map(row))
            .collect::<Vec<_>>(),
    );
}

fn files(out: &mut Terminal, overview: &Overview, figures: &Figures) {
    let groups = Listing::new(
        Vec::new(),
        Sort::Position,
        Outline::Checklist(figures, &overview.files),
    )
    .groups;
    let mut rows = vec![header(&[
        "File", "Comments", "Scores", "Average", "Reviewed",
    ])];
    for group in groups {
        let (comments, scores, mean) = group
            .figures
            .map_or((0, 0, 0.0), |f| (f.annotations, f.scores, f.average_score));
        let reviewed = if group.file.is_some_and(|file| file.reviewed) {
            "yes"
        } else {
            ""
        };
        let name = cell(PLAIN, group.title.unwrap_or_default());
        rows.push(vec![
            name,
            cell(PLAIN, comments),
            cell(PLAIN, scores),
            average((scores > 0).then_some(mean)),
            cell(GREEN, reviewed),
        ]);
    }
    if rows.len() > 1 {
        out.line("");
        out.table("", &rows);
    }
}

fn chart(title: &str, bars: &[Bar], with_percent: bool) -> Vec<Vec<Cell>> {
    let most = bars.iter().map(|bar| bar.count).max().unwrap_or(0).max(1);
    let row = |Bar {
                   name,
                   count,
                   percent,
               }: &Bar| {
        let (bar, percent) = (
            "■".repeat((count * BAR_WIDTH).div_ceil(most)),
            format!("{percent}%"),
        );
        vec![
            cell(PLAIN, name),
            cell(BLUE, bar),
            cell(PLAIN, count),
            cell(DIM, if with_percent { &percent } else { "" }),
        ]
    };
    [vec![cell(PLAIN, "")], vec![cell(BOLD, title)]]
        .into_iter()
        .chain(bars.iter().map(row))
        .collect()
}

fn average(mean: Option<f64>) -> Cell {
    mean.map_or(cell(DIM, "-"), |mean| cell(PLAIN, format!("{mean:.1}")))
}

fn header(titles: &[&str]) -> Vec<Cell> {
    titles.iter().map(|title| cell(BOLD, title)).collect()
}
