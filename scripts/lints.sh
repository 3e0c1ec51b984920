# shellcheck shell=bash
# Every lint, with each warning an error.

run_lints() {
  need_node
  need_rust
  have shellcheck || apt_install shellcheck
  python_environment bench
  local python=$cache/python-bench/bin

  lint cargo fmt --all --check
  lint shellcheck --external-sources --check-sourced x .ci/run
  lint npx eslint --config scripts/lint/eslint.config.js --max-warnings 0 scripts tests web
  lint npx tsc --project scripts/lint/tsconfig.json
  lint "$python/ruff" format --no-cache --config scripts/lint/ruff.toml --check tests
  lint "$python/ruff" check --no-cache --config scripts/lint/ruff.toml tests
  lint "$python/mypy" --strict --cache-dir "$cache/mypy" tests/bench
  lint cargo clippy --locked --all-targets --test '*' -- -D warnings
  lint cargo clippy --locked --target "$wasm_target" -- -D warnings
  lint cargo clippy --locked --package encoder --all-targets -- -D warnings
  lint cargo clippy --locked --package encoder --target "$wasm_target" -- -D warnings
}

lint() {
  say "${*##*/bin/}"
  in_root "$@"
}
