channels: [conda-forge, nodefaults]
dependencies:
  - trunk=0.21.14
