//! What a Mac's disk and temporary folder do. Where names are told apart, a hard link gives a file
//! its second one, and git is told to ignore it.

use std::fs;
use std::os::unix::fs::symlink;

use crate::harness::{Neovim, Sandbox, numbered, pick};

fn on_a_mac(files: &[(&str, &str)]) -> Sandbox {
    let repo = Sandbox::repo(files);
    repo.git("config core.ignoreCase true");
    repo.git("config core.precomposeUnicode true");
    repo
}

fn also_name(repo: &Sandbox, path: &str, other: &str) {
    let other = repo.root.join(other);
    fs::create_dir_all(other.parent().unwrap()).unwrap();
    if !other.exists() {
        fs::hard_link(repo.root.join(path), other).unwrap();
    }
}

#[test]
fn a_rename_that_changes_only_case_is_a_rename_and_a_comment_follows_it() {
    for (old, new) in [("Foo.txt", "foo.txt"), ("Lib/a.txt", "lib/a.txt")] {
        let repo = on_a_mac(&[(old, &numbered(9))]);
        repo.run(&format!("annotate {old}:3 -m Why"));
        fs::create_dir_all(repo.root.join(new).parent().unwrap()).unwrap();
        repo.git(&format!("mv {old} {new}"));
        also_name(&repo, new, old);

        for _staged_then_committed in 0..2 {
            let files = pick(&repo.json("diff")["files"], "old_path path");
            assert_eq!(files, [format!("{old} {new}")]);
            assert_eq!(repo.listed("path line"), [format!("{new} 3")]);
            repo.git("commit -q --allow-empty -m rename");
        }
    }
}

#[test]
fn a_file_goes_by_gits_name_however_the_disk_or_the_user_spells_it() {
    let (composed, decomposed) = ("caf\u{e9}.py", "Cafe\u{301}.py");
    let repo = on_a_mac(&[(composed, "x = 1\n")]);
    repo.write(composed, "x = 2\n# REVIEW: why?\n");
    also_name(&repo, composed, decomposed);

    repo.run(&format!("annotate {decomposed}:1 -m Why"));
    assert_eq!(
        repo.listed("path kind"),
        [
            format!("{composed} annotation"),
            format!("{composed} marker")
        ]
    );
}

#[test]
fn neovim_works_in_a_folder_that_is_behind_a_link() {
    let repo = Sandbox::repo(&[("a.py", "x = 1\n")]);
    repo.write("a.py", "x = 2\n");
    let link = repo.home.join("var");
    symlink(&repo.home, &link).unwrap();
    let through_link = link.join("project/a.py").display().to_string();
    let id = repo.run(&format!("annotate {through_link}:1 -m 'Why two'"));

    let nvim = Neovim::start(&repo, &through_link);
    nvim.sees("Why two");
    repo.run(&format!("reply {id} -m 'It is even'"));
    nvim.keys(":ReviewSummary read<CR>").sees("It is even");
}
