# Complex & Intelligent Systems 9, doi 10.1007/s40747-022-00876-6: improved YOLOv4. DATA holds train/ and valid/.
# The paper's excerpts give no batch size, thawed rate or length; those here are usual ones.
architecture: improved-yolov4
attention: eca
train: train
validation: valid
input-size: 416
multi-scale: 0.25
rotation: 45
anchors: k-means
box-loss: ciou
label-smoothing: 0.01
nms: ciou
optimiser: adam
patience: 30
stages:
  - {epochs: 60, batch: 16, learning-rate: 1e-3, frozen: true}
  - {epochs: 140, batch: 8, learning-rate: 1e-4}

# What `hairline compare` trains beside it: the paper's comparison, and then ablations.
variants:
  faster-rcnn: {architecture: faster-rcnn, pretrained: imagenet}
  yolov3: {architecture: yolov3}
  yolov4: {architecture: yolov4}
  yolov4-mobilenet-v1: {architecture: yolov4-mobilenet-v1, pretrained: imagenet}
  yolov4-mobilenet-v2: {architecture: yolov4-mobilenet-v2, pretrained: imagenet}
  yolov4-mobilenet-v3: {architecture: yolov4-mobilenet-v3, pretrained: imagenet}
  yolov4-densenet-121: {architecture: yolov4-densenet-121, pretrained: imagenet}
  yolov4-ghostnet: {architecture: yolov4-ghostnet, pretrained: imagenet}
  attention-none: {attention: none}
  attention-se: {attention: se}
  attention-sk: {attention: sk}
  anchors-coco: {anchors: coco}
  anchors-five-a-level: {anchors-per-level: 5}
  box-loss-eiou: {box-loss: eiou}
  box-loss-focal-eiou: {box-loss: focal-eiou}
  focal-loss: {focal-gamma: 2}
  mosaic: {mosaic: 0.5}
