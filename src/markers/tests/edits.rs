//! What each edit writes, byte for byte.

use anyhow::Result;

use super::{draft, language, read};
use crate::frontend::errors::{Frontend, explain};
use crate::markers::{Draft, MarkerEdit, blank, insert, remove, reply, rewrite};
use crate::model::{Category, Line, Severity, Status};

/// `expected` is the new text, or a part of the refusal. Each edit is also tried with a byte order
/// mark and CRLF.
#[track_caller]
fn check(text: &str, expected: Result<&str, &str>, edit: impl Fn(&str) -> Result<Vec<u8>>) {
    let as_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let run = |text: &str| {
        edit(text)
            .map(|new| String::from_utf8(new).unwrap())
            .map_err(|error| explain(&error, Frontend::CommandLine))
    };
    match expected {
        Ok(expected) => {
            assert_eq!(run(text).as_deref(), Ok(expected));
            if text.contains('\n') {
                assert_eq!(run(&as_on_windows(text)), Ok(as_on_windows(expected)));
            }
        }
        Err(expected) => assert!(
            run(text).is_err_and(|error| error.contains(expected)),
            "{:?}",
            run(text)
        ),
    }
}

fn mark(file: &str, text: &str, line: u32, draft: &Draft) -> Result<Vec<u8>> {
    Ok(insert(
        text.as_bytes(),
        language(file, text),
        Line::new(line).unwrap().into(),
        draft,
    )?
    .0)
}

/// `expected` has `¶` for the new marker's words, and is the old text without that line.
#[track_caller]
fn check_mark(file: &str, line: u32, expected: &str) {
    let old = expected
        .split('\n')
        .filter(|line| !line.contains('¶'))
        .collect::<Vec<_>>()
        .join("\n");
    // How a marker that is not directly below its line names that is tested in `above.rs`.
    let above = regex::bytes::Regex::new(r", above=[^)]*").unwrap();
    check(&old, Ok(&expected.replace('¶', "REVIEW(@a): x")), |text| {
        let new = mark(file, text, line, &draft("a", "x"))?;
        Ok(above.replace(&new, b"").into())
    });
}

#[test]
fn a_new_marker_goes_below_its_line_and_the_markers_there() {
    check_mark("a.md", 1, "text\n<!-- ¶ -->\nmore\n");
    check_mark("a.c", 2, "{\n\tf();\n\t// ¶");
    check_mark(
        "a.c",
        1,
        "f();\n// REVIEW: a\n// b\n// REVIEW(reply): c\n// ¶\ng(); // REVIEW: d\n",
    );
    check_mark("a.c", 1, "f(); // REVIEW: a\n     // b\n// ¶\n");
    check_mark("a.py", 2, "def f():\n\n    # ¶\n    pass\n");
    check_mark("a.el", 1, "(f)\n;; ¶\n");
    check_mark("a.c", 1, "// Usage:\n//     ¶\n//     f();\n");
    check_mark("notes.txt", 2, "; a comment\nb\n; ¶\n");
    check_mark("a.py", 1, "\n# ¶");
}

#[test]
fn a_new_marker_goes_after_what_it_would_break() {
    check_mark("a.py", 1, "  a = '''\nb\n'''\n  # ¶\n");
    check_mark("a.c", 1, "#define A \\\n  1\n// ¶\n");
    check_mark("a.c", 2, "/*\n * a\n */\n// ¶\n");
    check_mark("a.sh", 2, "cat <<E\na\nE\n# ¶\n");
    check_mark("a.yml", 3, "a:\n  b: |\n    c\n    d\n  # ¶\n\ne: f\n");
    check_mark("a.yml", 1, "a: |+\n  b\n\n# ¶\nc: d\n");
    check_mark("a.yml", 1, "a: b\n  c\n# ¶\n");
    check_mark("a.yml", 1, "a\nb\n# ¶\n");
    check_mark("a.vim", 1, "let a = [\n  \\ 1]\n\" ¶\n");
    check_mark("Makefile", 2, "a:\n\tb \\\n\tc\n# ¶\n");
    check_mark("a.html", 1, "<a\n  b>\n<!-- ¶ -->\n");
    check_mark("a.md", 2, "```\na\n```\n<!-- ¶ -->\n");
    check_mark("a.md", 1, "---\na: b\n---\n<!-- ¶ -->\n");
    check_mark("a.md", 2, "<p>\n<img\n  src=a>\n<!-- ¶ -->\n</p>\n");
    check_mark("a.md", 1, "Title\n=====\n<!-- ¶ -->\n");
    check_mark("a.md", 1, "|a|\n|-|\n|1|\n<!-- ¶ -->\n");
    check_mark("a.md", 3, "a\n\n    code\n    more\n<!-- ¶ -->\n");
}

