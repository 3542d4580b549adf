//! Where a note is in a diff, in GitLab's terms and in ours. No I/O.

use serde_json::{Value, json};

use super::wire;
use crate::forge::patch::Row;
use crate::forge::reach::Reach;
use crate::forge::{NewThread, OldFile, PullRequest, Spot, Subject};
use crate::model::{Line, LineRange, Side};

/// What the thread that starts with `note` is about, in the commits of the note's position.
pub fn subject_of(note: &wire::Note) -> Subject {
    let Some(position) = &note.position else {
        return Subject::General;
    };
    let Some(path) = position.new_path.clone().or(position.old_path.clone()) else {
        return Subject::General;
    };
    let [new, old] = [position.new_line, position.old_line].map(|it| it.and_then(Line::new));
    let (side, line) = match (new, old) {
        (Some(line), _) => (Side::New, line),
        (None, Some(line)) => (Side::Old, line),
        (None, None) => return Subject::File { path },
    };
    let first_row = line
        .row()
        .saturating_sub(lines_above(position, side).unwrap_or(0));
    let commented = LineRange::new(Line::from_row(first_row), line);

    // Our suggestions replace exactly the commented lines, so a suggestion's lines become those.
    let reach = Reach::of_first(&note.body).filter(|_| side == Side::New);
    let suggestion = note.suggestions.iter().flatten().next();
    let replaced = suggestion.and_then(|it| it.from_content.as_deref());
    let old_file = position.base_sha.clone().zip(position.old_path.clone());
    Subject::Lines {
        path,
        side,
        range: reach.map_or(commented, |reach| reach.around(line)),
        quote: Vec::from_iter(replaced.unwrap_or("").lines().map(String::from)),
        old_file: old_file
            .filter(|_| side == Side::Old)
            .map(|(commit, path)| OldFile { commit, path }),
        reach,
    }
}

/// The position of a new thread at `spot`. `None` for one on the merge request as a whole.
pub fn of_new_thread(pull_request: &PullRequest, thread: &NewThread, spot: Spot) -> Option<Value> {
    let paths = thread.paths.as_ref().filter(|_| spot != Spot::General)?;
    let mut position = json!({
        "position_type": "file",
        "base_sha": pull_request.fork,
        "start_sha": pull_request.base,
        "head_sha": pull_request.head,
        "old_path": paths.old,
        "new_path": paths.new,
    });
    if let Some(lines) = thread.lines.filter(|_| spot == Spot::Lines) {
        position["position_type"] = "text".into();
        add_numbers(&mut position, lines.last);
        if lines.range.start() != lines.range.end() {
            let [start, end] = [lines.first, lines.last].map(|row| range_end(&paths.new, row));
            position["line_range"] = json!({ "start": start, "end": end });
        }
    }
    Some(position)
}

/// When a push moves a note, its range may keep the numbers from before. So only the range's
/// length is believed.
fn lines_above(position: &wire::Position, side: Side) -> Option<usize> {
    let count_at = |end: &Option<wire::RangeEnd>| {
        let mut counts = end.as_ref()?.line_code.as_ref()?.rsplit('_');
        let (new, old) = (counts.next()?, counts.next()?);
        let count = if side == Side::New { new } else { old };
        count.parse::<usize>().ok()
    };
    let range = position.line_range.as_ref()?;
    count_at(&range.end)?.checked_sub(count_at(&range.start)?)
}

fn range_end(path: &str, row: Row) -> Value {
    let hash = sha1_smol::Sha1::from(path).digest();
    let is_added = row.on(Side::Old).is_none();
    let mut end = json!({
        "line_code": format!("{hash}_{}_{}", row.old_count, row.new_count),
        "type": if is_added { "new" } else { "old" },
    });
    add_numbers(&mut end, row);
    end
}

/// GitLab finds an unchanged line only by both of its numbers.
fn add_numbers(object: &mut Value, row: Row) {
    for (key, side) in [("old_line", Side::Old), ("new_line", Side::New)] {
        if let Some(line) = row.on(side) {
            object[key] = json!(line);
        }
    }
}
