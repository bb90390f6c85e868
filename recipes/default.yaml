# The built-in model: `make model DATA=<folder>`. docs/model-card.md describes the data and its layout.
architecture: dense
credit: >-
  Trained on the "crack" data set (university-bswxt, Roboflow Universe, 2022; reported as public domain), SDNET2018
  (Maguire, Dorafshan and Thomas, doi 10.15142/T3TD19, CC BY 4.0), and scenes from OpenDroneMap's samples (CC0),
  Svanström, Englund and Alonso-Fernandez (CC0), Mapillary's OpenSfM sample (BSD) and StreetComplete (CC0, public domain
  or CC BY).
validation: crack-seg/valid

sources:
  walls: {kind: labelled, path: crack-seg/train, zoom: [0.55, 1.25]}
  sound: {kind: crack-free, path: sdnet/train/crack-free, zoom: [0.6, 1.3]}
  look-alikes: {kind: crack-free, path: sdnet/train/look-alike, zoom: [0.5, 1.3]}
  scenes: {kind: crack-free, path: scenes/train, zoom: [0.4, 1.7]}
  hairlines: {kind: cracked, path: sdnet/train/cracked, zoom: [0.55, 1.3]}
  rendered:
    kind: rendered
    zoom: [0.5, 1.3]
    backgrounds: [sound, sound, look-alikes]
    surroundings: [scenes]
    cuttings: [walls]

# Each stage after the first labels `hairlines` and mines the crack-free sources afresh.
stages:
  - steps: 8000
    learning-rate: 4e-3
    final-learning-rate: 1e-3
    mix: {rendered: 56, walls: 25, sound: 3, look-alikes: 6, scenes: 10}
  - steps: 22000
    learning-rate: 3e-3
    final-learning-rate: 1e-3
    mine: true
    mix: &all {rendered: 47, walls: 19, hairlines: 14, sound: 3, look-alikes: 6, scenes: 11}
  - steps: 24000
    learning-rate: 2e-3
    final-learning-rate: 7e-4
    mine: true
    mix: *all
  # Larger crops, so that the coarsest level learns from context rather than from padding.
  - steps: 26000
    crop: 256
    batch: 9
    learning-rate: 1.2e-3
    final-learning-rate: 1e-5
    mine: true
    mix: *all
  # Less of `walls`, whose labels skip fine branches and so teach the network to skip them.
  - steps: 3000
    crop: 256
    batch: 9
    learning-rate: 3e-4
    final-learning-rate: 1e-5
    mine: true
    mix: {rendered: 52, walls: 10, hairlines: 24, sound: 2, look-alikes: 3, scenes: 9}
