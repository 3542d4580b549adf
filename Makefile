# Each target installs the tools that it lacks into .tools/; see .ci/tools.
NVIM ?= nvim
with = PATH=$$(.ci/tools $(1)) && export PATH &&

TEST_TOOLS = tmux jujutsu gh glab curl openssl

.PHONY: build demo tools test test-agents lint schema types format bench screenshot

build:
	cargo build --release --locked --target-dir target

demo:
	@$(call with,$(NVIM)) $(MAKE) --no-print-directory build && demo/run

# Fetches now what `test`, `lint` and `schema` would fetch when they first run.
tools:
	.ci/tools nvim=0.11 nvim=0.12 $(TEST_TOOLS) stylua selene actionlint biome lua-language-server nodejs >/dev/null

# ONLY picks the tests whose names contain it. A test mostly waits, so three times as many run as there are cores.
test:
	$(call with,$(NVIM) $(TEST_TOOLS)) \
	  cargo test --locked -- --test-threads $$((3 * $$(getconf _NPROCESSORS_ONLN))) $(ONLY)

# The real clients of agents, against a mock model. ONLY picks some of: claude codex gemini opencode opencode2
test-agents:
	cargo build --locked --target-dir target
	$(call with,nodejs tmux ripgrep) .checks/agents/run $(ONLY)

# The crates in .checks/ start from our lock file, so that they have the same versions. Clippy links
# nothing, so `true` stands in for the compilers of their C and C++, which would take minutes.
lint:
	cargo fmt --check
	cargo clippy --locked --all-targets -- --deny warnings
	cp Cargo.lock .checks/ && cd .checks && cargo fmt --check && \
	  CC=true CXX=true AR=true cargo clippy --target-dir ../target -- --deny warnings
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
