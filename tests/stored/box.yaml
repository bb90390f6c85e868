architecture: improved-yolov4
width: 0.01
input-size: 96
anchors-per-level: 1
anchors: [[40, 40], [72, 64]]
train: set
flips: false
colour: 0
zoom: 0
optimiser: sgd
validate-every: 500
stages:
  - {epochs: 500, batch: 3, learning-rate: 0.01}
  - {epochs: 40, batch: 3, learning-rate: 1e-6}
