//! Markers in files that the user is not working in.

use bstr::ByteSlice;

use super::*;

const EDITORCONFIG: &str = "[*]\nend_of_line = lf\ncharset = utf-8\n\
    insert_final_newline = true\ntrim_trailing_whitespace = true\n";

#[test]
fn only_the_markers_bytes_change_and_a_deletion_can_be_undone() {
    let as_is: fn(&[u8]) -> Vec<u8> = <[u8]>::to_vec;
    let utf16: fn(&[u8]) -> Vec<u8> = |text| {
        let units = text.to_str().unwrap().encode_utf16();
        units.flat_map(u16::to_le_bytes).collect()
    };
    let cases: [(&[u8], _); 4] = [
        (b"\xef\xbb\xbfx = 1 \r\n# REVIEW: one\r\ny = 2", as_is),
        (
            b"x = '\x93\xfa\x96\x7b\x8c\xea'\n# REVIEW: one\r\ny = 2\n",
            as_is,
        ),
        (b"x = '\xe9'\r\n# REVIEW: one\r\ny = 2\r\n", as_is),
        (
            "\u{feff}x = '日'\r\n# REVIEW: one\r\ny = 2".as_bytes(),
            utf16,
        ),
    ];
    for (text, encode) in cases {
        for is_loaded in [false, true] {
            let repo = Sandbox::repo(&[(".editorconfig", EDITORCONFIG)]);
            repo.write("a.py", encode(text));
            let load = if is_loaded { "a.py -c enew" } else { "" };
            let nvim = Neovim::start(&repo, &format!("{load} -c 'ReviewSummary workspace'"));
            let resolved = encode(&text.replace("REVIEW", "REVIEW(resolved)"));

            nvim.sees("L2").keys("x").sees("✓ L2");
            assert_eq!(repo.bytes("a.py"), resolved);
            nvim.keys("D").sees("brings it back");
            assert_eq!(
                repo.bytes("a.py"),
                encode(&text.replace("# REVIEW: one\r\n", ""))
            );
            nvim.keys("u").sees("restored").sees("✓ L2");
            assert_eq!(repo.bytes("a.py"), resolved);

            let line = "vim.fn.getbufoneline('a.py', 2):match('resolved') ~= nil";
            nvim.until(line, is_loaded);
            nvim.until("vim.fn.bufloaded('a.py') == 1", is_loaded);
        }
    }
}

#[test]
fn a_deletion_is_not_undone_over_a_later_change() {
    let repo = Sandbox::repo(&[("a.py", "x = 1\n# REVIEW: one\n")]);
    let nvim = Neovim::start(&repo, "-c 'ReviewSummary workspace'");
    nvim.sees("L2").keys("D").sees("brings it back");
    repo.write("a.py", "y = 2\n");
    nvim.keys("u").sees("has changed since");
    assert_eq!(repo.read("a.py"), "y = 2\n");
}
