//! Files that are not in UTF-8 are read as their owners read them, and keep their bytes.

use bstr::ByteSlice;
use encoding_rs::{EUC_KR, Encoding, ISO_2022_JP, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};

use crate::harness::*;

/// Each with the name that git has for it, if it is declared.
const WORDS: [(&Encoding, Option<&str>, &str); 7] = [
    (WINDOWS_1252, None, "£5"),
    (WINDOWS_1252, None, "µs"),
    (WINDOWS_1252, None, "it’s 5 €"),
    (WINDOWS_1252, None, "café crème"),
    (SHIFT_JIS, Some("SHIFT-JIS"), "日本語"),
    (WINDOWS_1251, Some("CP1251"), "привет, мир"),
    (EUC_KR, Some("EUC-KR"), "안녕하세요"),
];

fn declare(repo: &Sandbox, name: &str) {
    let attribute = format!("*.py working-tree-encoding={name}\n");
    repo.write(".git/info/attributes", attribute);
}

#[test]
fn quotes_and_diffs_are_readable_and_an_export_comes_back_to_its_lines() {
    for (encoding, name, word) in WORDS {
        let line = format!("name = '{word}'");
        let repo = Sandbox::repo(&[("a.py", "x = 1\n")]);
        name.inspect(|name| declare(&repo, name));
        repo.write("a.py", encoding.encode(&format!("x = 1\n{line}\n")).0);
        let id = repo.run("annotate a.py:2 -m Why?");
        for command in [
            &format!("show {id}"),
            "summary --format prompt",
            "diff",
            "diff --format json",
        ] {
            let output = repo.run(command);
            assert!(output.contains(&line), "{command}: {output}");
        }
        let patch = repo.output("diff --format patch").stdout;
        // Git commits a file of a declared encoding in UTF-8.
        let committed = name.map_or(encoding, |_| UTF_8);
        assert!(patch.ends_with(&committed.encode(&format!("+{line}\n")).0));

        let other = Sandbox::repo(&[]);
        other.write(
            "a.py",
            encoding.encode(&format!("y = 2\nx = 1\n{line}\n")).0,
        );
        other.write("../export.json", repo.run("summary --format json"));
        other.run("import ../export.json");
        assert_eq!(
            other.listed("line code quote"),
            [format!("3 unchanged {line}")]
        );
    }
}

#[test]
fn a_reply_is_written_in_the_files_encoding_or_refused() {
    let text = "name = '表'\n# REVIEW: この名前は分かりにくいので、別の名前に変更してください\n";
    let repo = Sandbox::repo(&[]);
    declare(&repo, "SHIFT-JIS");
    repo.write("a.py", SHIFT_JIS.encode(text).0);
    assert!(repo.listed("text")[0].starts_with("この名前"));
    let id = &repo.listed("id")[0];
    repo.refuses(&format!("reply {id} -m 한국어"), "not in UTF-8");
    repo.run(&format!("reply {id} -m 直しました --addressed"));
    let text = text.replace("REVIEW", "REVIEW(addressed)") + "# REVIEW(@ada, reply): 直しました\n";
    assert_eq!(repo.bytes("a.py"), *SHIFT_JIS.encode(&text).0);

    // With nothing declared, the byte for a new letter could mean another one.
    let repo = Sandbox::repo(&[]);
    repo.write("a.py", b"# REVIEW: caf\xe9\n");
    let id = &repo.listed("id")[0];
    repo.refuses(&format!("reply {id} -m ñ"), "not in UTF-8");
    repo.run(&format!("edit {id} -m thé"));
    assert_eq!(repo.bytes("a.py"), b"# REVIEW: th\xe9\n".as_slice());
}

#[test]
fn a_stray_byte_leaves_the_rest_of_a_file_in_utf_8() {
    let repo = Sandbox::repo(&[]);
    let with_stray = |text: &str| [b"x = '\xff'\n", text.as_bytes()].concat();
    repo.write("a.py", with_stray("y = 'é'\n# REVIEW: café\n"));
    assert_eq!(repo.listed("text"), ["café"]);
    repo.run(&format!("edit {} -m 日本語", repo.listed("id")[0]));
    assert_eq!(
        repo.bytes("a.py"),
        with_stray("y = 'é'\n# REVIEW: 日本語\n")
    );
}

#[test]
fn a_suggestion_is_applied_in_whatever_encoding_git_declares() {
    type Encode = fn(&str) -> Vec<u8>;
    fn utf16(text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    }
    fn utf32(text: &str) -> Vec<u8> {
        let units = text.chars().map(u32::from);
        units.flat_map(u32::to_le_bytes).collect()
    }
    let cases: [(&str, Encode); 7] = [
        ("ISO-2022-JP", |text| ISO_2022_JP.encode(text).0.into()),
        ("CP850", |text| {
            text.as_bytes().replace("±", b"\xf1").replace("§", b"\xf5")
        }),
        ("eucJP", |text| encoding_rs::EUC_JP.encode(text).0.into()),
        ("UTF16LE", utf16),
        ("UTF-16LE", utf16),
        ("UTF-32LE", utf32),
        ("UTF-32", |text| utf32(&format!("\u{feff}{text}"))),
    ];
    for (name, encode) in cases {
        let repo = Sandbox::repo(&[("a.py", "x = 1\n")]);
        declare(&repo, name);
        repo.write("a.py", encode("x = '§'\n"));
        assert!(repo.run("diff").contains("x = '§'"), "{name}");
        let id = repo.run("annotate a.py:1 -m '```suggestion\ny = ±§\n```'");
        assert_eq!(repo.listed("quote"), ["x = '§'"], "{name}");
        repo.run(&format!("apply {id}"));
        assert_eq!(repo.bytes("a.py"), encode("y = ±§\n"), "{name}");
        repo.write("b.py", encode("# REVIEW: why §?\n"));
        assert_eq!(pick(&repo.json("list b.py"), "text"), ["why §?"], "{name}");
    }
}
