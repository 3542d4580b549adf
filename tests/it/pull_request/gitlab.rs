//! What only GitLab does: quick actions, suggestions with a reach, internal notes, and refusals of
//! a verdict.
#![cfg(target_os = "linux")]

use super::*;

#[test]
fn our_text_runs_no_command_our_suggestion_keeps_its_lines_and_a_verdict_goes_once() {
    without_network(|| {
        let (repo, gitlab) = with_forge(ForgeKind::GitLab);
        repo.git("mv a.rs renamed-a.rs");
        repo.commit();
        gitlab.push_commits();
        gitlab
            .state()
            .review(VIEWER, "PENDING", "Typed in the browser");
        gitlab.state().refused_line = Some(1);
        gitlab.state().takes_verdicts = false;
        gitlab.state().review(VIEWER, "APPROVED", "");

        let text = "/close\n```suggestion\n/merge\n```";
        let id = repo.run(&format!("annotate renamed-a.rs:4-6 -m '{text}'"));
        let reply = "Or\r/approve\n```suggestion\n```";
        repo.run(&format!("reply {id} -m '{reply}' --author builder"));
        repo.run("annotate b.rs:1 -m /merge");
        repo.run("submit --verdict revise -m '/close now'");
        let said = warnings(&repo, "pr push --yes");
        assert!(
            said.contains("lines of b.rs, so it went as a file comment"),
            "{said}"
        );
        assert!(
            said.contains("refused your request for changes (Reviewer not found)"),
            "{said}"
        );
        repo.run(&format!("edit {id} -m '{text}\n/Approve'"));
        repo.run("pr push --yes");

        assert_eq!(gitlab.state().commands_run, [""; 0]);
        expect![[r#"
            APPROVED ada: 
            DISMISSED ada: Verdict: **revise** / \/close now
            renamed-a.rs RIGHT 4-6
              ada: \/close / ```suggestion:-2+0 / /merge / ``` / \/Approve
              ada: _Written by `builder`:_ / Or / \/approve / ```suggestion:-2+0 / ```
            b.rs
              ada: On `b.rs:1`: / ``` / fn b() {} / ``` / \/merge
        "#]]
        .assert_eq(&gitlab.state().published());

        // A reply to the verdict comes in, and the verdict does not go again.
        gitlab.state().reply_to_remark("Verdict", "bo", "Why?");
        assert_eq!(repo.run("pr pull"), pulled(&gitlab, "1 new thread"));
        assert_eq!(replies(&repo), ["bo Why?"]);
        assert_in_step(&repo, &gitlab);

        // GitLab's 401 for an approval is no lost login.
        repo.run("submit --verdict accept");
        let said = at_terminal(&repo, "pr push", "y\n");
        assert!(
            said.contains("refused your approval") && !said.contains("login"),
            "{said}"
        );
        gitlab.state().takes_verdicts = true;
        repo.run("submit --verdict accept -m Again");
        at_terminal(&repo, "pr push", "y\n");
        let approval = "APPROVED ada: Verdict: **accept** / Again";
        assert!(gitlab.state().published().contains(approval));
    });
}

#[test]
fn a_pulled_suggestion_replaces_its_own_lines_and_an_internal_note_stays_private() {
    without_network(|| {
        let (repo, gitlab) = with_forge(ForgeKind::GitLab);
        let mut state = gitlab.state();
        state.has_diff_refs = false;
        state.review("bo", "COMMENTED", "Only conversation");
        state.comment("bo", "a.rs:5", "```suggestion:-1+1\nwide(\"^[\");\n```");
        state.comment("bo", "a.rs:22-23", "Moved");
        state.comment("bo", "a.rs:24-25", "```suggestion\nnarrow();\n```");
        let internal = state.comment("bo", "b.rs:1", "A secret");
        state.threads[internal].is_internal = true;
        drop(state);
        let push_a_line = |line: &str| {
            repo.write("a.rs", format!("{line}\n{}", repo.read("a.rs")));
            repo.commit();
            gitlab.push_commits();
        };
        push_a_line("use net;");

        assert_eq!(repo.run("pr pull"), pulled(&gitlab, "4 new threads"));
        let expected = [
            "5 7 ```suggestion\nwide(\"^[\");\n```",
            "23 24 Moved",
            "26 26 ```suggestion\nnarrow();\n```",
        ];
        assert_eq!(repo.listed("line end_line text"), expected);
        assert_eq!(repo.json("list")[0]["origin"]["kind"], "gitlab");
        assert!(!repo.run("summary --format prompt").contains("secret"));
        assert!(repo.run("list --private").contains("A secret"));

        // GitLab moves each note to the new head, which is no edit.
        push_a_line("use time;");
        assert_in_step(&repo, &gitlab);
        repo.run(&format!("apply {}", id_of(&repo, "wide")));
        let applied = "(input_3);\nwide(\"^[\");\nlet value_7 ";
        assert!(repo.read("a.rs").contains(applied));

        gitlab
            .state()
            .edit("suggestion\nnarrow", "suggestion:-0+2\nnarrow");
        assert!(warnings(&repo, "pr pull").contains("is now for other lines"));
        repo.refuses(
            &format!("apply {}", id_of(&repo, "narrow")),
            "has no suggestion",
        );
        assert_eq!(warnings(&repo, "pr pull"), "");
        assert_eq!(warnings(&repo, "pr push --dry-run"), "");
    });
}

#[test]
fn a_thread_is_major_whenever_its_author_requests_changes() {
    without_network(|| {
        let (repo, gitlab) = with_forge(ForgeKind::GitLab);
        gitlab.state().comment("cy", "a.rs:5", "Written first");
        repo.run("pr pull");
        for (state, news, severity) in [
            ("CHANGES_REQUESTED", "1 more severe", "Major"),
            ("APPROVED", "1 less severe", "Minor"),
            ("CHANGES_REQUESTED", "1 more severe", "Major"),
        ] {
            gitlab.state().review("cy", state, "");
            assert_eq!(repo.run("pr pull"), pulled(&gitlab, news));
            assert_eq!(repo.listed("severity"), [severity]);
        }
        let id = id_of(&repo, "Written");
        repo.run(&format!("edit {id} --severity minor"));
        assert_in_step(&repo, &gitlab);
    });
}

#[test]
fn a_suggestion_in_an_unusual_fence_keeps_its_lines_and_goes_once() {
    without_network(|| {
        let (repo, gitlab) = with_forge(ForgeKind::GitLab);
        let text = "~~~suggestion\n/close\n~~~";
        repo.run(&format!("annotate a.rs:4-5 -m '{text}'"));
        repo.run("pr push --yes");

        assert_eq!(gitlab.state().commands_run, [""; 0]);
        let sent = gitlab.state().threads[0].comments[0].body.clone();
        assert!(
            sent.contains("\n ~~~suggestion:-1+0\n /close\n ~~~\n"),
            "{sent}"
        );
        assert_in_step(&repo, &gitlab);
        assert_eq!(repo.listed("text"), [text]);
    });
}

#[test]
fn an_admission_lasts_until_an_edit_and_leaves_an_internal_note_private() {
    without_network(|| {
        let (repo, gitlab) = with_forge(ForgeKind::GitLab);
        gitlab.state().comment("eve", "a.rs:5", "An outsider's");
        let internal = gitlab.state().comment("reporter", "b.rs:1", "A secret");
        gitlab.state().threads[internal].is_internal = true;
        repo.run("pr pull");
        let prompt = || repo.run("summary --format prompt");
        assert!(!prompt().contains("An outsider's"));

        assert!(at_terminal(&repo, "pr admit", "y\ny\n").contains("A secret"));
        // A new head moves each note, which is no edit.
        repo.write("a.rs", format!("use net;\n{}", repo.read("a.rs")));
        repo.commit();
        gitlab.push_commits();
        assert_in_step(&repo, &gitlab);
        assert!(prompt().contains("An outsider's") && !prompt().contains("secret"));

        gitlab.state().edit("An outsider's", "Edited since");
        repo.run("pr pull");
        assert!(!prompt().contains("Edited since"));

        let secret = &pick(&repo.json("list --private"), "id")[1];
        repo.run(&format!("reply {secret} -m 'About the secret' --private"));
        assert!(warnings(&repo, "pr push --yes").contains("your reply stays here"));
        assert_eq!(gitlab.take_changes(), [""; 0]);
    });
}
