# shellcheck shell=bash
# The commands of ./x. They run in the caller's folder, so that the paths they are given stay right.

# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
source "$root/scripts/toolchain.sh"
source "$root/scripts/lints.sh"
source "$root/scripts/real.sh"

x_serve() { run_trunk serve "$@"; }

x_build() { run_trunk build "$@"; }

# Usage: run_trunk COMMAND [--debug] [OPTION...]
run_trunk() {
  local options=() release=true option
  for option in "${@:2}"; do
    if [[ $option == --debug ]]; then release=false; else options+=("$option"); fi
  done
  need_page_tools
  say "building the page; the first build takes several minutes"
  # Trunk refuses the usual NO_COLOR=1, and takes only true or false.
  [[ -z ${NO_COLOR:-} ]] || export NO_COLOR=true
  local trunk=(trunk --config "$root/Trunk.toml" --skip-version-check "$1" --release="$release" ${options[@]+"${options[@]}"})
  # The server takes this script's place, so that a signal to the script ends it.
  if [[ $1 == serve ]]; then exec "${trunk[@]}"; else "${trunk[@]}" >&2; fi
}

x_test() {
  case ${1:-all} in
    all) for part in lints native browser; do x_test $part; done ;;
    lints) run_lints ;;
    native)
      need_node
      need_rust
      in_root cargo test --locked --profile native "${@:2}"
      ;;
    browser)
      need_chromium
      have openssl || apt_install openssl
      local arguments=("${@:2}")
      if [[ ${2:-} == --debug ]]; then
        arguments=("${@:3}")
        x_build --debug
        build_stand_ins dev
      else
        x_build
        build_stand_ins native
      fi
      in_root npx playwright test --config tests/browser ${arguments[@]+"${arguments[@]}"}
      ;;
    *) fail "the parts of the tests are lints, native and browser." ;;
  esac
}

x_stand_ins() {
  need_rust
  build_stand_ins dev
  exec "$FOOTNOTE_STAND_INS" "$@"
}

x_eval() {
  if [[ " $* " == *" --on-device "* ]]; then
    need_rust
    say "building the on-device models' engine; the first build takes several minutes"
    in_root cargo build --quiet --locked --profile speed --package encoder
    export FOOTNOTE_ENCODER=$CARGO_TARGET_DIR/speed/encoder FOOTNOTE_MODELS=$cache/models
  fi
  run_binary tools eval "$@"
}

x_read() {
  need_node
  run_binary reader "$@"
}

x_bench() {
  need_node
  if [[ ${1:-} != --help ]]; then
    need_chromium
    python_environment bench
    x_build
    build_stand_ins native
  fi
  FOOTNOTE_PYTHON=$cache/python-bench/bin/python node "$root/tests/bench/main.js" "$@"
}

# Usage: build_stand_ins PROFILE
build_stand_ins() {
  in_root cargo build --locked --profile "$1" --example stand-ins
  export FOOTNOTE_STAND_INS=$CARGO_TARGET_DIR/${1/dev/debug}/examples/stand-ins
}

# Usage: run_binary NAME [ARGUMENT...]
run_binary() {
  need_rust
  in_root cargo build --quiet --locked --profile native --bin "$1"
  "$CARGO_TARGET_DIR/native/$1" "${@:2}"
}
