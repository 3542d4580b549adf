//! Which scripts test, lint or build, and what their exit status says.

use review_summary::runs::checks::Checked;

/// Each of `scripts` is on a line, with `⏎` for a line end of its own. `expected` is what a pass
/// and a failure are recorded as, if the script is recorded at all.
#[track_caller]
fn check(expected: Option<[Option<i32>; 2]>, scripts: &str) {
    let mut wrong = Vec::new();
    for script in scripts.lines().map(|line| line.trim().replace('⏎', "\n")) {
        let checked = Checked::of(&script, &["./scripts/ci.sh", "docker compose run test"]);
        let statuses = checked.map(|it| [it.status(0), it.status(1)]);
        if statuses != expected {
            wrong.push(format!("{script}: {statuses:?}"));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_check_at_the_end_or_before_an_and_shows_its_status() {
    check(
        Some([Some(0), Some(1)]),
        r#"pytest
        .venv/bin/pytest -q 'tests/a|b.py' -k "x || y" 2>&1
        python3.12 -m unittest discover
        python -m coverage run -m pytest
        RUST_LOG=debug timeout -s KILL 60 env A=1 cargo +nightly test --all
        uv run --with pytest-cov pytest > out.log 2>&1
        cd app && npm run test:unit -- --ci && echo done
        (cd app; pnpm --filter web lint)
        time go vet ./... && go test ./...
        echo start⏎npx --yes vitest run # all of them⏎
        ls | head; make
        ls | head && make -j 4 -C sub clean test;
        ./gradlew :app:test
        cargo fmt --check
        node --test
        yarn jest
        bash -lc 'cd app && ruff check .'
        set -euo pipefail; cargo test 2>&1 | tee log | tail -n 5
        cat > a.py <<EOF⏎a | b⏎EOF⏎pytest
        scripts/ci.sh --fast
        docker compose run test"#,
    );
}

#[test]
fn a_status_that_may_be_hidden_is_unknown() {
    check(
        Some([None, None]),
        r#"pytest | tail -5
        cargo test 2>&1 | grep -E 'ok|FAILED'
        cd app && cargo test |& tail
        pytest || true
        pytest || :
        true || pytest
        pytest && echo ok || echo bad
        pytest; echo $?
        pytest⏎true
        pytest &
        (pytest &)
        pytest & wait
        ! pytest
        (pytest | tail) && echo ok
        { pytest; true; } > log
        if pytest; then echo ok; fi
        for n in 1 2; do pytest; done
        out=$(pytest) && echo "$out"
        echo "$(pytest)"
        cat <(pytest)
        sh -c 'pytest | cat'
        sh -c pytest | cat
        set -o pipefail; pytest | head -1
        set -o pipefail; set +o pipefail; pytest | tail
        (set -o pipefail); pytest | tail
        set -o pipefail; sh -c 'pytest | tail'
        pytest <<EOF | tail⏎y⏎EOF
        exit 0; pytest
        trap 'exit 0' EXIT; pytest
        pytest() { true; }; pytest
        pytest; echo ("#,
    );
}

#[test]
fn the_last_checks_pass_says_nothing_of_an_earlier_one() {
    check(
        Some([None, Some(1)]),
        "ruff check; pytest
        cargo build | tail && cargo test",
    );
}

#[test]
fn other_commands_are_no_checks() {
    check(
        None,
        r#"ls tests
        echo pytest
        git commit -m "make test && cargo test"
        grep -r 'cargo test' .
        test -f a.py
        cat > notes <<'EOF'⏎pytest⏎EOF
        # pytest
        pip install pytest
        python -m pip install pytest
        uv run --with pytest python a.py
        npm install jest
        npm ci
        cargo run -- test
        cargo fmt
        node build.js
        make clean
        pytest --version
        cargo test --help
        docker compose up
        "#,
    );
    let deep = format!("{}pytest{}", "( ".repeat(5000), " )".repeat(5000));
    assert_eq!(Checked::of(&deep, &[]), None);
}
