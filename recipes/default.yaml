architecture: dense
validation: crack-seg/valid
sources:
  walls: {kind: labelled, path: crack-seg/train, zoom: [0.45, 1.25]}
  sound: {kind: crack-free, path: sdnet/train/crack-free}
  look-alikes: {kind: crack-free, path: sdnet/train/look-alike}
  scenes: {kind: crack-free, path: scenes/train, zoom: [0.6, 1.8]}
  hairlines: {kind: cracked, path: sdnet/train/cracked, zoom: [0.55, 1.25]}
  rendered:
    kind: rendered
    zoom: [0.5, 1.3]
    backgrounds: [sound, sound, look-alikes]
    surroundings: [scenes]
    cuttings: [walls]
stages:
  - steps: 4000
    mix: {rendered: 56, walls: 25, sound: 3, look-alikes: 6, scenes: 10}
