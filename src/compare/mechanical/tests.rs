use std::fmt::Write;

use expect_test::{Expect, expect};

use super::*;
use crate::model::{Content, Mode};

/// A path, its old text and its new one.
type File<'a> = (&'a str, &'a str, &'a str);

fn diffs(files: &[File]) -> Vec<FileDiff> {
    let content = |text: &str| Some(Content::new(Mode::File, text.as_bytes().to_vec()));
    let diff = |&(path, old, new): &File| {
        FileDiff::ignoring_markers(&RelPath::new(path).unwrap(), content(old), content(new))
    };
    files.iter().map(diff).collect()
}

fn find(diffs: &[FileDiff]) -> Mechanical {
    Mechanical::among(&Vec::from_iter(diffs), None).unwrap()
}

/// The changed lines that nothing explains, each with its sign.
fn plain_lines(files: &[File]) -> Vec<String> {
    let diffs = diffs(files);
    let mechanical = find(&diffs);
    let mut plain = Vec::new();
    for diff in &diffs {
        for line in diff.passages(0).concat() {
            let (side, row) = line.place();
            if mechanical.explaining(&diff.file.path, side, row).is_none() {
                let text = String::from_utf8_lossy(line.bytes);
                plain.push(format!("{}{}", line.sign.symbol(), text.trim_end()));
            }
        }
    }
    plain
}

/// Compares the edits, and then the lines that they leave to be read.
#[track_caller]
fn check(files: &[File], expected: Expect) {
    let mut shown = String::new();
    for edit in find(&diffs(files)).edits() {
        writeln!(shown, "{} {} ({})", edit.id, edit.title, edit.lines).unwrap();
        for change in &edit.changes {
            writeln!(shown, "  {:?} became {:?}", change.removed, change.added).unwrap();
        }
        for (path, row) in &edit.remaining {
            writeln!(shown, "  remains at {path}:{}", row + 1).unwrap();
        }
    }
    for line in plain_lines(files) {
        writeln!(shown, "{line}").unwrap();
    }
    expected.assert_eq(&shown);
}

#[test]
fn these_are_formats() {
    #[rustfmt::skip]
    let cases = [
        ("a.rs", "fn f() { g(a, b); }\n", "fn f() {\n    g(\n        a,\n        b,\n    );\n}\n"),
        ("a.rs", "fn f() { match a { 1 => b(), _ => c(|x| x + 1) } }\n",
            "fn f() { match a {\n1 => {\nb()\n}\n_ => c(|x| {\nx + 1\n}),\n} }\n"),
        ("a.rs", "fn f() { vec![a]; }\n", "fn f() { vec![\na,\n]; }\n"),
        ("a.rs", "fn f() {}\nfn g() {}\n", "fn f() {}\n\nfn g() {}\n"),
        ("a.py", "if a:\n  x = f('s', b)\n", "if a:\n    x = f(\n        \"s\",\n        b,\n    )\n"),
        ("a.py", "x = a + \\\n  b\n", "x = (\n    a\n    + b\n)\n"),
        ("a.py", "from a import b, c\n", "from a import (\n    b,\n    c,\n)\n"),
        ("a.py", "def f():\n  return a, b\n", "def f():\n  return (\n    a,\n    b,\n  )\n"),
        ("a.js", "const f = x => g('a')\nh()\n", "const f = (x) => g(\"a\");\nh();\n"),
        ("a.ts", "type A = 'a' | 'b'\n", "type A =\n  | \"a\"\n  | \"b\";\n"),
        ("a.ts", "interface A { a: B; c: D }\n", "interface A {\n  a: B;\n  c: D;\n}\n"),
        ("a.tsx", "const a = <p>one two</p>;\n", "const a = (\n  <p>\n    one\n    two\n  </p>\n);\n"),
        ("a.go", "package a\nfunc f() { g(a,b) }\n", "package a\n\nfunc f() {\n\tg(\n\t\ta, b,\n\t)\n}\n"),
        ("A.java", "class A {\n/**\n* B.\n*/\nint b; }\n", "class A {\n  /**\n   * B.\n   */\n  int b;\n}\n"),
        ("a.c", "int f(){return 1;}\n", "int f()\n{\n\treturn 1;\n}\n"),
        ("a.cs", "class A { int b; }\n", "class A\n{\n    int b;\n}\n"),
        ("a.rb", "def f\nputs('a', b)\nend\n", "def f\n  puts(\n    \"a\",\n    b,\n  )\nend\n"),
        ("a.php", "<?php\nf('a',[1]);\n", "<?php\nf(\"a\", [\n  1,\n]);\n"),
        ("a.kt", "fun f() {\ng(a,b)\n}\n", "fun f() {\n    g(\n        a,\n        b,\n    )\n}\n"),
        ("a.swift", "func f() {\ng(a,b)\n}\n", "func f() {\n    g(\n        a,\n        b\n    )\n}\n"),
        ("a.lua", "f('a', {b})\n", "f(\"a\", {\n  b,\n})\n"),
        ("a.sh", "if a; then\nb  c\nfi\n", "if a; then\n  b c\nfi\n"),
        ("a.md", "> - One two three\n>   four.\n", "> - One two\n>   three four.\n"),
    ];
    let failed = cases
        .iter()
        .filter(|&&file| !plain_lines(&[file]).is_empty());
    assert_eq!(Vec::from_iter(failed), [] as [&File; 0]);
}

