name: Agents

on:
  push:
    branches: [main]
  pull_request:
    paths: [".checks/agents/**", "agent-plugins/**", "src/agents/**", "src/frontend/**", "doc/agents.md", "doc/turns.md"]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: agents-${{ github.ref }}
  cancel-in-progress: true

jobs:
  agents:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: |
          rustup toolchain install stable --profile minimal
          rustup default stable
      - uses: Swatinem/rust-cache@v2
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - name: Allow the namespaces that keep each client off the network
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make test-agents
