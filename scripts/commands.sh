# shellcheck shell=bash
# The commands of ./x. They run in the caller's folder, so that the paths they are given stay right.

# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
source "$root/scripts/toolchain.sh"
source "$root/scripts/build.sh"
source "$root/scripts/lints.sh"
source "$root/scripts/real.sh"

x_serve() {
  x_build
  exec node "$root/scripts/serve.js" "$@"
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
      x_build
      build_stand_ins native
      in_root npx playwright test --config tests/browser "${@:2}"
      ;;
    *) fail "the parts of the tests are lints, native and browser." ;;
  esac
}

x_stand_ins() {
  need_rust
  build_stand_ins dev
  exec "$FOOTNOTE_STAND_INS" "$@"
}

x_eval() { run_binary tools eval "$@"; }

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