#[test]
fn these_are_not() {
    #[rustfmt::skip]
    let cases = [
        ("a.rs", "const A: B = (a,);\n", "const A: B = (a);\n"),
        ("a.rs", "const A: B = 'a';\n", "const A: B = \"a\";\n"),
        ("a.rs", "const A: B = \"a b\";\n", "const A: B = \"a  b\";\n"),
        ("a.rs", "const A: B = \"a\n b\";\n", "const A: B = \"a\n  b\";\n"),
        ("a.rs", "const A: B = \"a\nb\";\n", "const A: B = \"a\n\nb\";\n"),
        ("a.rs", "fn f() { own!(a, b,); }\n", "fn f() { own!(a, b); }\n"),
        ("a.rs", "fn f() { g(|| { a(); }); }\n", "fn f() { g(|| a()); }\n"),
        ("a.rs", "// a\nconst A: B = 1;\n", "// a const A: B = 1;\n"),
        ("a.py", "if a:\n  b()\n  c()\n  d()\n", "if a:\n  b()\nc()\nd()\n"),
        ("a.py", "if a:\n  b()\n  c()\n", "if a:\n  b()\n   c()\n"),
        ("a.py", "a(b)\nc(d)\ne(fffffffffffffffffffffffffffffffff)\n",
            "with g:\n  a(b)\n  c(d)\n  e(fffffffffffffffffffffffffffffffff)\n"),
        ("a.py", "x = (a,)\n", "x = (a)\n"),
        ("a.py", "x = a[1,]\n", "x = a[1]\n"),
        ("a.py", "assert (a, b)\n", "assert a, b\n"),
        ("a.py", "x = (a + b) * c\n", "x = a + b * c\n"),
        ("a.py", "x = f'{a=}'\n", "x = f'{a = }'\n"),
        ("a.py", "x = 'a' 'b'\n", "x = 'a'\n'b'\n"),
        ("a.py", "a()  # noqa\nb()\n", "a()\n# noqa\nb()\n"),
        ("a.js", "function f() { return a }\n", "function f() { return\na }\n"),
        ("a.js", "function f() { return (a) }\n", "function f() { return\n(a) }\n"),
        ("a.js", "a = b;\n(c)();\n", "a = b\n(c)();\n"),
        ("a.js", "if (a) b();\n", "if (a); b();\n"),
        ("a.js", "a = [b,,];\n", "a = [b,];\n"),
        ("a.js", "a = () => ({});\n", "a = () => {};\n"),
        ("a.js", "a = (b, c);\n", "a = b, c;\n"),
        ("a.js", "a = '${b}';\n", "a = `${b}`;\n"),
        ("a.js", "a = /b c/;\n", "a = /b  c/;\n"),
        ("a.js", "a = b + +c;\n", "a = b ++\nc;\n"),
        ("a.js", "a = b;\n", "a =\u{200b} b;\n"),
        ("a.ts", "type A = B | C;\n", "type A = B | | C;\n"),
        ("a.tsx", "a = <p>b <i /></p>;\n", "a = <p>b\n<i /></p>;\n"),
        ("a.tsx", "a = <p><b /> <i /></p>;\n", "a = <p><b />\n<i /></p>;\n"),
        ("a.tsx", "a = <p>&amp; b</p>;\n", "a = <p>&amp;b</p>;\n"),
        ("a.tsx", "a = <p>&amp;\nb</p>;\n", "a = <p>&amp;b</p>;\n"),
        ("a.go", "package a\nfunc f() { return g() }\n", "package a\nfunc f() { return\ng() }\n"),
        ("a.go", "//go:build a\npackage a\n", "// go:build a\npackage a\n"),
        ("a.c", "#define F(a) a\n", "#define F (a) a\n"),
        ("a.c", "#ifdef A\nint b;\n#endif\n", "#ifdef A int b;\n#endif\n"),
        ("a.rb", "a = '#{b}'\n", "a = \"#{b}\"\n"),
        ("a.rb", "a -1\n", "a - 1\n"),
        ("a.rb", "a b\n", "a\nb\n"),
        ("a.php", "<?php\nf('a\\n');\n", "<?php\nf(\"a\\n\");\n"),
        ("a.kt", "val a = b - c\n", "val a = b\n- c\n"),
        ("a.sh", "a=b c\n", "a= b c\n"),
        ("a.sh", "rm $a/b\n", "rm $a /b\n"),
        ("a.sh", "a '$b'\n", "a \"$b\"\n"),
        ("a.sh", "a b\n", "a b\r\n"),
        ("a.sh", "a b\n", "a\nb\n"),
        ("a.md", "One\ntwo\n", "One  \ntwo\n"),
        ("a.md", "One - two\n", "One\n- two\n"),
        ("a.md", "One\ntwo\n", "One\n\ntwo\n"),
        ("a.md", "```\na b\n```\n", "```\na\nb\n```\n"),
        ("a.md", "- a\n- b\n", "- a\n  - b\n"),
        ("a.md", "---\na: b\nc: d\n---\n", "---\na: b c: d\n---\n"),
        ("a.yml", "a:\n b: 1\n c: 1\n d: 1\n e: 1\n", "a:\n  b: 1\n  c: 1\n  d: 1\n  e: 1\n"),
        ("Makefile", "a:\n\tb\n", "a:\n    b\n"),
        ("a.txt", "a\nb\n", "a\n\nb\n"),
        ("a.rs", "fn f( {\na\n", "fn f( {\n  a\n"),
    ];
    let failed = cases
        .iter()
        .filter(|&&file| find(&diffs(&[file])).edits().count() > 0);
    assert_eq!(Vec::from_iter(failed), [] as [&File; 0]);
}

