//! A text that is parsed after another has the syntax that it has on its own.

use super::*;

#[test]
fn an_edited_text_has_the_same_syntax_as_a_new_one() {
    for case in include_str!("frameworks.txt").split("\n=== ").skip(1) {
        let (path, rest) = case.split_once('\n').unwrap();
        let (text, _) = rest.split_once("---").unwrap();
        let lines = Vec::from_iter(text.split_inclusive('\n'));
        // Many of these edits leave a syntax error.
        for row in 0..lines.len() {
            let mut edited = lines.clone();
            edited.remove(row);
            edited.insert(row / 2, "\n");
            check(path, text, edited.concat().trim_end());
            check(path, &edited.concat(), text);
        }
    }
}

#[test]
fn a_blind_spot_may_come_and_go() {
    let (plain, blind) = ("a();\n", "const b = await c<typeof import('./d')>();\n");
    let both = format!("{plain}{blind}");
    for (old, new) in [(plain, &*both), (&both, plain), (blind, &both)] {
        check("a.ts", old, new);
    }
}

#[track_caller]
fn check(path: &str, old: &str, new: &str) {
    let language = Language::of(&RelPath::new(path).unwrap(), b"").unwrap();
    let describe = |last_tree: &mut Option<ShownTree>| {
        let syntax = Syntax::new(language, new.as_bytes(), last_tree);
        syntax.map(|it| {
            let opened = Vec::from_iter(it.tokens().iter().map(|token| it.opened_at(token)));
            format!("{:?} {opened:?} {:?}", it.tokens(), it.definitions())
        })
    };
    let mut last_tree = None;
    _ = Syntax::new(language, old.as_bytes(), &mut last_tree);
    assert_eq!(describe(&mut last_tree), describe(&mut None), "{new}");
}
