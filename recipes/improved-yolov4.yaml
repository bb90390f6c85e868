# The shipped `improved-yolov4`: `make box-model DATA=<folder>`. Paper B's network, from scratch on one processor core.
architecture: improved-yolov4
credit: Trained on the "crack" data set (university-bswxt, Roboflow Universe, 2022; reported as public domain).
train: crack-seg/train
validation: crack-seg/valid
# Most of these cracks cross the whole photo. At 416 px that is further than this network sees.
input-size: 256
multi-scale: 0.25
rotation: 20
zoom: 0.2
colour: 0.7
iou-objectness: true
nms: ciou
nms-overlap: 0.4
optimiser: adamw
weight-decay: 0.05
validate-every: 5
stages:
  - {epochs: 90, batch: 16, learning-rate: 1.5e-3}