#[test]
fn a_new_marker_stays_inside_its_list_or_quote() {
    check_mark("a.md", 2, "- a\n  1. b\n     <!-- ¶ -->\n  2. c\n");
    check_mark("a.md", 1, "> a\n> <!-- ¶ -->\n> b\n");
}

#[test]
fn a_new_marker_is_in_the_syntax_of_its_place() {
    check_mark("a.jsx", 1, "a = <p>\n{/* ¶ */}\n</p>");
    check_mark("a.jsx", 2, "a = <p>\n  two\n  lines\n  {/* ¶ */}\n</p>");
    check_mark("a.jsx", 1, "a = <p\n// ¶\n/>");
    check_mark("a.jsx", 2, "a = <p>\n</p>\n// ¶");
    check_mark("a.vue", 1, "<script>\n// ¶\n</script>\n");
    check_mark("a.vue", 2, "<script>\n</script>\n<!-- ¶ -->\n");
    check_mark("a.html", 1, "<style>\n/* ¶ */\n</style>\n");
    check_mark("a.php", 2, "<?php\nf();\n// ¶");
    check_mark("a.php", 2, "<?php\nf(); ?>\n<!-- ¶ -->");
    check_mark("a.mdx", 1, "a\n{/* ¶ */}\n");
    check_mark("a.mdx", 1, "import a from 'a'\n// ¶\n\nb\n");
    check_mark("a.vim", 1, "vim9script\n# ¶");
}

#[test]
fn a_new_marker_in_a_template_is_a_comment_to_its_engine() {
    for (file, comment) in [
        ("a.blade.php", "{{-- ¶ --}}"),
        ("a.html.heex", "<%!-- ¶ --%>"),
        ("a.eex", "<%# ¶ %>"),
        ("a.html.erb", "<%# ¶ %>"),
        ("a.ejs", "<%# ¶ %>"),
        ("a.twig", "{# ¶ #}"),
        ("a.njk", "{# ¶ #}"),
        ("a.liquid", "{% comment %} ¶ {% endcomment %}"),
        ("a.mustache", "{{! ¶ }}"),
        ("a.gohtml", "{{/* ¶ */}}"),
        ("a.cshtml", "@* ¶ *@"),
        ("a.jsp", "<%-- ¶ --%>"),
        ("a.aspx", "<%-- ¶ --%>"),
        ("a.tpl", "{* ¶ *}"),
        ("a.ftl", "<#-- ¶ -->"),
        ("a.vm", "## ¶"),
        ("a.templ", "// ¶"),
        ("a.pug", "//- ¶"),
        ("a.haml", "-# ¶"),
        ("a.slim", "/ ¶"),
        ("main.odin", "// ¶"),
        ("main.bicep", "// ¶"),
    ] {
        check_mark(file, 1, &format!("a\n{comment}\nb\n"));
    }
    check_mark("a.ex", 2, "~H\"\"\"\n<p>\n<%!-- ¶ --%>\n\"\"\"\n");
    check_mark("a.erb", 2, "<%\nf\n# ¶\n%>\n");
    check_mark("a.blade.php", 1, "@php\n// ¶\n@endphp\n");
}

