//! The review's figures as text.

use super::terminal::{BLUE, BOLD, Cell, DIM, GREEN, PLAIN, RED, Terminal, YELLOW, cell};
use crate::model::Sort;
use crate::summary::{
    Bar, Dashboard, Figures, Listing, Outline, Overview, Round, TrendRow, counted, one_line,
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
    if !overview.files.is_empty() {
        let lines = board.lines;
        out.styled(&[
            (GREEN, format!("+{} ", lines.added)),
            (RED, format!("-{}", lines.deleted)),
            (
                PLAIN,
                format!(" · {} unread", counted(lines.unread, "line")),
            ),
        ]);
    }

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
        "Round", "Raised", "Resolved", "Reopened", "Critical", "Major", "Minor", "Info", "Scores",
        "Average", "Verdict",
    ];
    let mut rows = vec![header(&titles)];
    for round in rounds.iter().map(TrendRow::from) {
        let mut row = vec![
            cell(PLAIN, round.round),
            cell(PLAIN, round.raised),
            cell(PLAIN, round.resolved),
            cell(PLAIN, round.reopened),
        ];
        row.extend(round.severities.iter().map(|bar| cell(PLAIN, bar.count)));
        row.extend([cell(PLAIN, round.scores), average(round.average)]);
        row.push(match round.verdict {
            Some(verdict) => cell(BOLD, verdict),
            None => cell(DIM, "under way"),
        });
        row.extend(
            round
                .interventions
                .iter()
                .map(|it| cell(YELLOW, one_line(it))),
        );
        rows.push(row);
    }
    out.table("", &rows);
}

fn files(out: &mut Terminal, overview: &Overview, figures: &Figures) {
    let outline = Outline::Checklist(figures, &overview.files);
    let groups = Listing::new(Vec::new(), Sort::Position, outline).groups;
    if groups.is_empty() {
        return;
    }
    let titles = ["File", "Comments", "Scores", "Average", "Reviewed"];
    let mut rows = vec![header(&titles)];
    for group in groups {
        let figures = group.figures.as_ref();
        let scored = figures.filter(|figures| figures.scores > 0);
        let is_reviewed = group.file.is_some_and(|file| file.reviewed);
        rows.push(vec![
            cell(PLAIN, group.title.unwrap_or_default()),
            cell(PLAIN, figures.map_or(0, |figures| figures.annotations)),
            cell(PLAIN, figures.map_or(0, |figures| figures.scores)),
            average(scored.map(|figures| figures.average_score)),
            cell(GREEN, if is_reviewed { "yes" } else { "" }),
        ]);
    }
    out.line("");
    out.table("", &rows);
}

fn chart(title: &str, bars: &[Bar], with_percent: bool) -> Vec<Vec<Cell>> {
    let most = bars.iter().map(|bar| bar.count).max().unwrap_or(0).max(1);
    let mut rows = vec![vec![cell(PLAIN, "")], vec![cell(BOLD, title)]];
    for bar in bars {
        let width = (bar.count * BAR_WIDTH).div_ceil(most);
        let mut row = vec![
            cell(PLAIN, &bar.name),
            cell(BLUE, "■".repeat(width)),
            cell(PLAIN, bar.count),
        ];
        if with_percent {
            row.push(cell(DIM, format!("{}%", bar.percent)));
        }
        rows.push(row);
    }
    rows
}

fn average(mean: Option<f64>) -> Cell {
    mean.map_or(cell(DIM, "-"), |mean| cell(PLAIN, format!("{mean:.1}")))
}

fn header(titles: &[&str]) -> Vec<Cell> {
    titles.iter().map(|title| cell(BOLD, title)).collect()
}
