channels: [conda-forge, nodefaults]
dependencies:
  - actionlint=1.7.12
  - cargo-deny=0.19.0
  - pandoc=3.12