#[test]
fn the_text_decides_where_several_engines_share_an_extension() {
    check_mark("a.html", 1, "{% extends 'a.html' %}\n{# ¶ #}\n");
    check_mark("a.html", 2, "{# a #}\n<p>\n{# ¶ #}\n");
    check_mark("a.html", 1, "{{/* a */}}\n{{/* ¶ */}}\n");
    // This may be Liquid, which would print a `{# #}`.
    check_mark("a.html", 1, "{% if a %}\n<!-- ¶ -->\n");
    check_mark("a.tpl", 1, "{{- define \"a\" }}\n{{/* ¶ */}}\n");
    check_mark("templates/a.yaml", 1, "a: {{ .b }}\n# ¶\n");
    check_mark("templates/a.yaml", 1, "a: {{ f\n  .b }}\n# ¶\n");
    check_mark("a.ftl", 1, "[#if a]\n[#-- ¶ --]\n");
    for (file, text) in [("terraform.tpl", "a = ${b}\n"), ("fluent.ftl", "a = b\n")] {
        check(text, Err("use annotate"), |text| {
            mark(file, text, 1, &draft("a", "x"))
        });
    }
}

#[test]
fn a_new_marker_goes_after_a_tag_of_a_template() {
    check_mark("a.j2", 1, "{% if a\n%}\n{# ¶ #}\n");
    check_mark("a.j2", 2, "{% raw %}\na\n{% endraw %}\n{# ¶ #}\n");
    check_mark("a.html", 1, "{{ a |\nb }}\n<!-- ¶ -->\n");
    check_mark("a.html", 1, "---\na: b\n---\n<!-- ¶ -->\n");
    check_mark("a.blade.php", 1, "@props([\n'a'])\n{{-- ¶ --}}\n");
    check_mark("a.heex", 1, "<.a b={fn ->\n1 end}>\n<%!-- ¶ --%>\n");
}

#[test]
fn a_new_marker_takes_in_no_indented_line() {
    check_mark("a.pug", 1, "div\n  //- ¶\n  p\n");
    check_mark("a.pug", 1, "a(b\n    c)\n  //- ¶\n  p\n");
    check_mark("a.pug", 1, "p.\n  text\n//- ¶\nb\n");
    check_mark("a.pug", 2, "style.\n  a {}\n  /* ¶ */\nb\n");
    check_mark("a.haml", 2, "%a\n  %b\n  -# ¶\n%c\n");
    check_mark("a.slim", 1, "= f a,\n    b\n/ ¶\n");
    check_mark("a.sass", 1, "a\n  // ¶\n  b: c\n");
}

fn with_commentstring(commentstring: &str, text: &str) -> Draft {
    Draft {
        commentstring: Some(commentstring.into()),
        ..draft("a", text)
    }
}

#[test]
fn in_an_unknown_language_a_marker_follows_the_commentstring_and_is_found_without_it() {
    for (commentstring, words, written) in [
        ("// %s", "x", "// REVIEW(@a): x"),
        (";;%s", "x", ";; REVIEW(@a): x"),
        ("%% %s", "x", "%% REVIEW(@a): x"),
        ("! %s", "x", "! REVIEW(@a): x"),
        ("dnl %s", "x", "dnl REVIEW(@a): x"),
        ("\"%s", "x", "\" REVIEW(@a): x"),
        ("/*%s*/", "x */", r"/* REVIEW(@a): x *\/ */"),
        ("{{/* %s */}}", "x", "{{/* REVIEW(@a): x */}}"),
        ("<!--%s-->", "x", "<!-- REVIEW(@a): x -->"),
    ] {
        let new = format!("# Title\n{written}\n");
        check("# Title\n", Ok(&new), |text| {
            mark("a.xyz", text, 1, &with_commentstring(commentstring, words))
        });
        assert_eq!(read("a.xyz", &new)[0].text, words);
    }
    check("a\n", Ok("a\n# REVIEW(@a): x\n"), |text| {
        mark("a.py", text, 1, &with_commentstring("// %s", "x"))
    });
}

