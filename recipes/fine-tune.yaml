# Adapts the built-in model to your own labels in DATA/train: see docs/training.md.
from: default
sources:
  mine: {kind: labelled, path: train, zoom: [0.8, 1.25]}
  # Keeps alive what your photos lack, such as wide cracks, cables and writing.
  rendered: {kind: rendered}
stages:
  - steps: 1000
    learning-rate: 3e-4
    mix: {mine: 60, rendered: 40}
