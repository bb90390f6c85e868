name: hairline-packaging
channels:
  - conda-forge
dependencies:
  - rattler-build