#[test]
fn in_an_unknown_language_no_comment_syntax_is_guessed() {
    let text = "# Title\n";
    check(text, Err("is not known; use annotate"), |text| {
        mark("a.xyz", text, 1, &draft("a", "x"))
    });
    for commentstring in ["", "#", "%s", "NB. %s", "--[[%s]]", "#comment %s"] {
        check(text, Err("use annotate"), |text| {
            mark("a.xyz", text, 1, &with_commentstring(commentstring, "x"))
        });
    }
}

#[test]
fn a_marker_that_cannot_be_written_is_refused() {
    let refuses = |file, text, line, author, why| {
        check(text, Err(why), |text| {
            mark(file, text, line, &draft(author, "x"))
        })
    };
    refuses("a.json", "{}\n", 1, "a", "use annotate");
    refuses("a.md", "```\nnever closed\n", 2, "a", "use annotate");
    refuses("a.py", "'''\n", 1, "a", "use annotate");
    refuses("a.c", "f();\n", 2, "a", "there is no line 2");
    refuses("a.c", "f();\n", 1, " ", "needs an author");
}

#[test]
fn no_text_or_name_can_end_or_extend_the_comment() {
    for (file, before, author, text, written) in [
        (
            "a.md",
            "",
            "a",
            "b --> c --d",
            r"<!-- REVIEW(@a): b --\> c --d -->",
        ),
        (
            "a.xml",
            "",
            "a--b",
            "c --- d",
            r"<!-- REVIEW(@a-%2Db): c -\-\- d -->",
        ),
        (
            "a.css",
            "",
            "a",
            r"b */ c *\/",
            r"/* REVIEW(@a): b *\/ c *\\\/ */",
        ),
        (
            "a.html",
            "",
            "a",
            "{% b {{",
            r"<!-- REVIEW(@a): {\% b {\{ -->",
        ),
        (
            "a.blade.php",
            "",
            "a",
            "--}} @php",
            r"{{-- REVIEW(@a): --}\} @ph\p --}}",
        ),
        ("a.tmpl", "", "a", "*/", r"{{/* REVIEW(@a): *\/ */}}"),
        ("a.php", "<?php", "a", "b ?> c", r"// REVIEW(@a): b ?\> c"),
        (
            "a.html",
            "<script>",
            "a",
            "</script>",
            r"// REVIEW(@a): <\/script>",
        ),
        ("a.c", "", "a", r"C:\", r"// REVIEW(@a): C:\ //"),
        ("a.java", "", "a", r"C:\users", r"// REVIEW(@a): C:\\users"),
        ("a.ml", "", "a", r#"5" (*"#, r"(* REVIEW(@a): 5\034 (\* *)"),
        (
            "a.ml",
            "",
            "a",
            "{x| a | b",
            r"(* REVIEW(@a): {x\| a | b *)",
        ),
        ("a.ml", "", "a", r"\034", r"(* REVIEW(@a): \03\4 *)"),
        (
            "a.c",
            "",
            "Doe, J (QA)",
            "b",
            "// REVIEW(@Doe%2C J %28QA%29): b",
        ),
    ] {
        let new = String::from_utf8(mark(file, before, 1, &draft(author, text)).unwrap()).unwrap();
        assert_eq!(new, format!("{before}\n{written}"));
        let marker = &read(file, &new)[0];
        assert_eq!(
            (marker.author.as_deref(), marker.text.as_str()),
            (Some(author), text)
        );
    }
    let tagged = Draft {
        category: Some(Category::Bug),
        severity: Some(Severity::Major),
        ..draft("a", " b\r\n\nc\u{2028}d\x1b")
    };
    check(
        "f()\n",
        Ok("f()\n// REVIEW(@a, bug, major): b c d\n"),
        |text| mark("a.js", text, 1, &tagged),
    );
}

#[track_caller]
fn check_reply(file: &str, expected: &str, added: &str) {
    let new = expected.replace('¶', &added.replace('¶', "REVIEW(@b, reply): y"));
    check(&expected.replace('¶', ""), Ok(&new), |text| {
        reply(
            text.as_bytes(),
            language(file, text),
            &read(file, text)[0],
            "b",
            "y",
        )
    });
}

#[test]
fn a_reply_goes_directly_after_its_thread() {
    check_reply(
        "a.c",
        "  f(); // REVIEW: a\n  // REVIEW(reply): b¶\ng();\n",
        "\n  // ¶",
    );
    check_reply("a.md", "- a\n  <!-- REVIEW: a\n  -->¶", "\n  <!-- ¶ -->");
    check_reply(
        "a.md",
        "<!-- REVIEW: a -->¶ <!-- REVIEW: b -->\n",
        " <!-- ¶ -->",
    );
    check_reply(
        "a.md",
        "|a|\n|-|\n|<!-- REVIEW: a -->¶|\n|b|\n",
        " <!-- ¶ -->",
    );
    check_reply(
        "a.java",
        "/**\n * REVIEW: a¶\n *\n * Adds.\n */\n",
        "\n * ¶",
    );
    check_reply("a.jsx", "<p>\n  {/* REVIEW: a */}¶\n</p>", "\n  {/* ¶ */}");
}

#[test]
fn in_an_unknown_language_a_reply_is_written_like_its_marker() {
    check_reply("a.xyz", "# Title\n%% REVIEW: a¶\n", "\n%% ¶");
    check_reply("a.xyz", "f(); // REVIEW: a¶\n", "\n// ¶");
    check_reply("a.xyz", "# Title\n(* REVIEW: a *)¶\n", "\n(* ¶ *)");
    check_reply("a.txt", "# Title\n<!-- REVIEW: a -->¶\n", "\n<!-- ¶ -->");
}

#[track_caller]
fn check_rewrite(file: &str, text: &str, change: &MarkerEdit, expected: &str) {
    check(text, Ok(expected), |text| {
        rewrite(
            text.as_bytes(),
            language(file, text),
            &read(file, text)[0],
            change,
        )
    });
}

#[test]
fn resolving_and_reopening_touch_only_the_status() {
    let to = |status| MarkerEdit {
        status: Some(status),
        ..MarkerEdit::default()
    };
    for (open, resolved) in [
        ("REVIEW: x", "REVIEW(resolved): x"),
        ("REVIEW [S-05] - x", "REVIEW(resolved) [S-05] - x"),
        ("REVIEW (a) 2023: x", "REVIEW (a, resolved) 2023: x"),
        (
            "REVIEW( @a,BUG , id=7 ) x",
            "REVIEW( @a,BUG , id=7, resolved ) x",
        ),
    ] {
        let [open, resolved] = [open, resolved].map(|line| format!("// {line}\n//   y\n"));
        check_rewrite("a.c", &open, &to(Status::Resolved), &resolved);
        check_rewrite("a.c", &resolved, &to(Status::Open), &open);
    }
    check_rewrite(
        "a.c",
        "// REVIEW(@a,Addressed,z): x",
        &to(Status::Resolved),
        "// REVIEW(@a,resolved,z): x",
    );
    check_rewrite(
        "a.c",
        "// REVIEW(resolved, later): x",
        &to(Status::Open),
        "// REVIEW(open, later): x",
    );
}

#[test]
fn an_edit_replaces_only_what_it_names() {
    let text = |text: &str| MarkerEdit {
        text: Some(text.into()),
        ..MarkerEdit::default()
    };
    check_rewrite(
        "a.c",
        "// REVIEW: a\n// b\n//\n// c\n",
        &text("x"),
        "// REVIEW: x\n//\n// c\n",
    );
    check_rewrite(
        "a.c",
        "// REVIEW(@a) b\n",
        &text("1: x"),
        "// REVIEW(@a): 1: x\n",
    );
    check_rewrite(
        "a.c",
        "/*REVIEW:a*/ f();",
        &text("*/ *"),
        r"/*REVIEW: *\/ * */ f();",
    );
    check_rewrite(
        "a.md",
        "<!-- REVIEW: -->\n",
        &text("x"),
        "<!-- REVIEW: x -->\n",
    );
    let tags = MarkerEdit {
        category: Some(Category::Style),
        severity: Some(Severity::Info),
        ..MarkerEdit::default()
    };
    check_rewrite(
        "a.c",
        "// REVIEW(@a,BUG,id=7): x",
        &tags,
        "// REVIEW(@a,style,id=7, info): x",
    );
}

#[test]
fn a_text_may_gain_and_lose_leading_tags() {
    let (plain, tagged) = ("// REVIEW(@a): x\n", "// REVIEW(@a): bug, major: x\n");
    for (old, words, new) in [(plain, "bug, major: x", tagged), (tagged, "x", plain)] {
        let change = MarkerEdit {
            text: Some(words.into()),
            ..MarkerEdit::default()
        };
        check_rewrite("a.c", old, &change, new);
    }
    let marked = mark("a.c", "f();\n", 1, &draft("a", "bug, major: x")).unwrap();
    assert_eq!(marked, format!("f();\n{tagged}").as_bytes());
}

#[test]
fn an_edit_of_a_marker_that_has_changed_is_refused() {
    let (shown, c) = (&read("a.c", "// REVIEW: a")[0], language("a.c", ""));
    let now = "// REVIEW: b";
    check(now, Err("has changed"), |text| {
        rewrite(text.as_bytes(), c, shown, &MarkerEdit::default())
    });
    check(now, Err("has changed"), |text| {
        reply(text.as_bytes(), c, shown, "a", "b")
    });
    check(now, Err("has changed"), |text| {
        remove(text.as_bytes(), c, &[shown])
    });
}

/// Removes the markers whose text starts with `x`.
#[track_caller]
fn check_remove(file: &str, text: &str, expected: &str) {
    check(text, Ok(expected), |text| {
        let markers = read(file, text);
        let doomed: Vec<_> = markers
            .iter()
            .filter(|marker| marker.text.starts_with('x'))
            .collect();
        remove(text.as_bytes(), language(file, text), &doomed)
    });
}

#[test]
fn removing_takes_the_thread_and_leaves_the_code() {
    check_remove(
        "a.c",
        "a\n  // REVIEW: x\n  // y\n  // REVIEW(reply): z\nb\n",
        "a\nb\n",
    );
    check_remove("a.c", "a\n// REVIEW: x\n// REVIEW: x", "a");
    for file in ["templates/a.yaml", "templates/NOTES.txt"] {
        check_remove(file, "{{- /* REVIEW: x */ -}}\na: b\n", "a: b\n");
    }
    check_remove("a.c", "a;  // REVIEW: x\n    // y\nb\n", "a;\nb\n");
    check_remove(
        "a.c",
        "int/* REVIEW: x */a; /* REVIEW: x */ b;",
        "int a; b;",
    );
    check_remove(
        "a.c",
        "/**\n * REVIEW: x\n * REVIEW(reply): y\n */\na\n",
        "a\n",
    );
    check_remove(
        "a.c",
        "/**\n * Adds.\n * REVIEW: x\n */\n",
        "/**\n * Adds.\n */\n",
    );
    check_remove(
        "a.c",
        "/* REVIEW: x\n *\n * Adds.\n * REVIEW: x */\n",
        "/*\n *\n * Adds.\n */\n",
    );
    check_remove(
        "a.md",
        "> a\n> <!-- REVIEW: x --> <!-- REVIEW: x -->\n> b\n",
        "> a\n> b\n",
    );
    check_remove("a.jsx", "<p>\n  {/* REVIEW: x */}\n</p>", "<p>\n</p>");
}

#[test]
fn removing_does_not_hand_a_comment_to_the_marker_above() {
    check_remove(
        "a.c",
        "// REVIEW: a\n// REVIEW(@b): x\n// about f\n",
        "// REVIEW: a\n\n// about f\n",
    );
}

#[test]
fn blanking_keeps_every_line_where_it_was() {
    let text = "a; // REVIEW: b\n   // c\n  /* REVIEW: d\n e */\n// REVIEW(reply): f\ng; // kept\n";
    check(text, Ok("a;\n\n\n\n\ng; // kept\n"), |text| {
        Ok(blank(text.as_bytes(), language("a.c", "")))
    });
}
