use super::*;

/// All that says which tree a text has, without its comments.
fn shape(path: &str, text: &str) -> Vec<String> {
    let syntax = parsed(path, text);
    let mut position = 0;
    let mut shape = Vec::new();
    for token in syntax.tokens() {
        assert_eq!(text[position..token.range.start].trim(), "", "{text:?}");
        position = token.range.end;
        if token.kind != TokenKind::Comment {
            let (opens, own) = (syntax.opened_at(token), &text[token.range.clone()]);
            shape.push(format!("{opens:?} {} {own:?} {}", token.node, token.closes));
        }
    }
    assert_eq!(text[position..].trim(), "", "{text:?}");
    shape
}

#[test]
fn layout_and_comments_leave_the_tree_as_it_is() {
    for (path, old, new) in [
        (
            "a.rs",
            "fn a(){b(1,2)}",
            "/// Why.\nfn a() {\n  b(1, 2) // So.\n}\n",
        ),
        (
            "a.py",
            "if a:\n  b()\n",
            "if a:\r\n    # Why.\r\n    b()\r\n    # So.\r\n",
        ),
        (
            "a.go",
            "package a\nfunc b() {c()}\n",
            "package a\n\nfunc b() {\n\tc()\n}\n",
        ),
        ("a.sh", "a  b\n", "\n  a b # Why.\n"),
    ] {
        assert_eq!(shape(path, old), shape(path, new), "{path}");
    }
}

#[test]
fn white_space_that_the_language_reads_changes_the_tokens() {
    // Each `_` is once left out, and once replaced.
    for (path, text, space) in [
        ("a.py", "if a:\n  b()\n_c()\n", "  "),
        ("a.py", "f'{a_=}'", " "),
        ("a.py", "'''_a\\n'''", " "),
        ("a.js", "function a() { return _1 }", "\n"),
        ("a.js", "`${a}_${b}`", " "),
        ("a.tsx", "<a><b/>_<c/></a>", " "),
        ("a.rs", "const A: &str = r#\"_a\"#;", " "),
        ("a.c", "#define A_(b)\n", " "),
        ("a.cs", "var a = $\"{b}_{c}\";", " "),
        ("a.java", "class A { String b = \"\"\"\n_c\"\"\"; }", " "),
        ("a.kt", "val a = \"_$b\"\n", " "),
        ("a.swift", "let a = \"_\\(b)\"\n", " "),
        ("a.lua", "a = [[_b]]", " "),
        ("a.rb", "a = <<B\n_c\nB\n", " "),
        ("a.php", "<?php a(); ?>_<b>", " "),
        ("a.php", "_<b><?php a();", " "),
        ("a.php", "<?php a(); ?>_", " "),
        ("a.sh", "cat <<A\n_b\nA\n", " "),
        ("a.sh", "a \"_$b\"", " "),
        ("a.sh", "a $b_$c", " "),
        ("a.md", "a\n_b", "\n"),
    ] {
        let (without, with) = (text.replace('_', ""), text.replace('_', space));
        assert_ne!(shape(path, &without), shape(path, &with), "{path}: {text}");
    }
}

#[test]
fn code_in_a_string_is_code() {
    let text = "`a ${b}` // c";
    let syntax = parsed("a.js", text);
    let of_kind = |kind| {
        let tokens = syntax.tokens().iter().filter(|it| it.kind == kind);
        String::from_iter(tokens.map(|it| &text[it.range.clone()]))
    };
    assert_eq!(of_kind(TokenKind::String), "`a `");
    assert_eq!(of_kind(TokenKind::Code), "${b}");
    assert_eq!(of_kind(TokenKind::Comment), "// c");
}
