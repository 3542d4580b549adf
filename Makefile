# Each target installs the tools that it lacks into .tools/; see .ci/tools.
NVIM ?= nvim
with = PATH=$$(.ci/tools $(1)) && export PATH &&

.PHONY: build demo test test-agents lint schema types format bench screenshot

build:
	cargo build --release --locked --target-dir target

demo:
	@$(call with,$(NVIM)) $(MAKE) --no-print-directory build && demo/run

# ONLY picks the tests whose names contain it. A test mostly waits, so twice as many run as there are cores.
test:
	$(call with,$(NVIM) tmux jujutsu gh glab curl openssl) \
	  cargo test --locked -- --test-threads $$((2 * $$(getconf _NPROCESSORS_ONLN))) $(ONLY)

# The real clients of agents, against a mock model. ONLY picks some of: claude codex gemini opencode
test-agents:
	cargo build --locked --target-dir target
	$(call with,nodejs tmux ripgrep) .checks/agents/run $(ONLY)

# The crates in .checks/ start from our lock file, so that they have the same versions.
lint:
	cargo fmt --check
	cargo clippy --locked --all-targets -- --deny warnings
	for check in .checks/*/Cargo.toml; do \
	  cp Cargo.lock $$(dirname $$check) && cargo fmt --check --manifest-path $$check && \
	  cargo clippy --manifest-path $$check --target-dir target -- --deny warnings || exit; \
	done
	$(call with,stylua selene actionlint) stylua --check . && selene . && actionlint
	$(call with,biome) biome check --error-on-warnings
	$(call with,nvim=0.12 lua-language-server) \
	  VIMRUNTIME=$$(nvim --clean --headless -c 'lua io.write(vim.env.VIMRUNTIME)' -c quit) \
	  lua-language-server --check . --checklevel=Warning --logpath target/lua-language-server

# GitHub's schema is fetched from npm, and is not committed.
schema:
	$(call with,nodejs) cd .checks/schema && \
	  npm install --silent --ignore-scripts --no-package-lock && node check.js

# The Lua types and the handshake's hash, after a change to a request.
types:
	UPDATE_EXPECT=1 cargo test --locked --test it lua_types

format:
	cargo fmt
	$(call with,stylua biome) stylua . && biome check --write

# PARTS picks some of: scan public summary usual patch inbox cost hook float blocks read start build
bench: build
	$(call with,$(NVIM) ripgrep hyperfine) nvim --clean -l benches/speed/run.lua $(PARTS)

screenshot: build
	$(call with,$(NVIM) tmux) nvim --clean -l demo/screenshot.lua
