# Runs of a few minutes on a processor, for `hairline compare`. DATA holds train/ and valid/.
architecture: yolov7-cd
width: 0.25
train: train
validation: valid
input-size: 224
colour: 0.7
box-loss: focal-eiou
optimiser: adam
validate-every: 5
stages:
  - {epochs: 15, batch: 8, learning-rate: 2e-3}

variants:
  small-yolov7: {architecture: yolov7, box-loss: ciou}
  small-mobilenet-v2:
    architecture: yolov4-mobilenet-v2
    width: 1
    pretrained: imagenet
    box-loss: ciou
    iou-objectness: true
    stages:
      - {epochs: 3, batch: 16, learning-rate: 1e-3, frozen: true}
      - {epochs: 5, batch: 8, learning-rate: 5e-4}
      - {epochs: 6, batch: 8, learning-rate: 2e-3}
