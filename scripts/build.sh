# shellcheck shell=bash
# ./x build: compiles the page and its two workers, splits the page in two, and packs dist/.

x_build() {
  need_page_tools
  say "building the page; the first build takes several minutes"
  local compiled=$CARGO_TARGET_DIR/$wasm_target/release release=(--locked --release --target "$wasm_target") bound binding
  # What an earlier version of this script made is not reused.
  bound=$CARGO_TARGET_DIR/bound/$(cksum <"$root/scripts/build.sh" | cut -d ' ' -f 1)
  mkdir -p "$bound"
  # The splitter follows the linker's relocations to see what reaches what.
  in_root cargo rustc "${release[@]}" --bin footnote -- -C link-arg=--emit-relocs
  once "$bound/page.done" "$compiled/footnote.wasm" bind_page "$compiled/footnote.wasm" "$bound/page" &
  binding=$!
  in_root cargo build "${release[@]}" --bin reader --bin exporter
  for worker in reader exporter; do
    once "$bound/$worker.done" "$compiled/$worker.wasm" bind_worker "$compiled/$worker.wasm" "$bound/$worker"
  done
  wait $binding
  node "$root/scripts/pack.js" "$bound"
}

# Usage: bind_page WASM FOLDER
bind_page() {
  rm -rf "$2"
  wasm-split-cli --out-name footnote "$1" "$2"
  wasm-bindgen --target web --no-typescript --no-demangle --keep-lld-exports --out-dir "$2" "$2/footnote.wasm"
  rm "$2/footnote.wasm"
  shrink "$2"
}

# Usage: bind_worker WASM FOLDER
bind_worker() {
  rm -rf "$2"
  wasm-bindgen --target no-modules --no-typescript --out-dir "$2" "$1"
  shrink "$2"
}

shrink() {
  for module in "$1"/*.wasm; do
    wasm-opt -Oz --enable-bulk-memory --enable-nontrapping-float-to-int --enable-sign-ext --output "$module" "$module"
  done
}
