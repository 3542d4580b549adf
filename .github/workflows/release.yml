name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # Linked statically, so that they need no particular glibc, or any.
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04, flags: -Ctarget-feature=+crt-static }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm, flags: -Ctarget-feature=+crt-static }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal
      - name: Build
        run: cargo +stable build --release --locked --target "$TARGET"
      - name: Check that the binary runs and has the tag's version
        run: diff <("target/$TARGET/release/review-summary" --version) <(echo "review-summary ${GITHUB_REF_NAME#v}")
      - name: Check that it loads no library
        if: runner.os == 'Linux'
        run: test -z "$(readelf --dynamic "target/$TARGET/release/review-summary" | grep NEEDED)"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: target/${{ matrix.target }}/release/review-summary
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          path: binaries
      - name: Pack each binary with its notices
        run: |
          .ci/notices >NOTICES
          for folder in binaries/*; do
            install --mode=755 "$folder/review-summary" .
            tar -czhf "review-summary-${folder#binaries/}.tar.gz" review-summary LICENSE NOTICES skills
          done
      - name: Attach the binaries to the release
        run: |
          sha256sum review-summary-*.tar.gz >SHA256SUMS
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" --clobber review-summary-*.tar.gz SHA256SUMS
