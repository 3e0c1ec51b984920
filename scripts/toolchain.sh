# shellcheck shell=bash
# Finds or installs each tool: what is already there, then rustup, then a conda client.

wasm_target=wasm32-unknown-unknown

pinned() { sed -n "s/^ *- $1=//p" "$root"/scripts/conda/*.yml; }

at_least() { [[ $(printf '%s\n' "$1" "$2" | sort -V | head -n 1) == "$2" ]]; }

rust_is_recent() {
  local version
  version=$(rustc --version 2>/dev/null) || return
  version=${version#rustc }
  at_least "${version%%[ -]*}" "$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")"
}

rust_builds_wasm() { rust_is_recent && [[ -d $(rustc --print target-libdir --target $wasm_target) ]]; }

rust_from_rustup() {
  have rustup || return
  say "asking rustup for Rust with $wasm_target"
  if rust_is_recent; then
    rustup target add $wasm_target >&2
  else
    rustup toolchain install "$(pinned rust)" --no-self-update --target $wasm_target >&2 || return
    RUSTUP_TOOLCHAIN=$(pinned rust)
    export RUSTUP_TOOLCHAIN
  fi
}

rust_from_conda() {
  conda_client >/dev/null ||
    fail "Rust $(pinned rust) with the $wasm_target target is needed. Install rustup (https://rustup.rs) or micromamba, then try again."
  conda_environment conda environment.yml
  PATH=$cache/conda/bin:$PATH
}

# Native commands take the same Rust as the page, so that they share what is already compiled.
need_rust() {
  PATH=$cache/bin:$PATH
  # conda-forge has a native wasm-opt, which is several times quicker than npm's.
  if [[ -f $cache/conda/.installed ]] || { ! have wasm-opt && conda_client >/dev/null; }; then
    rust_from_conda
  else
    rust_builds_wasm || rust_from_rustup || rust_from_conda
  fi
  have cc || apt_install build-essential
  choose_target_folder
}

choose_target_folder() {
  if [[ -n ${CARGO_TARGET_DIR:-} ]]; then
    mkdir -p "$CARGO_TARGET_DIR"
    CARGO_TARGET_DIR=$(cd "$CARGO_TARGET_DIR" && pwd)
  elif [[ -d $root/target ]]; then
    CARGO_TARGET_DIR=$root/target
  else
    CARGO_TARGET_DIR=$cache/target
    mkdir -p "$CARGO_TARGET_DIR"
  fi
  export CARGO_TARGET_DIR
  # Cargo goes by file times, so it would take another checkout's newer build for ours.
  if [[ $(cat "$CARGO_TARGET_DIR/.checkout" 2>/dev/null) != "$root" ]]; then
    touch "$root/src/lib.rs"
    echo "$root" >"$CARGO_TARGET_DIR/.checkout"
  fi
}

need_node() {
  if ! have node || ! have npm || ! at_least "$(node --print process.versions.node)" 20.19; then
    fail "Node.js 20.19 or newer is needed, with npm (https://nodejs.org)."
  fi
  node "$root/scripts/install-packages.js"
}

need_page_tools() {
  need_node
  need_rust
  PATH=$PATH:$root/node_modules/.bin
  need_trunk
  have xz || apt_install xz-utils
  local version
  version=$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' "$root/Cargo.toml")
  [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $version" ]] ||
    cargo_install wasm-bindgen-cli "$version" --bin wasm-bindgen \
      --config=profile.dev.package.{walrus,wasmparser,wasm-encoder,wasm-bindgen-cli-support}.opt-level=1
}

need_trunk() {
  [[ $(trunk --version 2>/dev/null) == "trunk $(pinned trunk)" ]] && return
  if conda_client >/dev/null; then
    conda_environment trunk trunk.yml
    PATH=$cache/trunk/bin:$PATH
  else
    cargo_install trunk "$(pinned trunk)"
  fi
}

# Usage: cargo_install CRATE VERSION [OPTION...]
# Unoptimised, since optimising a tool takes far longer than it saves.
cargo_install() {
  say "building $1 $2; this happens once"
  cargo install --quiet --locked --debug --config profile.dev.debug=false \
    --root "$cache" --target-dir "$cache/building" --version "$2" "$1" "${@:3}"
  rm -r "$cache/building"
}

need_chromium() {
  [[ -n ${FOOTNOTE_CHROMIUM:-} ]] || have chromium || have chromium-browser || have google-chrome || apt_install chromium
}
