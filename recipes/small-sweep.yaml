# A network small enough for `hairline tune --epochs 2` on a processor. DATA holds train/ and valid/.
architecture: improved-yolov4
width: 0.25
train: train
validation: valid
input-size: 128
stages:
  - {epochs: 2}
