//! In these texts `>` in the margin marks the range in the old one, and where it must be in the new
//! one.

mod properties;

use std::ops::Range;

use super::*;
use crate::model::Code::{Deleted, Edited, Unchanged};
use crate::model::Line;

#[test]
fn follows_two_rounds_of_insertions_and_a_rewording() {
    let steps = |numbers: Range<usize>| {
        numbers
            .map(|step| format!("run_step({step});\n"))
            .collect::<String>()
    };
    let old = steps(1..10) + ">let retries = 3;\n" + &steps(11..20);
    let first_round = "use a;\nuse b;\nuse c;\n".to_owned() + &old;
    let second_round = "// One.\n// Two.\n".to_owned()
        + &first_round.replace("retries = 3", "max_tries = limit()");
    check(&old, &first_round, Unchanged);
    check(&old, &second_round, Edited);
    assert_eq!(marked(&second_round).1.to_string(), "15");
}

#[test]
fn stays_with_its_line_when_a_lookalike_takes_its_place() {
    check(
        "fn f() {\n>  check(user_id)\n}",
        "fn f() {\n  check(team_id)\n>  check(user_id)\n}",
        Unchanged,
    );
    check(
        "fn f() {\n>  check(user_id)\n}",
        "fn f() {\n  check(team_id)\n>  check(user_id, true)\n}",
        Edited,
    );
}

#[test]
fn a_deleted_common_line_is_not_found_elsewhere() {
    let old = "func a() error {\n  open()\n>  return nil\n}\n\n\
        func b() error {\n  close()\n  return nil\n}\n";
    check(
        old,
        "func a() error {\n  open()\n>}\n\nfunc b() error {\n  close()\n  return nil\n}\n",
        Deleted,
    );
    check(
        old,
        ">func b() error {\n  close()\n  return nil\n}\n",
        Deleted,
    );
    let written_again = "func a() error {\n  open()\n>}\n\n\
        func b() error {\n  close()\n  return nil\n}\n\n\
                         func c() error {\n  flush()\n  return nil\n}\n";
    check(old, written_again, Deleted);
}

#[test]
fn a_common_line_goes_with_the_block_that_was_replaced() {
    check(
        "load(path)\nif cached {\n  touch(entry)\n>  return nil\n}\nsave(path)\n",
        "load(path)\n\
         >for _, row := range rows {\n  total += row.Size\n  return nil\n}\nsave(path)\n",
        Deleted,
    );
}

#[test]
fn a_common_line_stays_in_a_block_whose_head_was_rewritten() {
    check(
        "load(path)\nif cached {\n  touch(entry)\n>  return nil\n}\nsave(path)\n",
        "load(path)\nfor _, row := range rows {\n  touch(entry)\n>  return nil\n}\nsave(path)\n",
        Unchanged,
    );
}

#[test]
fn shifts_past_prepended_lines() {
    check(
        "one\n>two\nthree\n",
        "new\nnewer\none\n>two\nthree\n",
        Unchanged,
    );
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    check("one\n>two\n", "\u{feff}one\r\n>two", Unchanged);
    assert_eq!(
        Tracker::new(b"one\n", "\u{feff}one\r\n".as_bytes())
            .track(Line::FIRST.into())
            .code,
        Unchanged
    );
}

#[test]
fn layout_is_not_an_edit() {
    check(">x=f( a,b )", ">\tx = f(a, b)", Unchanged);
    check(
        "a()\n>send(to, body)\nb()",
        "a()\n>send(\n>  to,\n>  body,\n>)\nb()",
        Unchanged,
    );
    check(
        "a()\nsend(\n  to,\n>  body,\n)\nb()",
        "a()\n>send(to, body)\nb()",
        Unchanged,
    );
    check(">a()\n>b()", ">a()\n>\n>b()", Unchanged);
    check(
        "t = [1, 2, 3,\n>4, 5, 6,\n7, 8]",
        "t = [1, 2,\n>3, 4,\n>5, 6,\n7, 8]",
        Unchanged,
    );
    check(
        "// The cache is flushed when\n>// the last reader lets go of\n// its handle.",
        ">// The cache is flushed when the last\n>// reader lets go of its handle.",
        Unchanged,
    );
}