#[test]
fn a_repeat_is_in_code_strings_and_prose_and_names_what_it_missed() {
    let code = "af(1);\nrun('af x');\ngone();\nkeep();\naf(af);\nfar(af);\n";
    let renamed = "afx(1);\nrun(\n  \"afx x\",\n);\nkeep();\nafx(af);\nfar(afy);\n";
    let files = [
        ("a.js", code, renamed),
        ("b.md", "Run `af`.\n\nOr af.\n", "Run `afx`.\n\nOr af.\n"),
        ("c.yml", "run: af\n", "run: afx\n"),
    ];
    check(
        &files,
        expect![[r#"
            r1 af → afx (10)
              remains at a.js:6
              remains at b.md:3
            -gone();
            -af(af);
            -far(af);
            +afx(af);
            +far(afy);
        "#]],
    );
}

#[test]
fn an_added_line_is_not_explained_by_one_that_stayed() {
    let renamed = (
        "a.js",
        "af(1);\naf(2);\naf(3);\naf(4);\n",
        "afx(1);\nafx(2);\nafx(3);\nafx(4);\n",
    );
    let copied = ("b.js", "af(5);\n", "af(5);\nafx(5);\n");
    assert_eq!(plain_lines(&[renamed, copied]), ["+afx(5);"]);
}

#[test]
fn three_times_is_no_repeat() {
    let file = ("a.txt", "a 1\na 2\na 3\n", "b 1\nb 2\nb 3\n");
    assert_eq!(plain_lines(&[file]).len(), 6);
}

#[test]
fn an_insertion_hangs_on_a_word_and_a_deletion_needs_none() {
    let old = "log(a);\nawait b(log);\nawait c();\nlog(d);\nawait e();\nawait log(f);\n";
    let new = old.replace("await ", "").replace("log", "ctx.log");
    let new = new.replace("ctx.log(f)", "ctx.log(f);\nctx.log(g)");
    let file = ("a.js", old, &*new);
    let more = ("b.js", "await h(log);\n", "h(ctx.log);\n");
    check(
        &[file, more],
        expect![[r#"
        r1 await → (nothing) (4)
        r2 log → ctx.log (8)
        -await log(f);
        +ctx.log(f);
        +ctx.log(g);
    "#]],
    );
}

const CHECK: &str = "\
function check(name, limit) {
  const pattern = /^[a-z]+$/;
  if (!pattern.test(name)) {
    throw new Error('bad name');
  }
  authorize(name, limit);
  record(name);
  const handle = open(name);
  handle.write(limit);
  handle.close();
  return handle;
}
";

const OTHER: &str = "function other() {\n  return 1;\n}\n";

/// `CHECK` leaves one file, and arrives in another as `arrived`.
#[track_caller]
fn check_move(arrived: &str, expected: Expect) {
    let old = format!("{OTHER}\n{CHECK}");
    check(&[("a.js", &old, OTHER), ("b.js", "", arrived)], expected);
}

#[test]
fn a_move_shows_what_changed_on_the_way() {
    check_move(
        CHECK,
        expect![[r#"
        m1 check: a.js:5 → b.js:1 (25)
    "#]],
    );
    check_move(
        &CHECK.replace('$', ""),
        expect![[r#"
        m1 check: a.js:5 → b.js:1 (23)
          ["  const pattern = /^[a-z]+$/;"] became ["  const pattern = /^[a-z]+/;"]
        -  const pattern = /^[a-z]+$/;
        +  const pattern = /^[a-z]+/;
    "#]],
    );
    check_move(
        &CHECK.replace("  record(name);\n", ""),
        expect![[r#"
        m1 check: a.js:5 → b.js:1 (23)
          ["  record(name);"] became []
        -  record(name);
    "#]],
    );
    check_move(
        &CHECK.replace("name, limit) {", "name, limit, more) {"),
        expect![[r#"
            m1 check: a.js:5 → b.js:1 (23)
              ["function check(name, limit) {"] became ["function check(name, limit, more) {"]
            -function check(name, limit) {
            +function check(name, limit, more) {
        "#]],
    );
}

#[test]
fn a_short_function_that_loses_a_character_is_a_move_too() {
    let short = "function isName(text) {\n  if (/^[a-z]+$/.test(text)) return true;\n  \
                 return text.includes(':');\n}\n";
    let (old, arrived) = (format!("{OTHER}\n{short}"), short.replace('$', ""));
    check(
        &[("a.js", &old, OTHER), ("b.js", "", &arrived)],
        expect![[r#"
            m1 isName: a.js:5 → b.js:1 (7)
              ["  if (/^[a-z]+$/.test(text)) return true;"] became ["  if (/^[a-z]+/.test(text)) return true;"]
            -  if (/^[a-z]+$/.test(text)) return true;
            +  if (/^[a-z]+/.test(text)) return true;
        "#]],
    );
}

#[test]
fn rules_combine_in_a_move() {
    let lines = CHECK.lines().map(|line| format!("  {line}\n"));
    let body = String::from_iter(lines).replace("handle", "file");
    let body = body.replace("(name, limit);", "(\n      name,\n      limit,\n    );");
    check_move(
        &format!("if (ready) {{\n{body}}}\n"),
        expect![[r#"
            m1 check: a.js:5 → b.js:2 (28)
            r1 handle → file (0)
            +if (ready) {
            +}
        "#]],
    );
}

#[test]
fn a_copy_is_no_move_and_nor_is_code_that_went_into_a_comment() {
    let copied = plain_lines(&[("a.js", CHECK, CHECK), ("b.js", "", CHECK)]);
    assert_eq!(copied.len(), 12);
    let twice = plain_lines(&[
        ("a.js", CHECK, ""),
        ("b.js", "", CHECK),
        ("c.js", "", CHECK),
    ]);
    assert_eq!(twice.len(), 12);
    let commented = format!("/*\n{}*/\n", CHECK.replace("/^[a-z]+$/", "a"));
    let lines = plain_lines(&[("a.js", CHECK, ""), ("b.js", "", &commented)]);
    assert_eq!(lines.len(), 26);
}

#[test]
fn statements_that_change_places_are_shown_even_if_their_function_moved() {
    let lines: Vec<_> = CHECK.split_inclusive('\n').collect();
    let reordered = [&lines[..1], &lines[7..10], &lines[1..7], &lines[10..]].concat();
    let reordered = reordered.concat();
    for path in ["a.js", "a.unknown"] {
        assert_eq!(plain_lines(&[(path, CHECK, &reordered)]).len(), 6);
        let other = path.replace("a.", "b.");
        let moved = plain_lines(&[(path, CHECK, ""), (&other, "", &reordered)]);
        assert!(moved.contains(&"+  handle.close();".into()), "{moved:?}");
    }
}

#[test]
fn functions_that_change_places_are_a_move() {
    let (old, new) = (format!("{OTHER}\n{CHECK}"), format!("{CHECK}\n{OTHER}"));
    check(
        &[("a.js", &old, &new)],
        expect![[r#"
        m1 other: a.js:1 → a.js:14 (8)
    "#]],
    );
}

#[test]
fn python_may_move_to_another_depth_but_only_as_a_whole() {
    let function =
        "def send(data):\n  if data.ready:\n    connect(data)\n    deliver(data)\n  return data\n";
    let method = String::from_iter(function.lines().map(|line| format!("  {line}\n")));
    let method = format!(
        "class Sender:\n{}",
        method.replace("      deliver", "    deliver")
    );
    check(
        &[("a.py", function, ""), ("b.py", "", &method)],
        expect![[r#"
            m1 send: a.py:1 → b.py:2 (8)
              ["    deliver(data)"] became ["    deliver(data)"]
            -    deliver(data)
            +class Sender:
            +    deliver(data)
        "#]],
    );
}

/// Each way to drop a character or a line of `text`, or to swap two lines.
fn holes(text: &str) -> Vec<String> {
    let mut holes = Vec::new();
    for (at, character) in text.char_indices() {
        if !character.is_whitespace() && !",;".contains(character) {
            holes.push([&text[..at], &text[at + 1..]].concat());
        }
    }
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    for row in 0..lines.len() {
        holes.push([&lines[..row], &lines[row + 1..]].concat().concat());
        for other in (0..row).filter(|&other| lines[other].trim() != lines[row].trim()) {
            let mut swapped = lines.clone();
            swapped.swap(other, row);
            holes.push(swapped.concat());
        }
    }
    holes
}

#[test]
fn no_hole_is_folded() {
    let renamed = CHECK.replace("name", "key");
    let formatted = renamed.replace("  ", "\t").replace('\'', "\"");
    for (old, new) in [(CHECK, ""), ("", CHECK)] {
        for clean in [&renamed, &formatted] {
            let files = |text| plain_lines(&[("a.js", old, ""), ("b.js", new, text)]);
            assert_eq!(files(clean), [""; 0]);
            let holes = holes(clean);
            for hole in &holes {
                let plain = plain_lines(&[("a.js", old, ""), ("b.js", new, hole)]);
                assert!(!plain.is_empty(), "{hole}");
            }
        }
    }
}
