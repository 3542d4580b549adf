//! What holds for any text, tried on seeded random ones.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn is_the_identity_on_unchanged_text(text in text(), range in range()) {
        let crlf: Vec<u8> = lines(&text).flat_map(|line| [line, b"\r\n"].concat()).collect();
        if range.end().row() < lines(&text).count() {
            for same in [&text, &crlf] {
                let tracked = Tracker::new(&text, same).track(range);
                prop_assert_eq!(tracked, Tracked { range, code: Unchanged });
            }
        }
    }

    #[test]
    fn never_panics_or_leaves_the_text(
        [old, new, other] in versions(), ranges in prop::collection::vec(range(), 12),
    ) {
        let (tracker, arrivals) = (Tracker::new(&old, &new), Arrivals::new(&new, &other));
        let inside = |tracked: Tracked, text| {
            tracked.range.end().row() < lines(text).count().max(1)
        };
        for range in ranges {
            prop_assert!(inside(tracker.track(range), &new));
            let moved = tracker.moved_to(range, &arrivals);
            prop_assert!(moved.is_none_or(|(tracked, _)| inside(tracked, &other)));
        }
        check_hunks(&old, &new);
    }
}

fn piece() -> impl Strategy<Value = Vec<u8>> {
    let pieces = "\n|\n|\n|\n  |\r\n| |\t|,|(|)|{|}|'|\"|\\|// |* |# |_|é|語|\
        return |nil|fooBar|a b c d\n|x = y.z(w)\n|0";
    let known = prop::sample::select(pieces.split('|').map(Vec::from).collect::<Vec<_>>());
    prop_oneof![20 => known, 1 => any::<u8>().prop_map(|byte| vec![byte])]
}

fn text() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(piece(), 0..120).prop_map(|pieces| pieces.concat())
}

/// A text, and two others made of it by turning it round and replacing some of its pieces.
fn versions() -> impl Strategy<Value = [Vec<u8>; 3]> {
    (
        prop::collection::vec((piece(), piece(), 0..8), 0..120),
        0..120_usize,
    )
        .prop_map(|(mut pieces, turn)| {
            let turn = turn.min(pieces.len());
            [-1, 0, 1].map(|version| {
                pieces.rotate_left(turn);
                pieces
                    .iter()
                    .flat_map(|(usual, other, when)| if *when == version { other } else { usual })
                    .copied()
                    .collect()
            })
        })
}

fn range() -> impl Strategy<Value = LineRange> {
    (0..30_usize, prop_oneof![Just(0), 0..10_usize])
        .prop_map(|(row, more)| LineRange::new(Line::from_row(row), Line::from_row(row + more)))
}