#[test]
fn indentation_that_puts_a_line_in_another_block_is_an_edit() {
    let text = |margin: &str| {
        format!("def f(user):\n  if user.is_admin:  # Only.\n    log()\n>{margin}drop(table)\n")
    };
    check(&text("    "), &text("  "), Edited);
    check(&text("  "), &text("    "), Edited);
    check(">jobs:\n>  a: 1\n>  b: 2", ">jobs:\n>  a: 1\n>b: 2", Edited);

    let old = text("    ");
    check(&old, &old.replace("  ", "    "), Unchanged);
    let wrapped =
        "class A:\n  def f(user):\n    if user.is_root:\n      log()\n>      drop(table)\n";
    check(&old, wrapped, Unchanged);
    check(
        "a()\n>drop(table)",
        "a()\nif (b) {\n>  drop(table)\n}",
        Unchanged,
    );
    check("name:\n>  long value", ">name: long value", Unchanged);
}

#[test]
fn what_only_looks_like_layout_is_an_edit() {
    check(">say(\"a b\")", ">say(\"a  b\")", Edited);
    check(">return value", ">returnvalue", Edited);
    check(">echo '$name'", ">echo \"$name\"", Edited);
    check("{\n>  \"port\": 80,\n}", "{\n>  \"port\": 80\n}", Edited);
    check(
        "a()\n>drop(table)\nb()",
        "a()\n>// drop(table)\nb()",
        Edited,
    );
    check(">/// Drops the table.", ">// Drops the table.", Edited);
    check(">total = price\nb()", ">total = price + tax\nb()", Edited);
}

#[test]
fn follows_a_line_that_was_split_and_edited() {
    check(
        "a()\n>send(user, 'hello', retries)\nb()",
        "a()\n>send(\n>  user,\n>  \"hello\",\n>  retries + 1,\n>)\nb()",
        Edited,
    );
}

#[test]
fn follows_renamed_identifiers() {
    check(
        "let n = 0;\n>n += item_size(x);\nn -= pad(x);",
        "// Sizes.\nlet total = 0;\nlog(entry);\n>total += itemSize(entry);\ntotal -= pad(entry);",
        Edited,
    );
}

#[test]
fn an_assignment_is_known_by_the_name_that_it_sets() {
    check(
        "start()\nint thatLim = that.limit();\n>int thatRem = thatLim - thatPos;\nstop()",
        "start()\n>int thatRem = that.limit() - thatPos;\nstop()",
        Edited,
    );
}

#[test]
fn follows_each_of_many_similar_functions_when_they_are_sorted_and_edited() {
    let mut names = [
        "Public",
        "Private",
        "Static",
        "Final",
        "Volatile",
        "Native",
        "Interface",
        "Abstract",
    ];
    let old = names.map(|name| (name, format!("  return (flags & Constants.{name}) != 0;")));
    names.sort_unstable();
    let new = names.map(|name| (name, format!("  return test(Const.{name});")));
    for asked in names {
        let function = |(name, body): &(&str, String)| {
            format!(
                "boolean is{name}() {{\n{}{body}\n}}\n",
                if *name == asked { ">" } else { "" }
            )
        };
        check(
            &old.iter().map(function).collect::<String>(),
            &new.iter().map(function).collect::<String>(),
            Edited,
        );
    }
}

#[test]
fn a_comment_after_code_counts_for_less_than_the_code() {
    check(
        "int A = 1; // entries on this disk\n>int B = 2; // size of the directory in bytes\n",
        "// Entries on this disk.\nint A = 1;\n// Size of the directory in bytes.\n>int B = 2;\n",
        Edited,
    );
}

#[test]
fn an_unrelated_line_in_its_place_is_not_it() {
    check(
        "a()\n>let total = price * quantity;\nb()",
        "a()\n>println!(\"done\");\nb()",
        Deleted,
    );
}

