# Yang et al., Frontiers in Materials, 2024: YOLOv7-CD. DATA holds train/ and valid/.
# The paper trains twice, on a public set and then on its own. Give the first run to the second as --from.
architecture: yolov7-cd
train: train
validation: valid
input-size: 640
anchors: coco
box-loss: focal-eiou
optimiser: adam
rotation: 10
zoom: 0.5
mosaic: 0.5
stages:
  - {epochs: 50, batch: 8, learning-rate: 1e-3, frozen: true}
  - {epochs: 250, batch: 4, learning-rate: 1e-3}

# What `hairline compare` trains beside it.
variants:
  yolov7: {architecture: yolov7, box-loss: ciou}
  yolov7-focal-eiou: {architecture: yolov7}
  yolov7-cd-ciou: {box-loss: ciou}
  yolov7-cd-eiou: {box-loss: eiou}
