channels: [conda-forge, nodefaults]
dependencies:
  - rust=1.96.0
  - rust-std-wasm32-unknown-unknown=1.96.0
  - binaryen=121