#[test]
fn follows_reordered_lines_and_blocks() {
    check(
        ">open(file)\nlock(mutex)\nread(data)\n",
        "lock(mutex)\nread(data)\n>open(file)\n",
        Unchanged,
    );
    let (a, b) = (
        "func a() {\n  open(file)\n>  return nil\n}\n",
        "func b() {\n  lock(m)\n  wait(m)\n  return nil\n}\n",
    );
    check(&format!("{a}\n{b}"), &format!("{b}\n{a}"), Unchanged);
}

#[test]
fn a_brace_stays_with_the_line_that_opens_it() {
    let old = "for x in xs {\n  work(x)\n>}\ndone()";
    check(
        old,
        "if ready {\n  for x in xs {\n    work(x)\n>  }\n}\ndone()",
        Unchanged,
    );
    check(
        old,
        "for x in xs {\n  if ready {\n    work(x)\n  }\n>}\ndone()",
        Unchanged,
    );
}

#[test]
fn of_two_copies_the_one_that_is_left_keeps_its_lines() {
    let body =
        |mark| format!("  let file = open(path);\n{mark}  file.sync_all();\n  file.close();\n}}\n");
    let new = |head, body_mark| format!("{head}fn second() {{\n{}", body(body_mark));
    check(
        &format!("fn first() {{\n{}\nfn second() {{\n{}", body(""), body(">")),
        &new("", ">"),
        Unchanged,
    );
    check(
        &format!("fn first() {{\n{}\nfn second() {{\n{}", body(">"), body("")),
        &new(">", ""),
        Deleted,
    );
}

#[test]
fn ranges_grow_and_shrink() {
    let old = "before()\n>open(file)\n>read(file)\n>close(file)\nafter()";
    check(
        old,
        "before()\n>open(file)\n>a()\n>b()\n>c()\n>d()\n>read(file)\n>close(file)\nafter()",
        Edited,
    );
    check(old, "before()\n>read(file)\n>close(file)\nafter()", Edited);
    check(old, "before()\n>after()", Deleted);
}

#[test]
fn a_range_does_not_stretch_after_a_line_that_moved_away() {
    let rest: String = (0..9).map(|step| format!("run_step({step})\n")).collect();
    check(
        &format!(">open(file)\n>read(file)\n>close(file, Mode::Flush)\n{rest}"),
        &format!(">open(file)\n>read(file)\n{rest}close(file, Mode::Flush)\n"),
        Edited,
    );
}

#[test]
fn blank_lines_keep_to_their_neighbours() {
    check("one\n>\ntwo", "new\n\none\n>\ntwo", Unchanged);
    check(
        "one\n>\n>two\n>\nthree",
        "new\none\n>\n>two\n>\nthree",
        Unchanged,
    );
    check("one\n>\ntwo", "one\n>two", Deleted);
}

#[test]
fn a_deleted_range_stays_inside_the_text() {
    check("one\n>two\n", ">one\n", Deleted);
    check("one\n>two\n", ">", Deleted);
}

#[test]
fn follows_text_without_spaces() {
    check(
        "前言\n>重试次数从未被检查。\n结束",
        "前言\n新的一行\n>重试次数现在会被检查。\n结束",
        Edited,
    );
}

#[test]
fn shifts_among_thousands_of_identical_lines() {
    let same = |count| "x = 1\n".repeat(count);
    let old = format!("{}>{}", same(7_000), same(3_000));
    check(&old, &format!("first\n{old}last\n"), Unchanged);
}

#[test]
fn follows_a_block_to_another_file() {
    let block = "fn parse(text: &str) -> Config {\n\
        >  let table = toml::read(text);\n  Config::from(table)\n}\n";
    check_move(block, &format!("mod other;\n\n{block}"), Some(Unchanged));
    check_move(
        block,
        &format!(
            "mod other;\n\n{}",
            block.replace("read(text)", "read(text)?")
        ),
        Some(Edited),
    );
}

#[test]
fn boilerplate_in_another_file_is_not_a_move() {
    let block = "if err != nil {\n>  return err\n}\n";
    check_move(block, &format!("mod other;\n{block}"), None);
}

