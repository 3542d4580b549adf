//! The `#!` line of a script.

use bstr::ByteSlice;

use super::without_bom;

/// The program that runs a script, without its version: `python`, for `#!/usr/bin/env python3`.
pub fn interpreter(text: &[u8]) -> Option<&str> {
    let line = without_bom(text).strip_prefix(b"#!")?.lines().next()?;
    let words = line.to_str().ok()?.split_whitespace();
    let is_for_env = |word: &str| word.starts_with('-') || word.contains('=');
    let program = words
        .filter(|word| !is_for_env(word))
        .filter_map(|word| word.rsplit('/').next())
        .find(|name| *name != "env")?;
    Some(program.trim_end_matches(|char: char| char.is_ascii_digit() || char == '.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_program_is_found_behind_env_and_its_arguments() {
        for (line, program) in [
            ("#!/bin/sh -e", Some("sh")),
            ("\u{feff}#! /usr/bin/env python3.12\r\n", Some("python")),
            ("#!/usr/bin/env -S PATH=/opt/bin node --test", Some("node")),
            ("# !/bin/sh", None),
        ] {
            assert_eq!(interpreter(line.as_bytes()), program, "{line}");
        }
    }
}
