width: 0.05
sources: {lines: {kind: labelled, path: set}}
stages:
  - {steps: 1200, crop: 64, batch: 8, learning-rate: 0.01, mix: {lines: 1}}
  - {steps: 60, crop: 64, batch: 2, learning-rate: 1e-6, mix: {lines: 1}}