#[test]
fn code_that_another_file_already_had_is_not_a_move() {
    let (old, range) = marked("keep()\n>let table = toml::read(text, strict);\n");
    let arrivals = Arrivals::new(
        old.as_bytes(),
        b"new()\nlet table = toml::read(text, strict);\n",
    );
    assert_eq!(
        Tracker::new(old.as_bytes(), b"keep()\n").moved_to(range, &arrivals),
        None
    );
}

#[test]
fn pairs_renamed_files_by_their_content() {
    let licence =
        "// This program comes with no warranty, to the extent that the law permits.\n".repeat(3);
    let file = |body: &str| format!("{licence}{body}").into_bytes();
    let gone = [
        file("open(file)\nread(file)\nclose(file)\n"),
        file("same()\n"),
        file("unrelated()\n"),
        vec![],
    ];
    let added = [
        file("different()\n"),
        file("same()\r\n"),
        file("open(file)\nread(file)\nshut(file)\n"),
        vec![],
    ];
    assert_eq!(
        renames(
            &gone.each_ref().map(Vec::as_slice),
            &added.each_ref().map(Vec::as_slice)
        ),
        [(0, 2), (1, 1)]
    );
}

#[test]
fn finds_the_nearest_copy_of_a_quote() {
    let find = |quote: &str, near| {
        find_quote(
            b"a\nb\nc\n  a\n\n  b\n",
            quote.as_bytes(),
            Line::from_row(near),
        )
    };
    assert_eq!(find("a\r\nb", 0), "1-2".parse().ok());
    assert_eq!(find("a\nb", 4), "4-6".parse().ok());
    assert_eq!([find("b\na", 0), find("\n", 0)], [None, None]);
}

#[test]
fn hunks_of_long_monotonous_texts_are_whole() {
    let text = |seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        (0..9_000)
            .map(|_| if rng.bool() { "a\n" } else { "b\n" })
            .collect::<String>()
    };
    check_hunks(text(1).as_bytes(), text(2).as_bytes());
    check_hunks(text(1).as_bytes(), b"a\nc\n");
    check_hunks(("c\n".repeat(9_000) + "a\nc\n").as_bytes(), b"a\n");
}

#[track_caller]
fn check(old: &str, new: &str, code: Code) {
    let [(old, from), (new, range)] = [old, new].map(marked);
    assert_eq!(
        Tracker::new(old.as_bytes(), new.as_bytes()).track(from),
        Tracked { range, code }
    );
}

/// `block` leaves one file, while another, which was `mod other;`, becomes `now`.
#[track_caller]
fn check_move(block: &str, now: &str, code: Option<Code>) {
    let [(old, from), (now, range)] = [&format!("fn main() {{}}\n\n{block}"), now].map(marked);
    let tracker = Tracker::new(old.as_bytes(), b"fn main() {}\n");
    assert_eq!(tracker.track(from).code, Deleted);
    let moved = tracker.moved_to(from, &Arrivals::new(b"mod other;\n", now.as_bytes()));
    assert_eq!(
        moved.map(|(tracked, _)| tracked),
        code.map(|code| Tracked { range, code })
    );
}

#[track_caller]
fn check_hunks(old: &[u8], new: &[u8]) {
    let [mut patched, wanted] = [old, new].map(|text| lines(text).collect::<Vec<_>>());
    for hunk in hunks(old, new).into_iter().rev() {
        patched.splice(hunk.old, wanted[hunk.new].iter().copied());
    }
    assert_eq!(patched, wanted);
}

/// A text less its marks, and the range that they mark.
fn marked(text: &str) -> (String, LineRange) {
    let rows: Vec<_> = text.split_inclusive('\n').collect();
    let marks: Vec<_> = (0..rows.len())
        .filter(|&row| rows[row].starts_with('>'))
        .map(Line::from_row)
        .collect();
    let plain = rows
        .iter()
        .map(|row| row.strip_prefix('>').unwrap_or(row))
        .collect();
    (plain, LineRange::new(marks[0], marks[marks.len() - 1]))
}
